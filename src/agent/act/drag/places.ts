/** Where to hold the pointer during a drag. */
import { centerOf, clamp, contains, type Point, type Rect, sameRect } from '../../../util/geometry.js';
import { ancestorsOf, type Element, is, isInside, isOrIsIn } from '../../see/element.js';
import { clearPart, panesOf, shows, viewOf, withinHolders } from '../../see/panes.js';
import { pageOf } from '../overlay.js';
import type { Bearing } from '../reveal.js';
import { isForward, type Route } from './route.js';

/** A pane scrolls by itself while something is held this near its edge. */
const SCROLL_ZONE = 32;
const EDGE_INSET = 6;
/** Far enough for any toolkit to take a press for a drag. */
const LIFT_PIXELS = 12;
const PAST_MIDDLE = 3;
const LARGEST_TILE = 200;
const TILE_LINES = 2.5;
const SIZE = { x: 'width', y: 'height' } as const;

const mainAxis = (from: Point, to: Point): keyof Point =>
  Math.abs(to.x - from.x) > Math.abs(to.y - from.y) ? 'x' : 'y';

export function liftPoint(start: Point, towards: Point): Point {
  const axis = mainAxis(start, towards);
  return { ...start, [axis]: start[axis] + (Math.sign(towards[axis] - start[axis]) || 1) * LIFT_PIXELS };
}

/** What scrolls of a pane: all but a table's headers. */
function bodyOf(pane: Element, elements: readonly Element[]): Rect {
  const view = viewOf(pane);
  const header = elements.find((each) => each.role === 'columnheader' && each.parent?.id === pane.id && shows(each));
  const top = Math.max(view.y, header?.rect ? header.rect.y + header.rect.height : 0);
  return { ...view, y: top, height: view.y + view.height - top };
}

/** `x` or `y` is kept from `at`, which is over the pane's rows. */
export function edgePoint({ pane, axis, distance }: Bearing, at: Point, elements: readonly Element[]): Point {
  const body = bodyOf(pane, elements);
  const edge = distance > 0 ? body[axis] + body[SIZE[axis]] - 1 - EDGE_INSET : body[axis] + EDGE_INSET;
  return { ...restPoint(pane, at, elements), [axis]: edge };
}

/** The nearest point to `at` at which the pane does not scroll. */
export function restPoint(pane: Element, at: Point, elements: readonly Element[]): Point {
  const body = bodyOf(pane, elements);
  const within = (axis: keyof Point): number => {
    const margin = Math.min(SCROLL_ZONE + EDGE_INSET, body[SIZE[axis]] >> 1);
    return clamp(at[axis], body[axis] + margin, body[axis] + body[SIZE[axis]] - margin);
  };
  return { x: within('x'), y: within('y') };
}

/** The way that a pane would scroll while the pointer is at `point`, if it has more that way. */
export function slideAt(point: Point, end: Element, elements: readonly Element[]): Bearing | undefined {
  const pane = panesOf(end, elements)[0];
  if (!pane) return undefined;
  const body = bodyOf(pane, elements);
  const distance = point.y - centerOf(body).y;
  if (body.height < 3 * SCROLL_ZONE || Math.abs(distance) < body.height / 2 - SCROLL_ZONE) return undefined;
  const at = elements.indexOf(end);
  const beyond = distance > 0 ? elements.slice(at) : elements.slice(0, at);
  return beyond.some((each) => is(each, 'offscreen') && isInside(each, pane))
    ? { pane, axis: 'y', distance }
    : undefined;
}

/** The card or box that holds these words and no others, where they take up only a corner of it. */
export function tileOf(words: Element, elements: readonly Element[]): Element | undefined {
  const { role, rect } = words;
  if (role !== 'text' || !rect || !shows(words) || !pageOf(words)) return undefined;
  const tile = ancestorsOf(words).find((holder) => (holder.rect?.height ?? 0) > TILE_LINES * rect.height);
  if (!tile?.rect || Math.max(tile.rect.width, tile.rect.height) > LARGEST_TILE) return undefined;
  return elements.every((each) => each.id === words.id || each.quiet || !isInside(each, tile)) ? tile : undefined;
}

