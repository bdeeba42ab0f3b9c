import { requireWindow } from '../../desktop/find-window.js';
import { checkedChord, checkedText, pressKeys } from '../../desktop/keyboard.js';
import { dragEnds, notchesOf, pointOf, toButton } from '../../desktop/pointer-fields.js';
import type { WindowAddress } from '../../desktop/window-input.js';
import {
  backgroundKindOf,
  clientToDesktop,
  requireInside,
  sendToWindow,
  typeAndReadBack,
} from '../../desktop/window-input.js';
import { virtualKeyOf } from '../../input/key-names.js';
import { click, drag, scroll } from '../../input/mouse.js';
import type { Key } from '../../platform/keys.js';
import { requireDevice } from '../../platform/require.js';
import type { Backend, WindowInfo } from '../../platform/types.js';
import * as field from '../../protocol/fields.js';
import type { Point } from '../../util/geometry.js';
import { toMs } from '../../util/time.js';
import { type Context, defineHandlers } from '../handler.js';

const pairOf = ({ x, y }: Point): number[] => [x, y];
const target = ({ hwnd }: WindowAddress, { backend }: Context): Promise<WindowInfo> =>
  requireWindow(backend, hwnd, 409);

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
    givesWayItself: true,
    async run(input, context) {
      const window = await target(input, context);
      const request = checkedText(input, context);
      const kind = input.method === 'paste' || input.method === 'physical' ? undefined : 'text';
      return sendToWindow(window, input, kind, context, (job, devices) => typeAndReadBack(job, request, devices));
    },
  },
  postKey: {
    lane: 'input',
    givesWayItself: true,
    async run(input, context) {
      const window = await target(input, context);
      const keys = checkedChord(input.key, 'key', context);
      return sendToWindow(window, input, backgroundKindOf(keys), context, async (job) => {
        await pressKeys(job, keys);
        return { key: input.key, vk: virtualKeyOf(keys.at(-1) as Key) };
      });
    },
  },
  postHotkey: {
    lane: 'input',
    givesWayItself: true,
    async run(input, context) {
      const window = await target(input, context);
      const keys = checkedChord(input.keys, 'keys', context);
      return sendToWindow(window, input, backgroundKindOf(keys), context, async (job) => {
        await pressKeys(job, keys);
        return { keys: input.keys, vks: keys.map(virtualKeyOf) };
      });
    },
  },
  postClick: {
    lane: 'input',
    givesWayItself: true,
    async run(input, context) {
      const { hwnd, x, y, button, clicks, hold } = input;
      const window = await target(input, context);
      requireInside(window, { x, y });
      return sendToWindow(window, input, 'click', context, async (job) => {
        const at = await clientToDesktop(context, job, hwnd, { x, y });
        await click(job, { at, button: toButton(button), clicks, holdMs: toMs(hold) });
        return { x, y, button, clicks, at: pairOf(at) };
      });
    },
  },
  postScroll: {
    lane: 'input',
    givesWayItself: true,
    async run(input, context) {
      const window = await target(input, context);
      const given = pointOf(input.x, input.y);
      const point = given && requireInside(window, given);
      const notches = notchesOf(input);
      return sendToWindow(window, input, 'scroll', context, async (job) => {
        await scroll(job, notches, await clientToDesktop(context, job, input.hwnd, point));
        return { clicks: input.clicks ?? notches.y + notches.x };
      });
    },
  },
  postDrag: {
    lane: 'input',
    givesWayItself: true,
    async run(input, context) {
      const window = await target(input, context);
      const ends = dragEnds(input);
      requireInside(window, ends.from, 'x1, y1');
      requireInside(window, ends.to);
      return sendToWindow(window, input, 'drag', context, async (job, devices) => {
        const from = await clientToDesktop(context, job, input.hwnd, ends.from);
        const to = await clientToDesktop(context, job, input.hwnd, ends.to);
        await drag(job, { path: [from, to], button: toButton(input.button), durationMs: toMs(input.duration) });
        // The original answers in client coordinates for the background, and in the desktop's otherwise.
        return { from: pairOf(devices ? ends.from : from), to: pairOf(devices ? ends.to : to) };
      });
    },
  },
});
