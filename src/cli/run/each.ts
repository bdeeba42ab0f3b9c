/** `run --each`: a routine once for each row of a CSV file. */

import { mkdir } from 'node:fs/promises';
import { fillRoutine } from '../../agent/routines/fill.js';
import { type Endpoint, requestJson } from '../../client/request.js';
import { hasCode, invalidArgument, messageOf, ScreenControlError } from '../../protocol/errors.js';
import { truePath } from '../../util/files.js';
import { type Lock, tryLock } from '../../util/lock.js';
import { badFile } from '../given-file.js';
import { interruptible } from '../interruption.js';
import { serverFolder } from '../on-sandbox.js';
import type { Job, RunFlags } from './job.js';
import { Journal, journalPath } from './journal.js';
import { type Plan, planRun } from './plan.js';
import { reportCheck, reportEnd, reportStart } from './report.js';
import { Results, refuseToOverwrite } from './results.js';
import { RowRunner } from './row-runner.js';
import { columnsFor, type Row, readTable, type Table } from './table.js';

/** A first reading by OCR loads its models. */
const LOOK_MS = 30_000;

async function readRows(job: Job, file: string, { encoding, separator }: RunFlags): Promise<Table> {
  if (job.blanks.length === 0) throw invalidArgument('--each', 'the routine has no blank left for a column to fill.');
  const character = separator?.replace(/^(tab|\\t)$/i, '\t');
  if (character !== undefined && !/^[^"\r\n]$/.test(character)) {
    throw invalidArgument('--separator', 'must be one character, or the word tab');
  }
  const problemOf = (values: Row['values']): string | undefined => {
    try {
      return void fillRoutine(job.routine, { ...job.given, ...values });
    } catch (error) {
      if (hasCode(error, 'INVALID_ARGUMENT')) return `is refused: ${error.message}`;
      throw error;
    }
  };
  const table = await readTable(file, { blanks: job.blanks, problemOf, encoding, separator: character });
  const twice = Object.keys(job.given).find((blank) => columnsFor(blank, table.header).length > 0);
  if (twice) throw badFile(file, `${twice} has a column, and also a value from --with.`, 'Leave one of them out.');
  return table;
}

/** One for all routines, as the rows of two runs would alternate on one desktop. */
async function lockRuns(dataDir: string): Promise<Lock> {
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  const lock = await tryLock(dataDir, 'run');
  if (lock) return lock;
  throw new ScreenControlError('RESOURCE_LIMIT', 'Another `run --each` is at work, so nothing was typed.', {
    remediation: 'Wait until it has ended.',
  });
}

async function resultsFor({ list }: Plan, job: Job, table: Table, { out }: RunFlags): Promise<Results | undefined> {
  if (out === undefined) return undefined;
  const path = truePath(out);
  await refuseToOverwrite(path, list.file, list.outs.includes(path));
  if (!list.outs.includes(path)) list.outs.push(path);
  return new Results(path, table, job.outputs);
}

/** The focused window is the surprise, if one has come. In the background it is the person's own. */
async function lookAfterStop(endpoint: Endpoint, { routine, window }: Job): Promise<string> {
  const { background, ...chosen } = window;
  const own = Object.keys(chosen).length > 0 ? chosen : { title: routine.title };
  return requestJson(endpoint, 'POST /api/look', background ? own : {}, { signal: AbortSignal.timeout(LOOK_MS) }).then(
    ({ text }) => String(text),
    (error: unknown) => `(It could not be read. ${messageOf(error)})`,
  );
}

async function enterRows(endpoint: Endpoint, job: Job, runner: RowRunner, plan: Plan, flags: RunFlags): Promise<void> {
  await runner.recallInterrupted();
  await runner.writeResults();
  reportStart(plan);
  await interruptible(async (signal) => {
    const stop = await runner.run(signal);
    const failure = await runner.writeResults().catch((error: unknown) => error);
    const screen = stop && !signal.aborted ? await lookAfterStop(endpoint, job) : undefined;
    reportEnd(plan, { entered: runner.entered, stop, screen, isUnchecked: runner.hasUnchecked, failure }, flags);
  });
}

export async function runEach(job: Job, file: string, flags: RunFlags, server: () => Promise<Endpoint>): Promise<void> {
  const table = await readRows(job, file, flags);
  const dataDir = serverFolder(flags);
  const path = journalPath(dataDir, job.name);
  const lock = flags.check ? undefined : await lockRuns(dataDir);
  let journal: Journal | undefined;
  try {
    const plan = await planRun(job, file, table, path, flags);
    const results = await resultsFor(plan, job, table, flags);
    if (flags.check) return reportCheck(plan, table, flags);
    const endpoint = await server();
    journal = await Journal.begin(path, plan.history);
    await results?.removeDrafts();
    await enterRows(endpoint, job, new RowRunner(endpoint, job, table.rows, journal, results), plan, flags);
  } finally {
    await journal?.close();
    lock?.release();
  }
}
