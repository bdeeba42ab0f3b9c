import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Host } from '../platform/host.js';
import { ScreenControlError } from '../protocol/errors.js';
import { storing } from '../protocol/storing.js';
import { OUTPUT_FILE, RUNTIME_FILE, type Runtime, readRuntime, SERVER_LOCK, TOKEN_FILE } from '../util/data-folder.js';
import { writeAtomically } from '../util/files.js';
import { formerFolders } from '../util/former-folders.js';
import { type Lock, tryLock } from '../util/lock.js';
import { moveFormerData } from './move-data.js';

export const LOG_FILE = join('logs', 'screen-control.jsonl');
const OUR_FILES =
  /^(\.token|\.apikeys|policy\.json|secrets\.|audit\.|runtime\.json|paused$|\w+\.count$|held-|server\.log$|logs$|tunnel|cloudflared-|portal|routines$|runs$|pictures$|sandboxes$)/;

/** A container's empty volume belongs to root. Only the owner, or root, may change permissions. */
async function isSomeoneElses(folder: string): Promise<boolean> {
  const user = process.getuid?.();
  return Boolean(user) && (await stat(folder)).uid !== user;
}

/** A folder that holds other things too, such as a home folder, keeps its permissions. Our files in it are still private. */
export async function prepareDataFolder(dataDir: string, host: Host): Promise<void> {
  await storing(dataDir, async () => {
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
    const isOnlyOurs = (await readdir(dataDir)).every((name) => OUR_FILES.test(name));
    if (isOnlyOurs && !(await isSomeoneElses(dataDir))) await host.restrictToOwner(dataDir);
    // These were opened earlier, with a mode alone, which means nothing on Windows.
    const logs = [OUTPUT_FILE, LOG_FILE].map((name) => join(dataDir, name));
    for (const path of logs.filter(existsSync)) await host.restrictToOwner(path);
  });
  await moveFormerData(formerFolders(dataDir), dataDir, (path) => host.restrictToOwner(path));
}

/** One server to a folder, so that a second start cannot replace the first one's token. */
export async function claimDataFolder(dataDir: string): Promise<Lock> {
  const lock = await tryLock(dataDir, SERVER_LOCK);
  if (lock) {
    await withdraw(dataDir);
    return lock;
  }
  const other = await readRuntime(dataDir);
  const where = other ? ` at ${other.url} (pid ${other.pid}): port ${new URL(other.url).port} is already in use` : '';
  throw new ScreenControlError('OPERATION_FAILED', `Screen Control is already running${where}.`, {
    remediation: 'Use that one, or end it with `screen-control stop`. A second needs its own --data-dir and ports.',
  });
}

async function writePrivate(path: string, contents: string, host: Host): Promise<void> {
  await storing(path, () => writeAtomically(path, contents, (draft) => host.restrictToOwner(draft)));
}

/** The address goes last, as clients take it to mean that all is ready. */
export async function announce(dataDir: string, token: string, runtime: Runtime, host: Host): Promise<void> {
  const copy = process.env.SCREEN_CONTROL_TOKEN_COPY;
  await writePrivate(join(dataDir, TOKEN_FILE), token, host);
  if (copy) await writePrivate(copy, token, host);
  await writePrivate(join(dataDir, RUNTIME_FILE), `${JSON.stringify(runtime, null, 2)}\n`, host);
}

export async function withdraw(dataDir: string): Promise<void> {
  await rm(join(dataDir, RUNTIME_FILE), { force: true });
}
