import { checkBeforeClosing, closeWindow } from '../../desktop/close.js';
import { describeFront, describeWindows, edgesOf } from '../../desktop/describe-windows.js';
import { pollWindows, requireWindow, windowsTitled } from '../../desktop/find-window.js';
import { killProcess } from '../../desktop/kill.js';
import { changeWindow, focusWindow, moveWindow } from '../../desktop/window-control.js';
import { requireDevice } from '../../platform/require.js';
import type { WindowChange } from '../../platform/types.js';
import { invalidArgument, ScreenControlError } from '../../protocol/errors.js';
import { quote } from '../../protocol/operation.js';
import type { WindowEntry } from '../../protocol/operations/windows.js';
import { toMs } from '../../util/time.js';
import { type Context, defineHandlers } from '../handler.js';

function changeHandler(change: WindowChange): {
  lane: 'input';
  run(input: { hwnd: number }, context: Context): Promise<Record<string, never>>;
} {
  return {
    lane: 'input',
    async run({ hwnd }, { backend, signal }) {
      await changeWindow(backend, hwnd, change, signal);
      return {};
    },
  };
}

export const windowHandlers = defineHandlers({
  windows: {
    async run(_input, context) {
      const all = await requireDevice(context.backend, 'windows').list();
      return {
        windows: await describeWindows(
          context,
          all.filter(({ isPanel }) => !isPanel),
        ),
      };
    },
  },
  waitForWindow: {
    async run({ title, timeout }, context) {
      const found = await pollWindows(context, toMs(timeout), async () => (await windowsTitled(context, title))[0]);
      if (found) return { window: (await describeWindows(context, [found]))[0] as WindowEntry };
      throw new ScreenControlError(
        'OPERATION_TIMEOUT',
        `No window with ${quote(title)} in its title within ${timeout} s.`,
        {
          remediation: 'List the windows to see their titles.',
        },
      );
    },
  },
  windowFront: { run: ({ hwnd }, context) => describeFront(context, hwnd) },
  children: {
    async run({ hwnd }, { backend }) {
      await requireWindow(backend, hwnd);
      const children = await requireDevice(backend, 'windows').children(hwnd);
      return { children: children.map(({ id, className, title }) => ({ hwnd: id, class: className, title })) };
    },
  },
  focusWindow: {
    lane: 'input',
    async run({ hwnd }, context) {
      await focusWindow(context, hwnd);
      return {};
    },
  },
  maximizeWindow: changeHandler('maximize'),
  minimizeWindow: changeHandler('minimize'),
  restoreWindow: changeHandler('restore'),
  topmostWindow: changeHandler('topmost'),
  untopmostWindow: changeHandler('untopmost'),
  moveWindow: {
    lane: 'input',
    async run({ hwnd, ...to }, { backend, signal }) {
      if (Object.keys(to).length === 0) throw invalidArgument('x, y, width, height', 'at least one is required');
      const { rect, exact } = await moveWindow(backend, hwnd, to, signal);
      const note = 'The window took the nearest place and size that it allows.';
      return { rect: edgesOf(rect), ...(exact ? {} : { note }) };
    },
  },
  closeWindow: {
    lane: 'input',
    async run(input, context) {
      const window = await requireWindow(context.backend, input.hwnd);
      await checkBeforeClosing(window, input, context);
      context.signal.throwIfAborted();
      const closed = await closeWindow(context.backend, window, context.signal);
      const note = closed ? 'The window has closed.' : 'The window is still open. It may be asking about unsaved work.';
      return { closed, title: window.title, note };
    },
  },
  killProcess: { lane: 'input', run: async (input, context) => ({ output: await killProcess(input, context) }) },
});
