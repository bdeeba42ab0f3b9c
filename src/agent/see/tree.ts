/** Turns a platform's accessibility tree into elements, and decides which of them are worth a reader's tokens. */
import type { AccessibleNode, Role } from '../../platform/accessibility.js';
import type { WindowId } from '../../platform/types.js';
import { centerOf, contains, type Rect } from '../../util/geometry.js';
import { CAPTIONED, nameAfterCaptions, ROW_WEIGHT } from './captions.js';
import {
  ancestorsOf,
  CONTROLS,
  type Element,
  FIELDS,
  is,
  isIn,
  isInPopup,
  isInSentence,
  SCAFFOLDING,
  TOGGLES,
  tickStateOf,
} from './element.js';
import { fold } from './fold.js';
import { markBrowserFrame } from './frame.js';
import { findIcons } from './icons.js';
import { inReadingOrder } from './order.js';
import { withSentences } from './sentences.js';
import { isSheetCell, nameAddressBox } from './sheet.js';

/** Worth a line even with no name, as something to act on. */
const SELF_EVIDENT = new Set<Role>([...FIELDS, ...TOGGLES, 'button', 'terminal', 'canvas', 'table', 'tree']);
/** Lists reuse these for other data as they scroll or reload, and a ref must not follow that. */
const RECYCLED = new Set<Role>(['option', 'listitem', 'treeitem', 'row', 'cell', 'menuitem', 'link']);
const OPAQUE = new Set<Role>(['window', 'dialog', 'group', 'document', 'canvas', 'image', 'table', 'tree', 'list']);
const BULLET = /^[•◦▪■]$/;
/** Thinner ones are grips and rules. */
const LEAST_CANVAS = 8;
const LEAST_BLIND_SPOT = { width: 120, height: 60 };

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
    const same = texts.get(key) ?? [];
    same.push(text);
    texts.set(key, same);
  }
  const gap = ({ rect: a }: Element, { rect: b }: Element): number =>
    a && b ? Math.abs(a.x - b.x) + ROW_WEIGHT * Math.abs(a.y - b.y) : Number.MAX_SAFE_INTEGER;
  const captions = elements
    .filter(({ role }) => CAPTIONED.has(role) || TOGGLES.has(role))
    .flatMap((field) => texts.get(fold(field.name))?.toSorted((a, b) => gap(a, field) - gap(b, field))[0] ?? []);
  const own = new Set<Element | undefined>(captions);
  return new Set([...captions, ...elements.filter(({ parent, role }) => role === 'text' && own.has(parent))]);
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
  if (role === 'textbox' && is(element, 'readonly')) return isIn(element, 'combobox');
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

/** A field or a terminal that does not tell its text. Its name says only what it is for. */
export function hidesText(element: Element): boolean {
  const { role, value } = element;
  return (role === 'textbox' || role === 'terminal') && value === undefined && !is(element, 'password');
}

/** The places where the tree already tells what is written. */
export function describedRects(elements: readonly Element[]): Rect[] {
  const parents = new Set(elements.map(({ parent }) => parent));
  const tells = (element: Element): boolean => {
    if (is(element, 'offscreen') || OPAQUE.has(element.role) || SCAFFOLDING.has(element.role)) return false;
    if (hidesChoice(element) || hidesText(element)) return false;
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
    const { rect, role } = element;
    if (rect && hidesChoice(element) && !parents.has(element)) return [rect];
    if (rect && hidesText(element) && !is(element, 'offscreen') && rect.height >= LEAST_BLIND_SPOT.height)
      return [rect];
    if (!rect || !OPAQUE.has(role) || parents.has(element) || is(element, 'offscreen')) return [];
    if (rect.width < LEAST_BLIND_SPOT.width || rect.height < LEAST_BLIND_SPOT.height) return [];
    return role !== 'canvas' && centres.some((centre) => contains(rect, centre)) ? [] : [rect];
  });
}
