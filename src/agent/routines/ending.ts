/** What a chore's last command did to its form, and the steps that check for the same in each later run. */
import type { AnyStep } from '../../protocol/routine.js';
import { type Fate, type FilledField, type FormReading, fateOf, givesCommand } from '../act/filled-fields.js';
import { templateOf } from './blanks.js';
import type { DoneBatch } from './history.js';

export interface Ending {
  /** By the id of each field that was filled. */
  fates: Map<string, Fate>;
  waits: AnyStep[];
}

const CLEARED: AnyStep = { do: 'wait', condition: 'cleared' };

export function lastFilled(batches: readonly DoneBatch[]): FilledField[] {
  return batches.findLast(({ filled }) => filled.length > 0)?.filled ?? [];
}

/** The labels by which a later run can wait for those of `filled` that were emptied. */
export function emptiedLabels(
  filled: readonly FilledField[],
  fate: (field: FilledField) => Fate | undefined,
): string[] {
  const emptied = filled.filter((field) => fate(field) === 'emptied').map(({ before }) => before);
  return emptied.filter(({ name, value }) => value === '' && /^\S.{0,199}$/.test(name)).map(({ name }) => name);
}

/** Two fields are named, as a form that refuses a value may empty just that one. */
export function waitsUntilCleared(labels: readonly string[]): AnyStep[] {
  const ends = [...new Set([...labels.slice(0, 1), ...labels.slice(-1)])];
  return ends.length > 0 ? ends.map((label) => ({ ...CLEARED, label: templateOf([label]) })) : [CLEARED];
}

function waitsFor(batches: readonly DoneBatch[], fates: Ending['fates']): AnyStep[] {
  const fate = ({ before }: FilledField): Fate | undefined => fates.get(before.id);
  const lastFates = lastFilled(batches).map(fate);
  if (!lastFates.includes('emptied')) return lastFates.includes('gone') ? [CLEARED] : [];
  const filled = batches.flatMap((batch) => batch.filled);
  return waitsUntilCleared(emptiedLabels(filled, fate));
}

/** `now` is the form as it is at saving. One that has gone by then may have been closed by the person. */
export function endingOf(batches: readonly DoneBatch[], now: FormReading | undefined): Ending {
  const steps = batches.flatMap((batch) => batch.steps.map(({ step }) => step));
  const isSent = steps.findLastIndex(givesCommand) >= steps.findLastIndex((step) => step.do === 'type');
  const then = batches.at(-1)?.form;
  const fate = (field: FilledField): Fate => {
    if (now && fateOf(field, now) === 'emptied') return 'emptied';
    return then ? fateOf(field, then) : 'kept';
  };
  const filled = isSent ? batches.flatMap((batch) => batch.filled) : [];
  const fates = new Map(filled.map((field) => [field.before.id, fate(field)]));
  return { fates, waits: waitsFor(batches, fates) };
}

/** Straight after the last command, so that a `read` which follows does not get what the run before has left. */
export function withWaits(steps: readonly AnyStep[], waits: readonly AnyStep[]): AnyStep[] {
  const after = steps.findLastIndex(givesCommand) + 1;
  const hasOne = steps.slice(after).some(({ condition }) => condition === 'cleared');
  return after === 0 || hasOne ? [...steps] : steps.toSpliced(after, 0, ...waits);
}

/** Whether it types and sends something, and would end well though the program refused that. */
export function endsUnchecked(steps: readonly AnyStep[]): boolean {
  const last = steps.at(-1);
  return !!last && givesCommand(last) && steps.some((step) => step.do === 'type');
}
