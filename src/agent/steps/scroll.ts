import { notchesOf } from '../../desktop/pointer-fields.js';
import { desktopRect } from '../../desktop/surfaces.js';
import { move, scroll } from '../../input/mouse.js';
import * as field from '../../protocol/fields.js';
import { LIMITS } from '../../protocol/limits.js';
import { centerOf, intersect, type Point, type Rect } from '../../util/geometry.js';
import { aim, aimAtElement } from '../act/aim.js';
import { type Batch, SURE_EFFECT_MS } from '../act/batch.js';
import { fieldPoint } from '../act/caption.js';
import { atMostOne } from '../act/field-rules.js';
import { matchesIn } from '../act/find.js';
import { type StepOutcome, withDetail } from '../act/outcome.js';
import { scrollToLabel } from '../act/scroll-search.js';
import { defineStep, type StepOf } from '../act/step-record.js';
import { hasTarget, TARGET_FIELDS, timeoutOf, validateTarget } from '../act/target.js';
import { notFound } from '../act/target-errors.js';
import { aimInBackground, findInBackground, notOffered } from '../background/aim.js';
import { notInBackground } from '../background/refusals.js';
import { type Element, is } from '../see/element.js';

const SEARCH_SECONDS = 45;

const STEP_FIELDS = {
  ...TARGET_FIELDS,
  direction: field.direction.optional().describe('`down` if absent'),
  notches: field.integer(1, LIMITS.notches).optional(),
  until: field.words
    .optional()
    .describe(`Scroll until this label shows, for at most \`timeout\` or ${SEARCH_SECONDS} s`),
};
type Step = StepOf<typeof STEP_FIELDS>;

async function middleOf(batch: Batch): Promise<Point> {
  await batch.prepare();
  const desktop = await desktopRect(batch.context);
  const area: Rect = batch.window?.client ?? batch.window?.rect ?? desktop;
  return centerOf(intersect(area, desktop) ?? desktop);
}

const scrolls = ({ role }: Element): boolean => ['listbox', 'list', 'table', 'tree', 'textbox'].includes(role);

/** A tree has what is out of view too, so `until` needs no wheel. */
async function scrollInBackground(batch: Batch, step: Step): Promise<StepOutcome> {
  const { direction = 'down', notches, until } = step;
  if (until !== undefined) {
    const { element } = await findInBackground(batch, { label: until, nth: 1 }, timeoutOf(step));
    if (is(element, 'offscreen')) throw notOffered(batch, element, 'be scrolled into view');
    return { outcome: 'confirmed' };
  }
  const target = hasTarget(step) ? await aimInBackground(batch, step, { prefers: scrolls }) : undefined;
  const at = target ? target.point : await middleOf(batch);
  if (!at) throw notInBackground('the target has no place in view');
  await batch.send((job) => scroll(job, notchesOf({ direction, notches }), at), 'scroll');
  return withDetail(await batch.effect(SURE_EFFECT_MS), target?.detail);
}

export default defineStep({
  name: 'scroll',
  summary: 'Turns the wheel over a target, or over the middle of the window.',
  checkSummary: 'With `until`, that the label shows. Otherwise it is `sent` or `no_change`.',
  help: 'target?, direction, notches or until (a label)',
  fields: STEP_FIELDS,
  audit: { notches: 'value', direction: 'value' },
  worksInWindow: () => true,
  async validate(step, context) {
    await validateTarget(step, context);
    atMostOne(step, ['notches', 'until']);
  },
  async run(batch, step) {
    const { direction = 'down', notches, until } = step;
    const target = hasTarget(step) ? await aim(batch, step, { prefers: scrolls }) : undefined;
    const at = target ? await fieldPoint(batch, target) : await middleOf(batch);
    if (until === undefined) {
      await batch.send((job) => move(job, at));
      await batch.send((job) => scroll(job, notchesOf({ direction, notches }), at));
      return withDetail(await batch.effect(SURE_EFFECT_MS), target?.detail);
    }
    const timeoutMs = timeoutOf(step, SEARCH_SECONDS);
    if (!(await scrollToLabel(batch, { label: until }, { at, direction, timeoutMs }))) {
      throw notFound(batch.context.refs, until, await batch.view('normal'), ` by scrolling ${direction}`);
    }
    // The tree may have it while it is still out of view.
    const matches = matchesIn(await batch.view('normal'), { label: until });
    if (matches.every(({ element }) => is(element, 'offscreen'))) {
      await aimAtElement(batch, { label: until, nth: 1 }, timeoutOf(step));
    }
    return withDetail({ outcome: 'confirmed' }, target?.detail);
  },
  runInBackground: scrollInBackground,
});
