/** Reading, writing and listing by path, for both ends of a copy. */
import { randomBytes } from 'node:crypto';
import { constants, type Stats } from 'node:fs';
import { type FileHandle, lstat, open, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { ScreenControlError } from '../../protocol/errors.js';
import { ignore } from '../../util/async.js';
import { errnoOf } from '../../util/files.js';
import type { HomeEntry } from '../types.js';

/** Without set-user-ID and the like. */
const PERMISSIONS = 0o777;
const LINK = 'leads through a link or a file where a folder should be. Links are not followed';
const REASONS: Record<string, string> = {
  ENOENT: 'does not exist',
  ELOOP: LINK,
  ENOTDIR: LINK,
  EISDIR: 'is a folder',
  EACCES: 'is not open to you',
  ENOSPC: 'does not fit on the disk',
  EDQUOT: 'does not fit in your quota',
  EROFS: 'is on a read-only disk',
  ENAMETOOLONG: 'has too long a name',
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

/** A copy of a read-only folder could not be filled. */
export function folderMode(mode: number): number {
  return (mode & PERMISSIONS) | 0o700;
}

/** Undefined if there is nothing by that name. */
export async function entryAt(location: string, path: string): Promise<HomeEntry | undefined> {
  try {
    const stats = await lstat(location);
    return { path, kind: kindOf(stats), mode: stats.mode & PERMISSIONS };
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

/** A draft that is no more open than the file that it will replace, or else than `mode` and the umask allow. */
async function openDraft(draft: string, location: string, mode: number): Promise<FileHandle> {
  const earlier = await lstat(location).catch(ignore);
  if (!earlier?.isFile()) return open(draft, 'wx', mode & PERMISSIONS);
  const file = await open(draft, 'wx', 0o600);
  // Only root may give a file away, and some disks have no modes.
  await file.chown(earlier.uid, earlier.gid).catch(ignore);
  await file.chmod(earlier.mode & PERMISSIONS).catch(ignore);
  return file;
}

/** It appears whole or not at all. A link in its place is replaced, not followed. */
export async function writeWholeFile(location: string, contents: Readable, mode: number): Promise<void> {
  const draft = join(dirname(location), `.copy-${randomBytes(6).toString('hex')}.tmp`);
  const file = await openDraft(draft, location, mode);
  try {
    await pipeline(contents, file.createWriteStream());
    await rename(draft, location);
  } catch (error) {
    await file.close().catch(ignore);
    await rm(draft, { force: true });
    throw error;
  }
}
