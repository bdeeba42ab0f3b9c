import { closeWindow } from '../../desktop/close.js';
import { focusedId, listWindows, namedWindow, nameWindows, titleHas } from '../../desktop/find-window.js';
import { launch } from '../../desktop/launch.js';
import type { WindowInfo } from '../../platform/types.js';
import { invalidArgument, ScreenControlError } from '../../protocol/errors.js';
import { poll } from '../../util/async.js';
import { quoted } from '../../util/quoted.js';
import { type StepRunner, timeoutOf } from '../act/batch.js';
import { entered, followFocus } from './wait.js';

const LAUNCH_SECONDS = 20;
const WINDOW_POLL_MS = 50;

export const focusStep: StepRunner = async (batch, step) => {
  batch.enter((await namedWindow(batch.context, step)) as WindowInfo);
  await batch.job();
  return { outcome: 'confirmed' };
};

export const closeStep: StepRunner = async (batch, step) => {
  const { context } = batch;
  const { backend, signal } = context;
  const window = (await namedWindow(context, step)) ?? batch.window;
  if (!window) throw invalidArgument('hwnd, title', 'one is required, as no window has the focus');
  const before = new Set((await listWindows(context)).map(({ id }) => id));
  batch.disturb();
  const question = async (): Promise<WindowInfo | undefined> =>
    (await listWindows(context)).find(({ id, pid }) => !before.has(id) && pid === window.pid);
  const ending = async (): Promise<WindowInfo | true | undefined> => !(await batch.isOpen(window.id)) || question();
  const ended =
    (await closeWindow(backend, window.id, signal)) ||
    (await poll(ending, { timeoutMs: timeoutOf(step), intervalMs: WINDOW_POLL_MS, signal }));
  if (ended === true) {
    if (!(await batch.isOpen())) await followFocus(batch);
    return { outcome: 'confirmed' };
  }
  if (ended) return { outcome: 'sent', detail: `still open, and asks in window ${nameWindows([ended])}` };
  throw new ScreenControlError('OPERATION_FAILED', `Window ${window.id} is still open.`, {
    remediation: 'It may be busy, or asking about unsaved work.',
  });
};

export const launchStep: StepRunner = async (batch, step) => {
  const { context } = batch;
  const { title } = step;
  const [before, focusedBefore] = await Promise.all([listWindows(context), focusedId(context)]);
  const { pid, checkExit } = await launch(step, context);
  if (!context.backend.windows) return { outcome: 'sent', detail: 'this desktop does not tell of windows' };

  // A program that was running may open the document in a window that it has, which then comes to the front.
  const find = async (): Promise<WindowInfo | undefined> => {
    const [windows, focused] = await Promise.all([listWindows(context), focusedId(context)]);
    return windows.find((window) => {
      if (title !== undefined && !titleHas(window, title)) return false;
      const old = before.find(({ id }) => id === window.id);
      if (!old) return title !== undefined || window.id === focused || window.pid === pid;
      return window.id === focused && (old.title !== window.title || focused !== focusedBefore);
    });
  };
  const timeoutMs = timeoutOf(step, LAUNCH_SECONDS);
  const found = await poll(find, { timeoutMs, intervalMs: WINDOW_POLL_MS, signal: context.signal });
  if (found) {
    const isCertain = title !== undefined || found.pid === pid;
    return { ...entered(batch, found), outcome: isCertain ? 'confirmed' : 'sent' };
  }
  checkExit();
  const which = title === undefined ? '' : ` with ${quoted(title)} in its title`;
  throw new ScreenControlError(
    'OPERATION_TIMEOUT',
    `It was started, but no window${which} came in ${timeoutMs / 1000} s.`,
    {
      remediation: 'Do not launch it again: wait for its window, or look at the screen.',
    },
  );
};
