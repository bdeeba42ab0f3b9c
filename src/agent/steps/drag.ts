import { desktopPoint } from '../../desktop/pointer.js';
import { pointOf, toButton } from '../../desktop/pointer-fields.js';
import { drag } from '../../input/mouse.js';
import { invalidArgument } from '../../protocol/errors.js';
import * as field from '../../protocol/fields.js';
import type { Point } from '../../util/geometry.js';
import { toMs } from '../../util/time.js';
import { SCREEN_FRAME } from '../../vision/frames.js';
import type { Aim } from '../act/aim.js';
import { aim } from '../act/aim.js';
import type { Batch } from '../act/batch.js';
import { dragToElement } from '../act/drag/to-element.js';
import { exactlyOne } from '../act/field-rules.js';
import { readBack } from '../act/find.js';
import { BUTTON_FIELDS, validateModifiers, withModifiers } from '../act/mouse.js';
import { withDetail } from '../act/outcome.js';
import type { StepOf } from '../act/step-record.js';
import { defineStep } from '../act/step-record.js';
import { requireTarget, TARGET_FIELDS, validatePoint, validateRef } from '../act/target.js';
import { notConfirmed } from '../act/target-errors.js';

const STEP_FIELDS = {
  ...TARGET_FIELDS,
  ...BUTTON_FIELDS,
  to_ref: field.ref.optional(),
  to_label: field.words.optional(),
  to_near: field.words.optional().describe('Narrows `to_label` as `near` does a label'),
  to_x: field.coordinate.optional(),
  to_y: field.coordinate.optional(),
  dx: field.coordinate.optional().describe("With `dy`, a distance, in the pixels of the start's `frame` if it has one"),
  dy: field.coordinate.optional(),
  seconds: field.seconds.optional().describe('How long the motion takes'),
};
type Step = StepOf<typeof STEP_FIELDS>;

async function endPoint({ context }: Batch, step: Step, start: Point): Promise<Point> {
  const { to_x, to_y = 0, dx = 0, dy = 0, frame } = step;
  if (to_x !== undefined) return desktopPoint(context, { x: to_x, y: to_y }, frame);
  // A distance is in the pixels of the picture that the start was read from.
  if (step.x !== undefined) return desktopPoint(context, { x: step.x + dx, y: (step.y ?? 0) + dy }, frame);
  return desktopPoint(context, { x: start.x + dx, y: start.y + dy }, SCREEN_FRAME);
}

/** Gives the start, and what is to be said of the end. */
async function dragged(batch: Batch, step: Step): Promise<{ from: Aim; endDetail?: string | undefined }> {
  const how = { button: toButton(step.button), durationMs: toMs(step.seconds), modifiers: step.modifiers };
  const { to_ref: ref, to_label: label, to_near: near } = step;
  if (ref || label) {
    const end = { ref, label, near, ifAmbiguous: 'Give one of these refs as to_ref, or add to_near.' };
    return dragToElement(batch, step, end, how);
  }
  const from = await aim(batch, step);
  const path = [from.point, await endPoint(batch, step, from.point)];
  await batch.send((job) => withModifiers(job, step.modifiers, () => drag(job, { ...how, path })));
  return { from };
}

export default defineStep({
  name: 'drag',
  summary: 'Drags from a target to an element, to a point, or by a distance.',
  checkSummary:
    'That a slider has moved. Other drags are `sent`, and are called off if the pointer cannot be put on an element at their end.',
  help: 'target, and to_ref, to_label, to_x,to_y or dx,dy',
  fields: STEP_FIELDS,
  audit: { button: 'value' },
  worksInWindow: () => true,
  mayOpenDialog: () => true,
  async validate(step, context) {
    await requireTarget(step, context);
    await validatePoint(context, pointOf(step.to_x, step.to_y, ['to_x', 'to_y']), step.frame);
    validateRef(context, step.to_ref);
    exactlyOne(step, ['to_ref', 'to_label', 'to_x', step.dx === undefined ? 'dy' : 'dx']);
    if (step.to_near && !step.to_label) throw invalidArgument('to_near', 'goes only with to_label');
    validateModifiers(step.modifiers, context);
  },
  whyNotInBackground: () => 'it needs the pointer',
  async run(batch, step) {
    const { from, endDetail } = await dragged(batch, step);
    const effect = withDetail(await batch.effect(), endDetail && `the end ${endDetail}`);
    const { element } = from;
    if (element?.role !== 'slider' || element.value === undefined) return withDetail(effect, from.detail);
    const { isRight, now } = await readBack(batch, element, ({ value }) => value !== element.value);
    if (!now) return effect;
    if (isRight) return withDetail({ outcome: 'confirmed', value: now.value }, from.detail);
    throw notConfirmed('The slider has not moved. A select step sets it to a number.', now.value);
  },
});
