/** Opens one menu, and tells its items from the rest of the window. */

import type { Button, Surface } from '../../../platform/types.js';
import { centerOf, contains, type Point } from '../../../util/geometry.js';
import { type Element, focusedElement, isFromOcr, isInPopup } from '../../see/element.js';
import { shows } from '../../see/panes.js';
import type { Batch } from '../batch.js';
import { clickAt, openPopups } from '../mouse.js';
import { press } from '../press.js';

/** A page's menu that opens under the pointer may follow a link when it is clicked. */
const HOVER_MS = 500;
const MOST_DEPTH = 10;

/** Whether an element is an item of the menu. */
export type OpenMenu = (element: Element) => boolean;

interface Before {
  shown: ReadonlySet<string>;
  popups: Surface[];
}

async function noteBefore(batch: Batch): Promise<Before> {
  const { elements } = await batch.view('normal');
  return { shown: new Set(elements.filter(shows).map(({ id }) => id)), popups: await openPopups(batch) };
}

/** A menu is what has come since `before`: in a popup of its own, or within the window. */
async function menuSince(batch: Batch, before: Before): Promise<OpenMenu | undefined> {
  const { elements } = await batch.view('tree');
  const isNew = (each: Element): boolean => shows(each) && !before.shown.has(each.id) && each.role !== 'tooltip';
  const items = elements.filter((each) => isNew(each) && each.role === 'menuitem');
  // A long menu has items beyond the screen.
  const holders = new Set(items.map(({ parent }) => parent?.id));
  if (items.length > 0) return (each) => each.role === 'menuitem' && holders.has(each.parent?.id);

  const popups = (await openPopups(batch)).filter(({ id }) => !before.popups.some((old) => old.id === id));
  const isInNewPopup = ({ rect }: Element): boolean => popups.some((at) => rect && contains(at.rect, centerOf(rect)));
  if (popups.length > 0) return (each) => (isFromOcr(each) || isNew(each)) && isInNewPopup(each);
  return (await batch.view('normal')).elements.some((each) => isNew(each) && !each.quiet) ? isNew : undefined;
}

interface Opening {
  point: Point;
  button?: Button;
  /** It is in a page, where the pointer alone may open it. */
  mayHover?: boolean;
  timeoutMs: number;
}

/** Undefined if nothing opens. `holdsNext` tells a menu from a tooltip. */
export async function openMenu(
  batch: Batch,
  { point, button = 'left', mayHover, timeoutMs }: Opening,
  holdsNext: (menu: OpenMenu) => Promise<boolean>,
): Promise<OpenMenu | undefined> {
  const before = await noteBefore(batch);
  const withNext = async (): Promise<OpenMenu | undefined> => {
    const menu = await menuSince(batch, before);
    return menu && (await holdsNext(menu)) ? menu : undefined;
  };
  if (mayHover) {
    await batch.hover(point);
    const hovered = await batch.until(HOVER_MS, withNext);
    if (hovered) return hovered;
  }
  await clickAt(batch, point, { button });
  let menu: OpenMenu | undefined;
  // A menu that lacks the item gets one more reading, in case it was still being filled.
  return batch.until(timeoutMs, async () => {
    const wasOpen = menu !== undefined;
    menu = await menuSince(batch, before);
    return menu && (wasOpen || (await holdsNext(menu))) ? menu : undefined;
  });
}

/** A tooltip is a popup too, and an Escape that is meant for it would close a dialog. */
async function isMenuOpen(batch: Batch, menus: readonly OpenMenu[]): Promise<boolean> {
  const hasPopup = (await openPopups(batch)).length > 0;
  const { elements } = await batch.view(hasPopup && menus.length > 0 ? 'normal' : 'tree');
  const isItem = (each: Element): boolean => hasPopup && each.role === 'menuitem' && isInPopup(each);
  return elements.some((each) => shows(each) && !each.quiet && (isItem(each) || menus.some((menu) => menu(each))));
}

/** An open menu would swallow the next click or key. `menus` are those that are known to have been opened. */
export async function closeMenus(batch: Batch, menus: readonly OpenMenu[] = []): Promise<void> {
  for (let count = 0; count < MOST_DEPTH && (await isMenuOpen(batch, count < menus.length ? menus : [])); count++) {
    await press(batch, 'esc');
    await batch.effect();
  }
}

/** Some menu bars keep the keys after their last menu has closed. Call it only if a control had them before. */
export async function leaveMenuBar(batch: Batch): Promise<void> {
  const focused = focusedElement((await batch.view('tree')).elements);
  if (!focused || [focused.role, focused.parent?.role].includes('menubar')) await press(batch, 'esc');
}
