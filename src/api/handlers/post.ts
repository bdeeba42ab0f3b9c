/** Input for one window: in the background where it takes that, else by focusing it. */

import { requireWindow } from '../../desktop/find-window.js';
import { dragEnds, notchesOf, pointOf, requireOnScreen, toButton, toMs } from '../../desktop/pointer-fields.js';
import { focusWindow, placeOf } from '../../desktop/window-control.js';
import { tapKeys } from '../../input/chords.js';
import { catchUp, type Job } from '../../input/job.js';
import { virtualKeyOf } from '../../input/key-names.js';
import { click, drag, scroll } from '../../input/mouse.js';
import { withLineFeeds } from '../../input/text.js';
import { type Typed, type TypeRequest, typeText } from '../../input/typing.js';
import { isCharacter, type Key } from '../../platform/keys.js';
import { requireDevice } from '../../platform/require.js';
import type { Backend, BackgroundDevices, BackgroundKind, WindowId, WindowInfo } from '../../platform/types.js';
import { invalidArgument, ScreenControlError } from '../../protocol/errors.js';
import * as field from '../../protocol/fields.js';
import { ignore, poll } from '../../util/async.js';
import { contains, type Point } from '../../util/geometry.js';
import { type Context, defineHandlers } from '../handler.js';
import { checkedChord, checkedText } from './keyboard.js';

const READ_BACK_MS = 1000;

type Mode = 'background' | 'focused';
type Outcome = 'confirmed' | 'sent';

interface Addressed {
  hwnd: WindowId;
  mode: Mode | 'auto';
}

