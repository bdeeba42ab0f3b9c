import { ScreenControlError } from '../../protocol/errors.js';
import { centerOf, contains, type Point, type Rect, type Size } from '../../util/geometry.js';
import type { Monitor } from '../types.js';

/** What a compositor tells about a monitor. */
export interface OutputState {
  /** In the compositor's own units, which at 200% are usually two pixels each. */
  logical: Rect;
  /** The pixels of its video mode, before any rotation. */
  mode: Size;
  /** Quarter turns, plus four when mirrored. */
  transform: number;
  /** The whole-number scale at which programs draw for it. */
  bufferScale: number;
}

export type PlacedOutput<T extends OutputState = OutputState> = T &
  Monitor & {
    /** Desktop pixels to one of the compositor's units. */
    density: number;
  };

/**
 * Lays monitors out in physical pixels, for which Wayland has no common plane. Distances between them are multiplied
 * by the highest density, so each keeps its own pixels and none overlap. Mixed scales leave gaps.
 */
export function arrange<T extends OutputState>(outputs: T[]): PlacedOutput<T>[] {
  const sized = outputs.map((output) => {
    const { width, height } = output.mode;
    const size = output.transform % 2 === 0 ? { width, height } : { width: height, height: width };
    return { output, size, density: size.width / output.logical.width };
  });
  const highest = Math.max(...sized.map(({ density }) => density));
  // Wayland has no primary monitor. The one nearest the origin stands for it.
  const distance = ({ logical }: T): number => Math.abs(logical.x) + Math.abs(logical.y);
  sized.sort((a, b) => distance(a.output) - distance(b.output));
  return sized.map(({ output, size, density }, index) => ({
    ...output,
    rect: { x: Math.round(output.logical.x * highest), y: Math.round(output.logical.y * highest), ...size },
    primary: index === 0,
    // Without fractional scaling, GNOME counts in pixels and only has programs draw larger.
    scale: density === 1 ? output.bufferScale : Math.round(density * 100) / 100,
    density,
  }));
}

export function toMonitor({ rect, primary, scale }: PlacedOutput): Monitor {
  return { rect, primary, scale };
}

export function outputAt<T extends PlacedOutput>(outputs: T[], point: Point): T {
  const output = outputs.find(({ rect }) => contains(rect, point));
  if (!output) throw new ScreenControlError('INVALID_ARGUMENT', `The point ${point.x},${point.y} is on no monitor.`);
  return output;
}

/** Where a pixel lies in the compositor's units, from its monitor's corner. Nudged inwards against rounding. */
export function withinOutput({ rect, density }: PlacedOutput, point: Point): Point {
  const NUDGE = 0.1;
  return { x: (point.x - rect.x + NUDGE) / density, y: (point.y - rect.y + NUDGE) / density };
}

/** The monitor that holds most of a rectangle in the compositor's units, or else the nearest. */
export function outputOf<T extends PlacedOutput>(outputs: T[], logical: Rect): T {
  const middle = centerOf(logical);
  const distance = (output: T): number => {
    const { x, y } = centerOf(output.logical);
    return contains(output.logical, middle) ? 0 : Math.hypot(x - middle.x, y - middle.y);
  };
  return outputs.reduce((best, output) => (distance(output) < distance(best) ? output : best));
}

function convert(rect: Rect, from: Point, to: Point, factor: number): Rect {
  return {
    x: Math.round(to.x + (rect.x - from.x) * factor),
    y: Math.round(to.y + (rect.y - from.y) * factor),
    width: Math.round(rect.width * factor),
    height: Math.round(rect.height * factor),
  };
}

export function toDesktop(outputs: PlacedOutput[], logical: Rect): Rect {
  const output = outputOf(outputs, logical);
  return convert(logical, output.logical, output.rect, output.density);
}

/** The monitor under the middle of a rectangle on the desktop, or else the primary. */
export function outputUnder<T extends PlacedOutput>(outputs: T[], rect: Rect): T {
  return outputs.find((output) => contains(output.rect, centerOf(rect))) ?? (outputs[0] as T);
}

export function toLogical(outputs: PlacedOutput[], rect: Rect): Rect {
  const output = outputUnder(outputs, rect);
  return convert(rect, output.rect, output.logical, 1 / output.density);
}
