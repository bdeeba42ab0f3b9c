/** Reads back what was chosen in a list. */
import { ScreenControlError } from '../../protocol/errors.js';
import { quoted } from '../../util/quoted.js';
import { ancestorsOf, type Element, ITEMS, is, isInside, isOrIsIn } from '../see/element.js';
import { fold } from '../see/labels.js';
import { type Batch, SURE_EFFECT_MS } from './batch.js';
import { readBack } from './find.js';
import type { StepOutcome } from './outcome.js';
import { notConfirmed } from './target-errors.js';

export const LISTS = ['listbox', 'list', 'table', 'tree', 'tablist'];
const MOST_OPTIONS = 12;
const SELECTION_MS = 1500;
export const UNTOLD: StepOutcome = { outcome: 'sent', detail: 'the list does not tell its choice' };

export function isSelected(item: Element): boolean {
  return is(item, 'selected');
}

const listOf = (item: Element): Element | undefined => ancestorsOf(item).find(({ role }) => LISTS.includes(role));

/** Without those of a list within it, such as on the page of a tab. */
function selectedIn(list: Element, elements: readonly Element[]): Element[] {
  return elements.filter((each) => isSelected(each) && ITEMS.has(each.role) && listOf(each)?.id === list.id);
}

/** What is selected in the item's list: its own row, or another. */
export async function selectedBeside(batch: Batch, item: Element): Promise<Element | 'itself' | undefined> {
  const list = listOf(item);
  const selected = list && (await batch.isOpen()) ? selectedIn(list, (await batch.view('tree')).elements) : [];
  return selected.some((each) => isOrIsIn(item, each) || isInside(each, item)) ? 'itself' : selected[0];
}

const lastChoices = new WeakMap<Batch, { list: string; input: unknown }>();

/**
 * The choices that a new one must leave as they are. Many lists do not say that they take several, so two choices
 * in a row in one list are taken to mean both.
 */
export async function choicesToKeep(batch: Batch, list: Element): Promise<Element[]> {
  const last = lastChoices.get(batch);
  const follows = last?.list === list.id && last.input === batch.beforeInput && list.role !== 'tablist';
  return is(list, 'multiple') || follows ? selectedIn(list, (await batch.view('tree')).elements) : [];
}

export function noteChoice(batch: Batch, list: Element): void {
  lastChoices.set(batch, { list: list.id, input: batch.beforeInput });
}

async function confirmKept(batch: Batch, list: Element, kept: Element[]): Promise<StepOutcome> {
  if (kept.length === 0) return { outcome: 'confirmed' };
  const { elements } = await batch.view('tree');
  const isLost = ({ id }: Element): boolean => elements.some((each) => each.id === id && !isSelected(each));
  const lost = kept.find(isLost);
  const first = quoted((lost ?? kept.find(({ name }) => name))?.name ?? '', 40);
  if (!lost) return { outcome: 'confirmed', detail: `added to ${first}${kept.length > 1 ? ' and more' : ''}` };
  if (is(list, 'multiple')) throw notConfirmed(`The item is selected, but ${first} no longer is.`);
  return { outcome: 'confirmed', detail: `in place of ${first}` };
}

export async function confirmItem(batch: Batch, list: Element, item: Element, kept: Element[]): Promise<StepOutcome> {
  noteChoice(batch, list);
  const isChosen = (now: Element): boolean => isSelected(now) || (is(now, 'checked') && !is(item, 'checked'));
  const { isRight, now } = await readBack(batch, item, isChosen, SELECTION_MS);
  const selected = isRight ? 'itself' : now && (await selectedBeside(batch, item));
  if (selected === 'itself') return confirmKept(batch, list, kept);
  if (selected) throw notConfirmed('The item was clicked, but another is selected.', selected.name);
  if (!now) return { outcome: 'sent', detail: 'the item has gone, so not read back' };
  // Some lists never tell what is selected, but an option and a tab do.
  if (item.role !== 'option' && item.role !== 'tab') return { ...UNTOLD, ...(await batch.effect()) };
  throw notConfirmed('The item was clicked, but it is not selected.');
}

export function noSuchOption(option: string, names: string[]): ScreenControlError {
  const isAlike = (name: string): boolean => fold(name).includes(fold(option));
  const listed = [...names.filter(isAlike), ...names.filter((name) => !isAlike(name))].slice(0, MOST_OPTIONS);
  const more = names.length > listed.length ? ` and ${names.length - listed.length} more` : '';
  const offer =
    names.length > 0 ? `The list has ${listed.map((name) => quoted(name, 60)).join(', ')}${more}.` : 'No list opened.';
  return new ScreenControlError('TARGET_NOT_FOUND', `${quoted(option)} was not found. ${offer}`, {
    remediation: names.length > 0 ? 'Give the whole name of an option.' : 'Name the list itself, or use type or click.',
  });
}

/** A control may show more than the option, or only its start, if that fits none of the `others` as well. */
export function showsChoice(shown: string, chosen: string, others: readonly string[] = []): boolean {
  const [text, option] = [fold(shown), fold(chosen)];
  if (text === option) return true;
  const says = (whole: string, part: string): boolean =>
    part !== '' &&
    ` ${whole.replace(/[^\p{L}\d]+/gu, ' ')} `.includes(` ${part.replace(/[^\p{L}\d]+/gu, ' ').trim()} `);
  const rivals = others.map(fold).filter((other) => other !== option);
  if (says(text, option)) return !rivals.some((other) => says(other, option) && says(text, other));
  return others.length > 0 && says(option, text) && !rivals.some((other) => says(other, text));
}

export async function confirmValue(batch: Batch, combo: Element, chosen: string): Promise<StepOutcome> {
  const shows = ({ value = '' }: Element): boolean => fold(value) === fold(chosen);
  const { isRight, now } = await readBack(batch, combo, shows, SURE_EFFECT_MS);
  if (isRight) return { outcome: 'confirmed' };
  if (now?.value === undefined) return UNTOLD;
  if (now.value !== combo.value && showsChoice(now.value, chosen, [chosen]))
    return { outcome: 'confirmed', value: now.value };
  throw notConfirmed('The list does not show that option as chosen.', now.value);
}
