/** GTK and Qt do not scroll an element into view when asked, but their scroll bars can be set, and count in pixels. */
import type { Rect } from '../../../util/geometry.js';
import type { Element } from './element.js';
import { notePlacesUpTo } from './gtk3-places.js';

/** Keeps the element clear of a scroll bar that lies over the pane's edge. */
const MARGIN = 20;
const MOST_PAGES = 100;
const MOST_PANE_PARTS = 4;

interface Bar {
  element: Element;
  axis: 'x' | 'y';
}

/** How far the pane must scroll along one axis to show the target, or its start if it is too large. */
function distance(target: Rect, pane: Rect, axis: Bar['axis']): number {
  const side = axis === 'x' ? 'width' : 'height';
  const before = target[axis] - pane[axis];
  const beyond = before + target[side] - pane[side];
  if (before < 0) return before - MARGIN;
  return beyond > 0 ? Math.min(before, beyond + MARGIN) : 0;
}

async function asBar(element: Element): Promise<Bar[]> {
  if ((await element.role()) !== 'scroll-bar') return [];
  const [is, place] = await Promise.all([element.states(), element.extents('window')]);
  return [{ element, axis: is('vertical') || (place && place.height > place.width) ? 'y' : 'x' }];
}

/** Qt's pane is a plain container of a viewport, and of a holder for each bar. */
async function barsOf(pane: Element, kind: string): Promise<Bar[]> {
  if (kind !== 'scroll-pane' && (kind !== 'filler' || (await pane.childCount()) > MOST_PANE_PARTS)) return [];
  const parts = await pane.children();
  const held = async (part: Element): Promise<Element[]> =>
    (await part.role()) === 'filler' && (await part.childCount()) === 1 ? part.children() : [];
  const bars = kind === 'scroll-pane' ? parts : (await Promise.all(parts.map(held))).flat();
  return (await Promise.all(bars.map(asBar))).flat();
}

/** GTK 3 tells no place for what is out of view, so the pages are tried in turn. Without success it scrolls back. */
async function pageTo(target: Element, bar: Element, page: number, signal: AbortSignal): Promise<Rect | undefined> {
  const start = (await bar.number()) ?? 0;
  for (let count = 0; count < MOST_PAGES; count++) {
    signal.throwIfAborted();
    await bar.setNumber(count * page);
    const [place, reached = 0] = await Promise.all([target.extents('window'), bar.number()]);
    if (place) return place;
    if (reached < count * page) break;
  }
  await bar.setNumber(start);
  return undefined;
}

async function scrollPane(pane: Element, bars: Bar[], target: Element, signal: AbortSignal): Promise<boolean> {
  const [known, view] = await Promise.all([target.extents('window'), pane.extents('window')]);
  const vertical = bars.find(({ axis }) => axis === 'y')?.element;
  const place = known ?? (view && vertical && (await pageTo(target, vertical, view.height, signal)));
  if (!place || !view) return false;
  await notePlacesUpTo(pane, target);
  let hasScrolled = !known;
  for (const { element, axis } of bars) {
    const [pixels, now] = [distance(place, view, axis), await element.number()];
    signal.throwIfAborted();
    if (pixels !== 0 && now !== undefined && (await element.setNumber(now + pixels))) hasScrolled = true;
  }
  return hasScrolled;
}

/** Scrolls each pane that hides the element, from the innermost. False if none did. */
export async function scrollPanesTo(element: Element, signal: AbortSignal): Promise<boolean> {
  let target = element;
  let [isInList, hasScrolled] = [false, false];
  for (let each = await element.parent(); each; each = await each.parent()) {
    const kind = await each.role();
    // What is in an open list or menu is not brought nearer by scrolling the window under that.
    if (kind === 'application' || kind === 'menu' || (kind === 'combo-box' && isInList)) break;
    isInList ||= kind === 'list';
    const bars = await barsOf(each, kind);
    if (bars.length > 0 && (await scrollPane(each, bars, target, signal))) hasScrolled = true;
    // GTK 3 may never tell the place of a list in a pane within a pane.
    if (bars.length > 0 && !(await target.extents('window'))) target = each;
  }
  return hasScrolled;
}
