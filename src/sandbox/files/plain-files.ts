/** Reading, writing and listing by path, for both ends of a copy. */
import { randomBytes } from 'node:crypto';
import { constants, createWriteStream, type Stats } from 'node:fs';
import { lstat, open, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { ScreenControlError } from '../../protocol/errors.js';
import { errnoOf } from '../../util/files.js';
import type { HomeEntry } from '../types.js';

const LINK = 'leads through a link or a file where a folder should be. Links are not followed';
const REASONS: Record<string, string> = {
  ENOENT: 'does not exist',
  ELOOP: LINK,
  ENOTDIR: LINK,
  EISDIR: 'is a folder',
  EACCES: 'is not open to you',
  ENOSPC: 'does not fit on the disk',
};

/** Names the path as the caller knows it. */
export async function explaining<T>(path: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const errno = errnoOf(error);
    if (error instanceof ScreenControlError || !errno) throw error;
    const code = errno === 'ENOENT' ? 'NOT_FOUND' : 'OPERATION_FAILED';
    throw new ScreenControlError(code, `${path || '~'} ${REASONS[errno] ?? `cannot be copied (${errno})`}.`);
  }
}

function kindOf(stats: Stats): HomeEntry['kind'] {
  if (stats.isSymbolicLink()) return 'link';
  if (stats.isDirectory()) return 'folder';
  return stats.isFile() ? 'file' : 'other';
}

/** Undefined if there is nothing by that name. */
export async function entryAt(location: string, path: string): Promise<HomeEntry | undefined> {
  try {
    const stats = await lstat(location);
    return { path, kind: kindOf(stats), executable: stats.isFile() && (stats.mode & 0o100) !== 0 };
  } catch (error) {
    if (errnoOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

/** A pipe in the file's place does not make it wait. */
export async function readPlainFile(location: string): Promise<Readable> {
  const file = await open(location, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  if ((await file.stat()).isFile()) return file.createReadStream();
  await file.close();
  throw Object.assign(new Error('not a file'), { code: 'ENOTSUP' });
}

/** It appears whole or not at all. A link in its place is replaced, not followed. */
export async function writeWholeFile(location: string, contents: Readable, executable: boolean): Promise<void> {
  const draft = join(dirname(location), `.copy-${randomBytes(6).toString('hex')}.tmp`);
  try {
    await pipeline(contents, createWriteStream(draft, { flags: 'wx', mode: executable ? 0o777 : 0o666 }));
    await rename(draft, location);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}
