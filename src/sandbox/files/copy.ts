/** Copies a file or a folder as `cp -r` does, but for links, which could lead anywhere at the other end. */
import { posix } from 'node:path';
import { ScreenControlError } from '../../protocol/errors.js';
import type { Copied } from '../../protocol/sandbox.js';
import type { Home, HomeEntry } from '../types.js';

export interface CopyEnd {
  files: Home;
  path: string;
  /** As it was typed, for messages. */
  shown: string;
}

const refusal = (message: string): ScreenControlError => new ScreenControlError('INVALID_ARGUMENT', message);
const under = (folder: string, path: string): string => (path === '' ? folder : posix.join(folder, path));
const isCopied = ({ kind }: HomeEntry): boolean => kind === 'file' || kind === 'folder';

/** A pod's list comes from within it, so it is not taken on trust. Windows reads a backslash or a colon as part of a path. */
function checkEntry({ path }: HomeEntry): void {
  const leadsOut = process.platform === 'win32' ? /[\\:]|(^|\/)[. ]*(\/|$)/ : /(^|\/)\.{0,2}(\/|$)/;
  if (leadsOut.test(path)) throw refusal(`${JSON.stringify(path)} cannot name a file here.`);
}

async function listSource({ files, path, shown }: CopyEnd): Promise<HomeEntry[]> {
  const [top, ...within] = await files.list(path, true);
  if (!top) throw new ScreenControlError('NOT_FOUND', `${shown} does not exist.`);
  if (top.kind === 'link') throw refusal(`${shown} is a link, and links are not followed.`);
  if (!isCopied(top)) throw refusal(`${shown} is neither a file nor a folder.`);
  within.forEach(checkEntry);
  return [{ ...top, path: '' }, ...within];
}

/** Before anything is written, so that a clash leaves nothing half done. */
async function checkTarget(files: Home, target: string, entries: HomeEntry[]): Promise<void> {
  const present = new Map((await files.list(target, true)).map(({ path, kind }) => [path, kind]));
  for (const { path, kind } of entries) {
    const there = present.get(path) ?? kind;
    if (there !== kind) throw refusal(`${under(target, path)} is a ${there}, which a ${kind} cannot replace.`);
  }
}

/** `name` is what the source is called if it goes into a folder. */
export async function copy(from: CopyEnd, to: CopyEnd, name: string): Promise<Copied> {
  const all = await listSource(from);
  const entries = all.filter(isCopied);
  const isIntoFolder = /[/\\]$/.test(to.shown) || (await to.files.list(to.path, false))[0]?.kind === 'folder';
  const target = isIntoFolder ? under(to.path, name) : to.path;
  await checkTarget(to.files, target, entries);
  for (const { path, kind, executable } of entries) {
    if (kind === 'folder') await to.files.makeFolder(under(target, path));
    else await to.files.write(under(target, path), await from.files.read(under(from.path, path)), executable);
  }
  return {
    path: target,
    files: entries.filter(({ kind }) => kind === 'file').length,
    left_out: all.filter((entry) => !isCopied(entry)).map(({ path }) => path),
  };
}
