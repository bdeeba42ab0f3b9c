/** What of a tree really shows, which no toolkit tells quite truly. */
import { intersect, type Rect } from '../../../util/geometry.js';
import type { Role } from '../../accessibility.js';
import { TEXT_DOCUMENT } from './document/stale-places.js';
import { liesAcrossPopup } from './gtk2-menus.js';
import { betweenArrows } from './gtk3-places.js';
import type { StateSet } from './roles.js';
import { isFirefox, isGtk, isGtk2, isGtk3, isGtk4, isGtk410OrLater, isQt } from './toolkits.js';
import { pageAround, type TreeEntry } from './tree-entry.js';

const SCROLLING = new Set(['scroll-pane', 'viewport', 'document-web', 'list-box']);
const QT_PANES = new Set(['filler', 'table', 'tree']);
const BORDER = 2;
const NOWHERE: Rect = { x: 0, y: 0, width: 0, height: 0 };

/** A frame or list that is out of sight moves as its contents are brought into view, so its old place says nothing. */
export function isInOffscreenPane({ parent }: TreeEntry): boolean {
  if (!parent) return false;
  const clips = parent.innerView !== undefined && parent.innerView !== parent.view;
  return (clips && !!parent.node?.states.includes('offscreen')) || isInOffscreenPane(parent);
}

function isInViewport({ parent }: TreeEntry): boolean {
  return !!parent && (parent.kind === 'viewport' || (!parent.kind?.startsWith('document') && isInViewport(parent)));
}

/** GTK 3 takes what fills a pane to have left the screen, once that or a pane around it has scrolled by a page. */
export function isScrolledViewport(entry: TreeEntry, is: StateSet): boolean {
  const { parent, view } = entry;
  if (parent?.kind !== 'scroll-pane' || parent.children?.[0] !== entry) return false;
  // Of a pane that is almost scrolled away, only the border may show.
  if (view && Math.min(view.width, view.height) <= BORDER) return false;
  return is('visible') && !parent.node?.states.includes('offscreen');
}

function isInTextDocument({ parent }: TreeEntry): boolean {
  return !!parent && (parent.kind === TEXT_DOCUMENT || isInTextDocument(parent));
}

export function mayLosePlace(entry: TreeEntry, toolkit: string): boolean {
  return isGtk3(toolkit) && isInViewport(entry);
}

/** GTK 4 says only of its windows that they show. */
export async function isDrawn(
  entry: TreeEntry,
  is: StateSet,
  extents: Rect | undefined,
  toolkit: string,
  popups: () => Promise<Rect[]>,
): Promise<boolean> {
  if (isGtk2(toolkit) && entry.parent?.kind === 'menu') {
    return extents !== undefined && liesAcrossPopup(entry, extents, await popups());
  }
  // In a pane that has scrolled, GTK 3 misjudges what has a window of its own. It gives no place to what is hidden.
  const isPlacedInPane = isGtk(toolkit) && !!extents && isInViewport(entry);
  return is(isGtk4(toolkit) || isInTextDocument(entry) || isPlacedInPane ? 'visible' : 'showing');
}

/** Firefox says that the list of a page's combo box shows while it is closed, and opens a copy of it elsewhere. */
export function isClosedList({ parent }: TreeEntry, kind: string, toolkit: string): boolean {
  const combo = parent?.node;
  if (!isFirefox(toolkit) || kind !== 'menu' || combo?.role !== 'combobox') return false;
  return parent?.within === 'page' && !combo.states.includes('expanded');
}

/** From 4.10, GTK shows a popover only as a panel in the menu button that has opened it, after the part that is pressed. */
export function isPopover(entry: TreeEntry, kind: string, toolkit: string): boolean {
  const opener = entry.parent?.node;
  if (!isGtk410OrLater(toolkit) || kind !== 'panel' || entry.parent?.children?.[0] === entry) return false;
  return opener?.role === 'button' && opener.states.includes('expanded');
}

/** Qt's scrolling panes are plain containers, and say that all which they hold shows. */
export function clips(kind: string, toolkit: string): boolean {
  return SCROLLING.has(kind) || (isQt(toolkit) && QT_PANES.has(kind));
}

/** Where what the entry holds can show. Undefined for anywhere. */
export function viewInside(
  entry: TreeEntry,
  role: Role,
  kind: string,
  place: Rect | undefined,
  toolkit: string,
): Rect | undefined {
  const { view, extents, inCombo } = entry;
  if (kind === 'menu' && role === 'listbox' && isGtk3(toolkit) && extents) return betweenArrows(extents);
  // A drop-down list or a menu reaches out of whatever holds it, but one that a page draws ends with the page.
  if (role === 'combobox') return undefined;
  if (role === 'menu' || kind === 'menu') return inCombo ? undefined : pageAround(entry)?.innerView;
  if (!clips(kind, toolkit) || !place) return view;
  // A pane that has itself been scrolled away shows nothing, though its rows lie within it.
  return view ? (intersect(place, view) ?? NOWHERE) : place;
}
