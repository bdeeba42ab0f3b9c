import {
  awaitWindow,
  describeWindows,
  edgesOf,
  processNameOf,
  requireWindow,
  titleHas,
} from '../../desktop/find-window.js';
import { expectationFailed, killProcess } from '../../desktop/kill.js';
import { changeWindow, closeWindow, focusWindow, moveWindow } from '../../desktop/window-control.js';
import { focusMismatch } from '../../input/job.js';
import { requireDevice } from '../../platform/require.js';
import type { WindowChange, WindowInfo } from '../../platform/types.js';
import { sameProgram } from '../../policy/program-names.js';
import { invalidArgument, ScreenControlError } from '../../protocol/errors.js';
import type { InputOf } from '../../protocol/index.js';
import { quote } from '../../protocol/operation.js';
import type { WindowEntry } from '../../protocol/operations/windows.js';
import { type Context, defineHandlers } from '../handler.js';

function changeAction(change: WindowChange): {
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

async function checkExpectations(window: WindowInfo, input: InputOf<'closeWindow'>, context: Context): Promise<void> {
  const { expect_title, expect_process, expect_focus } = input;
  if (expect_title && !titleHas(window, expect_title)) {
    throw expectationFailed(
      `The window's title is ${quote(window.title)}, which does not hold ${quote(expect_title)}.`,
    );
  }
  const name = expect_process && (await processNameOf(context, window.pid));
  if (name && !sameProgram(name, expect_process)) {
    throw expectationFailed(`The window belongs to ${quote(name)}, not ${quote(expect_process)}.`);
  }
  const windows = requireDevice(context.backend, 'windows');
  const focused = expect_focus ? await windows.focused() : window.root;
  if (focused !== window.root) throw await focusMismatch(windows, window.root, focused);
}

export const windowHandlers = defineHandlers({
  windows: {
    async run(_input, context) {
      return { windows: await describeWindows(context, await requireDevice(context.backend, 'windows').list()) };
    },
  },
  waitForWindow: {
    async run({ title, timeout }, context) {
      const found = await awaitWindow(context.backend, title, timeout, context.signal);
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
  children: {
    async run({ hwnd }, { backend }) {
      await requireWindow(backend, hwnd);
      const children = await requireDevice(backend, 'windows').children(hwnd);
      return { children: children.map(({ id, className, title }) => ({ hwnd: id, class: className, title })) };
    },
  },
  focusWindow: {
    lane: 'input',
    async run({ hwnd }, { backend, signal }) {
      await focusWindow(backend, hwnd, signal);
      return {};
    },
  },
  maximizeWindow: changeAction('maximize'),
  minimizeWindow: changeAction('minimize'),
  restoreWindow: changeAction('restore'),
  topmostWindow: changeAction('topmost'),
  untopmostWindow: changeAction('untopmost'),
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
      await checkExpectations(window, input, context);
      context.signal.throwIfAborted();
      const closed = await closeWindow(context.backend, window.id, context.signal);
      const note = closed ? 'The window has closed.' : 'The window is still open. It may be asking about unsaved work.';
      return { closed, title: window.title, note };
    },
  },
  killProcess: { lane: 'input', run: async (input, context) => ({ output: await killProcess(input, context) }) },
});
