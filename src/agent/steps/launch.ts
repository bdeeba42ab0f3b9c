import { listWindows, nameWindows, privateWindowHasFocus, windowsAndFocus } from '../../desktop/find-window.js';
import { checkLaunch, launch } from '../../desktop/launch.js';
import { awaitLaunchedWindow } from '../../desktop/launched-window.js';
import { ScreenControlError } from '../../protocol/errors.js';
import * as field from '../../protocol/fields.js';
import { quoted } from '../../util/quoted.js';
import { toMs } from '../../util/time.js';
import { defineStep } from '../act/step-record.js';
import { entered } from '../act/switch-window.js';

export default defineStep({
  name: 'launch',
  summary: 'Starts a program, or opens a web address or a document, and waits for its window. Later steps work in it.',
  checkSummary:
    "That a window of the started process has come, or that a running copy of the program shows `title` or the document's name. A window that only fits makes it `sent`.",
  help: 'app,args, url or file; title? to await',
  fields: {
    ...field.launchTarget,
    title: field.words.optional().describe("A part of the window's title, to pass over a splash screen"),
    timeout: field.seconds.default(20),
  },
  audit: { url: 'site', file: 'presence', app: 'value' },
  worksInWindow: () => false,
  validate: checkLaunch,
  whyNotInBackground: () => "a new window takes the person's focus",
  async run(batch, { title, timeout, ...request }) {
    const { context } = batch;
    const before = await windowsAndFocus(context);
    const launched = await launch(request, context);
    if (!context.backend.windows) return { outcome: 'sent', detail: 'this desktop does not tell of windows' };

    const found = await awaitLaunchedWindow(context, launched, { before, title, timeoutMs: toMs(timeout) });
    if (found) {
      const outcome = entered(batch, found.window);
      return found.isCertain
        ? outcome
        : { outcome: 'sent', detail: `${outcome.detail}, which fits but is not of the started process` };
    }
    const which = title === undefined ? '' : ` with ${quoted(title)} in its title`;
    const others = (await listWindows(context)).filter(({ id }) => !before.windows.some((old) => old.id === id));
    const untied = others.length > 0 ? ` Opened meanwhile, perhaps by the person: ${nameWindows(others)}.` : '';
    const message = `It was started, but no window of its own${which} came in ${timeout} s.${untied}`;
    const next = (await privateWindowHasFocus(context))
      ? 'a private window has the focus and may be its own, which only the person can use'
      : 'wait for its window, or look at the screen';
    throw new ScreenControlError('OPERATION_TIMEOUT', message, { remediation: `Do not launch it again: ${next}.` });
  },
});
