import { focusedId } from '../../desktop/find-window.js';
import { desktopRect, isInFullView, listSurfaces } from '../../desktop/surfaces.js';
import type { Surface, WindowInfo } from '../../platform/types.js';
import { isPopupOf } from '../../platform/window.js';
import { hasCode } from '../../protocol/errors.js';
import { boxOf, intersect, type Rect, union } from '../../util/geometry.js';
import type { Raster, Shot } from '../../vision/raster.js';
import type { AgentContext } from '../context.js';

export interface WindowShot extends Shot<Raster> {
  /** The parts of the picture that are the window's: itself and its open menus. */
  own: Rect[];
}

/** What the screen shows in `rect`, cut to the desktop. With no `rect`, or one that is off the desktop, all of it. */
export async function grab(
  context: AgentContext,
  rect: Rect | null | undefined,
  channels: 1 | 3,
): Promise<Shot<Raster>> {
  return grabWithin(context, rect, await desktopRect(context), channels);
}

function grabWithin(
  context: AgentContext,
  rect: Rect | null | undefined,
  desktop: Rect,
  channels: 1 | 3,
): Promise<Shot<Raster>> {
  const region = boxOf((rect && intersect(rect, desktop)) ?? desktop);
  return context.camera.raster({ region }, channels, context.signal);
}

/**
 * A window with its open menus, covered or not. The whole desktop for no window, or one whose place is hidden.
 * `listed` is for a caller that has only just listed the surfaces.
 */
export async function grabWindow(
  context: AgentContext,
  window: WindowInfo | undefined,
  channels: 1 | 3 = 3,
  listed?: Surface[],
): Promise<WindowShot> {
  if (!window?.rect) {
    const shot = await grab(context, undefined, channels);
    return { ...shot, own: [shot.rect] };
  }
  const [surfaces, focused, desktop] = await Promise.all([
    listed ?? listSurfaces(context),
    focusedId(context),
    desktopRect(context),
  ]);
  const inFront = focused === window.id;
  const popups = inFront ? (surfaces ?? []).filter((surface) => isPopupOf(window, surface)) : [];
  const showsOnScreen = surfaces ? isInFullView(window, surfaces) || popups.length > 0 : inFront;
  if (!showsOnScreen) {
    try {
      const shot = await context.camera.raster({ hwnd: window.id }, channels, context.signal);
      return { ...shot, own: [shot.rect] };
    } catch (error) {
      // The screen is a fair stand-in only for the window in front.
      if (!inFront || !(hasCode(error, 'CAPTURE_FAILED') || hasCode(error, 'BACKEND_UNAVAILABLE'))) throw error;
    }
  }
  const own = [window.rect, ...popups.map(({ rect }) => rect)];
  return { ...(await grabWithin(context, union(own), desktop, channels)), own };
}