/** A list puts the item before or after another by which half it is dropped on. The far half gives it that one's place. */
function dropPoint(route: Route, end: Element, rect: Rect, elements: readonly Element[]): Point {
  const { element: start, point: from } = route.from;
  const middle = centerOf(rect);
  const tile = start && tileOf(start, elements);
  if (tile?.role === end.role && tile.parent?.id === end.parent?.id) {
    // A grid may go by either axis.
    const past = (axis: keyof Point): number => middle[axis] + Math.sign(middle[axis] - from[axis]) * PAST_MIDDLE;
    return { x: past('x'), y: past('y') };
  }
  if (start?.role !== end.role) return middle;
  const axis =
    start.rect && Math.abs(start.rect.x - (end.rect as Rect).x) <= LIFT_PIXELS ? 'y' : mainAxis(from, middle);
  const sign = axis === 'y' ? (isForward(route) ? 1 : -1) : Math.sign(middle.x - from.x);
  // The middle half of a table's row stands for the row itself, which in a plain list means before it.
  const isFlatRow = end.role === 'cell' && end.parent?.role === 'table' && axis === 'y' && !pageOf(end);
  const past = isFlatRow ? (rect.height >> 2) + 1 : PAST_MIDDLE;
  const point = { ...middle, [axis]: middle[axis] + sign * past };
  return contains(rect, point) ? point : middle;
}

export interface Drop {
  point: Point;
  /** The part of the end in which a drop does the same: all of it, or what lies on that side of its middle. */
  area: Rect;
}

/** Undefined if the end must be scrolled to first. */
export function dropOn(route: Route, end: Element, elements: readonly Element[]): Drop | undefined {
  const rect = shows(end) && clearPart(end, withinHolders(end, end.rect), elements);
  if (!rect) return undefined;
  const [point, middle, area] = [dropPoint(route, end, rect, elements), centerOf(rect), { ...rect }];
  for (const axis of ['x', 'y'] as const) {
    if (point[axis] !== middle[axis]) area[SIZE[axis]] >>= 1;
    if (point[axis] > middle[axis]) area[axis] += rect[SIZE[axis]] - area[SIZE[axis]];
  }
  return { point, area };
}

/** A sortable list moves the end aside for what is carried. A pane that scrolls moves all that it holds. */
export function hasMadeRoom(end: Element, before: readonly Element[], after: readonly Element[]): boolean {
  const pane = panesOf(end, before)[0];
  if (!pane) return true;
  const now = new Map(after.map((each) => [each.id, each]));
  const stays = ({ id, name, rect }: Element): boolean => {
    const same = now.get(id);
    return name !== '' && !!rect && !!same?.rect && sameRect(same.rect, rect);
  };
  return before.some((each) => shows(each) && each.role !== 'columnheader' && isInside(each, pane) && stays(each));
}

/** Whether anything but what is carried has left its place. Not by ids, as some lists make their rows anew at each reading. */
export function hasShifted(
  before: readonly Element[],
  after: readonly Element[],
  carried: Element | undefined,
): boolean {
  const placesOf = (elements: readonly Element[]): string[] =>
    elements
      .filter((each) => shows(each) && each.name !== carried?.name)
      .map(({ name, rect }) => JSON.stringify([name, rect]));
  const now = new Set(placesOf(after));
  return placesOf(before).some((place) => !now.has(place));
}

/** Whether a page has found under the pointer some third thing, which is neither the end nor what is carried. */
export function isStranger(
  hit: Element,
  end: Element,
  carried: Element | undefined,
  elements: readonly Element[],
): boolean {
  if (isOrIsIn(hit, end) || isInside(end, hit)) return false;
  const names = elements.filter((each) => each.name && isOrIsIn(each, hit)).map(({ name }) => name);
  return (
    names.length > 0 &&
    !!carried?.name &&
    !names.some((name) => carried.name.includes(name) || name.includes(carried.name))
  );
}

/** Just short of the end, on the side that the drag comes from. */
export function besideEnd(route: Route, end: Element, drop: Point, elements: readonly Element[]): Point {
  const height = end.rect?.height ?? 0;
  const point = { ...drop, y: drop.y + (isForward(route) ? -1 : 1) * Math.round(height / 2 + LIFT_PIXELS) };
  const pane = panesOf(end, elements)[0];
  return pane ? restPoint(pane, point, elements) : point;
}
