/** A drag that ends on an element, which may be out of view and may move while something is carried to it. */

import { listSurfaces, uncoveredPart } from '../../../desktop/surfaces.js';
import { parseChord } from '../../../input/key-names.js';
import { drag, steeredDrag } from '../../../input/mouse.js';
import type { Button, WindowInfo } from '../../../platform/types.js';
import { ScreenControlError } from '../../../protocol/errors.js';
import { centerOf, type Point } from '../../../util/geometry.js';
import { type Element, isFromOcr, TYPABLE } from '../../see/element.js';
import { isCounterpart } from '../../see/near-place.js';
import { sliverAround } from '../../see/panes.js';
import { type Aim, aim, aimAtElement } from '../aim.js';
import type { Batch } from '../batch.js';
import { enterWindowOf, findOnce, type Query } from '../find.js';
import { withModifiers } from '../mouse.js';
import { askToReveal } from '../reveal.js';
import { hasTarget, namingOf, type Target, timeoutOf } from '../target.js';
import { unusable } from '../target-errors.js';
import { Carrier } from './carrier.js';
import { tileOf } from './places.js';

/** The last row of a list may pass for the caption of a field under it. */
const AS_START = { prefers: ({ role }: Element) => !TYPABLE.has(role) };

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
  if (part) return centerOf(part);
  throw unusable(context.refs, element, "is covered by the start's window", 'Put the two windows side by side.');
}

/** A strip of a list leaves no room to drag in. */
async function aimAtStart(batch: Batch, step: Target): Promise<Aim> {
  const from = await aim(batch, step, AS_START);
  const list = from.element && sliverAround(from.element, (await batch.view('tree')).elements);
  return list && (await askToReveal(batch, list)) ? aim(batch, step, AS_START) : from;
}

export async function dragToElement(batch: Batch, step: Target, named: Query, how: How) {
  const home = batch.window;
  const start = hasTarget({ ...step, x: undefined })
    ? await findOnce(batch, { ...namingOf(step), ...AS_START }, 0)
    : undefined;
  const isLikeStart = (each: Element): boolean => !!start && 'element' in start && isCounterpart(each, start.element);
  const query = { ...named, prefers: (each: Element) => each.role === 'text' && isLikeStart(each) };
  if (query.ref) await enterWindowOf(batch, query.ref);
  const end = await aimAtElement(batch, query, timeoutOf(step));
  const { window: endWindow } = batch;
  const seenAtEnd = (await batch.view('tree')).elements;
  if (home && home.id !== endWindow?.id) batch.enter(home);
  // Last, so that the button goes down on the start however the search for the end has scrolled.
  const from = await aimAtStart(batch, step);
  const result = { from, endDetail: end.detail };
  const element = end.element as Element;

  if (isFromOcr(element) || endWindow?.id !== batch.window?.id) {
    const path = [from.point, await fixedEnd(batch, query, end, endWindow)];
    await batch.send((job) => withModifiers(job, how.modifiers, () => drag(job, { ...how, path })));
    return result;
  }
  const before = await batch.snapshot();
  const seenAtStart = (await batch.view('tree')).elements;
  // Only in view, as a list that has to be scrolled may reuse its tiles for other words.
  const words = seenAtStart.find(({ id, name }) => id === element.id && name === element.name);
  const tile = words && tileOf(words, seenAtStart);
  let failure: ScreenControlError | undefined;
  await batch.send((job) =>
    withModifiers(job, how.modifiers, () =>
      steeredDrag(job, from.point, how.button, async (carry) => {
        const modifiers = parseChord(how.modifiers ?? []);
        const route = { from, end: tile ?? element, query, modifiers, seenAtStart, seenAtEnd };
        failure = await new Carrier(batch, carry, route).deliver(how.durationMs);
      }),
    ),
  );
  if (failure) throw failure;
  batch.beforeInput = before;
  return result;
}
