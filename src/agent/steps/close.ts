import { closeWindow } from '../../desktop/close.js';
import { listWindows, namedWindow, nameWindows, pollWindows } from '../../desktop/find-window.js';
import type { WindowInfo } from '../../platform/types.js';
import { invalidArgument, ScreenControlError } from '../../protocol/errors.js';
import * as field from '../../protocol/fields.js';
import { whichWindow } from '../../protocol/operations/agent.js';
import { toMs } from '../../util/time.js';
import { atMostOne } from '../act/field-rules.js';
import { defineStep } from '../act/step-record.js';
import { followFocus } from '../act/switch-window.js';

export default defineStep({
  name: 'close',
  summary: "Asks a window to close, by default the batch's own.",
  checkSummary: 'That the window has gone. If it asks a question instead, the step is `sent`.',
  help: 'hwnd or title',
  fields: { ...whichWindow, timeout: field.seconds.default(5) },
  audit: {},
  worksInWindow: () => false,
  mayOpenDialog: () => true,
  validate: (step) => atMostOne(step, ['hwnd', 'title']),
  async run(batch, step) {
    const { context } = batch;
    const { backend, signal } = context;
    const window = (await namedWindow(context, step)) ?? batch.window;
    if (!window) throw invalidArgument('hwnd, title', 'one is required, as no window has the focus');
    await batch.beforeRequest(window);
    const before = new Set((await listWindows(context)).map(({ id }) => id));
    batch.markActed(window);
    const question = async (): Promise<WindowInfo | undefined> =>
      (await listWindows(context)).find(({ id, pid }) => !before.has(id) && pid === window.pid);
    const ending = async (): Promise<WindowInfo | true | undefined> => !(await batch.isOpen(window)) || question();
    const ended =
      (await closeWindow(backend, window, signal)) || (await pollWindows(context, toMs(step.timeout), ending));
    if (ended === true) {
      if (!(await batch.isOpen())) await followFocus(batch);
      return { outcome: 'confirmed' };
    }
    if (ended) return { outcome: 'sent', detail: `still open, and asks in window ${nameWindows([ended])}` };
    throw new ScreenControlError('OPERATION_FAILED', `Window ${window.id} is still open.`, {
      remediation: 'It may be busy, or asking about unsaved work.',
    });
  },
});
