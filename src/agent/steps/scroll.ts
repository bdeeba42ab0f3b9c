import { notchesOf } from '../../desktop/pointer-fields.js';
import { desktopRect } from '../../desktop/surfaces.js';
import { scroll } from '../../input/mouse.js';
import * as field from '../../protocol/fields.js';
import { LIMITS } from '../../protocol/limits.js';
import { centerOf, intersect, type Point, type Rect } from '../../util/geometry.js';
import { aim, aimAtElement } from '../act/aim.js';
import { type Batch, SURE_EFFECT_MS } from '../act/batch.js';
import { fieldPoint } from '../act/caption.js';
import { atMostOne } from '../act/field-rules.js';
import { matchesIn } from '../act/find.js';
import { type StepOutcome, withDetail } from '../act/outcome.js';
import { scrollUntil } from '../act/scroll-search.js';
import { defineStep, type StepOf } from '../act/step-record.js';
import { hasTarget, TARGET_FIELDS, timeoutOf, validateTarget } from '../act/target.js';
import { notFound } from '../act/target-errors.js';
import { aimInBackground, findInBackground, notOffered } from '../background/aim.js';
import { notInBackground } from '../background/refusals.js';
import { isAnyInView, placesOf, revealAny } from '../read/scroll-to-text.js';
import { type Element, is } from '../see/element.js';
import { fold } from '../see/fold.js';
import type { View } from '../see/view-types.js';

const SEARCH_SECONDS = 45;

const STEP_FIELDS = {
  ...TARGET_FIELDS,
  direction: field.direction.optional().describe('`down` if absent'),
  notches: field.integer(1, LIMITS.notches).optional(),
  until: field.words
    .optional()
    .describe(`Scroll until this label or these words show, for at most \`timeout\` or ${SEARCH_SECONDS} s`),
};
type Step = StepOf<typeof STEP_FIELDS>;

async function middleOf(batch: Batch): Promise<Point> {
  await batch.prepare();
  const desktop = await desktopRect(batch.context);
  const area: Rect = batch.window?.client ?? batch.window?.rect ?? desktop;
  return centerOf(intersect(area, desktop) ?? desktop);
}

const scrolls = ({ role }: Element): boolean => ['listbox', 'list', 'table', 'tree', 'textbox'].includes(role);

function showsLabel(view: View, label: string): boolean {
  const isAll = ({ name }: Element): boolean => fold(name) === fold(label);
  return matchesIn(view, { label }).some(({ element }) => !is(element, 'offscreen') && isAll(element));
}

/** A tree has what is out of view too, so `until` needs no wheel. */
async function scrollInBackground(batch: Batch, step: Step): Promise<StepOutcome> {
  const { direction = 'down', notches, until } = step;
  if (until !== undefined) {
    if (await revealAny(batch, await placesOf(batch, until))) return { outcome: 'confirmed' };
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

/** An element's name tells nothing of where in a long text the words are, so its program is asked that. */
async function scrollToWords(batch: Batch, step: Step & { until: string }, at: Point, pane: Element | undefined) {
  const { direction = 'down', until } = step;
  if (showsLabel(await batch.view('normal'), until)) return;
  const places = await placesOf(batch, until, pane && scrolls(pane) ? pane : undefined, direction === 'up');
  if (await revealAny(batch, places)) return;
  const isThere = async (view: View): Promise<boolean> => {
    const matches = matchesIn(view, { label: until });
    if (matches.some(({ whole }) => whole) || (await isAnyInView(batch, places))) return true;
    return matches.some(({ element }) => places.spans.length === 0 || element.role === 'cell');
  };
  if (!(await scrollUntil(batch, isThere, { at, direction, timeoutMs: timeoutOf(step, SEARCH_SECONDS) }))) {
    throw notFound(batch.context.refs, until, await batch.view('normal'), ` by scrolling ${direction}`);
  }
  // The tree may have it while it is still out of view.
  const matches = matchesIn(await batch.view('normal'), { label: until });
  if (matches.length > 0 && matches.every(({ element }) => is(element, 'offscreen'))) {
    await aimAtElement(batch, { label: until, nth: 1 }, timeoutOf(step));
  }
}

export default defineStep({
  name: 'scroll',
  summary: 'Turns the wheel over a target, or over the middle of the window.',
  checkSummary: 'With `until`, that the words show. Otherwise it is `sent` or `no_change`.',
  help: 'target?, direction, notches or until (text)',
  fields: STEP_FIELDS,
  audit: { notches: 'value', direction: 'value' },
  worksInWindow: () => true,
  async validate(step, context) {
    await validateTarget(step, context);
    atMostOne(step, ['notches', 'until']);
  },
  async run(batch, step) {
    const { direction = 'down', notches, until } = step;
    const target = hasTarget(step) ? await aim(batch, step, { prefers: scrolls, isPointedAt: true }) : undefined;
    const at = target ? await fieldPoint(batch, target) : await middleOf(batch);
    if (until === undefined) {
      await batch.hover(at);
      await batch.send((job) => scroll(job, notchesOf({ direction, notches }), at));
      return withDetail(await batch.effect(SURE_EFFECT_MS), target?.detail);
    }
    await scrollToWords(batch, { ...step, until }, at, target?.element);
    return withDetail({ outcome: 'confirmed' }, target?.detail);
  },
  runInBackground: scrollInBackground,
});
