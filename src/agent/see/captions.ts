/** Ties each field to the text that a person would call it by. */

import type { Role } from '../../platform/accessibility.js';
import { centerOf, contains, type Rect } from '../../util/geometry.js';
import {
  ancestorsOf,
  CONTROLS,
  type Element,
  FIELDS,
  is,
  isGrid,
  isInDocument,
  isInPopup,
  isInSentence,
  isInside,
  isOrIsIn,
  SCAFFOLDING,
} from './element.js';
import { shows } from './panes.js';

export const CAPTIONED = new Set<Role>([...FIELDS, 'table', 'tree']);
const CAPTION_REACH = { left: 250, above: 30 };
/** Any caption above a field ranks after those on its row, though the two may overlap a little. */
const FARTHEST_LEFT = CAPTION_REACH.left + 5;
/** A caption is more likely far along its field's row than a little way above it. */
export const ROW_WEIGHT = 5;
const MOST_WRAPPERS = 3;
const LONGEST_CAPTION = 40;
/** Several bare numbers are a reading, such as the pointer's place in a status bar. */
const WORDING = /\p{L}|^\P{N}*\p{N}*\P{N}*$/u;
/** How far a caption is from a field that it stands left of or above. Infinity anywhere else. */
function captionDistance(caption: Rect, field: Rect): number {
  const middle = centerOf(caption).y;
  const left = field.x - caption.x - caption.width;
  const above = field.y - caption.y - caption.height;
  const isLevel = middle >= field.y && middle < field.y + field.height;
  if (isLevel && left >= -4 && left <= CAPTION_REACH.left) return left;
  const isAligned = Math.abs(caption.x - field.x) <= 20 && caption.width <= 2 * field.width;
  return isAligned && above >= -4 && above <= CAPTION_REACH.above ? FARTHEST_LEFT + above : Infinity;
}

function standsBeside(text: Element, field: Element): boolean {
  return !!text.rect && shows(field) && captionDistance(text.rect, field.rect) <= CAPTION_REACH.left;
}

/** A page has nothing to do with a dialog or a bubble that lies over it, such as the address of a link. */
function isInSameLayer(a: Element, b: Element): boolean {
  const layerOf = (element: Element): Element | undefined =>
    ancestorsOf(element).find(({ role, parent }) => role === 'dialog' || !parent);
  return layerOf(a) === layerOf(b) && isInDocument(a) === isInDocument(b);
}

/** A text belongs to the field beside it rather than to one below. A field with a name of its own has the least claim. */
function isFreeFor(field: Element, elements: readonly Element[]): (text: Element) => boolean {
  // A home-made drop-down list stands in line with the form's fields, as the button beside a table's title does not.
  const isInLineWithFields = ({ rect }: Element): boolean =>
    elements.some((each) => FIELDS.has(each.role) && shows(each) && each.rect.x === rect?.x);
  const mayBeControl = (each: Element): boolean =>
    is(each, 'clickable') || (!!each.name && !SCAFFOLDING.has(each.role));
  const isRival = (each: Element): boolean =>
    CAPTIONED.has(each.role) || (isGrid(field) && mayBeControl(each) && (!!field.name || isInLineWithFields(each)));
  return (text) => standsBeside(text, field) || !elements.some((each) => standsBeside(text, each) && isRival(each));
}

function captionOf(field: Element, texts: Element[], isFree = (_text: Element): boolean => true): Element | undefined {
  const { rect } = field;
  if (!rect) return undefined;
  return texts
    .map((text) => ({ text, distance: text.rect ? captionDistance(text.rect, rect) : Infinity }))
    .filter(({ text, distance }) => distance < Infinity && isInSameLayer(text, field) && isFree(text))
    .sort((a, b) => a.distance - b.distance)[0]?.text;
}

/** For a field with no place to go by: the text that is alone with it in a box, and comes first. */
function pairedText(field: Element, elements: readonly Element[]): Element | undefined {
  const isOther = (each: Element): boolean => !SCAFFOLDING.has(each.role) && !isOrIsIn(each, field);
  for (const box of ancestorsOf(field).slice(0, MOST_WRAPPERS)) {
    const [text, another] = elements.filter((each) => isOther(each) && isInside(each, box));
    if (!text) continue;
    const isCaption = text.role === 'text' && text.name.length <= LONGEST_CAPTION && !another;
    return isCaption && elements.indexOf(text) < elements.indexOf(field) ? text : undefined;
  }
  return undefined;
}

