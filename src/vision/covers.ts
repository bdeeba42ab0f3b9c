import type { Pixels, WindowId } from '../platform/types.js';
import { intersect, type Rect } from '../util/geometry.js';
import { blacken, copyPixels } from './pixels.js';

/** A part of a window that no picture may show, in desktop pixels. */
export interface Cover {
  window: WindowId;
  rect: Rect;
}

/** Lent pixels are read-only, so they are copied if any must go. */
export function covered(pixels: Pixels, covers: readonly Cover[]): Pixels {
  if (!covers.some(({ rect }) => intersect(rect, pixels.rect))) return pixels;
  const copy = copyPixels(pixels);
  for (const { rect } of covers) blacken(copy, rect);
  return copy;
}
