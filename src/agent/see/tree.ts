/** Turns a platform's accessibility tree into elements, and decides which of them are worth a reader's tokens. */
import type { AccessibleNode, Role } from '../../platform/accessibility.js';
import type { WindowId } from '../../platform/types.js';
import { centerOf, contains, type Rect } from '../../util/geometry.js';
import {
  ancestorsOf,
  CONTROLS,
  type Element,
  FIELDS,
  is,
  isInPopup,
  isInSentence,
  isInside,
  isOrIsIn,
  TOGGLES,
  tickStateOf,
} from './element.js';
import { markBrowserFrame } from './frame.js';
import { findIcons } from './icons.js';
import { fold } from './labels.js';
import { inReadingOrder } from './order.js';
import { withSentences } from './sentences.js';
import { isSheetCell, nameAddressBox } from './sheet.js';

const SCAFFOLDING = new Set<Role>([
  'window',
  'group',
  'document',
  'menubar',
  'menu',
  'toolbar',
  'tablist',
  'scrollbar',
]);
/** Worth a line even with no name, as something to act on. */
const SELF_EVIDENT = new Set<Role>([...FIELDS, ...TOGGLES, 'button', 'terminal', 'canvas', 'table', 'tree']);
/** Lists reuse these for other data as they scroll or reload, and a ref must not follow that. */
const RECYCLED = new Set<Role>(['option', 'listitem', 'treeitem', 'row', 'cell', 'menuitem', 'link']);
const OPAQUE = new Set<Role>(['window', 'dialog', 'group', 'document', 'canvas', 'image', 'table', 'tree', 'list']);
const CAPTIONED = new Set<Role>([...FIELDS, 'table', 'tree']);
const BULLET = /^[•◦▪■]$/;
const CAPTION_REACH = { left: 250, above: 30 };
/** A caption is more likely far along its field's row than a little way above it. */
const ROW_WEIGHT = 5;
/** Thinner ones are grips and rules. */
const LEAST_CANVAS = 8;
const MOST_WRAPPERS = 3;
const LONGEST_CAPTION = 40;
/** Several bare numbers are a reading, such as the pointer's place in a status bar. */
const WORDING = /\p{L}|^\P{N}*\p{N}*\P{N}*$/u;
const LEAST_BLIND_SPOT = { width: 120, height: 60 };

/** How far a caption is from a field that it stands left of or above. Infinity anywhere else. */
function captionDistance(caption: Rect, field: Rect): number {
  const middle = centerOf(caption).y;
  const left = field.x - caption.x - caption.width;
  const above = field.y - caption.y - caption.height;
  const isLevel = middle >= field.y && middle < field.y + field.height;
  if (isLevel && left >= -4 && left <= CAPTION_REACH.left) return left;
  const isAligned = Math.abs(caption.x - field.x) <= 20 && caption.width <= 2 * field.width;
  return isAligned && above >= -4 && above <= CAPTION_REACH.above ? CAPTION_REACH.left + above : Infinity;
}

/** A text on a page is no caption to a field of a dialog or a bubble that lies over it. */
function layerOf(element: Element): Element | undefined {
  return ancestorsOf(element).find(({ role, parent }) => role === 'dialog' || !parent);
}

function captionOf(field: Element, texts: Element[]): Element | undefined {
  const { rect } = field;
  if (!rect) return undefined;
  return texts
    .map((text) => ({ text, distance: text.rect ? captionDistance(text.rect, rect) : Infinity }))
    .filter(({ text, distance }) => distance < Infinity && layerOf(text) === layerOf(field))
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

/** Whether a row of tabs stands beside the text, nearer than any field. */
function isCaptionOfTabs({ rect }: Element, elements: readonly Element[]): boolean {
  const gapTo = (each: Element): number =>
    rect && each.rect && !is(each, 'offscreen') ? captionDistance(rect, each.rect) : Infinity;
  const gap = Math.min(...elements.filter(({ role }) => role === 'tablist').map(gapTo));
  return gap <= CAPTION_REACH.left && !elements.some((each) => CAPTIONED.has(each.role) && gapTo(each) <= gap);
}

/** Many programs never tie a field to its caption, and leave that to the eye. */
function nameAfterCaptions(elements: Element[]): void {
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
    const hasPlace = field.rect && !is(field, 'offscreen');
    const ownWords = isNameless ? [] : texts.filter(({ name }) => name === field.name);
    // Whatever else stands near a field that has its caption is something else, such as the last row of a list.
    if (hasPlace && captionOf(field, ownWords)) continue;
    const inTable = isNameless ? cellBefore(field, elements) : undefined;
    field.caption = (
      inTable ?? (hasPlace ? captionOf(field, captions) : isNameless ? pairedText(field, elements) : undefined)
    )?.name;
    if (isNameless) field.name = field.caption ?? field.name;
  }
}

function repeatsAncestor(element: Element): boolean {
  return ancestorsOf(element).some(({ role, name, value, quiet }) => {
    if (quiet) return false;
    if (role === 'textbox' || role === 'terminal') return value !== undefined;
    if (role === 'status') return name === element.name;
    return (CONTROLS.has(role) || role === 'heading') && (name.includes(element.name) || value === element.name);
  });
}

