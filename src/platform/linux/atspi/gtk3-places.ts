/**
 * In a pane that has scrolled, GTK 3 gives no place to what lies in a box with a window of its own, though it is in
 * plain view. It still tells the size, and the place of the box.
 */
import { LRUCache } from 'lru-cache';
import { centerOf, contains, type Rect, type Size } from '../../../util/geometry.js';
import type { Element } from './element.js';
import type { TreeEntry } from './tree-entry.js';

const LONGEST_LABEL = 200;
const LEAST_SCROLLING_LIST = 400;
const ARROW_HEIGHT = 24;

/** By element: where it lay within its parent, and the parent's size, when both last had a place. */
const lastSeen = new LRUCache<string, { inner: Rect; outer: Size }>({ max: 5000 });

const isSameSize = (a: Size, b: Size): boolean => a.width === b.width && a.height === b.height;

export function notePlace({ id }: Element, place: Rect, outer: Rect): void {
  lastSeen.set(id, { inner: { ...place, x: place.x - outer.x, y: place.y - outer.y }, outer });
}

/** For an element that is about to be scrolled to, and may lose its place by that. */
export async function notePlacesUpTo(pane: Element, element: Element): Promise<void> {
  const [place, parent] = await Promise.all([element.extents('window'), element.parent()]);
  const outer = place && parent?.id !== pane.id && (await parent?.extents('window'));
  if (!place || !parent || !outer) return;
  notePlace(element, place, outer);
  await notePlacesUpTo(pane, parent);
}

async function placeOfLabel({ element, placement }: TreeEntry, outer: Rect): Promise<Rect | undefined> {
  const length = (await element.role()) === 'label' ? await element.textLength() : 0;
  if (!length || length > LONGEST_LABEL) return undefined;
  const place = await element.textExtents(0, length, placement.coordinates);
  return place && contains(outer, centerOf(place)) ? place : undefined;
}

/** Undefined for what is really out of sight, or where the place cannot be known. */
export async function lostPlace(entry: TreeEntry): Promise<Rect | undefined> {
  const { element, parent } = entry;
  const outer = parent?.extents;
  if (!parent || !outer || (parent.kind !== 'panel' && !(parent.kind === 'filler' && parent.hasLostPlace)))
    return undefined;
  const [width = 0, height = 0] = (await element.ask<number[]>('Component', 'GetSize')) ?? [];
  if (isSameSize({ width, height }, outer)) return outer;
  // One of several in a box that has kept its place has most likely scrolled away.
  if (!parent.hasLostPlace && parent.children?.length !== 1) return undefined;
  const seen = lastSeen.get(element.id);
  if (!seen || !isSameSize(seen.inner, { width, height }) || !isSameSize(seen.outer, outer)) {
    return placeOfLabel(entry, outer);
  }
  return { ...seen.inner, x: outer.x + seen.inner.x, y: outer.y + seen.inner.y };
}

/** A drop-down list that is too long for the screen scrolls under an arrow at each end, and says that all of it shows. */
export function betweenArrows(list: Rect): Rect | undefined {
  if (list.height < LEAST_SCROLLING_LIST) return undefined;
  return { ...list, y: list.y + ARROW_HEIGHT, height: list.height - 2 * ARROW_HEIGHT };
}
