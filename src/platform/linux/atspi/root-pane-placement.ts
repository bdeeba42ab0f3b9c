/**
 * LibreOffice draws most of its window itself, in a root pane that fills a GTK panel. It may give all of that a place
 * as if there were no menu bar above it. The GTK widgets that it sets among its own parts are where they say.
 */
import type { Point } from '../../../util/geometry.js';
import { type Placement, scaled } from './placement.js';
import type { TreeEntry } from './tree-entry.js';

function shifted(placement: Placement, { x, y }: Point): Placement {
  const { origin, scale } = placement;
  return { ...placement, origin: origin && { x: origin.x + x * scale, y: origin.y + y * scale } };
}

/** Puts a root pane, with all that is in it, on the panel that it fills. */
export function placeRootPane(entry: TreeEntry): void {
  const { parent, extents } = entry;
  if (!extents || extents.width !== parent?.extents?.width || extents.height !== parent.extents.height) return;
  const shift = { x: parent.extents.x - extents.x, y: parent.extents.y - extents.y };
  if (shift.x !== 0 || shift.y !== 0) entry.placement = { ...shifted(parent.placement, shift), paneShift: shift };
}

/** Takes the shift back from a GTK widget. Such a widget is always the only child of a panel. */
export async function leaveRootPane(entry: TreeEntry): Promise<void> {
  const { parent, view } = entry;
  const { paneShift, ...placement } = entry.placement;
  if (!paneShift || parent?.kind !== 'panel' || parent.children?.length !== 1) return;
  if ((await entry.element.attributes())?.toolkit !== 'gtk') return;
  entry.placement = shifted(placement, { x: -paneShift.x, y: -paneShift.y });
  entry.view = view && scaled(view, 1, paneShift);
}
