/** Brings a control with two states into one of them: ticked or not, open or closed. */

import { centerOf, type Rect } from '../../../util/geometry.js';
import { clickInBackground } from '../../background/click.js';
import { withKeysIn } from '../../background/keys.js';
import { type Element, ITEMS, is, isInPopup, isInside, tickStateOf } from '../../see/element.js';
import { readClosedMenu } from '../../see/view.js';
import { type Batch, SURE_EFFECT_MS } from '../batch.js';
import { readBack } from '../find.js';
import { closeMenus } from '../menus/open-menu.js';
import { clickAt } from '../mouse.js';
import type { StepOutcome } from '../outcome.js';
import { pageOf } from '../overlay.js';
import { press } from '../press.js';
import { notConfirmed, unusable } from '../target-errors.js';
import { aimAtKnown, clickTarget, expansionOf, startOf, type ToggleAim } from './toggle.js';

/** A box with three states passes through the third. */
const MOST_CLICKS = 2;
const TRY_MS = 600;
const AIM_MS = 5000;
const GONE: StepOutcome = { outcome: 'sent', detail: 'it has gone, so not read back' };

async function clickOn(batch: Batch, element: Element, aimed?: ToggleAim): Promise<void> {
  if (batch.context.isBackground) {
    return clickInBackground(batch, { element, point: element.rect ? centerOf(element.rect) : undefined }, {});
  }
  const target = aimed ?? (await aimAtKnown(batch, element, AIM_MS));
  const isRow = ITEMS.has(element.role) && !pageOf(element) && !isInPopup(element);
  const hasBoxAtStart = isRow && element.name !== '' && target.rect;
  await clickTarget(batch, hasBoxAtStart ? { ...target, point: startOf(target.rect as Rect) } : target);
}

/** An item whose menu has closed, where its program still tells of it. */
async function inClosedMenu(batch: Batch, item: Element): Promise<Element | undefined> {
  const { context, window } = batch;
  if (item.role !== 'menuitem' || !window || !(await batch.isOpen())) return undefined;
  const menu = (await batch.view('tree')).elements.findLast((each) => each.role === 'menuitem' && isInside(item, each));
  return menu && (await readClosedMenu(context, window, menu)).elements.find(({ id }) => id === item.id);
}

/** The control once its tick has changed, or as it has stayed. Undefined if it has gone. */
export async function afterClick(batch: Batch, control: Element, timeoutMs?: number): Promise<Element | undefined> {
  const hasChanged = (now: Element): boolean => tickStateOf(now) !== tickStateOf(control);
  const { now } = await readBack(batch, control, hasChanged, timeoutMs);
  if (now) return now;
  // A program may bring a closed menu up to date only when it is opened again.
  const closed = await inClosedMenu(batch, control);
  return closed && hasChanged(closed) ? closed : undefined;
}

export async function setTick(
  batch: Batch,
  control: Element,
  checked: boolean,
  aimed?: ToggleAim,
): Promise<StepOutcome> {
  const wanted = checked ? 'checked' : 'unchecked';
  // Some lists tell of a row's tick only while it has one.
  const stateOf = (each: Element): string => tickStateOf(each) ?? 'unchecked';
  if (stateOf(control) === wanted) {
    // A click would have closed the menu, and later steps count on that.
    if (control.role === 'menuitem' && !batch.context.isBackground) await closeMenus(batch);
    return { outcome: 'confirmed', detail: `already ${wanted}` };
  }
  if (control.role === 'radio' && !checked) {
    throw unusable(batch.context.refs, control, 'cannot be cleared', 'Check another of its group.');
  }
  let last = control;
  for (let clicks = 0; clicks < MOST_CLICKS; clicks++) {
    await clickOn(batch, last, clicks === 0 ? aimed : undefined);
    const now = await afterClick(batch, last, SURE_EFFECT_MS);
    if (!now) return GONE;
    if (stateOf(now) === wanted) return { outcome: 'confirmed' };
    const isStuck = stateOf(now) === stateOf(last);
    last = now;
    if (isStuck) break;
  }
  throw notConfirmed(`The ${control.role} is ${tickStateOf(last) ?? 'not checked'} after the click.`);
}

/** The box of an open item holds its children too. */
async function clickOwnLine(batch: Batch, item: Element): Promise<void> {
  const { elements } = await batch.view('tree');
  const words = elements.find((each) => each.role === 'text' && isInside(each, item) && /[\p{L}\d]/u.test(each.name));
  await clickAt(batch, (await aimAtKnown(batch, words ?? item, AIM_MS)).point);
}

/** Each is tried until one works. Toolkits differ on the keys that open a row. */
function waysToExpand(batch: Batch, item: Element, opens: boolean): (() => Promise<unknown>)[] {
  const byTree = () => batch.perform(item, { do: opens ? 'expand' : 'collapse' });
  const keys = opens ? ['right', '+'] : ['left', '-'];
  if (batch.context.isBackground) {
    return [byTree, ...keys.map((key) => () => withKeysIn(batch, item, 'key', () => press(batch, key)))];
  }
  return [byTree, () => clickOwnLine(batch, item), ...keys.map((key) => () => press(batch, key))];
}

export async function setExpansion(batch: Batch, control: Element, opens: boolean): Promise<StepOutcome> {
  const wanted = opens ? 'expanded' : 'collapsed';
  if (is(control, wanted)) return { outcome: 'confirmed', detail: `already ${wanted}` };
  const isRow = ITEMS.has(control.role) && control.role !== 'tab' && control.role !== 'menuitem';
  const ways = isRow ? waysToExpand(batch, control, opens) : [() => clickOn(batch, control)];
  for (const way of ways) {
    if ((await way()) === false) continue;
    const timeoutMs = way === ways.at(-1) ? SURE_EFFECT_MS : TRY_MS;
    const { isRight, now } = await readBack(batch, control, (each) => is(each, 'expanded') === opens, timeoutMs);
    if (isRight) return { outcome: 'confirmed', detail: wanted };
    if (!now) return GONE;
  }
  throw notConfirmed(`The ${control.role} is still ${expansionOf(control)}.`);
}
