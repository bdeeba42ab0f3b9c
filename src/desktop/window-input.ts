/** Input for one window: in the background where it takes that, else by focusing it. */

import type { Job } from '../input/job.js';
import { catchUp } from '../input/job.js';
import type { Typed, TypeRequest } from '../input/typing.js';
import { typeText } from '../input/typing.js';
import type { Key } from '../platform/keys.js';
import { isCharacter } from '../platform/keys.js';
import { requireDevice } from '../platform/require.js';
import type { BackgroundDevices, BackgroundKind, WindowId, WindowInfo } from '../platform/types.js';
import { invalidArgument, ScreenControlError } from '../protocol/errors.js';
import { ignore, poll } from '../util/async.js';
import type { Point } from '../util/geometry.js';
import { contains } from '../util/geometry.js';
import { withLineFeeds } from '../util/line-feeds.js';
import { giveWayBehind } from './beside-person.js';
import type { DesktopContext } from './context.js';
import { requireWindow } from './find-window.js';
import { requireOnScreen } from './pointer.js';
import { belongsTo, surfaceHit } from './surfaces.js';
import { focusWindow, placeOf } from './window-control.js';

const READ_BACK_MS = 1000;

type Mode = 'background' | 'focused';

type Outcome = 'confirmed' | 'sent';

export interface WindowAddress {
  hwnd: WindowId;
  mode: Mode | 'auto';
}

async function chooseMode(
  window: WindowInfo,
  asked: WindowAddress['mode'],
  kind: BackgroundKind | undefined,
  { backend }: DesktopContext,
): Promise<Mode> {
  if (asked === 'focused') return asked;
  const accepts = kind !== undefined && (await backend.background?.accepts(window.id, kind));
  if (asked === 'auto') {
    // Real input would reach whichever child has the focus, which need not be the one that was named.
    const isFocused = window.id === (await requireDevice(backend, 'windows').focused());
    return accepts && !isFocused ? 'background' : 'focused';
  }
  if (accepts) return asked;
  throw new ScreenControlError(
    'BACKGROUND_UNSUPPORTED',
    `Window ${window.id} does not take this input in the background.`,
    {
      remediation: 'Use mode "auto" or "focused", which bring it to the front.',
    },
  );
}

async function inFront(window: WindowInfo, context: DesktopContext): Promise<Job> {
  const { backend, jobs } = context;
  await context.giveWay?.awaitStill();
  await backend.checkInput?.(window.root);
  return jobs.foreground(context, await focusWindow(context, window.id));
}

async function behind<R>(
  window: WindowInfo,
  kind: BackgroundKind,
  context: DesktopContext,
  work: (job: Job, devices: BackgroundDevices) => Promise<R>,
): Promise<R> {
  const giveWay = await giveWayBehind(context, window, kind);
  return context.jobs.inBackground(context, window.id, (job, devices) => work({ ...job, giveWay }, devices));
}

export async function sendToWindow<R extends object>(
  window: WindowInfo,
  { mode: asked }: WindowAddress,
  kind: BackgroundKind | undefined,
  context: DesktopContext,
  work: (job: Job, devices?: BackgroundDevices) => Promise<R>,
): Promise<{ mode: Mode; outcome: Outcome } & R> {
  const { sessionLog } = context;
  const mode = await chooseMode(window, asked, kind, context);
  const result = await (kind && mode === 'background'
    ? behind(window, kind, context, work)
    : inFront(window, context).then(work));
  sessionLog.add('post', { kind: kind ?? 'text', hwnd: window.id, mode });
  return { mode, outcome: 'sent', ...result };
}

const occurrences = (text: string, part: string): number => withLineFeeds(text).split(withLineFeeds(part)).length - 1;

export async function typeAndReadBack(
  job: Job,
  request: TypeRequest,
  devices?: BackgroundDevices,
): Promise<Typed & { outcome: Outcome }> {
  const read = async (): Promise<string | undefined> => devices?.readText?.().catch(ignore);
  const before = await read();
  const typed = await typeText(job, request);
  if (before === undefined || request.text === '') return { ...typed, outcome: 'sent' };
  await catchUp(job);
  const hasArrived = async (): Promise<boolean> =>
    occurrences((await read()) ?? '', request.text) > occurrences(before, request.text);
  if (await poll(hasArrived, { timeoutMs: READ_BACK_MS, signal: job.signal }))
    return { ...typed, outcome: 'confirmed' };
  return {
    ...typed,
    outcome: 'sent',
    note: 'The field does not show the text as it was sent. Read the window to check.',
  };
}

export function requireInside(window: WindowInfo, point: Point, field = 'x, y'): Point {
  const { width, height } = placeOf(window, window.client);
  if (window.minimized || contains({ x: 0, y: 0, width, height }, point)) return point;
  throw invalidArgument(field, `${point.x},${point.y} is outside the window's ${width}x${height} client area`);
}

/** Converted only once the window has its place, as focusing may restore or move it. */
export async function clientToDesktop(
  context: DesktopContext,
  job: Job,
  hwnd: WindowId,
  point: Point | undefined,
): Promise<Point> {
  const { backend } = context;
  const window = await requireWindow(backend, hwnd, 409);
  const client = placeOf(window, window.client);
  const { x, y } = point ? requireInside(window, point) : { x: client.width >> 1, y: client.height >> 1 };
  const at = { x: client.x + x, y: client.y + y };
  if (!job.guarded) return at;
  await requireOnScreen(backend, at);
  await requireUncovered(context, job, window, at);
  return at;
}

/** A window that is kept on top would get the click, though another has the focus. */
async function requireUncovered(
  context: DesktopContext,
  { signal }: Job,
  window: WindowInfo,
  at: Point,
): Promise<void> {
  const isUncovered = async (): Promise<boolean> => {
    const top = await surfaceHit(context, at);
    return !top || belongsTo({ ...window, id: window.root }, top);
  };
  if (await poll(isUncovered, { timeoutMs: READ_BACK_MS, signal })) return;
  throw new ScreenControlError(
    'INPUT_FAILED',
    `Another window covers that point of window ${window.id}. Nothing was sent.`,
    {
      remediation: 'Move or close the window above it.',
    },
  );
}

export function backgroundKindOf(keys: Key[]): BackgroundKind {
  const [first = ''] = keys;
  return keys.length > 1 || (isCharacter(first) && first !== first.toLowerCase()) ? 'chord' : 'key';
}
