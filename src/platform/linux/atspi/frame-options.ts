/** In a frame from another site, Chromium places the options of an open list as if the frame began at the page's corner. */
import { centerOf, contains, type Rect } from '../../../util/geometry.js';
import { scaled } from './placement.js';
import type { TreeEntry } from './tree-entry.js';

/** An option begins within this many pixels of its popup's edge. */
const BORDER = 4;

function pagesAround({ parent }: TreeEntry): Rect[] {
  if (!parent) return [];
  return [...(parent.kind === 'document-web' && parent.extents ? [parent.extents] : []), ...pagesAround(parent)];
}

/** The true place of such an option, and whether it shows. Undefined for any other entry. */
export async function placeFrameOption(
  entry: TreeEntry,
  extents: Rect | undefined,
  popups: () => Promise<Rect[]>,
): Promise<{ extents: Rect; shows: boolean } | undefined> {
  const { scale, origin } = entry.placement;
  if (!entry.inCombo || !extents || !origin || !isInOpenList(entry)) return undefined;
  const pages = pagesAround(entry);
  const page = pages.pop();
  if (!page || pages.length === 0) return undefined;
  const open = await popups();
  const popupOf = (place: Rect): Rect | undefined => {
    const { x, width } = scaled(place, scale, origin);
    return open.find((popup) => x >= popup.x && x + width <= popup.x + popup.width && x - popup.x <= BORDER * scale);
  };
  // Which of the frames is from another site is not told, so the popup decides.
  const places = [...pages, page].map(({ x, y }) => ({
    ...extents,
    x: extents.x + x - page.x,
    y: extents.y + y - page.y,
  }));
  const place = places.find(popupOf);
  const popup = place && popupOf(place);
  if (!place || !popup) return undefined;
  const onScreen = scaled(place, scale, origin);
  return { extents: place, shows: contains(popup, centerOf(onScreen)) };
}

function isInOpenList({ parent }: TreeEntry): boolean {
  const combo = parent?.parent;
  if (!combo?.node) return false;
  return combo.node.role === 'combobox' ? combo.node.states.includes('expanded') : isInOpenList(parent as TreeEntry);
}