/** A tall list, or the edge of a field, may show while its caption does not. Words above it are then something else. */
function captionOutOfView(field: Element, elements: readonly Element[]): Element | undefined {
  const text = pairedText(field, elements);
  return text && !(shows(field) && shows(text)) ? text : undefined;
}

/** A form may be laid out as a table with no headers, in which a field's caption is the cell before its own. */
function cellBefore(field: Element, elements: readonly Element[]): Element | undefined {
  const ancestors = ancestorsOf(field);
  const [cell, table] = ['cell', 'table'].map((wanted) => ancestors.find(({ role }) => role === wanted));
  if (!cell || !table || !ancestors.some(({ web }) => web)) return undefined;
  const parts = elements.filter((each) => isInside(each, table));
  if (parts.some(({ role }) => role === 'columnheader')) return undefined;
  const cells = parts.filter(({ role, parent }) => role === 'cell' && parent === cell.parent);
  const before = cells[cells.indexOf(cell) - 1];
  if (!before?.name || before.name.length > LONGEST_CAPTION) return undefined;
  const isLevel = !!before.rect && !!cell.rect && before.rect.x < cell.rect.x;
  return isLevel && !parts.some((each) => CONTROLS.has(each.role) && isInside(each, before)) ? before : undefined;
}

/** Many programs never tie a field to its caption, and leave that to the eye. */
export function nameAfterCaptions(elements: Element[]): void {
  const texts = elements.filter(
    (each) => each.role === 'text' && each.name && !is(each, 'offscreen') && !isInSentence(each),
  );
  // A tab may hold its whole page.
  const isInControl = (text: Element): boolean =>
    ancestorsOf(text).some(({ role }) => CONTROLS.has(role) && role !== 'tab');
  const taken = new Set(elements.filter(({ role }) => CAPTIONED.has(role)).map(({ name }) => name));
  const tabs = (text: Element): Element[] => ancestorsOf(text).filter(({ role }) => role === 'tab');
  const isTabTitle = (text: Element): boolean =>
    tabs(text).some(({ rect }) => rect && text.rect && contains(rect, centerOf(text.rect)));
  const captions = texts.filter(
    (text) =>
      WORDING.test(text.name) &&
      !isTabTitle(text) &&
      text.name.length <= LONGEST_CAPTION &&
      !taken.has(text.name) &&
      !isInControl(text) &&
      !isCaptionOfTabs(text, elements),
  );
  for (const field of elements) {
    const isNameless = !field.name || (field.role !== 'textbox' && field.name === field.value);
    if (!CAPTIONED.has(field.role) || (field.role === 'listbox' && isInPopup(field))) continue;
    const hasPlace = shows(field);
    const ownWords = isNameless ? [] : texts.filter(({ name }) => name === field.name);
    // Whatever else stands near a field that has its caption is something else, such as the last row of a list.
    if (hasPlace && captionOf(field, ownWords)) continue;
    const inTable = isNameless ? cellBefore(field, elements) : undefined;
    const seen = inTable ?? (hasPlace ? captionOf(field, captions, isFreeFor(field, elements)) : undefined);
    const mayHaveCloser = isNameless && !inTable && !(seen && standsBeside(seen, field));
    field.caption = ((mayHaveCloser ? captionOutOfView(field, elements) : undefined) ?? seen)?.name;
    if (isNameless) field.name = field.caption ?? field.name;
  }
}

/** Whether a row of tabs stands beside the text, nearer than any field. */
function isCaptionOfTabs({ rect }: Element, elements: readonly Element[]): boolean {
  const gapTo = (each: Element): number =>
    rect && each.rect && !is(each, 'offscreen') ? captionDistance(rect, each.rect) : Infinity;
  const gap = Math.min(...elements.filter(({ role }) => role === 'tablist').map(gapTo));
  return gap <= CAPTION_REACH.left && !elements.some((each) => CAPTIONED.has(each.role) && gapTo(each) <= gap);
}
