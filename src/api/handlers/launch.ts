import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { homedir } from 'node:os';
import { awaitWindow, describeWindows, titleHas } from '../../desktop/find-window.js';
import { requireDevice } from '../../platform/require.js';
import type { WindowInfo } from '../../platform/types.js';
import { checkAppName, checkAppTarget, checkDocument, checkUrl } from '../../policy/launch-rules.js';
import { sameProgram } from '../../policy/program-names.js';
import { invalidArgument, messageOf, ScreenControlError } from '../../protocol/errors.js';
import type { InputOf } from '../../protocol/index.js';
import { quote } from '../../protocol/operation.js';
import type { WindowEntry } from '../../protocol/operations/windows.js';
import { poll } from '../../util/async.js';
import { type Context, defineHandlers } from '../handler.js';

/** A program that cannot run, for a missing library or a wrong argument, ends sooner than this. */
const FAILS_WITHIN_MS = 500;
/** On Windows they hand over to the running shell, and exit with 1 whether or not that worked. */
const ALWAYS_EXIT_WITH_1 = ['explorer', 'control'];

export type LaunchRequest = Pick<InputOf<'launch'>, 'app' | 'args' | 'url' | 'file'>;

export interface Launched {
  /** Null where none is known. */
  pid: number | null;
  /** Throws if it has ended with a failure. True if it has ended well, as a launcher does once it has handed over. */
  checkExit(): boolean;
}

function checkExit(app: string, { exitCode, signalCode }: ChildProcess): boolean {
  if (exitCode === null && signalCode === null) return false;
  if (exitCode === 0 || (exitCode === 1 && ALWAYS_EXIT_WITH_1.some((name) => sameProgram(name, app)))) return true;
  const how = signalCode ?? `exit status ${exitCode}`;
  throw new ScreenControlError('OPERATION_FAILED', `${quote(app)} started, but ended with ${how}.`, {
    remediation: 'Check its arguments, or run it in a terminal to read why.',
  });
}

async function startApp(app: string, args: string[], { host, env, policy, signal }: Context): Promise<Launched> {
  checkAppName(app, args, policy.launchAllow);
  const path = await host.findProgram(app, env);
  if (!path) throw invalidArgument('app', `${quote(app)} was not found on PATH`);
  await checkAppTarget(path, args, policy.launchAllow);
  signal.throwIfAborted();
  try {
    // Detached, so that the person's program outlives the server.
    const child = spawn(path, args, { env, cwd: homedir(), detached: true, stdio: 'ignore' });
    await once(child, 'spawn');
    child.unref();
    return { pid: child.pid ?? null, checkExit: () => checkExit(app, child) };
  } catch (error) {
    throw new ScreenControlError('OPERATION_FAILED', `${quote(app)} did not start: ${messageOf(error)}`, {
      remediation: 'Its arguments may be too long, or it may need the rights of an administrator.',
    });
  }
}

export async function launch({ app, args, url, file }: LaunchRequest, context: Context): Promise<Launched> {
  const { host, env, policy, sessionLog, signal } = context;
  if ([app, url, file].filter((each) => each !== undefined).length !== 1) {
    throw invalidArgument('app, url, file', 'exactly one is required');
  }
  if (args?.length && app === undefined) throw invalidArgument('args', 'goes only with app');
  let launched: Launched;
  if (app === undefined) {
    const target =
      url === undefined ? await checkDocument(file as string, policy.launchAllow) : checkUrl(url, policy.launchAllow);
    signal.throwIfAborted();
    launched = { pid: await host.open(target, env), checkExit: () => true };
  } else {
    launched = await startApp(app, args ?? [], context);
  }
  sessionLog.add('launch', { target: app ?? url ?? file });
  return launched;
}

/** The person's own window of that program must not pass for the new one, unless no new one comes. */
async function awaitLaunched(
  launched: Launched,
  title: string,
  seconds: number,
  before: WindowInfo[],
  context: Context,
): Promise<WindowEntry | null> {
  const { backend, signal } = context;
  const matched = new Set(before.filter((window) => titleHas(window, title)).map(({ id }) => id));
  const fresh = await awaitWindow(backend, title, seconds, signal, matched);
  if (!fresh) launched.checkExit();
  const found = fresh ?? (await awaitWindow(backend, title, 0, signal));
  return found ? ((await describeWindows(context, [found]))[0] ?? null) : null;
}

export const launchHandlers = defineHandlers({
  launch: {
    lane: 'input',
    async run({ expect_title: title, timeout, ...request }, context) {
      const before = title ? await requireDevice(context.backend, 'windows').list() : [];
      const launched = await launch(request, context);
      const { pid } = launched;
      return async (later: Context) => {
        if (title) return { pid, window: await awaitLaunched(launched, title, timeout, before, later) };
        await poll(launched.checkExit, { timeoutMs: FAILS_WITHIN_MS, signal: later.signal });
        return { pid };
      };
    },
  },
});
