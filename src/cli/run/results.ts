/** The file of `--out`. It is replaced whole, so a kill leaves the one before. */
import { readFile, stat } from 'node:fs/promises';
import { ScreenControlError } from '../../protocol/errors.js';
import { ignore } from '../../util/async.js';
import { caseless } from '../../util/caseless.js';
import { errnoOf, removeDrafts, writeAtomically } from '../../util/files.js';
import { badFile } from '../given-file.js';
import { guarded, STATE_COLUMN } from './cell-guard.js';
import { type Fate, outputsOf } from './journal.js';
import type { Table } from './table.js';
import { UNHEARD } from './verdict.js';

const NOTE_COLUMN = 'run_note';
/** Without it, Excel reads UTF-8 in the system's old code page. */
const BYTE_ORDER_MARK = '\uFEFF';
const STATES = { pending: 'not run', sending: 'in doubt', doubt: 'in doubt', done: 'done' } as const;

async function isSameFile(one: string, other: string): Promise<boolean> {
  const [a, b] = await Promise.all([one, other].map((path) => stat(path, { bigint: true }).catch(ignore)));
  return a !== undefined && a.dev === b?.dev && a.ino === b.ino;
}

/** Only an empty file, or one that this run has written before, may be replaced. */
export async function refuseToOverwrite(path: string, input: string | undefined, isOwn: boolean): Promise<void> {
  const remediation = 'Give --out another name, or move that file away.';
  if (input && (await isSameFile(path, input))) throw badFile(path, '--out must not be the input.', remediation);
  const present = await stat(path).catch(ignore);
  if (!present || (present.isFile() && present.size === 0)) return;
  if (isOwn && present.isFile() && (await readFile(path, 'utf8')).includes(STATE_COLUMN)) return;
  throw badFile(path, 'it exists, and does not hold the results of these rows.', remediation);
}

function noteOn(fate: Fate): string {
  if (fate.state === 'sending') return UNHEARD;
  return (fate.state === 'doubt' && fate.why) || (fate.state === 'done' && fate.note) || '';
}

export class Results {
  private readonly head: string;
  /** The input's part of each line. */
  private readonly starts: string[];
  private readonly separator: string;

  constructor(
    readonly path: string,
    { separator, header, rows }: Table,
    private readonly outputs: string[],
  ) {
    // Excel splits a .csv at its region's separator, which is the one that it saved the input with, and never at tabs.
    this.separator = separator === ';' || /\.(tsv|tab|txt)$/i.test(path) ? separator : ',';
    const isEarlierState = (name: string): boolean => [STATE_COLUMN, NOTE_COLUMN].includes(name);
    const kept = (cells: string[]): string[] => cells.filter((_, column) => !isEarlierState(header[column] ?? ''));
    const taken = header.map((name) => caseless(name.trim()));
    const added = outputs.map((name) => (taken.includes(caseless(name)) ? `${name} (read)` : name));
    this.head = this.fields([...kept(header), ...added, STATE_COLUMN, NOTE_COLUMN]);
    this.starts = rows.map(({ cells }) => this.fields([...kept(cells), '']));
  }

  async hasSameColumns(): Promise<boolean> {
    const present = await readFile(this.path, 'utf8').catch(ignore);
    return present?.startsWith(`${BYTE_ORDER_MARK}${this.head}\r\n`) === true;
  }

  async removeDrafts(): Promise<void> {
    await removeDrafts(this.path).catch(ignore);
  }

  /** `fates` has one for each row. */
  async write(fates: Fate[]): Promise<void> {
    const lines = fates.map((fate, index) => this.starts[index] + this.ending(fate));
    await writeAtomically(this.path, `${BYTE_ORDER_MARK}${[this.head, ...lines].join('\r\n')}\r\n`).catch((cause) => {
      throw new ScreenControlError('STORAGE_FAILED', `${this.path} could not be written (${errnoOf(cause)}).`, {
        remediation: 'Close it if a program has it open, or name a file in a folder that you may write to.',
      });
    });
  }

  private ending(fate: Fate): string {
    const read = this.outputs.map((name) => outputsOf(fate)?.[name] ?? '');
    return this.fields([...read, STATES[fate.state], noteOn(fate)]);
  }

  /** Quoted wherever any spreadsheet might split, since a formula could begin there. */
  private fields(values: string[]): string {
    const quote = (text: string): string =>
      /[",;|\t\r\n]|^ | $/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
    return values.map((value) => quote(guarded(value))).join(this.separator);
  }
}
