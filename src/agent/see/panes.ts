/** How much of an element shows within what holds it. A tree gives its whole box, also where a pane cuts that off. */

import type { Role } from '../../platform/accessibility.js';
import { areaOf, around, centerOf, contains, intersect, type Point, type Rect } from '../../util/geometry.js';
import {
  ancestorsOf,
  CONTROLS,
  type Element,
  ITEMS,
  is,
  isInDocument,
  isInPopup,
  isInside,
  isOrIsIn,
  TYPABLE,
} from './element.js';

const PANES = new Set<Role>(['group', 'document', 'table', 'tree', 'list', 'listbox']);
const CHANGED_BY_WHEEL = new Set<Role>(['spinbutton', 'combobox', 'slider', 'tablist']);
/** The wheel changes these, or scrolls them in place of their pane. */
const TAKES_WHEEL = new Set<Role>([...CHANGED_BY_WHEEL, 'listbox', 'table', 'tree']);
const SLIVER_HEIGHT = 100;
const LEAST_STRIP = 7;
const LEAST_SIDE = 4;
const WHEEL_INSET = 4;

export function shows(element: Element): element is Element & { rect: Rect } {
  return element.rect !== null && !is(element, 'offscreen');
}

/** Whether the element's middle is in the box. */
export function liesIn(box: Rect | null | undefined, { rect }: Element): boolean {
  return !!box && !!rect && contains(box, centerOf(rect));
}

/** The nearest first, as far as a menu or a dialog, which is drawn outside whatever holds it. */
function holdersOf(element: Element): Element[] {
  const ancestors = ancestorsOf(element);
  const end = ancestors.findIndex(({ role }) => ['menu', 'menuitem', 'combobox', 'dialog'].includes(role));
  return (end < 0 ? ancestors : ancestors.slice(0, end)).filter(({ role }) => PANES.has(role));
}

/** A holder that it lies wholly outside of is one that does not cut off its contents. */
export function withinHolders(element: Element, rect: Rect): Rect {
  return holdersOf(element).reduce((part, holder) => (shows(holder) && intersect(part, holder.rect)) || part, rect);
}

/** A card that is half out of view has more than it shows too, but it is the pane around it that scrolls. */
function isSliver(holder: Element, outerPanes: readonly Element[]): boolean {
  const own = viewOf(holder);
  // What merely wraps it is cut off with it.
  const view = outerPanes.map(viewOf).find(({ height }) => height > own.height);
  return !!view && own.height < SLIVER_HEIGHT && (own.y === view.y || own.y + own.height === view.y + view.height);
}

/** The holders that have more than they show, and so scroll. The nearest first. */
export function panesOf(element: Element, elements: readonly Element[]): Element[] {
  const away = elements.filter((each) => is(each, 'offscreen') && !isInPopup(each));
  const holders = new Set(away.flatMap(holdersOf).map(({ id }) => id));
  const panes = holdersOf(element).filter((holder) => shows(holder) && holders.has(holder.id));
  return panes.filter((pane, index) => !isSliver(pane, panes.slice(index + 1)));
}

/** The list that holds the element, if no more than a strip of that is in view. */
export function sliverAround(element: Element, elements: readonly Element[]): Element | undefined {
  const outer = panesOf(element, elements).slice(0, 1);
  const hidesRows = (holder: Element): boolean =>
    elements.some((each) => is(each, 'offscreen') && isInside(each, holder));
  return holdersOf(element).find((holder) => shows(holder) && isSliver(holder, outer) && hidesRows(holder));
}

/** Whether the box begins where a pane that holds the element has ended, as a status bar does. */
export function liesBelowPaneOf(element: Element, box: Rect): boolean {
  return holdersOf(element)
    .filter(shows)
    .some(({ rect }) => rect.height > SLIVER_HEIGHT && box.y > rect.y + rect.height - LEAST_SIDE);
}

/** Where a pane's contents show. */
export function viewOf(pane: Element): Rect {
  return withinHolders(pane, pane.rect as Rect);
}

function largestBeside(rect: Rect, holes: Element[]): Rect | undefined {
  const cut = (parts: Rect[], hole: Element): Rect[] =>
    parts
      .flatMap((part) => around(part, hole.rect as Rect, LEAST_SIDE))
      .sort((a, b) => areaOf(b) - areaOf(a))
      .slice(0, LEAST_SIDE);
  return holes.reduce(cut, [rect])[0];
}

