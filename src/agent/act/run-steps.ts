/** Runs a batch's steps in order, each in the window that the earlier ones have led to. */

import { listWindows } from '../../desktop/find-window.js';
import { hasCode, type ScreenControlError, toScreenControlError } from '../../protocol/errors.js';
import type { AnyStep, StepResult } from '../../protocol/operations/agent.js';
import { ignore } from '../../util/async.js';
import { quoted } from '../../util/quoted.js';
import { recordOf } from './all-steps.js';
import type { Batch } from './batch.js';
import type { ChangeLog } from './changes.js';
import { Dialogs } from './dialogs.js';
import { enterWindowOf, nameOf, type Query } from './find.js';
import type { StepOutcome } from './outcome.js';
import type { Stop } from './report.js';
import { TextLost } from './typing/field-run.js';
import { endFieldRun } from './typing/next-field.js';
import type { BatchWatcher } from './watcher.js';

/** Only a batch has this way out. A vendor's model, or a client with the classic tools, could not follow the advice. */
function withAdvice(error: ScreenControlError, { context }: Batch): ScreenControlError {
  if (error.code !== 'PERSON_ACTIVE' || context.isBackground) return error;
  return error.with({ remediation: `${error.remediation} To work beside them, set background:true.` });
}

export class StepRunner {
  readonly results: StepResult[];
  readonly dialogs: Dialogs;
  /** The result of the last step that sent input. */
  private lastActing: StepResult | undefined;

  constructor(
    private readonly batch: Batch,
    private readonly steps: readonly AnyStep[],
    private readonly log: ChangeLog | undefined,
    private readonly watcher: BatchWatcher,
  ) {
    this.results = steps.map((step) => ({ do: step.do, outcome: 'skipped' }));
    this.dialogs = new Dialogs(batch);
  }

  /** Gives the step at which it stopped, if any. */
  async run(): Promise<Stop | undefined> {
    const { recorder } = this.batch.context;
    for (const [index, step] of this.steps.entries()) {
      const actsBefore = this.batch.acts;
      recorder?.begin(step, this.batch.context.refs.find(String(step.ref))?.id);
      try {
        this.results[index] = { do: step.do, ...(await this.runInRightWindow(step, index)) };
        if (this.batch.acts > actsBefore && !recordOf(step).onlyWatches) this.lastActing = this.results[index];
      } catch (cause) {
        return await this.fail(index, cause);
      } finally {
        recorder?.end(this.results[index] as StepResult, this.batch.scene);
      }
    }
    return endFieldRun(this.batch).then(ignore, (cause) => this.fail(this.steps.length - 1, cause));
  }

  private async fail(running: number, cause: unknown): Promise<Stop> {
    const { batch } = this;
    const stop = {
      index: cause instanceof TextLost ? cause.stepIndex : running,
      error: withAdvice(toScreenControlError(cause), batch),
    };
    this.markFailed(stop.index, stop.error);
    // The caller goes on from here, and will not send again what is said to be confirmed.
    await endFieldRun(batch).catch(ignore);
    for (const lost of batch.fieldRun.lost) this.markFailed(lost.stepIndex, lost);
    return stop;
  }

  /** In place, as the trace already has the result of an earlier step. */
  private markFailed(index: number, { message, details }: ScreenControlError): void {
    Object.assign(this.results[index] as StepResult, { outcome: 'failed', detail: message, value: details.value });
  }

  /** True if the batch has moved. The step that opened a dialog says so, as later steps' results are from there. */
  private async followDialog(): Promise<boolean> {
    const move = await this.dialogs.follow();
    const opener = this.lastActing;
    if (move?.isOpened && opener) {
      opener.detail = [opener.detail, `opened ${quoted(move.window.title, 80)}`].filter(Boolean).join(', ');
      if (opener.outcome === 'no_change') opener.outcome = 'sent';
    }
    return move !== undefined;
  }

  /** A dialog may come or go while the step still looks for its target. The step then starts again. */
  private async runInRightWindow(step: AnyStep, index: number): Promise<StepOutcome> {
    const { batch } = this;
    const record = recordOf(step);
    batch.context.signal.throwIfAborted();
    if (!record.onlyWatches && !batch.context.isBackground) await batch.context.giveWay?.awaitStill();
    batch.fieldRun.stepIndex = index;
    if (!record.mayJoinFieldRun?.(step)) await endFieldRun(batch);
    if (typeof step.ref === 'string') await enterWindowOf(batch, step.ref);
    const follows = step.ref === undefined && (record.followsDialogs ?? record.worksInWindow)(step);
    if (follows) await this.followDialog();
    for (;;) {
      const acts = batch.acts;
      batch.isOutdated = async () => follows && batch.acts === acts && !!(await this.dialogs.pendingMove());
      try {
        return await this.runHere(step, index);
      } catch (error) {
        if (error instanceof TextLost) throw error;
        if ((await batch.isOutdated().catch(ignore)) && (await this.followDialog())) continue;
        // Input that was meant for a dialog must not go to the window under it.
        const mayGoBack = follows && record.onlyWatches && hasCode(error, 'WINDOW_NOT_FOUND');
        if (!mayGoBack || !(await this.dialogs.leaveClosed())) throw error;
      } finally {
        batch.isOutdated = undefined;
      }
    }
  }

  private async runHere(step: AnyStep, index: number): Promise<StepOutcome> {
    const { batch } = this;
    const record = recordOf(step);
    if (record.worksInWindow(step)) await this.log?.noteBaseline();
    // Such a step asks the desktop, and sends no input.
    else if (!record.onlyWatches) await batch.context.recorder?.beforeInput(batch.scene);
    await this.watcher.beforeStep(batch, index);
    batch.context.signal.throwIfAborted();
    const known = record.mayOpenDialog?.(step) ? await listWindows(batch.context) : undefined;
    const { window, acts } = batch;
    batch.dialogHint = undefined;
    batch.found.clear();
    const outcome = await ((batch.context.isBackground && record.runInBackground) || record.run)(batch, step);
    if (batch.acts > acts && !record.onlyWatches) this.dialogs.noteStep(window, known);
    this.watcher.afterStep(batch, index, window);
    batch.filled.noteEnd(step, batch.found.get(nameOf(step as Query))?.element);
    return outcome;
  }
}
