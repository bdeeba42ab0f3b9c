import type { Point, Rect } from '../../src/util/geometry.js';

export { boxOf, centerOf, contains } from '../../src/util/geometry.js';
export type { Point, Rect };

export function fromBox([x = 0, y = 0, width = 0, height = 0]: readonly number[]): Rect {
  return { x, y, width, height };
}

export function fromEdges([left = 0, top = 0, right = 0, bottom = 0]: readonly number[]): Rect {
  return { x: left, y: top, width: right - left, height: bottom - top };
}

/** Both pixels are inside it. */
export function between(a: Point, b: Point): Rect {
  return fromEdges([Math.min(a.x, b.x), Math.min(a.y, b.y), Math.max(a.x, b.x) + 1, Math.max(a.y, b.y) + 1]);
}

/** A place on the picture, from 0 to 1 each way, whatever the zoom. A drag may take it beyond. */
export interface Spot {
  across: number;
  down: number;
}

export function spotOf({ clientX, clientY, currentTarget }: MouseEvent): Spot {
  const { left, top, width, height } = (currentTarget as Element).getBoundingClientRect();
  return { across: (clientX - left) / width, down: (clientY - top) / height };
}

/** The nearest desktop pixel of a picture that shows `area`. */
export function pointAt({ across, down }: Spot, area: Rect): Point {
  const pixel = (share: number, size: number): number => Math.max(0, Math.min(size - 1, Math.floor(share * size)));
  return { x: area.x + pixel(across, area.width), y: area.y + pixel(down, area.height) };
}

/** The style that lays a part of the desktop over a picture of `area`. */
export function placeOn(area: Rect, { x, y, width = 0, height = 0 }: Point & Partial<Rect>): Record<string, string> {
  const percent = (part: number, whole: number): string => `${(100 * part) / whole}%`;
  return {
    left: percent(x - area.x, area.width),
    top: percent(y - area.y, area.height),
    width: percent(width, area.width),
    height: percent(height, area.height),
  };
}
