/** Which of an element's children are worth asking about, and the cheapest way to list them. */
import type { Rect } from '../../../util/geometry.js';
import type { Role, TreeLimits } from '../../accessibility.js';
import { renewPlaces, TEXT_DOCUMENT } from './document/stale-places.js';
import type { Element } from './element.js';
import { surveyOf } from './outline.js';
import { isBrowser, isChromium } from './toolkits.js';
import type { TreeEntry } from './tree-entry.js';
import { visibleCells } from './visible-cells.js';
import { visibleRows } from './visible-rows.js';

/** A table with more cells than this is read only where it shows. */
const MAX_LISTED_CELLS = 2000;
const MAX_LISTED_CHILDREN = 20_000;

export const CHOICES = new Set<Role>(['combobox', 'listbox', 'table', 'tree']);

export interface Holder {
  entry: TreeEntry;
  role: Role;
  kind: string;
  /** Of its children, if that has been asked. */
  count: number | undefined;
  shown: Rect | undefined;
}

export interface Listing extends Pick<TreeLimits, 'mayScroll' | 'maySketch'> {
  toolkit: string;
  /** Whether children that are out of sight are read too. */
  keepsHidden: boolean;
  /** How many more nodes the walk has room for. */
  room(): number;
  signal: AbortSignal;
}

/** Little is read of a table that is out of view. */
async function surveyTable(entry: TreeEntry, rows: number, { toolkit, maySketch }: Listing): Promise<void> {
  if (!isChromium(toolkit) || rows > MAX_LISTED_CELLS || entry.node?.states.includes('offscreen')) return;
  entry.survey = await surveyOf(entry.element, rows, maySketch === true);
  entry.outline = entry.survey?.outline;
}

async function visibleChildren({ entry, role, shown }: Holder, count: number, listing: Listing): Promise<Element[]> {
  const { element, placement } = entry;
  entry.onlyVisibleChildren = true;
  if (!shown) return [];
  // A browser first answers a hit test with a guess, and takes long over each.
  const isPagesTable = isBrowser(listing.toolkit) && role === 'table';
  const rows = isPagesTable && (await visibleRows(element, count, shown, placement.coordinates));
  // Out of view no hit test finds a cell, and trying would take all of the read's time.
  if (!rows && isPagesTable && entry.node?.states.includes('offscreen')) return [];
  return rows || visibleCells(element, shown, placement.coordinates, { limit: listing.room(), signal: listing.signal });
}

/** Sets the entry's `onlyVisibleChildren` if it has too many to list. */
export async function childrenOf(holder: Holder, listing: Listing): Promise<Element[]> {
  const { entry, role, kind } = holder;
  const { element } = entry;
  if (kind === 'table' && holder.count) await surveyTable(entry, holder.count, listing);
  if (entry.outline) return entry.outline.children.map((child) => child.element);
  // Most of Chromium's own widgets are hidden, and each would cost a call.
  const dropsHidden = isChromium(listing.toolkit) && !listing.keepsHidden;
  const showing = dropsHidden && (await element.matches({ state: 'showing' }, 'children'));
  if (showing) return showing;
  if (kind === TEXT_DOCUMENT && (await listing.mayScroll?.())) await renewPlaces(element);
  const count = holder.count ?? (await element.childCount());
  if (count === 0) return [];
  // A spreadsheet's count can overflow.
  const isListed = count > 0 && count <= (CHOICES.has(role) ? MAX_LISTED_CELLS : MAX_LISTED_CHILDREN);
  return isListed ? element.children() : visibleChildren(holder, count, listing);
}
