import { describeWindows } from '../../desktop/describe-windows.js';
import { listPrograms } from '../../desktop/find-app.js';
import { focusedId } from '../../desktop/find-window.js';
import type { Launched } from '../../desktop/launch.js';
import { launch } from '../../desktop/launch.js';
import { lastingPid } from '../../desktop/launch-evidence.js';
import type { ExpectedWindow } from '../../desktop/launched-window.js';
import { awaitLaunchedWindow } from '../../desktop/launched-window.js';
import { requireDevice } from '../../platform/require.js';
import type { WindowEntry } from '../../protocol/operations/windows.js';
import { poll } from '../../util/async.js';
import { toMs } from '../../util/time.js';
import type { Context } from '../handler.js';
import { defineHandlers } from '../handler.js';

/** A program that cannot run, for a missing library or a wrong argument, ends sooner than this. */
const FAILS_WITHIN_MS = 500;

/** A desktop that cannot list its windows refuses here, before anything is started. */
async function expectWindow(context: Context, title: string, timeoutMs: number): Promise<ExpectedWindow> {
  const [windows, focused] = await Promise.all([requireDevice(context.backend, 'windows').list(), focusedId(context)]);
  return { title, timeoutMs, before: { windows, focused } };
}

async function titledWindow(
  context: Context,
  launched: Launched,
  expected: ExpectedWindow,
): Promise<WindowEntry | null> {
  const found = await awaitLaunchedWindow(context, launched, expected);
  return found ? ((await describeWindows(context, [found.window]))[0] ?? null) : null;
}

export const launchHandlers = defineHandlers({
  programs: { run: async (_input, context) => ({ programs: await listPrograms(context) }) },
  launch: {
    lane: 'input',
    async run({ expect_title: title, timeout, ...request }, context) {
      const expected = title ? await expectWindow(context, title, toMs(timeout)) : undefined;
      const launched = await launch(request, context);
      return async (later: Context) => {
        if (expected) {
          const window = await titledWindow(later, launched, expected);
          return { pid: await lastingPid(later.host, launched, window), window };
        }
        await poll(launched.hasEnded, { timeoutMs: FAILS_WITHIN_MS, signal: later.signal });
        launched.checkExit();
        return { pid: await lastingPid(later.host, launched) };
      };
    },
  },
});
