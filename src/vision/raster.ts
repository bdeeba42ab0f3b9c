import type { Pixels } from '../platform/types.js';
import { intersect, type Rect, type Size } from '../util/geometry.js';
import { rgbToGray, rowConverter } from '../util/pixel-loops.js';

/** Packed pixels with no padding: grey, or red, green and blue. */
export interface Raster extends Size {
  channels: 1 | 3;
  data: Buffer;
}

/** `rect` is the part of the desktop that it shows. */
export type Shot<T> = T & { rect: Rect };

/** Some rows of a picture. `bottom` is left out. */
export interface Strip {
  top: number;
  bottom: number;
}

type RowUse = (row: Uint8Array, at: number, y: number) => void;

/** Calls `use` with each row that the pixels have of `area`, converted, and its place in a raster of `rect`. */
function eachRow(pixels: Pixels, channels: 1 | 3, rect: Rect, area: Rect, use: RowUse): void {
  const part = intersect(pixels.rect, area);
  if (!part) return;
  const convert = rowConverter(pixels.data, part.width, channels);
  for (let y = part.y; y < part.y + part.height; y++) {
    const from = (y - pixels.rect.y) * pixels.stride + (part.x - pixels.rect.x) * 4;
    use(convert(from), ((y - rect.y) * rect.width + part.x - rect.x) * channels, y - rect.y);
  }
}

/** Copies lent pixels into a raster of `rect`. What they do not cover is black. `spare` is used if it has the size. */
export function toRaster(pixels: Pixels, channels: 1 | 3, rect: Rect = pixels.rect, spare?: Buffer): Raster {
  const { width, height } = rect;
  const bytes = width * height * channels;
  const data = spare?.length === bytes ? spare : Buffer.allocUnsafeSlow(bytes);
  const part = intersect(pixels.rect, rect);
  if (part?.width !== width || part.height !== height) data.fill(0);
  eachRow(pixels, channels, rect, rect, (row, at) => data.set(row, at));
  return { width, height, channels, data };
}

/** Brings some rows of a raster that `toRaster` made of the same layout up to date, and gives those that were not. */
export function updateRaster({ channels, data }: Raster, pixels: Pixels, rect: Rect, { top, bottom }: Strip): number[] {
  const changed: number[] = [];
  eachRow(pixels, channels, rect, { ...rect, y: rect.y + top, height: bottom - top }, (row, at, y) => {
    if (data.compare(row, 0, row.length, at, at + row.length) === 0) return;
    data.set(row, at);
    changed.push(y);
  });
  return changed;
}

export function toGray(raster: Raster): Raster {
  return raster.channels === 1 ? raster : { ...raster, channels: 1, data: rgbToGray(raster.data) };
}

/** The part of a picture that shows `area`, or undefined if none does. */
export function crop(shot: Shot<Raster>, area: Rect): Shot<Raster> | undefined {
  const rect = intersect(shot.rect, area);
  if (!rect) return undefined;
  const { width, height } = rect;
  const { channels } = shot;
  const data = Buffer.allocUnsafe(width * height * channels);
  for (let row = 0; row < height; row++) {
    const start = ((rect.y - shot.rect.y + row) * shot.width + rect.x - shot.rect.x) * channels;
    shot.data.copy(data, row * width * channels, start, start + width * channels);
  }
  return { width, height, channels, data, rect };
}
