/** Runs a menu's item while the menu stays closed, as an open one would take the person's keys. */

import { quoted } from '../../util/quoted.js';
import { matchDetail } from '../act/aim.js';
import { type Batch, SURE_EFFECT_MS } from '../act/batch.js';
import { hintFor } from '../act/dialogs.js';
import { matchesIn, type Query } from '../act/find.js';
import { missingItem, pathOf } from '../act/menus/missing-item.js';
import { isTitle, type MenuPath } from '../act/menus/walk.js';
import { type StepOutcome, withDetail } from '../act/outcome.js';
import { refusePasteCommand } from '../act/paste-command.js';
import { timeoutOf } from '../act/target.js';
import { ambiguous, disabled, notFound } from '../act/target-errors.js';
import { type Element, is, isInside } from '../see/element.js';
import type { Match } from '../see/labels.js';
import { readClosedMenu } from '../see/view.js';
import type { View } from '../see/view-types.js';
import { findInBackground, notOffered } from './aim.js';
import { notInBackground, requireWindowToWorkIn } from './refusals.js';

async function itemsOf(batch: Batch, menu: Element): Promise<View> {
  const view = await readClosedMenu(batch.context, requireWindowToWorkIn(batch.window), menu);
  if (view.elements.length === 0) throw notOffered(batch, menu, 'choose an item while it is closed');
  return view;
}

function findItem({ context }: Batch, view: View, label: string, among?: Query['among']): Match | undefined {
  const matches = matchesIn(view, { label, isPressed: true, ...(among && { among }) });
  if (matches.length <= 1) return matches[0];
  throw ambiguous(context.refs, quoted(label), matches, view, 'Use the menu step with the whole path.');
}

async function pressItem(batch: Batch, match: Match, { elements }: View): Promise<StepOutcome> {
  const item = match.element;
  await refusePasteCommand(batch.context, item);
  const unusable = pathOf(item).find((each) => is(each, 'disabled'));
  if (unusable) throw disabled(batch.context.refs, unusable);
  if (elements.some((each) => isInside(each, item))) {
    throw notInBackground("an open submenu would take the person's keys", 'Name an item of that submenu.');
  }
  if (!(await batch.perform(item, { do: 'press' }))) throw notOffered(batch, item, 'be pressed');
  batch.meantFocus = undefined;
  batch.dialogHint = hintFor(item);
  return withDetail(await batch.effect(SURE_EFFECT_MS), matchDetail(match));
}

/** The option may be an item of a submenu. */
export async function chooseInMenu(batch: Batch, menu: Element, { option }: { option: string }): Promise<StepOutcome> {
  const view = await itemsOf(batch, menu);
  const match = findItem(batch, view, option);
  if (!match) throw notFound(batch.context.refs, option, view);
  return pressItem(batch, match, view);
}

export async function runMenuPath(batch: Batch, step: MenuPath): Promise<StepOutcome> {
  const [title, ...labels] = step.path;
  const query = { label: title, among: isTitle, isPressed: true };
  const { element: menu } = await findInBackground(batch, query, timeoutOf(step));
  const view = await itemsOf(batch, menu);
  let match: Match = { element: menu, rect: menu.rect, whole: true };
  for (const label of labels) {
    const holder = match.element.id;
    const among = (each: Element): boolean => pathOf(each).at(-2)?.id === holder;
    const next = findItem(batch, view, label, among);
    if (!next) throw await missingItem(batch, { label, wanted: labels.at(-1) ?? label }, view.elements.filter(among));
    match = next;
  }
  return pressItem(batch, match, view);
}
