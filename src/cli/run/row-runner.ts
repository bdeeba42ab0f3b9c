/** Sends the rows that are still to do, and keeps the journal and the results true at every moment. */
import { randomUUID } from 'node:crypto';
import type { FormFate } from '../../agent/act/filled-fields.js';
import { waitsUntilCleared, withWaits } from '../../agent/routines/ending.js';
import type { Endpoint, Fields } from '../../client/request.js';
import { LIMITS } from '../../protocol/limits.js';
import type { AnyStep } from '../../protocol/operations/agent.js';
import { ignore } from '../../util/async.js';
import { type Ending, recallBatch, sendBatch } from '../send-batch.js';
import type { Job } from './job.js';
import { type Change, type Entry, type Fate, type Journal, outputsOf } from './journal.js';
import { Progress } from './progress.js';
import type { Results } from './results.js';
import type { Row } from './table.js';
import { formDid, isChecked, isWeaker, type Surprise, UNHEARD, verdictOn } from './verdict.js';

const ADDED_WAIT = 'That wait is not in the routine. It was added because the form cleared after other rows.';
const FORM_AFTER = `${formDid('gone')}, which may be an error, and the next row did not find its way`;
const WINDOW_AFTER = 'nothing checked that the program accepted it, and a window came up just after it';
/** The codes with which a row stops on a page that is not the one that the routine starts from. */
const ASTRAY: unknown[] = ['TARGET_NOT_FOUND', 'WINDOW_NOT_FOUND', 'OPERATION_TIMEOUT'];

export interface Stop extends Surprise {
  row: number;
  isInDoubt: boolean;
}

export class RowRunner {
  /** The rows that this run has entered. */
  entered = 0;
  /** Whether one of them ended with no sign that the program had accepted it. */
  hasUnchecked = false;
  /** The index of the last row, if it was such a one. */
  private lastUnchecked: number | undefined;
  private readonly entries: Entry[];

  constructor(
    private readonly endpoint: Endpoint,
    private readonly job: Job,
    private readonly rows: Row[],
    private readonly journal: Journal,
    private readonly results: Results | undefined,
  ) {
    this.entries = journal.history.lists[0]?.entries ?? [];
  }

  /** Asks the server what became of the row that a kill interrupted. */
  async recallInterrupted(): Promise<void> {
    for (const [index, { fate }] of this.entries.entries()) {
      if (fate.state !== 'sending') continue;
      const ending = await recallBatch(this.endpoint, this.requestFor(index), fate.key);
      if (ending) await this.noteEnding(index, ending);
      else await this.journal.note({ index, fate: { state: 'doubt', why: UNHEARD } });
    }
  }

  /** Gives the surprise at which it stopped, if any. */
  async run(signal: AbortSignal): Promise<Stop | undefined> {
    const pending = [...this.entries.keys()].filter((index) => this.entries[index]?.fate.state === 'pending');
    const progress = new Progress(pending.length);
    try {
      for (const index of pending) {
        const stop = await this.enter(index, signal);
        if (stop) return stop;
        progress.rowDone();
      }
      return undefined;
    } finally {
      progress.clear();
    }
  }

  async writeResults(): Promise<void> {
    await this.results?.write(this.entries.map(({ fate }) => fate));
  }

  private async enter(index: number, signal: AbortSignal): Promise<Stop | undefined> {
    const entry = this.entries[index] as Entry;
    const key = randomUUID();
    await this.journal.note({ index, fate: { ...entry.fate, state: 'sending', key } });
    // On Windows it cannot be replaced while a spreadsheet shows it. The write at the end reports that.
    await this.writeResults().catch(ignore);
    const ending = await sendBatch(this.endpoint, this.requestFor(index), signal, key);
    const surprise = await this.noteEnding(index, ending);
    if (surprise) {
      await this.doubtRowBefore(surprise);
      return { ...surprise, row: entry.number, isInDoubt: entry.fate.state === 'doubt' };
    }
    this.entered += 1;
    this.lastUnchecked = isChecked(this.job.routine.steps, ending.reply?.form) ? undefined : index;
    this.hasUnchecked ||= this.lastUnchecked !== undefined;
    return undefined;
  }

  /** What stops a row may be the program's answer to the one before, if nothing checked that. */
  private async doubtRowBefore({ isWindow, code }: Surprise): Promise<void> {
    if (this.lastUnchecked === undefined) return;
    const { fate } = this.entries[this.lastUnchecked] as Entry;
    const isAstray = 'form' in fate && fate.form === 'gone' && ASTRAY.includes(code);
    if (isWindow || isAstray)
      await this.journal.note(this.doubted(this.lastUnchecked, isWindow ? WINDOW_AFTER : FORM_AFTER));
  }

  /** Once the form is known to clear, a row waits for that, so that one which the program refuses stops the run. */
  private get steps(): AnyStep[] {
    const { steps } = this.job.routine;
    const { habit, steps: hash } = this.journal.history;
    if (habit?.steps !== hash || habit.form === 'kept') return steps;
    const checked = withWaits(steps, waitsUntilCleared(habit.emptied));
    return checked.length <= LIMITS.steps ? checked : steps;
  }

  private requestFor(index: number): Fields {
    const { routine, name, given, window } = this.job;
    return {
      routine: { ...routine, name, steps: this.steps },
      with: { ...given, ...this.rows[index]?.values },
      ...window,
    };
  }

  private async noteEnding(index: number, ending: Ending): Promise<Surprise | undefined> {
    const { steps } = this;
    const before = (this.entries[index] as Entry).fate;
    const unsent: Fate = { state: 'pending', ...('isWanted' in before && { isWanted: true }) };
    const usual = this.journal.history.habit?.form;
    const { fate, surprise } = verdictOn(ending, { steps, usual, repeats: true, unsent });
    await this.journal.note({ index, fate }, ...this.lessonsOf(ending, fate));
    const failed = ending.error && surprise?.step ? steps[surprise.step - 1] : undefined;
    const isAdded = surprise?.code === 'OPERATION_TIMEOUT' && failed && !this.job.routine.steps.includes(failed);
    return isAdded ? { ...surprise, detail: `${surprise.detail}\n${ADDED_WAIT}` } : surprise;
  }

  /** What the end of one row shows of the form, and so of the rows before it. */
  private lessonsOf({ reply }: Ending, { state }: Fate): Change[] {
    const { habit, steps } = this.journal.history;
    const { form, emptied = [] } = reply ?? {};
    if (!form) return [];
    const learnt = { habit: { steps, form, emptied } };
    if (state === 'done')
      return habit?.steps === steps && habit.form === form ? [] : [...this.doubtWeaker(form), learnt];
    // A routine that has been mended may rightly leave the form otherwise, so only its first row is doubted for that.
    return habit && habit.steps !== steps && isWeaker(form, habit.form) ? [learnt] : [];
  }

  private doubtWeaker(form: FormFate): Change[] {
    return this.entries.flatMap(({ fate }, index) =>
      fate.state === 'done' && fate.form && isWeaker(fate.form, form)
        ? [this.doubted(index, `${formDid(fate.form)}, as it did not after a later row`)]
        : [],
    );
  }

  private doubted(index: number, why: string): Change {
    const { fate } = this.entries[index] as Entry;
    return { index, fate: { state: 'doubt', why, outputs: outputsOf(fate) } };
  }
}
