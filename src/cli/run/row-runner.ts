/** Sends the rows that are still to do, and keeps the journal and the results true at every moment. */
import { randomUUID } from 'node:crypto';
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
import { awaitsCleared, checksItsEnd, type Surprise, UNHEARD, verdictOn } from './verdict.js';

const AWAIT_CLEARED: AnyStep = { do: 'wait', condition: 'cleared' };
const KEPT_EARLIER = 'the form kept its values, but cleared after a later row';
const WINDOW_AFTER = 'nothing checked that the program accepted it, and a window came up just after it';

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
    if (surprise?.isWindow && this.lastUnchecked !== undefined) {
      await this.journal.note(this.doubted(this.lastUnchecked, WINDOW_AFTER));
    }
    if (surprise) return { ...surprise, row: entry.number, isInDoubt: entry.fate.state === 'doubt' };
    this.entered += 1;
    const isChecked = ending.reply?.form === 'cleared' || checksItsEnd(this.job.routine.steps);
    this.lastUnchecked = isChecked ? undefined : index;
    this.hasUnchecked ||= !isChecked;
    return undefined;
  }

  /** Once the form is known to clear, a row waits for that, so that one which the program refuses stops the run. */
  private get steps(): AnyStep[] {
    const { steps } = this.job.routine;
    const { clearsAfter, steps: hash } = this.journal.history;
    const isAdded = clearsAfter === hash && !steps.some(awaitsCleared) && steps.length < LIMITS.steps;
    return isAdded ? [...steps, AWAIT_CLEARED] : steps;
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
    const { clearsAfter, steps: hash } = this.journal.history;
    const before = (this.entries[index] as Entry).fate;
    const unsent: Fate = { state: 'pending', ...('isWanted' in before && { isWanted: true }) };
    const { fate, surprise } = verdictOn(ending, { steps: this.steps, clears: clearsAfter !== undefined, unsent });
    const form = ending.reply?.form;
    const isNews = form === 'cleared' && fate.state === 'done' && clearsAfter !== hash;
    // A routine that has been mended may rightly leave the form as it is, so only its first row is doubted for that.
    const isOutdated = form === 'kept' && clearsAfter !== undefined && clearsAfter !== hash;
    await this.journal.note(
      ...(isNews ? this.doubtKeptRows() : []),
      { index, fate },
      ...(isNews || isOutdated ? [{ clearsAfter: isNews ? hash : null }] : []),
    );
    return surprise;
  }

  private doubtKeptRows(): Change[] {
    return this.entries.flatMap(({ fate }, index) =>
      fate.state === 'done' && fate.isKept ? [this.doubted(index, KEPT_EARLIER)] : [],
    );
  }

  private doubted(index: number, why: string): Change {
    const { fate } = this.entries[index] as Entry;
    return { index, fate: { state: 'doubt', why, outputs: outputsOf(fate) } };
  }
}
