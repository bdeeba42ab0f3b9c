import { windowsAndFocus } from '../../desktop/find-window.js';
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
    'That a window with `title`, or one of the started process, has come. Any other window makes it `sent`.',
  help: 'app,args, url or file; title? to await',
  fields: {
    ...field.launchTarget,
    title: field.words.optional().describe("A part of the window's title, to pass over a splash screen"),
    timeout: field.seconds.default(20),
  },
  audit: { url: 'site', file: 'presence', app: 'value' },
  worksInWindow: () => false,
  validate: checkLaunch,
  async run(batch, { title, timeout, ...request }) {
    const { context } = batch;
    const before = await windowsAndFocus(context);
    const launched = await launch(request, context);
    if (!context.backend.windows) return { outcome: 'sent', detail: 'this desktop does not tell of windows' };

    const expected = { before, title, timeoutMs: toMs(timeout), acceptsReused: true };
    const found = await awaitLaunchedWindow(context, launched, expected);
    if (found) {
      const isCertain = title !== undefined || found.pid === launched.pid;
      return { ...entered(batch, found), outcome: isCertain ? 'confirmed' : 'sent' };
    }
    const which = title === undefined ? '' : ` with ${quoted(title)} in its title`;
    throw new ScreenControlError('OPERATION_TIMEOUT', `It was started, but no window${which} came in ${timeout} s.`, {
      remediation: 'Do not launch it again: wait for its window, or look at the screen.',
    });
  },
});
