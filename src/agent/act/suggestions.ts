/** The list of suggestions that a field opens by itself as it is typed in, and that then hides the next field. */

import { listSurfaces } from '../../desktop/surfaces.js';
import type { Surface } from '../../platform/types.js';
import type { Rect } from '../../util/geometry.js';
import { ancestorsOf, type Element, focusedElement, is, isIn, isInside } from '../see/element.js';
import type { Batch } from './batch.js';
import { readBack } from './find.js';
import { press } from './press.js';
import { notConfirmed } from './target-errors.js';

/** A popup's place includes its shadow and its arrow. */
const SLACK = 32;
const CLOSE_MS = 1000;

function hangsOn(list: Rect, field: Rect): boolean {
  const gap = Math.min(Math.abs(list.y - field.y - field.height), Math.abs(list.y + list.height - field.y));
  return gap <= SLACK && list.x < field.x + field.width && field.x < list.x + list.width;
}

/** The field that is being typed in, if the list hangs on it. */
function fieldWith(list: Rect, elements: readonly Element[]): Element | undefined {
  const field = focusedElement(elements);
  const isField =
    field?.role === 'textbox' ? !is(field, 'multiline') : !!field && is(field, 'editable') && field.role === 'combobox';
  return isField && field?.rect && hangsOn(list, field.rect) ? field : undefined;
}

/** Escape takes no suggestion, but would close a dialog or end the editing of a cell, so it is sent for nothing else. */
export async function closeSuggestions(batch: Batch, popup: Surface): Promise<boolean> {
  const { elements } = await batch.view('tree');
  if (!fieldWith(popup.rect, elements)) return false;
  if (elements.some((each) => (each.role === 'tooltip' || each.role === 'menu') && !is(each, 'offscreen')))
    return false;
  const isOpen = async (): Promise<boolean> => !!(await listSurfaces(batch.context))?.some(({ id }) => id === popup.id);
  if (await isOpen()) await press(batch, 'esc');
  return (await batch.until(CLOSE_MS, async () => !(await isOpen()) || undefined)) ?? false;
}

/** The same for a list that a page draws itself. True if Escape was sent. */
export async function closePageSuggestions(batch: Batch, cover: Element): Promise<boolean> {
  const list = [cover, ...ancestorsOf(cover)].find(({ role }) => role === 'list' || role === 'listbox');
  const field = list?.rect && fieldWith(list.rect, (await batch.view('tree')).elements);
  // In a dialog, the page may pass the key on and close that too.
  if (!list || !field || isInside(field, list) || isIn(field, 'dialog')) return false;
  await press(batch, 'esc');
  await readBack(batch, cover, (each) => is(each, 'offscreen'), CLOSE_MS);
  const { now } = await readBack(batch, field, () => true);
  if (now?.value === field.value) return true;
  throw notConfirmed(
    'A list of suggestions was in the way, and the Escape that closed it changed its field.',
    now?.value,
  );
}
