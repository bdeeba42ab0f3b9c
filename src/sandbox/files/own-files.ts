/** The person's end of a copy, on any system. Its paths are those of this machine. */
import { mkdir, readdir } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import type { Home, HomeEntry } from '../types.js';
import { entryAt, explaining, folderMode, readPlainFile, writeWholeFile } from './plain-files.js';

async function listFrom(location: string, path: string, deep: boolean): Promise<HomeEntry[]> {
  const entry = await entryAt(location, path);
  if (!entry) return path === '' ? [] : [{ path, kind: 'other', mode: 0 }];
  const entries = [[entry]];
  const names = deep && entry.kind === 'folder' ? (await explaining(location, () => readdir(location))).sort() : [];
  for (const name of names) entries.push(await listFrom(join(location, name), posix.join(path, name), deep));
  return entries.flat();
}

export const ownFiles: Home = {
  list: (path, deep) => explaining(path, () => listFrom(path, '', deep)),
  read: (path) => explaining(path, () => readPlainFile(path)),
  write: (path, contents, mode) =>
    explaining(path, async () => {
      await mkdir(dirname(path), { recursive: true });
      await writeWholeFile(path, contents, mode);
    }),
  makeFolder: (path, mode) =>
    explaining(path, async () => void (await mkdir(path, { recursive: true, mode: folderMode(mode) }))),
};
