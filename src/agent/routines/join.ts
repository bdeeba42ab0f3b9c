/** Makes one routine of the batches that have run, and says in steps what went without saying between them. */
import { invalidArgument } from '../../protocol/errors.js';
import type { AnyStep, Routine } from '../../protocol/routine.js';
import { type Fate, fateOf, givesCommand } from '../act/filled-fields.js';
import { mistakeInStep } from '../act/validate.js';
import { templateOf } from './blanks.js';
import type { DoneBatch, DoneStep, KnownWindow } from './history.js';
import { lastingTitle } from './titles.js';

export const NOT_SAVED = 'Nothing was saved.';

export interface Draft extends Pick<Routine, 'title' | 'steps'> {
  /** The steps whose text went into a password field, each with that field's name. */
  passwords: Map<number, string>;
  /** Whether its last command was seen to empty or close the form. */
  endsCleared?: boolean;
}

/** Straight after the last command, so that a `read` which follows does not get what the run before has left. */
export function withClearedWait(steps: readonly AnyStep[]): AnyStep[] {
  const after = steps.findLastIndex(givesCommand) + 1;
  const hasOne = steps.slice(after).some(({ condition }) => condition === 'cleared');
  return after === 0 || hasOne ? [...steps] : steps.toSpliced(after, 0, { do: 'wait', condition: 'cleared' });
}

/** What the last command did to each of the fields that had been filled before it, by their ids. */
function fatesOf(batches: readonly DoneBatch[]): Map<string, Fate> {
  const steps = batches.flatMap((batch) => batch.steps.map(({ step }) => step));
  const isSent = steps.findLastIndex(givesCommand) >= steps.findLastIndex((step) => step.do === 'type');
  const filled = batches.findLast((batch) => batch.filled.length > 0)?.filled ?? [];
  const form = batches.at(-1)?.form;
  return new Map(isSent && form ? filled.map((each) => [each.before.id, fateOf(each, form)]) : []);
}

/**
 * A field that was empty is to hold just this text, whatever a run that stopped has left there. One of several lines
 * may be a document, whose text is safe unless the program itself clears it.
 */
function withReplace({ step, field }: DoneStep, fates: ReadonlyMap<string, Fate>): AnyStep {
  if (step.do !== 'type' || step.replace || !field) return step;
  if (field.kind === 'filled line') return { ...step, replace: false };
  return field.kind !== 'empty lines' || fates.get(field.id) === 'emptied' ? { ...step, replace: true } : step;
}

const has = (windows: KnownWindow[] | undefined, { id }: KnownWindow): boolean =>
  !!windows?.some((each) => each.id === id);
const isDialog = ({ owner, isDialog }: KnownWindow): boolean => owner !== null || isDialog === true;

class Joiner {
  readonly draft: Draft = { steps: [], passwords: new Map() };
  private current: KnownWindow | undefined;
  private readonly visited: KnownWindow[] = [];

  constructor(
    private readonly batches: readonly DoneBatch[],
    private readonly fates: ReadonlyMap<string, Fate>,
  ) {}

  add(batch: DoneBatch, done: DoneStep): void {
    const { draft } = this;
    const { ranIn, wasPlaced, field } = done;
    if (done.problem) throw done.problem;
    if (ranIn && ranIn.id !== this.current?.id && wasPlaced) this.goTo(ranIn, batch, done);
    if (field?.kind === 'password' && done.step.text !== undefined) draft.passwords.set(draft.steps.length, field.name);
    draft.steps.push(withReplace(done, this.fates));
    // Any other step leaves the routine where it was, whichever window its own batch happened to be in.
    if (ranIn || this.movesOn(done)) this.current = done.endedIn;
    if (this.current) this.visited.push(this.current);
  }

  private movesOn({ step }: DoneStep): boolean {
    return ['focus', 'launch'].includes(step.do) || String(step.condition).startsWith('window');
  }

  private goTo(window: KnownWindow, batch: DoneBatch, done: DoneStep): void {
    const { draft, current } = this;
    const isNew = !has(this.batches[0]?.windowsBefore, window) && !has(this.visited, window);
    const hasClosed = current && !has(done === batch.steps[0] ? batch.windowsBefore : batch.windowsAfter, current);
    // Any batch follows a dialog that its command opens, and returns when that closes.
    if (current && ((isNew && isDialog(window)) || (hasClosed && isDialog(current) && current.owner === window.id)))
      return;
    const title = this.titleOf(window, batch, done);
    if (!current && !isNew && draft.title === undefined) draft.title = title;
    else if (isNew || batch.isBackground) draft.steps.push({ do: 'wait', condition: 'window', label: title });
    else draft.steps.push({ do: 'focus', title });
  }

  private titleOf(window: KnownWindow, batch: DoneBatch, done: DoneStep): string {
    if (batch.title !== undefined && done === batch.steps[0]) return batch.title;
    const last = this.batches.at(-1)?.windowsAfter?.find(({ id }) => id === window.id);
    return templateOf([lastingTitle([window.title, last?.title ?? window.title])]);
  }
}

export function joinBatches(batches: readonly DoneBatch[]): Draft {
  if (batches.at(-1)?.hasStopped) {
    const advice = 'Finish the work with another batch, and count that one too.';
    throw invalidArgument('last', 'the last batch stopped before its end, so nothing was saved', advice);
  }
  const fates = fatesOf(batches);
  const joiner = new Joiner(batches, fates);
  const all = batches.flatMap((batch) => batch.steps.map((done) => ({ batch, done })));
  for (const [index, { batch, done }] of all.entries()) {
    try {
      joiner.add(batch, done);
    } catch (cause) {
      throw mistakeInStep(index, cause, NOT_SAVED);
    }
  }
  return { ...joiner.draft, endsCleared: [...fates.values()].some((fate) => fate !== 'kept') };
}
