/** Makes one routine of the batches that have run, and says in steps what went without saying between them. */
import { invalidArgument, ScreenControlError } from '../../protocol/errors.js';
import type { AnyStep, Routine } from '../../protocol/routine.js';
import { isDialog } from '../act/dialogs.js';
import type { Fate } from '../act/filled-fields.js';
import { mistakeInStep } from '../act/validate.js';
import { templateOf } from './blanks.js';
import type { Ending } from './ending.js';
import type { DoneBatch, DoneStep, KnownWindow } from './history.js';
import { lastingTitle } from './titles.js';
import { typedSteps } from './typed-steps.js';

export const NOT_SAVED = 'Nothing was saved.';

export interface Draft extends Pick<Routine, 'title' | 'steps'> {
  /** The steps whose text went into a password field, each with that field's name. */
  passwords: Map<number, string>;
  /** The texts of the row of each step whose `near` was chosen in saving. */
  rows: Map<number, string[]>;
  /** What is to follow its last command. */
  waits: AnyStep[];
}

export const emptyDraft = (): Draft => ({ steps: [], passwords: new Map(), rows: new Map(), waits: [] });

const has = (windows: KnownWindow[] | undefined, { id }: KnownWindow): boolean =>
  !!windows?.some((each) => each.id === id);

class Joiner {
  readonly draft = emptyDraft();
  private current: KnownWindow | undefined;
  private readonly visited: KnownWindow[] = [];

  constructor(
    private readonly batches: readonly DoneBatch[],
    private readonly fates: ReadonlyMap<string, Fate>,
  ) {}

  add(batch: DoneBatch, done: DoneStep): void {
    const { draft } = this;
    const { ranIn, wasPlaced, problem, rowTexts } = done;
    if (problem) throw ScreenControlError.fromBody(problem);
    if (ranIn && ranIn.id !== this.current?.id && wasPlaced) this.goTo(ranIn, batch, done);
    if (rowTexts && done.step.near !== undefined) draft.rows.set(draft.steps.length, rowTexts);
    for (const { step, password } of typedSteps(done, this.fates)) {
      if (password !== undefined) draft.passwords.set(draft.steps.length, password);
      draft.steps.push(step);
    }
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

export function joinBatches(batches: readonly DoneBatch[], { fates, waits }: Ending): Draft {
  if (batches.at(-1)?.hasStopped) {
    const advice = 'Finish the work with another batch, and count that one too.';
    throw invalidArgument('last', 'the last batch stopped before its end, so nothing was saved', advice);
  }
  const joiner = new Joiner(batches, fates);
  const all = batches.flatMap((batch) => batch.steps.map((done) => ({ batch, done })));
  for (const [index, { batch, done }] of all.entries()) {
    try {
      joiner.add(batch, done);
    } catch (cause) {
      throw mistakeInStep(index, cause, NOT_SAVED);
    }
  }
  return { ...joiner.draft, waits };
}
