import type { z } from 'zod';
import { notchesOf } from '../../desktop/pointer-fields.js';
import { scroll } from '../../input/mouse.js';
import type * as field from '../../protocol/fields.js';
import type { Point } from '../../util/geometry.js';
import { clamp } from '../../util/geometry.js';
import { type Element, is } from '../see/element.js';
import type { View } from '../see/view-types.js';
import { type Batch, SURE_EFFECT_MS } from './batch.js';
import type { Snapshot } from './snapshots.js';
import { changedArea } from './snapshots.js';

type Direction = z.output<typeof field.direction>;

interface Search {
  at: Point;
  direction: Direction;
  timeoutMs: number;
  /** How long a turn of the wheel may take to show, before the end is taken to have come. */
  effectMs?: number | undefined;
}

const MOST_PAGES = 300;
const MOST_NOTCHES_A_PAGE = 30;
/** The rest of a page is read twice, so that no line is only ever seen cut in half. */
const PAGE_SHARE = 0.8;

/** How far what is in both views has moved. Undefined if nothing has, or nothing is in both. */
function shiftBetween(before: View, after: View, axis: 'x' | 'y'): number | undefined {
  // A list may reuse an element for another row.
  const keyOf = ({ id, name }: Element): string => `${id}/${name}`;
  const places = new Map(
    before.elements.filter((each) => !is(each, 'offscreen')).map((each) => [keyOf(each), each.rect]),
  );
  const shifts = after.elements
    .map((each) => Math.abs((each.rect?.[axis] ?? Number.NaN) - (places.get(keyOf(each))?.[axis] ?? Number.NaN)))
    .filter((shift) => shift > 4)
    .sort((a, b) => a - b);
  return shifts[shifts.length >> 1];
}

/** Turns the wheel a page at a time until the view is as wanted. False if the end comes first. */
export async function scrollUntil(
  batch: Batch,
  isWanted: (view: View) => Promise<boolean>,
  { at, direction, timeoutMs, effectMs = SURE_EFFECT_MS }: Search,
): Promise<boolean> {
  const [axis, side] =
    direction === 'up' || direction === 'down' ? (['y', 'height'] as const) : (['x', 'width'] as const);
  const deadline = performance.now() + timeoutMs;
  await batch.hover(at);
  let view = await batch.view('normal');
  for (let page = 0, notches = 1; !(await isWanted(view)); page++) {
    if (page === MOST_PAGES || performance.now() > deadline) return false;
    await batch.send((job) => scroll(job, notchesOf({ direction, notches }), at));
    const before = batch.beforeInput as Snapshot;
    if ((await batch.effect(effectMs)).outcome === 'no_change') return false;
    const next = await batch.view('normal');
    const shift = shiftBetween(view, next, axis);
    const pane = changedArea(before, await batch.snapshot());
    if (shift && pane) notches = clamp(Math.floor((pane[side] * PAGE_SHARE * notches) / shift), 1, MOST_NOTCHES_A_PAGE);
    view = next;
  }
  return true;
}
