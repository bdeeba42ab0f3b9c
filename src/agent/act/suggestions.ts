/** The list of suggestions that a field opens by itself as it is typed in, and that then hides the next field. */

import { listSurfaces } from '../../desktop/surfaces.js';
import type { Surface } from '../../platform/types.js';
import type { Rect } from '../../util/geometry.js';
import { focusedElement, is } from '../see/element.js';
import type { Batch } from './batch.js';
import { press } from './press.js';

/** A popup's place includes its shadow and its arrow. */
const SLACK = 32;
const CLOSE_MS = 1000;

function hangsOn(list: Rect, field: Rect): boolean {
  const gap = Math.min(Math.abs(list.y - field.y - field.height), Math.abs(list.y + list.height - field.y));
  return gap <= SLACK && list.x < field.x + field.width && field.x < list.x + list.width;
}

/** Escape takes no suggestion, but would close a dialog or end the editing of a cell, so it is sent for nothing else. */
export async function closeSuggestions(batch: Batch, popup: Surface): Promise<boolean> {
  const { elements } = await batch.view('tree');
  const field = focusedElement(elements);
  const isField =
    field?.role === 'textbox' ? !is(field, 'multiline') : !!field && is(field, 'editable') && field.role === 'combobox';
  if (!isField || !field?.rect || !hangsOn(popup.rect, field.rect)) return false;
  if (elements.some((each) => (each.role === 'tooltip' || each.role === 'menu') && !is(each, 'offscreen')))
    return false;
  const isOpen = async (): Promise<boolean> => !!(await listSurfaces(batch.context))?.some(({ id }) => id === popup.id);
  if (await isOpen()) await press(batch, 'esc');
  return (await batch.until(CLOSE_MS, async () => !(await isOpen()) || undefined)) ?? false;
}
