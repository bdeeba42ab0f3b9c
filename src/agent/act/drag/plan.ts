/** Makes a drag ready: its start in view and, if that can be done beforehand, the place of the drop free. */
import { type Element, TYPABLE } from '../../see/element.js';
import { sliverAround } from '../../see/panes.js';
import { type Aim, aim } from '../aim.js';
import type { Batch } from '../batch.js';
import { nudge, reach } from '../overlay.js';
import { askToReveal } from '../reveal.js';
import type { Target } from '../target.js';
import { dropOn, tileOf } from './places.js';
import type { Route } from './route.js';

/** The last row of a list may pass for the caption of a field under it. */
export const AS_START = { prefers: ({ role }: Element) => !TYPABLE.has(role) };

/** A strip of a list leaves no room to drag in. */
export async function aimAtStart(batch: Batch, step: Target): Promise<Aim> {
  const from = await aim(batch, step, AS_START);
  const list = from.element && sliverAround(from.element, (await batch.view('tree')).elements);
  return list && (await askToReveal(batch, list)) ? aim(batch, step, AS_START) : from;
}

/** What is known of a route before its start has been aimed at. */
type Goal = Omit<Route, 'from' | 'seenAtStart'>;

async function routeFrom(batch: Batch, from: Aim, goal: Goal): Promise<Route> {
  const seenAtStart = (await batch.view('tree')).elements;
  // Only in view, as a list that has to be scrolled may reuse its tiles for other words.
  const words = seenAtStart.find(({ id, name }) => id === goal.end.id && name === goal.end.name);
  return { ...goal, from, seenAtStart, end: (words && tileOf(words, seenAtStart)) ?? goal.end };
}

/** The aim at the end proved only some point of it to be free, and the search for the start may have scrolled since. */
async function surveyDrop(batch: Batch, route: Route): Promise<{ isFree: boolean; uncover?: () => Promise<boolean> }> {
  const end = route.seenAtStart.find(({ id }) => id === route.end.id);
  const drop = end && dropOn(route, end, route.seenAtStart);
  const reached = end && drop && (await reach(batch, end, drop.area, drop.point));
  if (!end || !drop || typeof reached !== 'object') return { isFree: false };
  if ('point' in reached) return { isFree: reached.point === drop.point };
  return { isFree: false, uncover: () => nudge(batch, end, reached.cover, drop.point) };
}

/** A page's fixed bar can keep it from scrolling during the drag, so the end is brought out from under that first. */
export async function planRoute(
  batch: Batch,
  step: Target,
  from: Aim,
  goal: Goal,
): Promise<[Route, isDropFree: boolean]> {
  const first = await routeFrom(batch, from, goal);
  const { isFree, uncover } = await surveyDrop(batch, first);
  if (!from.element || !(await uncover?.())) return [first, isFree];
  const route = await routeFrom(batch, await aimAtStart(batch, step), goal);
  return [route, (await surveyDrop(batch, route)).isFree];
}
