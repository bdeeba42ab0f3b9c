/** What a run will do with each row, from the journal and the user's flags. Nothing is written here. */

import { invalidArgument } from '../../protocol/errors.js';
import { truePath } from '../../util/files.js';
import type { Job, Ranges, RunFlags } from './job.js';
import {
  type Entry,
  type History,
  hashOf,
  isUnfinished,
  type List,
  otherHistories,
  outputsOf,
  readHistory,
} from './journal.js';
import { entryOf } from './pair-rows.js';
import { recognise } from './recognise.js';
import type { Table } from './table.js';

const COUNTED = 'counted with --done';

export interface Plan {
  history: History;
  /** The first of its lists. */
  list: List;
  /** When that was last run. */
  lastRun: string | undefined;
  /** The rows that `--done` has kept from being run, though they were in no doubt. */
  skipped: number[];
}

/** A routine that was copied, or mended under a new name, has entered rows under its old one. */
async function listsOfKin(path: string, { steps, title }: History): Promise<List[]> {
  const isKin = (other: History): boolean =>
    other.steps === steps || (other.title === title && other.lists.some(isUnfinished));
  const kin = await otherHistories(path, isKin);
  return kin.flatMap((other) => (other.steps === steps ? other.lists : other.lists.filter(isUnfinished)));
}

function chosenBy(flag: string, ranges: Ranges = [], entries: Entry[]): Entry[] {
  return ranges.flatMap(([from, to]) => {
    const chosen = entries.filter(({ number }) => number >= from && number <= to);
    if (chosen.length > 0) return chosen;
    throw invalidArgument(
      flag,
      `the file has no row ${from} to enter`,
      'Rows are numbered as a spreadsheet shows them.',
    );
  });
}

/** Gives the numbers of the rows that it skips. */
function settle({ entries }: List, flags: RunFlags): number[] {
  const [done, again] = [chosenBy('--done', flags.done, entries), chosenBy('--again', flags.again, entries)];
  const both = again.find((entry) => done.includes(entry));
  if (both) throw invalidArgument('--again', `row ${both.number} is also given to --done`);
  // Otherwise a command that is repeated as it was would enter the row once more each time.
  const entered = again.find(({ fate }) => fate.state === 'done' && fate.note !== COUNTED);
  if (entered) throw invalidArgument('--again', `row ${entered.number} is done, and not in doubt`, 'Leave it out.');
  const skipped = done.filter(({ fate }) => fate.state === 'pending').map(({ number }) => number);
  for (const entry of done) {
    const { fate } = entry;
    const note = fate.state === 'done' ? fate.note : COUNTED;
    entry.fate = { state: 'done', outputs: outputsOf(fate), note };
  }
  for (const entry of again) entry.fate = { state: 'pending', isWanted: true };
  return skipped;
}

function startAfresh(list: List, path: string): void {
  const isHalfDone = isUnfinished(list) && list.entries.some(({ fate }) => fate.state === 'done');
  if (list.isAfresh && isHalfDone) {
    const advice = `Leave out --afresh to go on with it. To start once more all the same, first remove ${path}.`;
    throw invalidArgument('--afresh', 'the run that was started afresh has not finished.', advice);
  }
  for (const entry of list.entries) entry.fate = { state: 'pending', isWanted: true };
  list.isAfresh = true;
}

export async function planRun(job: Job, file: string, table: Table, path: string, flags: RunFlags): Promise<Plan> {
  const earlier = await readHistory(path);
  const { steps, title } = job.routine;
  const history: History = { steps: hashOf(steps), title, habit: earlier?.habit, lists: [] };
  const columns = job.blanks.toSorted();
  const entries = table.rows.map((row) => entryOf(row, columns));
  const fresh: List = { file: truePath(file), columns, at: new Date().toISOString(), outs: [], entries };
  const { lists, continued } = recognise(fresh, earlier?.lists ?? [], await listsOfKin(path, history));
  const [list] = lists;
  if (flags.afresh) startAfresh(list, path);
  const skipped = settle(list, flags);
  return { history: { ...history, lists }, list, lastRun: continued?.at, skipped };
}
