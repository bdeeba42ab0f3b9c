/** From 4.10 on, GTK adds up each element's place from those of its parents, and gets several cases wrong. */
import type { Rect } from '../../../util/geometry.js';
import type { Role } from '../../accessibility.js';
import { forPopover, type Placement, pastPadding } from './placement.js';
import type { TreeEntry } from './tree-entry.js';

const PADDED = new Set<Role>(['window', 'dialog', 'button', 'listitem', 'option', 'menuitem', 'cell', 'tab']);

/** A drop-down's popover has no role of its own, but is the one part that is taller than what holds it. */
function isPopover({ inCombo, inPopover, extents, parent }: TreeEntry, role: Role): boolean {
  if (role === 'menu') return true;
  return Boolean(inCombo && !inPopover && extents && parent?.extents && extents.height > parent.extents.height);
}

/** The page of a stack claims its content's place, so a margin around that content is counted twice. */
function ontoPage(placement: Placement, page: Rect, content: Rect): Placement {
  const { scale, origin } = placement;
  if (!origin) return placement;
  const [x, y] = [origin.x + (page.x - content.x) * scale, origin.y + (page.y - content.y) * scale];
  return { ...placement, origin: { x, y } };
}

/** Corrects the placement of an entry whose extents have just been read. */
export async function placeInGtk410(entry: TreeEntry, role: Role, popups: () => Promise<Rect[]>): Promise<void> {
  const { parent, extents } = entry;
  if (!parent?.node || !parent.extents || !extents) return;
  if (isPopover(entry, role)) {
    // It is off by the width of its window's shadow, which is more than a row of a menu.
    const placed = forPopover(parent.placement, extents, await popups());
    // A submenu may slide into its menu's window instead of opening one.
    if (placed.origin || !entry.inPopover) entry.placement = placed;
    entry.inPopover = true;
    entry.view = undefined;
  } else if (parent.children?.length === 1) {
    const fills = extents.width === parent.extents.width && extents.height === parent.extents.height;
    if (fills) entry.placement = ontoPage(parent.placement, parent.extents, extents);
    else if (PADDED.has(parent.node.role)) entry.placement = pastPadding(parent.placement, parent.extents, extents);
  }
}
