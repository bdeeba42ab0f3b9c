/**
 * What became of each row that a routine was run for. The first line holds all that was known when the last run
 * began, and each later line a change to one row of the first list. It holds hashes of the values, never the values.
 */
import { createHash } from 'node:crypto';
import { type FileHandle, mkdir, open, readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { FormFate } from '../../agent/act/filled-fields.js';
import { loadHost } from '../../platform/select.js';
import { messageOf, ScreenControlError } from '../../protocol/errors.js';
import { ignore } from '../../util/async.js';
import { caseless } from '../../util/caseless.js';
import { readIfExists, removeDrafts, writeAtomically } from '../../util/files.js';

const FORMAT = 1;

export type Fate =
  /** `isWanted`: the user asked for it, whatever earlier lists hold. */
  | { state: 'pending'; isWanted?: true }
  /** On its way to the server, under this idempotency key. */
  | { state: 'sending'; key: string; isWanted?: true }
  | { state: 'doubt'; why: string; outputs?: Outputs }
  /** `form`: what became of it, if that may yet turn out to be how the program refuses a row. */
  | { state: 'done'; outputs?: Outputs; note?: string; form?: FormFate };

export type Outputs = Record<string, string>;

export interface Entry {
  number: number;
  /** The hash of all its values, as they were written. */
  exact: string;
  /** A hash for each of its list's columns, which a spreadsheet's way of writing the value does not change. */
  cells: string[];
  fate: Fate;
}

/** The rows of one CSV file, followed through its corrections and moves. */
export interface List {
  file: string;
  columns: string[];
  /** When it was last run, in ISO form. */
  at: string;
  /** The files that its results were written to. */
  outs: string[];
  /** It was begun with `--afresh`, and no run has finished it since. */
  isAfresh?: boolean;
  /** These rows have been taken out of the file. */
  isRest?: boolean;
  entries: Entry[];
}

/** What the form has been seen to do after a row, and so must do after each. */
interface Habit {
  /** The hash of the steps after which it did so. */
  steps: string;
  form: FormFate;
  /** The labels of the fields that it emptied. */
  emptied: string[];
}

export interface History {
  /** The hash of the routine's steps, and the title of its window. */
  steps: string;
  title: string | undefined;
  habit?: Habit | undefined;
  /** The newest first. */
  lists: List[];
}

export type Change = { index: number; fate: Fate } | { habit: Habit };

export const isUnfinished = ({ entries, isRest }: List): boolean =>
  !isRest && entries.some(({ fate }) => fate.state !== 'done');

/** Or at least begun. */
export const isEntered = ({ fate }: Entry): boolean => fate.state !== 'pending';

export function outputsOf(fate: Fate): Outputs | undefined {
  return 'outputs' in fate ? fate.outputs : undefined;
}

export function hashOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('base64url').slice(0, 12);
}

export function journalPath(dataDir: string, routine: string): string {
  const name = caseless(routine);
  const hash = Buffer.from(hashOf(name)).toString('hex').slice(0, 12);
  return join(dataDir, 'runs', `${name.replace(/[^a-z0-9]+/g, '-').slice(0, 40)}-${hash}.jsonl`);
}

function apply(history: History, change: Change): void {
  if ('index' in change) (history.lists[0]?.entries[change.index] as Entry).fate = change.fate;
  else history.habit = change.habit;
}

function unreadable(path: string, why: string): ScreenControlError {
  return new ScreenControlError('STORAGE_FAILED', `The journal ${path} ${why}, so nothing was typed.`, {
    remediation: 'Without it, no row is known to have been entered. Take those out of the CSV before you remove it.',
  });
}

export async function readHistory(path: string): Promise<History | undefined> {
  const text = await readIfExists(path);
  if (text === undefined) return undefined;
  try {
    // A last line without its end was never synced, so nothing was done on the strength of it.
    const lines = text.split('\n').slice(0, -1);
    const [{ version, ...history }, ...changes] = lines.map((line) => JSON.parse(line));
    if (version !== FORMAT) throw unreadable(path, 'is of another version of Screen Control');
    if (!Array.isArray(history.lists)) throw unreadable(path, 'is damaged');
    for (const change of changes) apply(history, change);
    return history;
  } catch (error) {
    throw error instanceof ScreenControlError ? error : unreadable(path, 'is damaged');
  }
}

/** Those of the other routines that `isRelevant` picks. One that cannot be read stops only its own routine. */
export async function otherHistories(own: string, isRelevant: (history: History) => boolean): Promise<History[]> {
  const folder = dirname(own);
  const found: History[] = [];
  for (const name of (await readdir(folder).catch(ignore)) ?? []) {
    const path = join(folder, name);
    const history = path !== own && name.endsWith('.jsonl') ? await readHistory(path).catch(ignore) : undefined;
    if (history && isRelevant(history)) found.push(history);
  }
  return found;
}

/** So that a new file outlasts a power cut. Windows cannot open a folder, and has no need to. */
async function syncFolder(path: string): Promise<void> {
  const folder = await open(path, 'r').catch(ignore);
  await folder?.sync().catch(ignore);
  await folder?.close();
}

async function storing<T>(path: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw new ScreenControlError('STORAGE_FAILED', `The journal ${path} cannot be written: ${messageOf(error)}`, {
      remediation: 'Free some space or fix its permissions, then run the same command again.',
    });
  }
}

export class Journal {
  private constructor(
    private readonly path: string,
    private readonly file: FileHandle,
    readonly history: History,
  ) {}

  /** Replaces the file. The caller holds the lock on runs. */
  static begin(path: string, history: History): Promise<Journal> {
    return storing(path, async () => {
      const host = await loadHost();
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      await removeDrafts(path);
      const line = `${JSON.stringify({ version: FORMAT, ...history })}\n`;
      await writeAtomically(path, line, (draft) => host.restrictToOwner(draft));
      await syncFolder(dirname(path));
      return new Journal(path, await open(path, 'a'), history);
    });
  }

  /** They are on the disk when it returns. */
  async note(...changes: Change[]): Promise<void> {
    await storing(this.path, async () => {
      await this.file.appendFile(changes.map((change) => `${JSON.stringify(change)}\n`).join(''));
      await this.file.datasync();
    });
    for (const change of changes) apply(this.history, change);
  }

  close(): Promise<void> {
    return this.file.close();
  }
}
