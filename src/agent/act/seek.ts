/** Scrolls to where a label may be that the tree does not have yet. */
import { addressOf } from '../../platform/cell-address.js';
import { placesOf, revealAny } from '../read/scroll-to-text.js';
import type { Element } from '../see/element.js';
import { is, isInPopup } from '../see/element.js';
import { anchorsOf } from '../see/near.js';
import { shows } from '../see/panes.js';
import type { Batch } from './batch.js';
import type { Query } from './find.js';
import { type Bearing, reveal, wheelUntil } from './reveal.js';

const MOST_FRAMES = 3;

/** A sheet tells only of the cells in view, and their addresses tell how far off another is. */
export function bearingOfCell(name: string, elements: readonly Element[]): Bearing | boolean {
  const wanted = addressOf(name);
  const cells = elements.flatMap((each) => {
    const isInSheet = each.role === 'cell' && each.parent?.parent?.role === 'document';
    const address = isInSheet && shows(each) && addressOf(each.name);
    return address ? { ...address, pane: each.parent as Element } : [];
  });
  // The last, since the first rows and columns may be frozen.
  const last = cells.at(-1);
  if (!wanted || !last) return false;
  const hasRow = cells.some(({ row }) => row === wanted.row);
  if (hasRow && cells.some(({ column }) => column === wanted.column)) return true;
  const line = hasRow ? 'column' : 'row';
  const shown = [...new Set(cells.map((cell) => cell[line]))];
  return { pane: last.pane, axis: hasRow ? 'x' : 'y', distance: wanted[line] - (shown[shown.length >> 1] as number) };
}

async function seekCell(batch: Batch, label: string): Promise<boolean> {
  if (!/^[A-Z]{1,3}[1-9]\d*$/.test(label) || batch.context.isBackground) return false;
  const isAway = typeof bearingOfCell(label, (await batch.view('tree')).elements) === 'object';
  return isAway && wheelUntil(batch, (elements) => bearingOfCell(label, elements));
}

/** A tree has only so much of a long page. */
async function seekText(batch: Batch, text: string, elements: readonly Element[]): Promise<boolean> {
  if (!elements.some((each) => is(each, 'offscreen') && !isInPopup(each)) || anchorsOf(elements, text).length > 0)
    return false;
  return revealAny(batch, await placesOf(batch, text));
}

/** Gives a function that tries the next place each time, and is false once there is none. */
export function seeker(batch: Batch, { label, near }: Query): (attempt: number) => Promise<boolean> {
  const tried = new Set<string>();
  const isNew = (key: string): boolean => !tried.has(key) && !!tried.add(key);
  return async (attempt) => {
    const { elements } = await batch.view('tree');
    // A row that is out of view may be told only in part, or with no place.
    const anchors = near === undefined ? [] : anchorsOf(elements, near);
    const anchor = (anchors.find(({ whole }) => whole) ?? anchors[0])?.element;
    if (anchor && is(anchor, 'offscreen') && isNew('near')) return reveal(batch, anchor);
    if (label !== undefined && isNew('cell') && (await seekCell(batch, label))) return true;
    // What is only late should not have the page scrolled away from it.
    if (attempt === 0) return false;
    const missing = near !== undefined && !anchor ? near : label;
    if (missing !== undefined && isNew('text') && (await seekText(batch, missing, elements))) return true;
    // A browser builds no tree for a frame from another site until that has been in view.
    const isUnread = (each: Element): boolean =>
      each.role === 'window' && is(each, 'offscreen') && !elements.some(({ parent }) => parent === each);
    const frame = elements
      .filter(isUnread)
      .slice(0, MOST_FRAMES)
      .find(({ id }) => isNew(id));
    return frame !== undefined && reveal(batch, frame);
  };
}
