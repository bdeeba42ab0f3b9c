/** Looks through a list that may show only some of its items. */
import type { Point } from '../../../util/geometry.js';
import { ancestorsOf, type Element, ITEMS } from '../../see/element.js';
import { shows } from '../../see/panes.js';
import type { View } from '../../see/view-types.js';
import { type Aim, aimAtElement } from '../aim.js';
import type { Batch } from '../batch.js';
import { matchesIn, type Query, search } from '../find.js';
import { openPopups } from '../mouse.js';
import { pageOf } from '../overlay.js';
import { reveal } from '../reveal.js';
import { scrollUntil } from '../scroll-search.js';
import { type Target, timeoutOf } from '../target.js';

const SEARCH_MS = 30_000;
/** For a list whose tree shows no sign of more items. */
const UNLIKELY_SCROLL_MS = 400;
const TRIAL_TURNS = 2;
/** A list's scroll bar is its own child, or that of a pane just around it. */
const SCROLL_BAR_LEVELS = 3;

const partsIn = ({ elements }: View, { among }: Query): Element[] =>
  elements.filter((each) => each.name && !each.words && among?.(each));

const itemsIn = (view: View, query: Query): Element[] => partsIn(view, query).filter(({ role }) => ITEMS.has(role));

async function searchByWheel(batch: Batch, query: Query, at: Point, known: Element[] | undefined): Promise<void> {
  const isKnown = ({ name }: Element): boolean => !!known?.some((each) => each.name === name);
  for (const direction of ['down', 'up'] as const) {
    if ((await search(batch, query)).length > 0) return;
    let turns = 0;
    // Over a list that does not scroll, the wheel moves what holds it, and would go on to the end of that.
    const isOver = async (view: View): Promise<boolean> =>
      matchesIn(view, query).length > 0 || (!!known && turns++ === TRIAL_TURNS && partsIn(view, query).every(isKnown));
    await scrollUntil(batch, isOver, { at, direction, timeoutMs: SEARCH_MS, effectMs: known && UNLIKELY_SCROLL_MS });
  }
}

/** Shows the last item that the tree has, for as long as that brings more, and then the first. */
async function searchByEnds(batch: Batch, query: Query): Promise<void> {
  const deadline = performance.now() + SEARCH_MS;
  for (const end of [-1, 0]) {
    for (let last: string | undefined; performance.now() < deadline; ) {
      if ((await search(batch, query)).length > 0) return;
      const item = itemsIn(await batch.view('tree'), query).at(end);
      if (!item || item.id === last || shows(item) || !(await reveal(batch, item))) break;
      last = item.id;
    }
  }
}

/**
 * At the end of a program's list the wheel goes on to scroll the window, and changes any slider or spin button that
 * comes under the pointer. So it is used there only if the tree lacks the rows that are out of view.
 */
async function needsWheel(batch: Batch, view: View, items: Element[]): Promise<boolean> {
  const [first] = items;
  if (!first || view.truncated || pageOf(first) || (await openPopups(batch)).length > 0) return true;
  const holders = ancestorsOf(first).slice(0, SCROLL_BAR_LEVELS);
  const isItsBar = ({ role, parent }: Element): boolean => role === 'scrollbar' && !!parent && holders.includes(parent);
  return items.every(shows) && view.elements.some(isItsBar);
}

export async function findOption(batch: Batch, query: Query, at: Point, step: Target): Promise<Aim> {
  const view = await batch.view('tree');
  const parts = partsIn(view, query);
  const seemsWhole = !view.truncated && parts.length > 1 && parts.every(shows);
  if (await needsWheel(batch, view, itemsIn(view, query))) {
    await searchByWheel(batch, query, at, seemsWhole ? parts : undefined);
  } else {
    await searchByEnds(batch, query);
  }
  return aimAtElement(batch, { ...query, isInTree: seemsWhole }, timeoutOf(step));
}
