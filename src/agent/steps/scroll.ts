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
import { withDetail } from '../act/outcome.js';
import { scrollToLabel } from '../act/scroll-search.js';
import { defineStep } from '../act/step-record.js';
import { hasTarget, TARGET_FIELDS, timeoutOf, validateTarget } from '../act/target.js';
import { notFound } from '../act/target-errors.js';
import { type Element, is } from '../see/element.js';

const SEARCH_SECONDS = 45;

async function middleOf(batch: Batch): Promise<Point> {
  await batch.job();
  const desktop = await desktopRect(batch.context);
  const area: Rect = batch.window?.client ?? batch.window?.rect ?? desktop;
  return centerOf(intersect(area, desktop) ?? desktop);
}

const scrolls = ({ role }: Element): boolean => ['listbox', 'list', 'table', 'tree', 'textbox'].includes(role);

export default defineStep({
  name: 'scroll',
  summary: 'Turns the wheel over a target, or over the middle of the window.',
  checkSummary: 'With `until`, that the label shows. Otherwise it is `sent` or `no_change`.',
  help: 'target?, direction, notches or until (a label)',
  fields: {
    ...TARGET_FIELDS,
    direction: field.direction.optional().describe('`down` if absent'),
    notches: field.integer(1, LIMITS.notches).optional(),
    until: field.words
      .optional()
      .describe(`Scroll until this label shows, for at most \`timeout\` or ${SEARCH_SECONDS} s`),
  },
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
});
