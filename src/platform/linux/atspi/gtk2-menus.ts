import { centerOf, contains, type Rect } from '../../../util/geometry.js';
import { scaled } from './placement.js';
import type { TreeEntry } from './tree-entry.js';

const MOST_BORDER = 6;

/**
 * GTK 2 says of no menu item that it shows, and keeps an item's place after its menu has closed. So an item shows if
 * it lies across one of the window's open popups.
 */
export function liesAcrossPopup({ placement }: TreeEntry, extents: Rect, popups: readonly Rect[]): boolean {
  if (!placement.origin) return false;
  const item = scaled(extents, placement.scale, placement.origin);
  const isAcross = (popup: Rect): boolean =>
    Math.abs(item.x - popup.x) <= MOST_BORDER && Math.abs(item.width - popup.width) <= 2 * MOST_BORDER;
  return popups.some((popup) => isAcross(popup) && contains(popup, centerOf(item)));
}
