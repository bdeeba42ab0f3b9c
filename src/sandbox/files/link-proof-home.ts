/**
 * A home whose owner may be changing it meanwhile. Checking a path and then using it would leave time to swap a folder
 * for a link, so each folder on the way is opened in turn, and the next name is looked up in the open folder.
 */
import { constants } from 'node:fs';
import { mkdir, open, readdir } from 'node:fs/promises';
import { posix } from 'node:path';
import type { Readable } from 'node:stream';
import { errnoOf } from '../../util/files.js';
import type { Home, HomeEntry } from '../types.js';
import { namesInHome } from './home-path.js';
import { entryAt, explaining, folderMode, readPlainFile, writeWholeFile } from './plain-files.js';

const FOLDER_ONLY = constants.O_RDONLY | constants.O_DIRECTORY | constants.O_NOFOLLOW;

/** `work` gets a location that stays this folder, wherever it is moved. */
async function inFolder<T>(location: string, work: (held: string) => Promise<T>): Promise<T> {
  const folder = await open(location, FOLDER_ONLY);
  try {
    return await work(`/proc/self/fd/${folder.fd}`);
  } finally {
    await folder.close();
  }
}

async function makeUnlessThere(location: string, mode = 0o777): Promise<void> {
  await mkdir(location, mode).catch((error: unknown) => {
    if (errnoOf(error) !== 'EEXIST') throw error;
  });
}

/** `work` gets a location in which only the last name could be a link. */
async function descend<T>(from: string, names: string[], makes: boolean, work: (at: string) => Promise<T>): Promise<T> {
  const [next, ...rest] = names;
  if (next === undefined) return work(from);
  if (makes) await makeUnlessThere(from);
  return inFolder(from, (held) => descend(`${held}/${next}`, rest, makes, work));
}

/** `top` is the path that was listed, and `path` leads from it to this folder. */
async function listUnder(location: string, top: string, path: string, entries: HomeEntry[]): Promise<void> {
  await inFolder(location, async (held) => {
    for (const name of (await readdir(held)).sort()) {
      const within = posix.join(path, name);
      // Such as a name that is not UTF-8.
      const entry = (await entryAt(`${held}/${name}`, within)) ?? { path: within, kind: 'other', mode: 0 };
      entries.push(entry);
      if (entry.kind === 'folder')
        await explaining(posix.join(top, within), () => listUnder(`${held}/${name}`, top, within, entries));
    }
  });
}

export class LinkProofHome implements Home {
  constructor(private readonly root: string) {}

  list(path: string, deep: boolean): Promise<HomeEntry[]> {
    const listing = async (location: string): Promise<HomeEntry[]> => {
      const top = await entryAt(location, '');
      const entries = top ? [top] : [];
      if (deep && top?.kind === 'folder') await listUnder(location, path, '', entries);
      return entries;
    };
    const noneIfMissing = (error: unknown): Promise<HomeEntry[]> =>
      errnoOf(error) === 'ENOENT' ? Promise.resolve([]) : Promise.reject(error);
    return explaining(path, () => descend(this.root, namesInHome(path), false, listing).catch(noneIfMissing));
  }

  read(path: string): Promise<Readable> {
    return this.at(path, false, readPlainFile);
  }

  write(path: string, contents: Readable, mode: number): Promise<void> {
    // Its draft would be made beside the home, and so outside it.
    if (namesInHome(path).length === 0) return explaining(path, () => Promise.reject({ code: 'EISDIR' }));
    return this.at(path, true, (location) => writeWholeFile(location, contents, mode));
  }

  makeFolder(path: string, mode: number): Promise<void> {
    return this.at(path, true, async (location) => {
      await makeUnlessThere(location, folderMode(mode));
      await inFolder(location, async () => undefined);
    });
  }

  private at<T>(path: string, makes: boolean, work: (location: string) => Promise<T>): Promise<T> {
    return explaining(path, () => descend(this.root, namesInHome(path), makes, work));
  }
}
