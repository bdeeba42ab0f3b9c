/** Requests to a window, each watched until it has taken effect. */
import { focusMismatch } from '../input/job.js';
import { requireDevice } from '../platform/require.js';
import type { Backend, WindowChange, WindowId, WindowInfo } from '../platform/types.js';
import { hasCode, ScreenControlError } from '../protocol/errors.js';
import { ignore, poll } from '../util/async.js';
import { type Rect, sameRect } from '../util/geometry.js';
import type { DesktopContext } from './context.js';
import { requireWindow } from './find-window.js';

/** Only a refusal waits this long: a busy window manager can be seconds behind. */
const EFFECT_MS = 4000;

/** The person may begin to work while the request is on its way. The focus then goes to where they click or type. */
async function requestFocus({ backend, signal, giveWay, supervisor }: DesktopContext, root: WindowId): Promise<void> {
  const windows = requireDevice(backend, 'windows');
  const [before, clicks] = [await windows.focused().catch(ignore), supervisor.person.clicks];
  const giveBack = async (): Promise<void> => {
    const point = supervisor.person.clicks > clicks && (await backend.pointer.position());
    const theirs = point ? await windows.surfaceAt?.(point) : before;
    if (theirs && theirs !== root && (await windows.focused()) === root) await windows.focus(theirs, signal, true);
  };
  await giveWay?.throwIfPersonActed();
  await windows.focus(root, signal);
  await giveWay?.throwIfPersonActed().catch(async (error: unknown) => {
    if (hasCode(error, 'PERSON_ACTIVE')) await giveBack().catch(ignore);
    throw error;
  });
}

/** Gives the top-level window that now has the focus. */
export async function focusWindow(context: DesktopContext, hwnd: WindowId): Promise<WindowId> {
  const { backend, signal, giveWay } = context;
  const windows = requireDevice(backend, 'windows');
  const { root } = await requireWindow(backend, hwnd, 409);
  await requestFocus(context, root);
  const isInFront = async (): Promise<boolean> => {
    if (!(await requireWindow(backend, root, 409)).minimized && (await windows.focused()) === root) return true;
    await giveWay?.throwIfPersonActed();
    return false;
  };
  if (await poll(isInFront, { timeoutMs: EFFECT_MS, signal })) return root;
  throw (await focusMismatch(windows, root, await windows.focused())).with({
    remediation: 'The system refused to focus it. A dialog or menu may be open above it: deal with that first.',
  });
}

async function awaitEffect(
  backend: Backend,
  hwnd: WindowId,
  isDone: (window: WindowInfo) => boolean,
  signal: AbortSignal,
): Promise<WindowInfo | undefined> {
  const probe = async (): Promise<WindowInfo | false> => {
    const window = await requireWindow(backend, hwnd, 409);
    return isDone(window) && window;
  };
  return poll(probe, { timeoutMs: EFFECT_MS, signal });
}

function refused(hwnd: WindowId, verb: string): ScreenControlError {
  return new ScreenControlError('OPERATION_FAILED', `Window ${hwnd} did not respond to "${verb}".`, {
    remediation: 'The program or the window manager may not allow it. List the windows to see its state.',
    forPerson: 'The program or the window manager may not allow it.',
  });
}

export async function changeWindow(
  backend: Backend,
  hwnd: WindowId,
  change: WindowChange,
  signal: AbortSignal,
): Promise<void> {
  const before = await requireWindow(backend, (await requireWindow(backend, hwnd, 409)).root, 409);
  const isDone: Record<WindowChange, (window: WindowInfo) => boolean> = {
    maximize: ({ maximized, minimized }) => maximized && !minimized,
    minimize: ({ minimized }) => minimized,
    // A minimised window comes back as it was, which may be maximised.
    restore: ({ maximized, minimized }) => !minimized && (before.minimized || !maximized),
    topmost: ({ topmost }) => topmost,
    untopmost: ({ topmost }) => !topmost,
  };
  await requireDevice(backend, 'windows').change(before.id, change);
  if (!(await awaitEffect(backend, before.id, isDone[change], signal))) throw refused(hwnd, change);
}

export function placeOf({ id }: WindowInfo, rect: Rect | null): Rect {
  if (rect) return rect;
  throw new ScreenControlError('BACKEND_UNAVAILABLE', `This desktop does not tell where window ${id} is.`, {
    remediation: 'Take a screenshot and use desktop coordinates.',
    forPerson: 'Watch a monitor instead.',
  });
}

export interface Moved {
  rect: Rect;
  /** False when the program or window manager chose a nearby size or place. */
  exact: boolean;
}

export async function moveWindow(
  backend: Backend,
  hwnd: WindowId,
  to: Partial<Rect>,
  signal: AbortSignal,
): Promise<Moved> {
  let window = await requireWindow(backend, hwnd, 409);
  for (let tries = 0; tries < 2 && (window.minimized || window.maximized); tries++) {
    await changeWindow(backend, hwnd, 'restore', signal);
    window = await requireWindow(backend, hwnd, 409);
  }
  const from = placeOf(window, window.rect);
  const wanted = {
    x: to.x ?? from.x,
    y: to.y ?? from.y,
    width: to.width ?? from.width,
    height: to.height ?? from.height,
  };
  if (sameRect(from, wanted)) return { rect: from, exact: true };
  await requireDevice(backend, 'windows').move(hwnd, wanted);
  if (!(await awaitEffect(backend, hwnd, ({ rect }) => rect !== null && !sameRect(rect, from), signal))) {
    throw refused(hwnd, 'move');
  }
  // The place and the size may arrive one after the other.
  const current = async (): Promise<Rect> => placeOf(window, (await requireWindow(backend, hwnd, 409)).rect);
  const exact = await poll(async () => sameRect(await current(), wanted), { timeoutMs: 300, signal });
  return { rect: await current(), exact: exact === true };
}
