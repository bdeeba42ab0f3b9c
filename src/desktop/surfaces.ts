/** What is drawn where on the screen, and what covers what. */

import type { Surface, WindowId, WindowInfo } from '../platform/types.js';
import { isPopupOf } from '../platform/window.js';
import { ignore } from '../util/async.js';
import type { Point, Rect } from '../util/geometry.js';
import { around, contains, intersect, union } from '../util/geometry.js';
import type { DesktopContext } from './context.js';
import { unlessUnavailable } from './find-window.js';

/** Less than this of an element is only its border. */
const LEAST_SHOWN_PIXELS = 6;
const MOST_PARTS = 32;

/** The topmost first. Undefined where the platform cannot tell. */
export async function listSurfaces({ backend }: DesktopContext): Promise<Surface[] | undefined> {
  return backend.windows?.surfaces?.().catch(unlessUnavailable);
}

export async function desktopRect({ backend }: DesktopContext): Promise<Rect> {
  return union((await backend.screen.monitors()).map(({ rect }) => rect));
}

export function surfaceAt(surfaces: readonly Surface[] | undefined, point: Point): Surface | undefined {
  return surfaces?.find(({ rect }) => contains(rect, point));
}

/** The window itself, a dialog of it, or another window of its process. */
export function isOfProgram(other: Pick<Surface, 'id' | 'owner' | 'pid'>, window: WindowInfo): boolean {
  return other.id === window.id || other.owner === window.id || (other.pid !== 0 && other.pid === window.pid);
}

export function belongsTo(window: WindowInfo, surface: Surface): boolean {
  return surface.id === window.id || isPopupOf(window, surface);
}

/** Whether the screen shows all of the window, apart from what its own menus hide. */
export function isInFullView(window: WindowInfo, surfaces: readonly Surface[]): boolean {
  const { rect } = window;
  const depth = surfaces.findIndex(({ id }) => id === window.id);
  if (!rect || depth < 0) return false;
  return surfaces.slice(0, depth).every((above) => isPopupOf(window, above) || !intersect(above.rect, rect));
}

/** A large part of `rect` in which the screen shows the window or its menus. Undefined if there is none. */
export function uncoveredPart(rect: Rect, window: WindowInfo, surfaces: readonly Surface[]): Rect | undefined {
  const largest = (rects: Rect[]): Rect[] =>
    rects.sort((a, b) => b.width * b.height - a.width * a.height).slice(0, MOST_PARTS);
  let open = [rect];
  const shown: Rect[] = [];
  for (const surface of surfaces) {
    if (belongsTo(window, surface)) shown.push(...open.flatMap((part) => intersect(part, surface.rect) ?? []));
    else open = largest(open.flatMap((part) => around(part, surface.rect, LEAST_SHOWN_PIXELS)));
  }
  return largest(shown)[0];
}

export type Holder = Pick<Surface, 'id' | 'owner' | 'pid'> & { popup?: boolean; rect?: Rect | null };

/** Surfaces come first, as they tell of menus and of private windows too. */
export async function describeHolder(context: DesktopContext, id: WindowId): Promise<Holder> {
  const surface = (await listSurfaces(context))?.find((each) => each.id === id);
  return surface ?? (await context.backend.windows?.get(id).catch(ignore)) ?? { id, owner: null, pid: 0 };
}
