import { closeSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { ScreenControlError } from '../protocol/errors.js';
import { poll } from '../util/async.js';
import type { Runtime } from '../util/data-folder.js';
import { OUTPUT_FILE, RUNTIME_FILE, runningServer, SERVER_LOCK, START_LOCK, START_MS } from '../util/data-folder.js';
import { readIfExists, removeIfExists } from '../util/files.js';
import { isLocked, tryLock } from '../util/lock.js';
import { COMMAND_LINE } from './command-line.js';
import { spawnApart } from './spawn-apart.js';

export interface Started {
  runtime: Runtime;
  /** False when a running server was reused. */
  started: boolean;
}

function startFailed(reason: string): ScreenControlError {
  return new ScreenControlError('SERVER_UNREACHABLE', `The server did not start: ${reason}`, {
    remediation: 'Fix that, or run `screen-control doctor`.',
  });
}

/** Undefined if another server took the folder first, as one does whose starter was killed a moment ago. */
async function spawnServer(dataDir: string, nodeArgs: string[]): Promise<Runtime | undefined> {
  // A server that was killed has left its address, which would pass for the new one's as soon as that has the lock.
  removeIfExists(join(dataDir, RUNTIME_FILE));
  const outputPath = join(dataDir, OUTPUT_FILE);
  const output = openSync(outputPath, 'w', 0o600);
  const server = spawnApart(nodeArgs, dataDir, output);
  closeSync(output);

  const outcome = await poll(async () => (await runningServer(dataDir)) ?? server.hasEnded(), { timeoutMs: START_MS });
  if (typeof outcome === 'object') return outcome;
  if (outcome && (await isLocked(dataDir, SERVER_LOCK))) return undefined;
  if (!outcome) server.kill();
  const said = (await readIfExists(outputPath))?.trim().slice(-1000);
  throw startFailed(said || (outcome ? 'it exited without a word.' : 'it was not ready in time.'));
}

/** The running server, or a new one in the background. `args` are more arguments for `serve`. */
export async function ensureServer(dataDir: string, args: string[]): Promise<Started> {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  return ensureServed(dataDir, [COMMAND_LINE, 'serve', '--data-dir', dataDir, ...args]);
}

/** Unless a process serves the folder, starts Node with these arguments in the background, and waits until it does. */
export async function ensureServed(dataDir: string, nodeArgs: string[]): Promise<Started> {
  const outcome = await poll(
    async (): Promise<Started | undefined> => {
      const runtime = await runningServer(dataDir);
      if (runtime) return { runtime, started: false };
      const lock = await tryLock(dataDir, START_LOCK);
      if (!lock) return undefined;
      try {
        // A server that holds its lock but has no address is starting or stopping.
        if (await isLocked(dataDir, SERVER_LOCK)) return undefined;
        const spawned = await spawnServer(dataDir, nodeArgs);
        return spawned && { runtime: spawned, started: true };
      } finally {
        lock.release();
      }
    },
    { timeoutMs: START_MS, intervalMs: 100 },
  );
  if (outcome) return outcome;
  throw startFailed(`another process holds the data folder ${dataDir}, and does not serve.`);
}
