/** Sets a slider to a number. No tree tells where on the track a number lies, so it is found by moving and reading. */

import { desktopRect } from '../../../desktop/surfaces.js';
import { drag } from '../../../input/mouse.js';
import { invalidArgument } from '../../../protocol/errors.js';
import { centerOf, clamp, type Rect } from '../../../util/geometry.js';
import type { Element } from '../../see/element.js';
import type { Batch } from '../batch.js';
import { awaitRest, readBack } from '../find.js';
import { clickAt } from '../mouse.js';
import type { StepOutcome } from '../outcome.js';
import { press } from '../press.js';
import { notConfirmed } from '../target-errors.js';

const MOST_MOVES = 10;
const FIRST_DRAG_PIXELS = 40;
const MOVE_MS = 2500;
/** For a last move that is told after the slider seemed to rest. */
const LATE_MS = 1000;
const MOST_KEYS = 200;

const numberOf = ({ value }: Element): number => Number.parseFloat(value ?? '');
const isAt = (slider: Element, wanted: number): boolean => Math.abs(numberOf(slider) - wanted) < 1e-6;

/** The slider after it has moved, or as it was if it has not. */
async function afterMove(batch: Batch, slider: Element): Promise<Element> {
  await readBack(batch, slider, ({ value }) => value !== slider.value, MOVE_MS);
  return awaitRest(batch, slider);
}

/** For a slider whose element is its knob. Each drag measures the scale for the next. */
async function dragKnob(batch: Batch, start: Element, wanted: number): Promise<Element> {
  const bounds = batch.window?.rect ?? (await desktopRect(batch.context));
  let slider = start;
  let pixels = Math.sign(wanted - numberOf(slider)) * FIRST_DRAG_PIXELS;
  let axis: 'x' | 'y' = 'x';
  for (let moves = 0; moves < MOST_MOVES && slider.rect && !isAt(slider, wanted); moves++) {
    const from = centerOf(slider.rect);
    const last = bounds[axis] + (axis === 'x' ? bounds.width : bounds.height) - 1;
    const to = { ...from, [axis]: clamp(from[axis] + pixels, bounds[axis], last) };
    await batch.send((job) => drag(job, { path: [from, to], button: 'left' }));
    const moved = await afterMove(batch, slider);
    const gained = numberOf(moved) - numberOf(slider);
    slider = moved;
    if (gained !== 0) pixels = Math.round(((wanted - numberOf(slider)) * (to[axis] - from[axis])) / gained);
    else if (moves === 0) [axis, pixels] = ['y', -pixels];
    else break;
  }
  return slider;
}

/** For a slider whose element is its track. Page keys cover the distance, and arrows the rest. */
async function stepWithKeys(batch: Batch, start: Element, wanted: number): Promise<Element> {
  await clickAt(batch, centerOf(start.rect as Rect));
  let slider = await afterMove(batch, start);
  for (const [more, less] of [['pageup', 'pagedown'] as const, ['right', 'left'] as const]) {
    if (isAt(slider, wanted)) break;
    const [key, opposite] = wanted > numberOf(slider) ? [more, less] : [less, more];
    await press(batch, key);
    const moved = await afterMove(batch, slider);
    const presses = Math.round((wanted - numberOf(moved)) / (numberOf(moved) - numberOf(slider)));
    slider = moved;
    if (!Number.isFinite(presses) || presses === 0) continue;
    await press(batch, presses > 0 ? key : opposite, { repeat: Math.min(MOST_KEYS, Math.abs(presses)) });
    slider = await afterMove(batch, slider);
  }
  return slider;
}

export function numberFor(slider: Element, option: string): number {
  const wanted = Number(option);
  if (!Number.isFinite(wanted)) throw invalidArgument('option', 'must be a number for a slider');
  if (Number.isNaN(numberOf(slider))) throw invalidArgument('option', 'this slider tells no value', 'Drag it.');
  return wanted;
}

export async function confirmNumber(
  batch: Batch,
  slider: Element,
  wanted: number,
  timeoutMs?: number,
): Promise<StepOutcome> {
  const { isRight, now = slider } = await readBack(batch, slider, (each) => isAt(each, wanted), timeoutMs);
  if (isRight) return { outcome: 'confirmed' };
  throw notConfirmed('The slider could not be brought to that number.', now.value);
}

export async function setSlider(batch: Batch, slider: Element, option: string): Promise<StepOutcome> {
  const wanted = numberFor(slider, option);
  if (isAt(slider, wanted)) return { outcome: 'confirmed' };
  const { width, height } = slider.rect as Rect;
  const isTrack = Math.max(width, height) > 2.5 * Math.min(width, height);
  const atRest = await (isTrack ? stepWithKeys : dragKnob)(batch, slider, wanted);
  return confirmNumber(batch, atRest, wanted, LATE_MS);
}
