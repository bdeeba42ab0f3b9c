import { ignore } from '../../../util/async.js';
import { centerOf, type Point, type Rect, type Size, union } from '../../../util/geometry.js';
import type { WindowInfo } from '../../types.js';
import type { Coordinates, Element } from './element.js';
import { isChromium, isQt } from './toolkits.js';

/** How a toolkit's own coordinates become desktop pixels. */
export interface Placement {
  coordinates: Coordinates;
  scale: number;
  /** Where the toolkit's 0,0 is on the desktop. Null when that cannot be known, so that no element has a place. */
  origin: Point | null;
  /** How far `origin` has been moved for a misplaced root pane, in the toolkit's units. */
  paneShift?: Point;
}

const SCALE_STEP = 0.25;
const SCALE_ERROR = 0.01;
const POPOVER_MARGINS = 16;
const MOST_PADDING = 20;

export function scaled(rect: Rect, scale: number, origin: Point = { x: 0, y: 0 }): Rect {
  return {
    x: Math.round(origin.x + rect.x * scale),
    y: Math.round(origin.y + rect.y * scale),
    width: Math.round(rect.width * scale),
    height: Math.round(rect.height * scale),
  };
}

/** X11 does not tell a program's scale, but GTK's is a whole number, which shadows and borders cannot disguise. */
export function scaleBetween(extents: Size, real: Size): number {
  return Math.max(1, Math.round(real.width / extents.width));
}

/** Chromium's and Qt's scale may be any number. A drawn shadow spoils the measure, and then the usual steps are assumed. */
function anyScaleBetween(extents: Size, real: Size): number {
  const [across, down] = [real.width / extents.width, real.height / extents.height];
  const isExact = Math.abs(across - down) < SCALE_ERROR;
  return Math.max(1, isExact ? Math.round(across * 100) / 100 : Math.round(across / SCALE_STEP) * SCALE_STEP);
}

/** Chromium gives its own controls in scaled units, but a page in pixels. `holder` is the control that the page fills. */
export function forPage(placement: Placement, page: Size, holder: Size): Placement {
  const [across, down] = [page.width / holder.width, page.height / holder.height];
  if (across < 1 + 2 * SCALE_ERROR || Math.abs(across - down) > 2 * SCALE_ERROR) return placement;
  const scale = placement.scale / across;
  return { ...placement, scale: Math.abs(scale - 1) <= SCALE_STEP / 2 ? 1 : scale };
}

/**
 * GTK 4 misplaces a popover with all that is in it. `popover` is the place that it
 * claims, and the true one is that of the popup of its size. With no such popup, nothing in it has a place.
 */
export function forPopover(placement: Placement, popover: Rect | undefined, popups: readonly Rect[]): Placement {
  const { scale, origin } = placement;
  if (!popover || !origin) return { ...placement, origin: null };
  const claimed = scaled(popover, scale, origin);
  const misfit = ({ width, height }: Rect): number =>
    Math.abs(width - claimed.width) + Math.abs(height - claimed.height);
  const popup = popups.toSorted((a, b) => misfit(a) - misfit(b))[0];
  if (!popup || misfit(popup) > POPOVER_MARGINS * scale) return { ...placement, origin: null };
  const [from, to] = [centerOf(claimed), centerOf(popup)];
  return { ...placement, origin: { x: origin.x + to.x - from.x, y: origin.y + to.y - from.y } };
}

/**
 * For a toolkit that ignores padding. The only content of a padded box then claims the box's very corner, and leaves
 * the padding of both sides over. More room than that means that it really lies at the edge.
 */
export function pastPadding(placement: Placement, box: Rect, content: Rect): Placement {
  const { scale, origin } = placement;
  if (!origin || content.x !== box.x || content.y !== box.y) return placement;
  const padding = (room: number): number => (room > 0 && room <= 2 * MOST_PADDING ? (room / 2) * scale : 0);
  const [x, y] = [padding(box.width - content.width), padding(box.height - content.height)];
  return { ...placement, origin: { x: origin.x + x, y: origin.y + y } };
}

/** For a toolkit that knows its place on the screen. `extents` are those that it gives for the window. */
export function onScreen(
  toolkit: string,
  extents: Rect | undefined,
  window: Pick<WindowInfo, 'rect' | 'client'>,
): Placement {
  const plain: Placement = { coordinates: 'screen', scale: 1, origin: { x: 0, y: 0 } };
  const { rect, client } = window;
  if (!extents || !rect) return plain;
  if (!client || !(isChromium(toolkit) || isQt(toolkit))) return { ...plain, scale: scaleBetween(extents, rect) };
  const scale = anyScaleBetween(extents, client);
  if (scale === 1 || isChromium(toolkit)) return { ...plain, scale };
  // Qt scales from the corner of each monitor, not of the desktop.
  return { ...plain, scale, origin: { x: client.x - extents.x * scale, y: client.y - extents.y * scale } };
}

/**
 * For a toolkit that knows only places within its window, whose content is at `client`. Its 0,0 may be the corner of
 * a shadow that it draws around the window, so the corner is taken from whatever has the content's size.
 */
export async function withinWindow(
  window: Element,
  coordinates: Coordinates,
  client: Rect | null,
  knownScale?: number,
): Promise<Placement> {
  const children = (await window.children().catch(ignore)) ?? [];
  const [own, ...inner] = await Promise.all([window, ...children].map((element) => element.extents(coordinates)));
  if (!own || !client) return { coordinates, scale: 1, origin: null };

  const scale = knownScale ?? scaleBetween(own, client);
  const misfit = ({ width, height }: Rect): number =>
    Math.abs(width * scale - client.width) + Math.abs(height * scale - client.height);
  const parts = inner.filter((rect) => rect !== undefined);
  const candidates = [own, ...parts, ...(parts.length > 1 ? [union(parts)] : [])];
  const content = candidates.reduce((best, rect) => (misfit(rect) < misfit(best) ? rect : best));
  const origin = { x: client.x - content.x * scale, y: client.y - content.y * scale };
  return { coordinates, scale, origin };
}
