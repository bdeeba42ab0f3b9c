import { desktopPoint } from '../../desktop/pointer.js';
import { pointOf, toButton } from '../../desktop/pointer-fields.js';
import { drag } from '../../input/mouse.js';
import * as field from '../../protocol/fields.js';
import type { Point } from '../../util/geometry.js';
import { toMs } from '../../util/time.js';
import { SCREEN_FRAME } from '../../vision/frames.js';
import type { Aim } from '../act/aim.js';
import { aim, aimAtElement } from '../act/aim.js';
import type { Batch } from '../act/batch.js';
import { exactlyOne } from '../act/field-rules.js';
import { readBack } from '../act/find.js';
import { BUTTON_FIELDS, validateModifiers, withModifiers } from '../act/mouse.js';
import { withDetail } from '../act/outcome.js';
import type { StepOf } from '../act/step-record.js';
import { defineStep } from '../act/step-record.js';
import { requireTarget, TARGET_FIELDS, timeoutOf, validatePoint, validateRef } from '../act/target.js';
import { notConfirmed } from '../act/target-errors.js';

const STEP_FIELDS = {
  ...TARGET_FIELDS,
  ...BUTTON_FIELDS,
  to_ref: field.ref.optional(),
  to_label: field.words.optional(),
  to_x: field.coordinate.optional(),
  to_y: field.coordinate.optional(),
  dx: field.coordinate.optional().describe("With `dy`, a distance, in the pixels of the start's `frame` if it has one"),
  dy: field.coordinate.optional(),
  seconds: field.seconds.optional().describe('How long the motion takes'),
};
type Step = StepOf<typeof STEP_FIELDS>;

async function dragEnd(batch: Batch, step: Step, start: Point): Promise<Aim> {
  const { to_ref: ref, to_label: label, to_x, to_y = 0, dx = 0, dy = 0, frame } = step;
  if (to_x !== undefined) return { point: await desktopPoint(batch.context, { x: to_x, y: to_y }, frame) };
  if (ref || label) return aimAtElement(batch, { ref, label }, timeoutOf(step));
  // A distance is in the pixels of the picture that the start was read from.
  if (step.x !== undefined)
    return { point: await desktopPoint(batch.context, { x: step.x + dx, y: (step.y ?? 0) + dy }, frame) };
  return { point: await desktopPoint(batch.context, { x: start.x + dx, y: start.y + dy }, SCREEN_FRAME) };
}

export default defineStep({
  name: 'drag',
  summary: 'Drags from a target to an element, to a point, or by a distance.',
  checkSummary: 'That a slider has moved. Other drags are `sent`.',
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
    validateModifiers(step.modifiers, context);
  },
  whyNotInBackground: () => 'it needs the pointer',
  async run(batch, step) {
    let from = await aim(batch, step);
    const source = batch.window;
    const to = await dragEnd(batch, step, from.point);
    if (step.to_ref || step.to_label) {
      // Finding the end may have raised another window, or scrolled this one.
      if (source && source.id !== batch.window?.id) batch.enter(source);
      from = await aim(batch, step);
    }
    const how = { path: [from.point, to.point], button: toButton(step.button), durationMs: toMs(step.seconds) };
    await batch.send((job) => withModifiers(job, step.modifiers, () => drag(job, how)));
    const effect = withDetail(await batch.effect(), to.detail && `the end ${to.detail}`);
    const { element } = from;
    if (element?.role !== 'slider' || element.value === undefined) return withDetail(effect, from.detail);
    const { isRight, now } = await readBack(batch, element, ({ value }) => value !== element.value);
    if (!now) return effect;
    if (isRight) return withDetail({ outcome: 'confirmed', value: now.value }, from.detail);
    throw notConfirmed('The slider has not moved. A select step sets it to a number.', now.value);
  },
});
