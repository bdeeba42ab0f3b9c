/** Runs a menu's item while the menu stays closed, as an open one would take the person's keys. */

import { quoted } from '../../util/quoted.js';
import { matchDetail } from '../act/aim.js';
import { type Batch, SURE_EFFECT_MS } from '../act/batch.js';
import { matchesIn } from '../act/find.js';
import { type StepOutcome, withDetail } from '../act/outcome.js';
import { refusePasteCommand } from '../act/paste-command.js';
import { ambiguous, disabled, notFound } from '../act/target-errors.js';
import { ancestorsOf, type Element, is } from '../see/element.js';
import { readClosedMenu } from '../see/view.js';
import { notOffered } from './aim.js';
import { notInBackground, requireWindowToWorkIn } from './refusals.js';

export async function chooseInMenu(batch: Batch, menu: Element, { option }: { option: string }): Promise<StepOutcome> {
  const { refs } = batch.context;
  const view = await readClosedMenu(batch.context, requireWindowToWorkIn(batch.window), menu);
  if (view.elements.length === 0) throw notOffered(batch, menu, 'choose an item while it is closed');
  const matches = matchesIn(view, { label: option, isPressed: true });
  const [match, another] = matches;
  if (!match) throw notFound(refs, option, view);
  if (another) throw ambiguous(refs, quoted(option), matches, view, 'Send that step without background.');
  const item = match.element;
  await refusePasteCommand(batch.context, item);
  const unusable = [item, ...ancestorsOf(item)].find((each) => each.role === 'menuitem' && is(each, 'disabled'));
  if (unusable) throw disabled(refs, unusable);
  if (view.elements.some((each) => ancestorsOf(each).includes(item))) {
    throw notInBackground(
      "an open submenu would take the person's keys",
      'Give an item of that submenu as the option.',
    );
  }
  if (!(await batch.perform(item, { do: 'press' }))) throw notOffered(batch, item, 'be pressed');
  batch.meantFocus = undefined;
  return withDetail(await batch.effect(SURE_EFFECT_MS), matchDetail(match));
}
