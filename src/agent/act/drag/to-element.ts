/** A drag that ends on an element, which may be out of view and may move while something is carried to it. */

import { isDeepStrictEqual } from 'node:util';
import { listSurfaces, uncoveredPart } from '../../../desktop/surfaces.js';
import { parseChord } from '../../../input/key-names.js';
import { drag, steeredDrag } from '../../../input/mouse.js';
import type { Button, WindowInfo } from '../../../platform/types.js';
import { ScreenControlError } from '../../../protocol/errors.js';
import { centerOf, contains, type Point } from '../../../util/geometry.js';
import { type Element, isFromOcr, isOrIsIn } from '../../see/element.js';
import { isCounterpart } from '../../see/near-place.js';
import { shows } from '../../see/panes.js';
import { type Aim, aimAtElement } from '../aim.js';
import type { Batch } from '../batch.js';
import { enterWindowOf, findOnce, type Query } from '../find.js';
import { withModifiers } from '../mouse.js';
import { elementHit } from '../overlay.js';
import { hasTarget, namingOf, type Target, timeoutOf } from '../target.js';
import { unusable } from '../target-errors.js';
import { Carrier } from './carrier.js';
import { AS_START, aimAtStart, planRoute } from './plan.js';

interface How {
  button: Button;
  durationMs: number;
  modifiers: string[] | undefined;
}

/** Where the end is now that the start has been raised or scrolled to. Nothing will be read on the way there. */
async function fixedEnd(batch: Batch, query: Query, end: Aim, window: WindowInfo | undefined): Promise<Point> {
  const { context } = batch;
  const element = end.element as Element;
  if (!window || window.id === batch.window?.id) {
    const match = await findOnce(batch, query, 1);
    if (match instanceof ScreenControlError) throw match;
    return match.rect ? centerOf(match.rect) : end.point;
  }
  const surfaces = await listSurfaces(context);
  const part = surfaces && end.rect ? uncoveredPart(end.rect, window, surfaces) : end.rect;
  if (part && contains(part, end.point)) return end.point;
  const hit = part && (await elementHit(batch, element, centerOf(part), element.reading ?? []));
  if (part && (!hit || isOrIsIn(hit, element))) return centerOf(part);
  throw unusable(context.refs, element, "is covered by the start's window", 'Put the two windows side by side.');
}

/** A start that is only a point means what was there before the search for the end scrolled. */
function requireSameAt(point: Point, before: readonly Element[], after: readonly Element[]): void {
  const isThere = (each: Element): boolean => shows(each) && contains(each.rect, point);
  const [then, now] = [before, after].map((all) => all.filter(isThere).map(({ name, rect }) => [name, rect]));
  if (isDeepStrictEqual(then, now)) return;
  throw new ScreenControlError('STALE_TARGET', 'Scrolling to the end has moved the start. Nothing was dragged.', {
    remediation: 'Give the start as a ref or a label, or take a new picture.',
  });
}

export async function dragToElement(batch: Batch, step: Target, named: Query, how: How) {
  const home = batch.window;
  const start = hasTarget({ ...step, x: undefined })
    ? await findOnce(batch, { ...namingOf(step), ...AS_START }, 0)
    : undefined;
  const isLikeStart = (each: Element): boolean => !!start && 'element' in start && isCounterpart(each, start.element);
  const query = { ...named, prefers: (each: Element) => each.role === 'text' && isLikeStart(each) };
  if (query.ref) await enterWindowOf(batch, query.ref);
  const { acts } = batch;
  const seenFirst = step.x === undefined ? undefined : (await batch.view('tree')).elements;
  const end = await aimAtElement(batch, query, timeoutOf(step));
  const { window: endWindow } = batch;
  const seenAtEnd = (await batch.view('tree')).elements;
  if (home && home.id !== endWindow?.id) batch.enter(home);
  // Last, so that the button goes down on the start however the search for the end has scrolled.
  const from = await aimAtStart(batch, step);
  if (seenFirst && batch.acts > acts && endWindow?.id === batch.window?.id) {
    requireSameAt(from.point, seenFirst, seenAtEnd);
  }
  const result = { from, endDetail: end.detail };
  const element = end.element as Element;

  if (isFromOcr(element) || endWindow?.id !== batch.window?.id) {
    const path = [from.point, await fixedEnd(batch, query, end, endWindow)];
    await batch.send((job) => withModifiers(job, how.modifiers, () => drag(job, { ...how, path })));
    return result;
  }
  const goal = { end: element, query, modifiers: parseChord(how.modifiers ?? []), seenAtEnd };
  const [route, isDropFree] = await planRoute(batch, step, from, goal);
  const before = await batch.snapshot();
  let failure: ScreenControlError | undefined;
  await batch.send((job) =>
    withModifiers(job, how.modifiers, () =>
      steeredDrag(job, route.from.point, how.button, async (carry) => {
        failure = await new Carrier(batch, carry, route, isDropFree).deliver(how.durationMs);
      }),
    ),
  );
  if (failure) throw failure;
  batch.beforeInput = before;
  return result;
}
