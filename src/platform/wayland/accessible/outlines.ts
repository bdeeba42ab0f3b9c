import type { Outline } from '../../types.js';
import { outlineOf, plainWindow } from '../window-info.js';
import type { ShellSurface } from './shell-surfaces.js';
import type { ListedWindow } from './window-lister.js';

/** No window has this id. */
const NAMELESS = 0;

/** What GNOME Shell draws, named as far as is known. A surface that several windows could be counts as each of them. */
export function outlinesOf(entries: ListedWindow[], surfaces: ShellSurface[]): Outline[] {
  const shown = surfaces.filter(({ showing }) => showing);
  const entryOn = (surface: ShellSurface): ListedWindow | undefined => entries.find((each) => each.surface === surface);
  const unplaced = entries.filter(({ surface }) => !surface).map(({ info }) => info);
  return shown.flatMap((surface, depth): Outline[] => {
    const own = entryOn(surface)?.info;
    if (own) return [outlineOf(own, own.rect ?? surface.rect)];
    // Menus open from the active window, and lie straight above it.
    const below = shown.slice(depth).map(entryOn).find(Boolean);
    const menu = { ...plainWindow(NAMELESS), owner: below?.active ? below.info.id : null };
    return [...unplaced, menu].map((window) => ({
      ...outlineOf(window, surface.rect),
      mayBeClear: window !== menu || unplaced.length > 0,
    }));
  });
}
