import { notchesOf } from '../../desktop/pointer-fields.js';
import { desktopRect } from '../../desktop/surfaces.js';
import { move, scroll } from '../../input/mouse.js';
import type { Step } from '../../protocol/operations/agent.js';
import { centerOf, clamp, intersect, type Point, type Rect } from '../../util/geometry.js';
import { aim, aimAtElement, hasTarget } from '../act/aim.js';
import { type Batch, type StepRunner, SURE_EFFECT_MS, timeoutOf } from '../act/batch.js';
import { matchesIn, type Query } from '../act/find.js';
import { notFound } from '../act/target-errors.js';
import { changedArea, type Glance } from '../act/watch.js';
import { type Element, is } from '../see/element.js';
import type { View } from '../see/view.js';
import { fieldPoint, withDetail } from './pointer.js';

type Direction = NonNullable<Step['direction']>;

const MOST_PAGES = 300;
const MOST_NOTCHES_A_PAGE = 30;
/** The rest of a page is read twice, so that no line is only ever seen cut in half. */
const PAGE_SHARE = 0.8;
const SEARCH_SECONDS = 45;

/** How far what is in both views has moved. Undefined if nothing has, or nothing is in both. */
function shiftBetween(before: View, after: View, axis: 'x' | 'y'): number | undefined {
  const places = new Map(before.elements.filter((each) => !is(each, 'offscreen')).map(({ id, rect }) => [id, rect]));
  const shifts = after.elements
    .map(({ id, rect }) => Math.abs((rect?.[axis] ?? Number.NaN) - (places.get(id)?.[axis] ?? Number.NaN)))
    .filter((shift) => shift > 4)
    .sort((a, b) => a - b);
  return shifts[shifts.length >> 1];
}

/** Turns the wheel a page at a time until the label is there. False if the end comes first. */
export async function scrollToLabel(
  batch: Batch,
  query: Query,
  { at, direction, timeoutMs }: { at: Point; direction: Direction; timeoutMs: number },
): Promise<boolean> {
  const [axis, side] =
    direction === 'up' || direction === 'down' ? (['y', 'height'] as const) : (['x', 'width'] as const);
  const deadline = performance.now() + timeoutMs;
  await batch.send((job) => move(job, at));
  let view = await batch.view('normal');
  for (let page = 0, notches = 1; matchesIn(view, query).length === 0; page++) {
    if (page === MOST_PAGES || performance.now() > deadline) return false;
    await batch.send((job) => scroll(job, notchesOf({ direction, notches })));
    const before = batch.beforeInput as Glance;
    if ((await batch.effect(SURE_EFFECT_MS)).outcome === 'no_change') return false;
    const next = await batch.view('normal');
    const shift = shiftBetween(view, next, axis);
    const pane = changedArea(before, await batch.glance());
    if (shift && pane) notches = clamp(Math.floor((pane[side] * PAGE_SHARE * notches) / shift), 1, MOST_NOTCHES_A_PAGE);
    view = next;
  }
  return true;
}

async function middleOf(batch: Batch): Promise<Point> {
  await batch.job();
  const desktop = await desktopRect(batch.context);
  const area: Rect = batch.window?.client ?? batch.window?.rect ?? desktop;
  return centerOf(intersect(area, desktop) ?? desktop);
}

const scrolls = ({ role }: Element): boolean => ['listbox', 'list', 'table', 'tree', 'textbox'].includes(role);

export const scrollStep: StepRunner = async (batch, step) => {
  const { direction = 'down', notches, until } = step;
  const target = hasTarget(step) ? await aim(batch, step, { suits: scrolls }) : undefined;
  const at = target ? await fieldPoint(batch, target) : await middleOf(batch);
  if (until === undefined) {
    await batch.send((job) => move(job, at));
    await batch.send((job) => scroll(job, notchesOf({ direction, notches })));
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
};