/** A table's headers and a pane's scroll bars lie over what scrolls. On a page, the browser is asked instead. */
function isFurniture(other: Element, element: Element): boolean {
  if (other.role === 'columnheader')
    return element.role !== 'columnheader' && !!other.parent && isInside(element, other.parent);
  return other.role === 'scrollbar' && !!other.parent && isInside(element, other.parent);
}

/** A row's own button, or a small control that floats over a large one, would take the click. */
function takesClick(other: Element, element: Element, rect: Rect): boolean {
  if (!CONTROLS.has(other.role) || ITEMS.has(other.role) || isInPopup(other)) return false;
  if (isInside(other, element)) return ITEMS.has(element.role) && other.name !== element.name;
  return !isInDocument(element) && areaOf(other.rect as Rect) < areaOf(rect);
}

/** A strip this thin may be no more than the pane's own border. */
function isScrolledOff(element: Element, part: Rect, elements: readonly Element[]): boolean {
  if (part.height >= LEAST_STRIP) return false;
  // A list or a form with only this row too many has none that is wholly out of view.
  // A page's editor may take its keys through a tiny field.
  const isRow = ITEMS.has(element.role) || (TYPABLE.has(element.role) && !isInDocument(element));
  const holder = isRow && part.height <= LEAST_SIDE ? holdersOf(element).find(shows) : undefined;
  return [holder, panesOf(element, elements)[0]].some((pane) => {
    const view = pane && viewOf(pane);
    return !!view && Math.min(part.y - view.y, view.y + view.height - part.y - part.height) < LEAST_SIDE;
  });
}

/** A drop-down list may scroll such a row in at the press, and then choose the next one at the release. */
function isCutInDropDown(option: Element, part: Rect, elements: readonly Element[]): boolean {
  if (option.role !== 'option' || !isInPopup(option) || isInDocument(option)) return false;
  const options = elements.filter(({ role, parent }) => role === 'option' && parent?.id === option.parent?.id);
  const at = options.findIndex(({ id }) => id === option.id);
  const neighbours = [options[at - 1], options[at + 1]].filter((each) => each !== undefined);
  return !neighbours.every(shows) && neighbours.some((each) => shows(each) && each.rect.height > part.height);
}

/** The part of `rect` whose middle is on the element itself. Undefined if it must be scrolled to first. */
export function clearPart(element: Element, rect: Rect, elements: readonly Element[]): Rect | undefined {
  if (element.words) return rect;
  const held = isInDocument(element) ? rect : withinHolders(element, rect);
  const part = contains(held, centerOf(rect)) ? rect : held;
  if (isScrolledOff(element, part, elements) || isCutInDropDown(element, part, elements)) return undefined;
  const over = elements.filter((other) => shows(other) && intersect(other.rect, part) && !isOrIsIn(element, other));
  const furniture = isInDocument(element)
    ? []
    : over.filter((other) => isFurniture(other, element) && !isInside(other, element));
  const holes = [...furniture, ...over.filter((other) => takesClick(other, element, rect))];
  if (!holes.some((hole) => contains(hole.rect as Rect, centerOf(part)))) return part;
  return largestBeside(part, holes) ?? largestBeside(part, furniture);
}

/** A point in the pane under which no field passes as it scrolls. */
export function wheelPoint(pane: Element, elements: readonly Element[]): Point {
  const view = viewOf(pane);
  const middle = centerOf(view);
  const takesWheel = (each: Element): boolean =>
    (TAKES_WHEEL.has(each.role) && !isInDocument(each)) || each.role === 'listbox' || is(each, 'multiline');
  const fields = elements.filter((each) => takesWheel(each) && isInside(each, pane));
  const isFree = (x: number): boolean => !fields.some(({ rect }) => rect && x >= rect.x && x < rect.x + rect.width);
  const margins = [view.x + WHEEL_INSET, view.x + view.width - WHEEL_INSET];
  // A field that tells no place while it is out of view may come up anywhere but in the margins.
  const places = fields.every(({ rect }) => rect) ? [middle.x, ...margins] : margins;
  return { ...middle, x: places.find(isFree) ?? middle.x };
}

/** At the pane's end the wheel goes on to scroll what holds it, and a field from there may come under the pointer. */
export function mayWheelOntoField(pane: Element, elements: readonly Element[]): boolean {
  const outer = panesOf(pane, elements).at(-1);
  const isAtRisk = (each: Element): boolean =>
    CHANGED_BY_WHEEL.has(each.role) && !isInDocument(each) && !isInside(each, pane) && !isInside(pane, each);
  return !!outer && elements.some((each) => isAtRisk(each) && isInside(each, outer));
}
