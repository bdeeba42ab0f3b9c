import { focusMismatch } from '../input/job.js';
import { requireDevice } from '../platform/require.js';
import type { Backend, WindowInfo } from '../platform/types.js';
import { sameProgram } from '../policy/program-names.js';
import type { InputOf } from '../protocol/index.js';
import { quote } from '../protocol/operation.js';
import { poll } from '../util/async.js';
import type { DesktopContext } from './context.js';
import { processNameOf } from './describe-windows.js';
import { expectationFailed } from './expectation.js';
import { titleHas, windowNow } from './find-window.js';

const CLOSE_MS = 1000;

/** Refuses unless the window has the title, program and focus that the caller expects of it. */
export async function checkBeforeClosing(
  window: WindowInfo,
  input: InputOf<'closeWindow'>,
  context: DesktopContext,
): Promise<void> {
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

/** False if it is still open after a second, as when it asks about unsaved work. */
export async function closeWindow(backend: Backend, window: WindowInfo, signal: AbortSignal): Promise<boolean> {
  await requireDevice(backend, 'windows').close(window.id);
  return (await poll(async () => !(await windowNow(backend, window)), { timeoutMs: CLOSE_MS, signal })) ?? false;
}
