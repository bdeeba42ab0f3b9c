import { toButton } from '../../desktop/pointer-fields.js';
import { surfaceAt } from '../../desktop/surfaces.js';
import type { Surface } from '../../platform/types.js';
import * as field from '../../protocol/fields.js';
import type { Aim } from '../act/aim.js';
import type { Batch } from '../act/batch.js';
import { aimToClick, clickTarget, controlOf } from '../act/choosing/toggle.js';
import { confirmClick } from '../act/click-effect.js';
import { hintFor } from '../act/dialogs.js';
import { BUTTON_FIELDS, openPopups, validateModifiers } from '../act/mouse.js';
import type { StepOutcome } from '../act/outcome.js';
import { withDetail } from '../act/outcome.js';
import type { StepOf } from '../act/step-record.js';
import { defineStep } from '../act/step-record.js';
import { requireTarget, TARGET_FIELDS } from '../act/target.js';
import { aimInBackground } from '../background/aim.js';
import { clickInBackground } from '../background/click.js';
import type { Element } from '../see/element.js';

const STEP_FIELDS = {
  ...TARGET_FIELDS,
  ...BUTTON_FIELDS,
  clicks: field.integer(1, 100).default(1),
};
type Step = StepOf<typeof STEP_FIELDS>;

function readEffect(batch: Batch, element: Element | undefined, step: Step): Promise<StepOutcome> {
  const isPlain = toButton(step.button) === 'left' && step.clicks === 1;
  return element && isPlain ? confirmClick(batch, element, !!step.modifiers?.length) : batch.effect();
}

/** Most toolkits use up a click outside an open menu on closing it. */
async function menusBeside(batch: Batch, { point, element }: Aim): Promise<Surface[]> {
  const popups = await openPopups(batch);
  if (popups.length === 0 || surfaceAt(popups, point) || element?.role === 'menuitem') return [];
  // A tooltip goes once the pointer moves.
  await batch.hover(point);
  await batch.settle();
  return (await openPopups(batch)).filter(({ id }) => popups.some((before) => before.id === id));
}

export default defineStep({
  name: 'click',
  summary: 'Clicks a target.',
  checkSummary:
    'That a check box, radio button, switch or toggle has changed, or that an item is selected. Other clicks are `sent`.',
  help: 'target',
  fields: STEP_FIELDS,
  audit: { button: 'value', clicks: 'value' },
  worksInWindow: () => true,
  mayOpenDialog: () => true,
  async validate(step, context) {
    await requireTarget(step, context);
    validateModifiers(step.modifiers, context);
  },
  async run(batch, step) {
    const target = await aimToClick(batch, step, { isPressed: true });
    batch.dialogHint = hintFor(target.element);
    const menus = await menusBeside(batch, target);
    await clickTarget(batch, target, { ...step, button: toButton(step.button), isGivenPoint: step.x !== undefined });
    const done = await readEffect(batch, target.element, step);
    const isDoubtful = menus.length > 0 && done.outcome === 'sent';
    const doubt = isDoubtful ? 'a menu or list was open, and the click may only have closed it' : undefined;
    return withDetail(withDetail(done, doubt), target.detail);
  },
  whyNotInBackground: ({ button }) =>
    toButton(button) === 'right' ? "a context menu would take the person's keys" : undefined,
  async runInBackground(batch, step) {
    const target = await aimInBackground(batch, step, { isPressed: true });
    const element = target.element && controlOf(target.element);
    if (element?.role === 'textbox' && step.clicks === 1) {
      batch.meantFocus = element;
      return withDetail({ outcome: 'sent', detail: 'later text and keys of this batch go there' }, target.detail);
    }
    await clickInBackground(batch, { ...target, element }, { ...step, button: toButton(step.button) });
    const done = await readEffect(batch, element, step);
    // With no pointer there is no pressed look either, so a button that works unseen draws nothing at all.
    const doubt = done.outcome === 'no_change' ? 'it may have worked unseen, so check before repeating it' : undefined;
    return withDetail(withDetail(done, doubt), target.detail);
  },
});
