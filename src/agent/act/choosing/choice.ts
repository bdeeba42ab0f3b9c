/** Reads back what was chosen in a list. */
import { ScreenControlError } from '../../../protocol/errors.js';
import { quoted } from '../../../util/quoted.js';
import { ancestorsOf, type Element, ITEMS, is, isInside, isOrIsIn } from '../../see/element.js';
import { fold } from '../../see/fold.js';
import { type Batch, SURE_EFFECT_MS } from '../batch.js';
import { readBack } from '../find.js';
import type { StepOutcome } from '../outcome.js';
import { pageOf } from '../overlay.js';
import { notConfirmed } from '../target-errors.js';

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

/** A batch's last choice in a list, and how often it had acted by then. */
const lastChoices = new WeakMap<Batch, { list: string; acts: number }>();

/** What was selected in a list before a choice. */
export interface Earlier {
  selected: Element[];
  /** Whether the choice is to leave them selected, if the list allows that. */
  areKept: boolean;
}

/**
 * A program's plain list may take several and not say so. The key that adds does no harm in one that takes only one.
 * A table of records, as of files, is left out: it often selects its first row by itself.
 */
function mayTakeSeveral(list: Element, elements: readonly Element[]): boolean {
  if (pageOf(list) || list.role === 'tree') return false;
  const parts = elements.filter((each) => listOf(each)?.id === list.id);
  const columns = new Set(parts.flatMap(({ role, rect }) => (ITEMS.has(role) && rect ? rect.x : [])));
  return columns.size <= 1 && !parts.some(({ role }) => role === 'columnheader');
}

/** In any other list that does not tell, two choices in a batch with nothing between them are taken to mean both. */
export async function earlierChoices(batch: Batch, list: Element): Promise<Earlier> {
  const view = await batch.view('tree');
  const selected = list.role === 'tablist' ? [] : selectedIn(list, view.elements);
  const last = lastChoices.get(batch);
  const follows = last?.list === list.id && last.acts === batch.acts;
  const hasSeveral = new Set(selected.flatMap(({ rect }) => (rect ? rect.y : []))).size > 1 && list.role === 'listbox';
  const adds = is(list, 'multiple') || follows || hasSeveral || mayTakeSeveral(list, view.elements);
  return { selected, areKept: selected.length > 0 && adds };
}

export function noteChoice(batch: Batch, list: Element): void {
  lastChoices.set(batch, { list: list.id, acts: batch.acts });
}

async function confirmEarlier(batch: Batch, list: Element, { selected, areKept }: Earlier): Promise<StepOutcome> {
  noteChoice(batch, list);
  const named = selected.filter(({ name }) => name);
  if (named.length === 0 || !(await batch.isOpen())) return { outcome: 'confirmed' };
  const { elements } = await batch.view('tree');
  const lost = named.find(({ id }) => elements.some((each) => each.id === id && !isSelected(each)));
  const first = quoted((lost ?? named[0])?.name ?? '', 40);
  if (lost && is(list, 'multiple')) throw notConfirmed(`The item is selected, but ${first} no longer is.`);
  if (lost) return { outcome: 'confirmed', detail: `in place of ${first}` };
  return {
    outcome: 'confirmed',
    ...(areKept && { detail: `added to ${first}${named.length > 1 ? ' and more' : ''}` }),
  };
}

export async function confirmItem(batch: Batch, list: Element, item: Element, earlier: Earlier): Promise<StepOutcome> {
  const isChosen = (now: Element): boolean => isSelected(now) || (is(now, 'checked') && !is(item, 'checked'));
  const { isRight, now } = await readBack(batch, item, isChosen, SELECTION_MS);
  const selected = isRight ? 'itself' : now && (await selectedBeside(batch, item));
  if (selected === 'itself') return confirmEarlier(batch, list, earlier);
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
