import { randomBytes } from 'node:crypto';
import { realpathSync, unlinkSync } from 'node:fs';
import { open, readdir, readFile, rename, rm } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { ignore, sleep } from './async.js';

export function errnoOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export async function readIfExists(path: string): Promise<string | undefined> {
  try {
    return await readFile(path, 'utf8');
  } catch (error) {
    if (errnoOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

/** The same for every spelling of a path, also of one that is still to be made. */
export function truePath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    const whole = resolve(path);
    return dirname(whole) === whole ? whole : join(truePath(dirname(whole)), basename(whole));
  }
}

/** Not `rmSync`: in many releases of Node 24 on Windows, it does nothing or crashes on a path such as C:\Users\Çağrı. */
export function removeIfExists(path: string): void {
  try {
    unlinkSync(path);
  } catch (error) {
    if (errnoOf(error) !== 'ENOENT') throw error;
  }
}

/** Windows refuses to replace a file for as long as a reader or a virus scanner has it open. */
async function renameWithRetries(from: string, to: string): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await rename(from, to);
    } catch (error) {
      if (attempt === 20 || !['EPERM', 'EBUSY', 'EACCES'].includes(errnoOf(error) ?? '')) throw error;
      await sleep(50);
    }
  }
}

/** Owner-only, by its mode and by `restrict` where modes mean nothing. A reader, a crash or a full disk leaves the old contents or the new, never a part. */
export async function writeAtomically(
  path: string,
  contents: string | Uint8Array,
  restrict?: (draft: string) => Promise<void>,
): Promise<void> {
  const draft = `${path}.${randomBytes(4).toString('hex')}.tmp`;
  try {
    const file = await open(draft, 'wx', 0o600);
    try {
      await restrict?.(draft);
      await file.writeFile(contents);
      await file.sync();
    } finally {
      await file.close();
    }
    await renameWithRetries(draft, path);
  } catch (error) {
    await rm(draft, { force: true }).catch(ignore);
    throw error;
  }
}

/** What `writeAtomically` left when it was killed. Only for a caller that knows that no other is writing `path`. */
export async function removeDrafts(path: string): Promise<void> {
  for (const name of await readdir(dirname(path))) {
    if (/^(.+)\.[0-9a-f]{8}\.tmp$/.exec(name)?.[1] === basename(path)) await rm(join(dirname(path), name));
  }
}
