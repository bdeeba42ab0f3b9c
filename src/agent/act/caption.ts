/** Finds the field that a caption belongs to, where no tree ties the two together. */

import type { Point, Rect } from '../../util/geometry.js';
import { centerOf, contains } from '../../util/geometry.js';
import type { Element } from '../see/element.js';
import { is, TOGGLES } from '../see/element.js';
import { liesBelowPaneOf } from '../see/panes.js';
import type { Aim } from './aim.js';
import type { Batch } from './batch.js';
import { fieldBeside } from './field-box.js';

const TALL_LINES = 3;

/** If the target is only text, the outlined box beside or below it, which is taken to be its field. */
export async function boxBeside(batch: Batch, { element, rect }: Aim): Promise<Rect | undefined> {
  const box = element?.role === 'text' && rect ? fieldBeside((await batch.snapshot()).pixels, rect) : undefined;
  if (!element || !box || liesBelowPaneOf(element, box)) return undefined;
  // The gap between two outlines looks like a box too, and a click there would work whatever lies in it.
  const isInTheWay = (each: Element): boolean =>
    TOGGLES.has(each.role) && !is(each, 'offscreen') && !!each.rect && contains(each.rect, centerOf(box));
  return (await batch.view('tree')).elements.some(isInTheWay) ? undefined : box;
}

/** Whether the box beside a caption has room for several lines. */
export function isTall(box: Rect, { rect }: Aim): boolean {
  return rect !== undefined && box.height > TALL_LINES * rect.height;
}

export async function fieldPoint(batch: Batch, target: Aim): Promise<Point> {
  const box = await boxBeside(batch, target);
  return box ? centerOf(box) : target.point;
}
