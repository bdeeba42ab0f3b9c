/** A keeper is the one process outside a sandbox: it holds the door open, and lives as long as the sandbox does. */
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ensureServed } from '../client/start-server.js';
import { ScreenControlError } from '../protocol/errors.js';
import { poll } from '../util/async.js';
import { type Runtime, SERVER_LOCK } from '../util/data-folder.js';
import { errnoOf, readIfExists, removeIfExists } from '../util/files.js';
import { isLocked } from '../util/lock.js';

/** Written as soon as a keeper has the lock, so that one which is still starting can be ended. */
export const KEEPER_FILE = 'keeper.pid';
const EXIT_MS = 20_000;
/** It only passes bytes on, and there is one for each sandbox. */
const SMALL_NODE = ['--max-semi-space-size=1', '--v8-pool-size=1'];

/** Unless one runs. `script` gets the folder as its argument, and calls `openDoor`. What it prints explains a failure. */
export async function startKeeper(folder: string, script: URL): Promise<Runtime> {
  if (!(await isLocked(folder, SERVER_LOCK))) removeIfExists(join(folder, KEEPER_FILE));
  return (await ensureServed(folder, [...SMALL_NODE, fileURLToPath(script), folder])).runtime;
}

/** While the lock is held, the pid is still the keeper's own. */
async function signalKeeper(folder: string, signal: NodeJS.Signals): Promise<boolean> {
  const pid = Number(await readIfExists(join(folder, KEEPER_FILE)));
  if (!(await isLocked(folder, SERVER_LOCK))) return true;
  if (!(pid > 0)) return false;
  try {
    return process.kill(pid, signal);
  } catch (error) {
    if (errnoOf(error) === 'ESRCH') return true;
    throw error;
  }
}

/** Resolves once none runs. */
export async function endKeeper(folder: string): Promise<void> {
  for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
    await poll(() => signalKeeper(folder, signal), { timeoutMs: EXIT_MS });
    if (await poll(async () => !(await isLocked(folder, SERVER_LOCK)), { timeoutMs: EXIT_MS })) return;
  }
  throw new ScreenControlError('OPERATION_FAILED', `The sandbox ${basename(folder)} did not stop.`);
}
