/** Copies a file or a folder as `cp -r` does, but for links, which could lead anywhere at the other end. */
import { posix } from 'node:path';
import { addAbortSignal } from 'node:stream';
import { ScreenControlError, toScreenControlError } from '../../protocol/errors.js';
import type { Copied } from '../../protocol/sandbox.js';
import { ignore } from '../../util/async.js';
import type { Home, HomeEntry } from '../types.js';

export interface CopyEnd {
  files: Home;
  path: string;
  /** As it was typed, for messages. */
  shown: string;
}

const KIND_NAMES = { file: 'file', folder: 'folder', link: 'link', other: 'special file' };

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

/** Before anything is written, so that a clash leaves nothing half done. The rest of the target is not looked at. */
async function checkTarget(files: Home, target: string, entries: HomeEntry[]): Promise<void> {
  const present = new Set<string>();
  for (const { path, kind } of entries) {
    if (path !== '' && !present.has(posix.dirname(path))) continue;
    const [there] = await files.list(under(target, path), false);
    if (!there) continue;
    if (there.kind !== kind)
      throw refusal(`${under(target, path)} is a ${KIND_NAMES[there.kind]}, which a ${kind} cannot replace.`);
    present.add(path || '.');
  }
}

async function copyFile(from: CopyEnd, to: CopyEnd, { path, mode }: HomeEntry, signal: AbortSignal): Promise<void> {
  // The write reports an error that came before it began to read.
  const contents = addAbortSignal(signal, (await from.files.read(under(from.path, path))).on('error', ignore));
  try {
    await to.files.write(under(to.path, path), contents, mode);
  } finally {
    contents.destroy();
  }
}

/** Gives the number of files. If it stops part of the way, the error says how far it got. */
async function copyEntries(from: CopyEnd, to: CopyEnd, entries: HomeEntry[], signal: AbortSignal): Promise<number> {
  let files = 0;
  try {
    for (const entry of entries) {
      signal.throwIfAborted();
      if (entry.kind === 'folder') await to.files.makeFolder(under(to.path, entry.path), entry.mode);
      else await copyFile(from, to, entry, signal);
      if (entry.kind === 'file') files++;
    }
    return files;
  } catch (cause) {
    const error = signal.aborted ? new ScreenControlError('CANCELLED', 'Interrupted.') : toScreenControlError(cause);
    if (files === 0) throw error;
    const all = entries.filter(({ kind }) => kind === 'file').length;
    throw error.with({
      message: `${error.message} The copy stopped after ${files} of ${all} files.`,
      details: { files },
    });
  }
}

/** `name` is what the source is called if it goes into a folder. With none, its contents go there. */
export async function copy(
  from: CopyEnd,
  to: CopyEnd,
  name: string,
  signal: AbortSignal = new AbortController().signal,
): Promise<Copied> {
  const all = await listSource(from);
  const entries = all.filter(isCopied);
  const isIntoFolder = /[/\\]$/.test(to.shown) || (await to.files.list(to.path, false))[0]?.kind === 'folder';
  const target = isIntoFolder ? under(to.path, name) : to.path;
  await checkTarget(to.files, target, entries);
  return {
    path: target,
    files: await copyEntries(from, { ...to, path: target }, entries, signal),
    left_out: all.filter((entry) => !isCopied(entry)).map(({ path }) => path),
  };
}
