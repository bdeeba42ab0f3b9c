/** Reads back what was chosen in a list. */
import { type Element, is, isInside, isOrIsIn } from '../see/element.js';
import { fold } from '../see/labels.js';
import type { Batch } from './batch.js';
import { readBack } from './find.js';
import type { StepOutcome } from './outcome.js';
import { notConfirmed } from './target-errors.js';

export const LISTS = ['listbox', 'list', 'table', 'tree', 'tablist'];
const SELECTION_MS = 1500;

export async function confirmItem(batch: Batch, list: Element, item: Element): Promise<StepOutcome> {
  const effect = await batch.effect();
  const { isRight, now } = await readBack(batch, item, (each) => is(each, 'selected'), SELECTION_MS);
  if (isRight) return { outcome: 'confirmed' };
  // Some lists never tell what is selected, so only another item's selection proves a failure.
  const others = now ? (await batch.view('tree')).elements.filter((each) => isInside(each, list)) : [];
  const selected = others.filter((each) => is(each, 'selected'));
  if (selected.length === 0) return effect;
  if (selected.some((each) => isOrIsIn(item, each))) return { outcome: 'confirmed' };
  throw notConfirmed('The item was clicked, but another is selected.', selected[0]?.name);
}

/** `retry` is called once if the drop-down list has another value, and says whether it did anything. */
export async function confirmValue(
  batch: Batch,
  combo: Element,
  chosen: string,
  retry?: (now: Element | undefined) => Promise<boolean>,
): Promise<StepOutcome> {
  const readChoice = () => readBack(batch, combo, ({ value = '' }) => fold(value) === fold(chosen));
  let { isRight, now } = await readChoice();
  if (!isRight && (await retry?.(now))) ({ isRight, now } = await readChoice());
  if (isRight) return { outcome: 'confirmed' };
  if (now?.value === undefined) return { outcome: 'sent' };
  throw notConfirmed('The list does not show that option as chosen.', now.value);
}