async function chooseMode(
  window: WindowInfo,
  asked: Addressed['mode'],
  kind: BackgroundKind | undefined,
  { backend }: Context,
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

async function inFront(window: WindowInfo, context: Context): Promise<Job> {
  const { backend, jobs, signal } = context;
  await backend.checkInput?.(window.root);
  return jobs.foreground(context, await focusWindow(backend, window.id, signal));
}

async function deliver<R extends object>(
  window: WindowInfo,
  { mode: asked }: Addressed,
  kind: BackgroundKind | undefined,
  context: Context,
  work: (job: Job, devices?: BackgroundDevices) => Promise<R>,
): Promise<{ mode: Mode; outcome: Outcome } & R> {
  const { jobs, sessionLog } = context;
  const mode = await chooseMode(window, asked, kind, context);
  const result = await (mode === 'background'
    ? jobs.inBackground(context, window.id, work)
    : inFront(window, context).then(work));
  sessionLog.add('post', { kind: kind ?? 'text', hwnd: window.id, mode });
  return { mode, outcome: 'sent', ...result };
}

const occurrences = (text: string, part: string): number => withLineFeeds(text).split(withLineFeeds(part)).length - 1;

async function typeAndReadBack(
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

function requireInside(window: WindowInfo, point: Point, field = 'x, y'): Point {
  const { width, height } = placeOf(window, window.client);
  if (window.minimized || contains({ x: 0, y: 0, width, height }, point)) return point;
  throw invalidArgument(field, `${point.x},${point.y} is outside the window's ${width}x${height} client area`);
}

/** Converted only once the window has its place, as focusing may restore or move it. */
async function toDesktop({ backend }: Context, job: Job, hwnd: WindowId, point: Point | undefined): Promise<Point> {
  const window = await requireWindow(backend, hwnd, 409);
  const client = placeOf(window, window.client);
  const { x, y } = point ? requireInside(window, point) : { x: client.width >> 1, y: client.height >> 1 };
  const at = { x: client.x + x, y: client.y + y };
  if (!job.guarded) return at;
  await requireOnScreen(backend, at);
  await requireUncovered(job, window, at);
  return at;
}

/** A window that is kept on top would get the click, though another has the focus. */
async function requireUncovered({ windows, signal }: Job, window: WindowInfo, at: Point): Promise<void> {
  const isUncovered = async (): Promise<boolean> => {
    const top = (await windows?.surfaces?.())?.find(({ rect }) => contains(rect, at));
    return !top || top.id === window.root || (top.popup && (top.owner === window.root || top.pid === window.pid));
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

function kindOf(keys: Key[]): BackgroundKind {
  const [first = ''] = keys;
  return keys.length > 1 || (isCharacter(first) && first !== first.toLowerCase()) ? 'chord' : 'key';
}

const pairOf = ({ x, y }: Point): number[] => [x, y];
const target = ({ hwnd }: Addressed, { backend }: Context): Promise<WindowInfo> => requireWindow(backend, hwnd, 409);

/** The original tells of a dead window before any other mistake in the request. */
export async function refuseDeadWindow({ hwnd }: Record<string, unknown>, backend: Backend): Promise<void> {
  const id = field.hwnd.safeParse(hwnd).data;
  if (id !== undefined && backend.windows) await requireWindow(backend, id, 409);
}

export const postHandlers = defineHandlers({
  inputMode: {
    async run({ hwnd }, { backend }) {
      const windows = requireDevice(backend, 'windows');
      const window = await windows.get(hwnd);
      if (!window) return { hwnd, mode: 'invalid' };
      if (window.root === (await windows.focused())) return { hwnd, mode: 'focused' };
      return { hwnd, mode: (await backend.background?.accepts(hwnd, 'text')) ? 'postmessage' : 'uia' };
    },
  },
  postType: {
    lane: 'input',
    async run(input, context) {
      const window = await target(input, context);
      const request = checkedText(input, context);
      const kind = input.method === 'paste' || input.method === 'physical' ? undefined : 'text';
      return deliver(window, input, kind, context, (job, devices) => typeAndReadBack(job, request, devices));
    },
  },
  postKey: {
    lane: 'input',
    async run(input, context) {
      const window = await target(input, context);
      const keys = checkedChord(input.key, 'key', context);
      return deliver(window, input, kindOf(keys), context, async (job) => {
        await tapKeys(job, keys);
        return { key: input.key, vk: virtualKeyOf(keys.at(-1) as Key) };
      });
    },
  },
  postHotkey: {
    lane: 'input',
    async run(input, context) {
      const window = await target(input, context);
      const keys = checkedChord(input.keys, 'keys', context);
      return deliver(window, input, kindOf(keys), context, async (job) => {
        await tapKeys(job, keys);
        return { keys: input.keys, vks: keys.map(virtualKeyOf) };
      });
    },
  },
  postClick: {
    lane: 'input',
    async run(input, context) {
      const { hwnd, x, y, button, clicks, hold } = input;
      const window = await target(input, context);
      requireInside(window, { x, y });
      return deliver(window, input, 'click', context, async (job) => {
        const at = await toDesktop(context, job, hwnd, { x, y });
        await click(job, { at, button: toButton(button), clicks, holdMs: toMs(hold) });
        return { x, y, button, clicks, at: pairOf(at) };
      });
    },
  },
  postScroll: {
    lane: 'input',
    async run(input, context) {
      const window = await target(input, context);
      const given = pointOf(input.x, input.y);
      const point = given && requireInside(window, given);
      const notches = notchesOf(input);
      return deliver(window, input, 'scroll', context, async (job) => {
        await scroll(job, notches, await toDesktop(context, job, input.hwnd, point));
        return { clicks: input.clicks ?? notches.y + notches.x };
      });
    },
  },
  postDrag: {
    lane: 'input',
    async run(input, context) {
      const window = await target(input, context);
      const ends = dragEnds(input);
      requireInside(window, ends.from, 'x1, y1');
      requireInside(window, ends.to);
      return deliver(window, input, 'drag', context, async (job, devices) => {
        const from = await toDesktop(context, job, input.hwnd, ends.from);
        const to = await toDesktop(context, job, input.hwnd, ends.to);
        await drag(job, { path: [from, to], button: toButton(input.button), durationMs: toMs(input.duration) });
        // The original answers in client coordinates for the background, and in the desktop's otherwise.
        return { from: pairOf(devices ? ends.from : from), to: pairOf(devices ? ends.to : to) };
      });
    },
  },
});
