/**
 * Where GNOME has put each window. It tells no program that, but the accessibility tree of GNOME Shell lists what it
 * draws, with places and without names. Programs know their windows' names and sizes. The two are joined by size.
 */
import type { Rect, Size } from '../../../util/geometry.js';
import type { Element } from '../../linux/atspi/element.js';
import { outputOf, type PlacedOutput, toDesktop } from '../layout.js';

const ROUNDING = 2;
/** GTK 4 leaves its shadow out of the size that it tells. Both sides together are never wider than this. */
const WIDEST_SHADOW = 130;
const SHADOW_UNEVENNESS = 12;
/** A shadow is offset downwards, so a little under half of its height lies above the window. */
const SHADOW_ABOVE = 0.45;

/** A window or a menu as the shell draws it, shadow included. */
export interface ShellSurface {
  id: string;
  rect: Rect;
  scale: number;
  showing: boolean;
}

/** A window's size as its own program reports it. */
export interface ReportedSize {
  id: string;
  /** In the program's own units. */
  size: Size;
  excludesShadow: boolean;
  active: boolean;
}

/** The topmost first. */
export async function readShellSurfaces(shell: Element, outputs: PlacedOutput[]): Promise<ShellSurface[]> {
  const [stage] = await shell.children();
  // A plain backdrop can come before the group that holds the interface.
  const layers = await Promise.all(((await stage?.children()) ?? []).map((layer) => layer.children().catch(() => [])));
  const [windowGroup] = layers.flat();
  if (!windowGroup) throw new Error('the shell has no group of windows');
  const [_wallpaper, ...windows] = await windowGroup.children();
  const read = async (element: Element): Promise<ShellSurface[]> => {
    const [extents, is] = await Promise.all([element.extents('screen'), element.states()]);
    if (!extents) return [];
    const { scale } = outputOf(outputs, extents);
    return [{ id: element.id, rect: toDesktop(outputs, extents), scale, showing: is('showing') }];
  };
  return (await Promise.all(windows.toReversed().map((element) => read(element).catch(() => [])))).flat();
}

function fits({ size, excludesShadow }: ReportedSize, { rect, scale }: ShellSurface): boolean {
  const [wider, taller] = [rect.width / scale - size.width, rect.height / scale - size.height];
  if (!excludesShadow) return Math.abs(wider) <= ROUNDING && Math.abs(taller) <= ROUNDING;
  return wider >= -ROUNDING && wider <= WIDEST_SHADOW && Math.abs(taller - wider) <= SHADOW_UNEVENNESS;
}

/**
 * Gives each window's surface, by the window's id. A window that could be either of two gets none, since a wrong place
 * would send clicks astray. `earlier` is the last result, which tells apart windows of one size once each has
 * been active.
 */
export function matchSurfaces(
  windows: ReportedSize[],
  surfaces: ShellSurface[],
  earlier: Map<string, ShellSurface>,
): Map<string, ShellSurface> {
  const matched = new Map<string, ShellSurface>();
  const assign = (choose: (window: ReportedSize, candidates: ShellSurface[]) => ShellSurface | undefined): void => {
    for (const window of windows.filter(({ id }) => !matched.has(id))) {
      const taken = new Set(matched.values());
      const surface = choose(
        window,
        surfaces.filter((candidate) => !taken.has(candidate) && fits(window, candidate)),
      );
      if (surface) matched.set(window.id, surface);
    }
  };
  const alone = (window: ReportedSize, [only, ...others]: ShellSurface[]): ShellSurface | undefined => {
    if (!only || others.length > 0) return undefined;
    const rivals = windows.filter((rival) => rival !== window && !matched.has(rival.id) && fits(rival, only));
    // A size that fits exactly outweighs one that fits only with a shadow.
    return rivals.every((rival) => rival.excludesShadow && !window.excludesShadow) ? only : undefined;
  };

  assign((window, candidates) => candidates.find(({ id }) => id === earlier.get(window.id)?.id));
  assign((window, candidates) => (window.excludesShadow ? undefined : alone(window, candidates)));
  assign((window, candidates) => (window.active ? candidates.find(({ showing }) => showing) : undefined));
  assign(alone);
  return matched;
}

/** The window's own 0,0 and size on the desktop, within its surface. */
export function rectWithoutShadow({ size, excludesShadow }: ReportedSize, { rect, scale }: ShellSurface): Rect {
  if (!excludesShadow) return rect;
  const [width, height] = [Math.round(size.width * scale), Math.round(size.height * scale)];
  const [x, y] = [rect.x + (rect.width - width) / 2, rect.y + (rect.height - height) * SHADOW_ABOVE];
  return { x: Math.round(x), y: Math.round(y), width, height };
}
