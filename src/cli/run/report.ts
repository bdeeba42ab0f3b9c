/** What a run of many rows tells: on standard error as it starts, and on standard output at its end. */
import { quoted } from '../../util/quoted.js';
import { describeFailure, harmless, print, tell } from '../output.js';
import { printJson } from '../show-reply.js';
import type { RunFlags } from './job.js';
import type { List } from './journal.js';
import type { Plan } from './plan.js';
import type { Stop } from './row-runner.js';
import type { Table } from './table.js';
import { UNHEARD } from './verdict.js';

const MOST_DOUBT_LINES = 10;
const UNCHECKED =
  'Nothing checked that the program accepted these rows, so look in it. To have that checked, end the routine with a wait for what the program shows then, or a read.';

export interface End {
  entered: number;
  stop: Stop | undefined;
  /** A look at the screen after the stop. */
  screen: string | undefined;
  isUnchecked: boolean;
  /** Why the results could not be written. */
  failure: unknown;
}

interface Tally {
  rows: number;
  done: number;
  not_run: number;
  in_doubt: { row: number; why: string }[];
}

function tallyOf({ entries }: List): Tally {
  const count = (state: string): number => entries.filter(({ fate }) => fate.state === state).length;
  const doubts = entries.flatMap(({ number: row, fate }) => {
    if (fate.state === 'sending') return [{ row, why: UNHEARD }];
    return fate.state === 'doubt' ? [{ row, why: fate.why }] : [];
  });
  return { rows: entries.length, done: count('done'), not_run: count('pending'), in_doubt: doubts };
}

const rowCount = (count: number): string => `${count} ${count === 1 ? 'row' : 'rows'}`;

/** As the flags take them: `2-5,9`. */
function ranges(numbers: number[]): string {
  const all = new Set(numbers);
  const ends = numbers.filter((number) => !all.has(number + 1));
  const starts = numbers.filter((number) => !all.has(number - 1));
  return starts.map((start, index) => (start === ends[index] ? start : `${start}-${ends[index]}`)).join(',');
}

function doubtLines({ in_doubt: doubts }: Tally): string[] {
  const more = doubts.slice(MOST_DOUBT_LINES).map(({ row }) => row);
  return [
    ...doubts.slice(0, MOST_DOUBT_LINES).map(({ row, why }) => `Row ${row} is in doubt: ${why}.`),
    ...(more.length > 0 ? [`Also in doubt: ${ranges(more)}.`] : []),
  ];
}

function settleLines({ in_doubt: doubts }: Tally): string[] {
  if (doubts.length === 0) return [];
  const rows = ranges(doubts.map(({ row }) => row));
  const advice =
    doubts.length === 1
      ? `See whether the program has it: if so add --done ${rows}, and if not --again ${rows}.`
      : `Give those that the program has to --done, and the others to --again, as in --again ${rows}.`;
  return [`A row in doubt is not entered again unasked. ${advice}`];
}

function skipLines({ skipped }: Plan): string[] {
  const rows = ranges(skipped);
  return rows ? [`Counted as done, though never run: ${rows}. If that is a mistake, add --again ${rows}.`] : [];
}

function startLines(plan: Plan): string[] {
  const { list, lastRun } = plan;
  const tally = tallyOf(list);
  const when = lastRun ? ` (last run ${new Date(lastRun).toLocaleString('sv').slice(0, 16)})` : '';
  const before = tally.done > 0 ? `, ${tally.done} done before${when}` : '';
  return [`${rowCount(tally.rows)}${before}, ${tally.not_run} to enter.`, ...skipLines(plan), ...doubtLines(tally)];
}

export function reportStart(plan: Plan): void {
  tell(harmless(startLines(plan).join('\n')));
}

export function reportCheck(plan: Plan, { rows }: Table, { json }: RunFlags): void {
  const { list } = plan;
  const tally = tallyOf(list);
  const next = rows.filter((_, index) => list.entries[index]?.fate.state === 'pending');
  const toEnter = next.map(({ number, values }) => ({ row: number, values }));
  const first = toEnter.slice(0, 1).map(({ row, values }) => {
    const pairs = Object.entries(values).map(([blank, value]) => `${blank}=${quoted(value, 60)}`);
    return `The first is row ${row}: ${pairs.join(' ')}`;
  });
  if (json) printJson({ ok: true, ...tally, to_enter: toEnter });
  else print(harmless([...startLines(plan), ...first, 'Nothing was typed.'].join('\n')));
}

function stopLines({ row, why, detail, isInDoubt }: Stop, screen: string | undefined): string[] {
  const indented = (text: string): string => text.replace(/^/gm, '  ');
  const unsent = ` It sent no input, and will be tried again. If you enter it by hand, add --done ${row}.`;
  return [
    `Stopped at row ${row}: ${why}.${isInDoubt ? '' : unsent}`,
    indented(detail),
    ...(screen ? ['The screen shows:', indented(screen)] : []),
  ];
}

function summary({ rows, done, not_run, in_doubt }: Tally, entered: number, flags: RunFlags): string {
  if (entered === 0 && done === rows && !flags.done) {
    return `This run had already finished, with ${rowCount(rows)} done, so nothing was typed. Add --afresh to enter every row again.`;
  }
  const parts = [
    `${done} of ${rowCount(rows)} done${entered < done ? ` (${entered} in this run)` : ''}`,
    in_doubt.length > 0 && `${in_doubt.length} in doubt`,
    not_run > 0 && `${not_run} not run`,
  ];
  return `${parts.filter(Boolean).join(', ')}.`;
}

function goOnLine({ afresh, again, done }: RunFlags): string {
  const spent = [afresh && '--afresh', again && '--again', done && '--done'].filter(Boolean).join(' and ');
  return `To go on, remove the cause, see that the program is as the routine expects it, and run the same command${spent && ` without ${spent}`}.`;
}

export function reportEnd({ list }: Plan, end: End, flags: RunFlags): void {
  const { entered, stop, screen, isUnchecked, failure } = end;
  const tally = tallyOf(list);
  const ok = tally.done === tally.rows && !failure;
  if (!ok) process.exitCode = 1;
  if (failure) process.stderr.write(describeFailure(failure));
  const text = [
    ...(stop ? stopLines(stop, screen) : []),
    summary(tally, entered, flags),
    ...(isUnchecked ? [UNCHECKED] : []),
    ...doubtLines(tally),
    ...(stop ? [goOnLine(flags)] : []),
    ...settleLines(tally),
  ].join('\n');
  const stopped = stop && { row: stop.row, step: stop.step, code: stop.code };
  if (flags.json) printJson({ ok, ...tally, entered, stopped, unchecked: isUnchecked, text });
  else print(harmless(text));
}
