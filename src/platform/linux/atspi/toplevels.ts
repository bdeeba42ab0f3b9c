import { ignore } from '../../../util/async.js';
import { intersect, type Rect } from '../../../util/geometry.js';
import type { WindowInfo } from '../../types.js';
import type { Element } from './element.js';
import { scaleBetween, scaled } from './placement.js';
import type { Program } from './registry.js';
import type { StateSet } from './roles.js';

export interface Toplevel {
  program: Program;
  element: Element;
  role: string;
  title: string;
  is: StateSet;
  /** As the toolkit tells it: perhaps in scaled pixels, and at 0,0 if it does not know where it is. */
  extents: Rect | undefined;
}

const POPUP_ROLES = new Set(['menu', 'popup-menu', 'menu-bar', 'tool-tip', 'list', 'list-box']);
/** Shadows and borders make up the rest. */
const SAME_PLACE = 0.8;

export async function toplevelsOf(program: Program): Promise<Toplevel[]> {
  const describe = async (element: Element): Promise<Toplevel> => {
    const parts = [element.role(), element.name(), element.states(), element.extents('screen')] as const;
    const [role, title, is, extents] = await Promise.all(parts);
    return { program, element, role, title, is, extents };
  };
  const toplevels = await Promise.all((await program.root.children()).map((child) => describe(child).catch(ignore)));
  return toplevels.filter((toplevel) => toplevel !== undefined);
}

/** Menus and drop-down lists are windows of their own to a toolkit, with no title. */
export function isPopup({ role, title }: Toplevel): boolean {
  return POPUP_ROLES.has(role) || (title === '' && role !== 'dialog' && role !== 'alert');
}

/** From 0 to 1: how nearly the two cover the same place. */
function overlap(extents: Rect | undefined, rect: Rect | null): number {
  if (!extents || !rect) return 0;
  const place = scaled(extents, scaleBetween(extents, rect));
  const area = (of: Rect | undefined): number => (of ? of.width * of.height : 0);
  return area(intersect(place, rect)) / Math.max(area(place), area(rect));
}

/** Browsers add to the title that they give to screen readers, and message boxes put their kind in its place. */
function titleSimilarity(title: string, wanted: string): number {
  if (title === wanted) return 2;
  return title && wanted && (title.startsWith(wanted) || wanted.startsWith(title)) ? 1 : 0;
}

/** Whether it lies where the window or its content does. A program may have windows that it tells nothing of. */
function isInPlace(extents: Rect | undefined, { rect, client }: WindowInfo): boolean {
  return Math.max(overlap(extents, rect), overlap(extents, client)) >= SAME_PLACE;
}

/** Among one program's windows: by title, then by place, and between twins the active one. */
export function bestMatch(toplevels: Toplevel[], window: WindowInfo): Toplevel | undefined {
  const score = ({ role, title, extents, is }: Toplevel): number => {
    const similarity = titleSimilarity(title, window.title);
    // A main window with another title is another window, unless the title is just changing.
    const isOther = role === 'frame' && title !== '' && similarity === 0;
    if (isOther && (window.owner !== null || window.isDialog || !isInPlace(extents, window))) return 0;
    const fit = similarity + overlap(extents, window.rect);
    return fit > 0.5 ? fit + (is('showing') ? 0.002 : 0) + (is('active') ? 0.001 : 0) : 0;
  };
  return toplevels.filter((toplevel) => score(toplevel) > 0).sort((a, b) => score(b) - score(a))[0];
}

/** A program's open menus belong to its active window. */
export function popupsOf(window: Toplevel, toplevels: Toplevel[]): Toplevel[] {
  const others = toplevels.filter((other) => other !== window && other.is('showing'));
  if (!window.is('active') && others.some((other) => other.is('active') && !isPopup(other))) return [];
  return others.filter(isPopup);
}

/** Of several modal dialogs, the one that was opened last has the keys. */
export function isBehindModal(window: Toplevel, toplevels: Toplevel[]): boolean {
  const top = toplevels.findLast((each) => each.is('modal') && each.is('showing') && !isPopup(each));
  return top !== undefined && top !== window;
}