/** For each field, the nearest text that says its name. The same words elsewhere are there for another reason. */
function repeatedCaptions(elements: readonly Element[]): Set<Element> {
  const texts = new Map<string, Element[]>();
  for (const text of elements) {
    if ((text.role !== 'text' && text.role !== 'image') || !text.name || isInSentence(text)) continue;
    const key = fold(text.name);
    texts.set(key, [...(texts.get(key) ?? []), text]);
  }
  const gap = ({ rect: a }: Element, { rect: b }: Element): number =>
    a && b ? Math.abs(a.x - b.x) + ROW_WEIGHT * Math.abs(a.y - b.y) : Number.MAX_SAFE_INTEGER;
  const captions = elements
    .filter(({ role }) => CAPTIONED.has(role) || TOGGLES.has(role))
    .flatMap((field) => texts.get(fold(field.name))?.toSorted((a, b) => gap(a, field) - gap(b, field))[0] ?? []);
  const inCaptions = elements.filter(({ parent, role }) => role === 'text' && parent && captions.includes(parent));
  return new Set([...captions, ...inCaptions]);
}

/** Cells and pictures that only hold a control, which tells the same and can be used. */
function mereHolders(elements: readonly Element[]): Set<Element> {
  const controls = elements.filter(({ role }) => role === 'button' || role === 'link' || role === 'textbox');
  const holds = (holder: Element, { name }: Element): boolean =>
    holder.role === 'image' || (holder.role === 'cell' && holder.name === name && holder.value === undefined);
  return new Set(
    controls.flatMap((control) =>
      ancestorsOf(control)
        .slice(0, 2)
        .filter((each) => holds(each, control)),
    ),
  );
}

function isQuiet(element: Element, repeats: ReadonlySet<Element>, icons: ReadonlySet<Element>): boolean {
  const { role, name, value, parent, rect } = element;
  if (SCAFFOLDING.has(role) || (!parent && (role === 'dialog' || role === 'alert'))) return true;
  if (role === 'canvas' && !name && rect && Math.min(rect.width, rect.height) < LEAST_CANVAS) return true;
  if (!name && !value)
    return !SELF_EVIDENT.has(role) && !icons.has(element) && !(role === 'cell' && tickStateOf(element));
  if (!value && isSheetCell(element)) return !is(element, 'focused');
  if (repeats.has(element)) return true;
  if (role === 'textbox' && is(element, 'readonly'))
    return ancestorsOf(element).some((each) => each.role === 'combobox');
  if (role !== 'text' && role !== 'image') return false;
  if (isInSentence(element) && !is(element, 'clickable')) return true;
  return BULLET.test(name) || repeatsAncestor(element);
}

export function elementsOfTree(nodes: readonly AccessibleNode[], hwnd: WindowId): Element[] {
  const byNode = new Map<string, Element>();
  for (const { id, parent, role, name, value, states, rect, ...more } of nodes) {
    byNode.set(id, {
      ...more,
      id: `${hwnd}/${id}${RECYCLED.has(role) ? `/${name}` : ''}`,
      node: id,
      hwnd,
      parent: parent === null ? undefined : byNode.get(parent),
      role,
      name,
      value: states.includes('password') ? undefined : value,
      states,
      rect: rect && rect.width > 0 && rect.height > 0 ? rect : null,
      quiet: false,
    });
  }
  const elements = withSentences(inReadingOrder([...byNode.values()]));
  nameAddressBox(elements);
  nameAfterCaptions(elements);
  const icons = findIcons(elements);
  const repeats = new Set([...repeatedCaptions(elements), ...mereHolders(elements)]);
  for (const element of elements) element.quiet = isQuiet(element, repeats, icons);
  markBrowserFrame(elements);
  return elements;
}

/** A drop-down list that shows its choice, but does not tell it. */
export function hidesChoice(element: Element): boolean {
  const { role, value, rect } = element;
  return role === 'combobox' && value === undefined && rect !== null && !is(element, 'offscreen');
}

/** The places where the tree already tells what is written. */
export function describedRects(elements: readonly Element[]): Rect[] {
  const parents = new Set(elements.map(({ parent }) => parent));
  const tells = (element: Element): boolean => {
    if (is(element, 'offscreen') || OPAQUE.has(element.role) || SCAFFOLDING.has(element.role)) return false;
    if (hidesChoice(element)) return false;
    const hasText = element.value !== undefined || is(element, 'password');
    return hasText || (element.name !== '' && (element.role !== 'listbox' || !parents.has(element)));
  };
  return elements.flatMap((element) => (element.rect && tells(element) ? [element.rect] : []));
}

/** Open menus whose items have no place. What the tree has under them does not show. */
export function blindMenus(elements: readonly Element[]): Rect[] {
  const menus = elements.filter((each) => each.role === 'menu' && !is(each, 'offscreen'));
  return menus.flatMap((menu) => {
    const items = elements.filter(({ parent, role }) => parent === menu && role === 'menuitem');
    return menu.rect && items.length > 0 && items.every(({ rect }) => !rect) ? [menu.rect] : [];
  });
}

/** Large areas about which the tree says nothing: a canvas, a remote desktop, a page that is not exposed. */
export function blindSpots(elements: readonly Element[]): Rect[] {
  const parents = new Set(elements.map(({ parent }) => parent));
  // An open menu lies over an area, and tells nothing of it.
  const centres = describedRects(elements.filter((each) => !isInPopup(each))).map(centerOf);
  return elements.flatMap((element) => {
    const { rect, role, value } = element;
    if (rect && hidesChoice(element) && !parents.has(element)) return [rect];
    const isOpaque = OPAQUE.has(role) || (role === 'terminal' && value === undefined);
    if (!rect || !isOpaque || parents.has(element) || is(element, 'offscreen')) return [];
    if (rect.width < LEAST_BLIND_SPOT.width || rect.height < LEAST_BLIND_SPOT.height) return [];
    return role !== 'canvas' && centres.some((centre) => contains(rect, centre)) ? [] : [rect];
  });
}
