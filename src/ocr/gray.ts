import { clamp, type Rect, type Size } from '../util/geometry.js';

export interface GrayImage extends Size {
  data: Uint8Array;
}

/** A copy of `area`, which must overlap the picture. Beyond the picture's edge, the edge repeats. */
export function cut(image: GrayImage, { x, y, width, height }: Rect, room?: Uint8Array): GrayImage {
  const data = room?.subarray(0, width * height) ?? new Uint8Array(width * height);
  const [from, to] = [Math.max(0, x), Math.min(image.width, x + width)];
  for (let row = 0; row < height; row++) {
    const source = clamp(y + row, 0, image.height - 1) * image.width;
    const target = row * width - x;
    data.set(image.data.subarray(source + from, source + to), target + from);
    if (from > x) data.fill(image.data[source] as number, target + x, target + from);
    if (to < x + width) data.fill(image.data[source + to - 1] as number, target + to, target + x + width);
  }
  return { width, height, data };
}

/** A quarter as wide and as high. Only large text matters there, so four pixels stand for each sixteen. */
export function quarterSize(image: GrayImage): GrayImage {
  const [width, height] = [image.width >> 2, image.height >> 2];
  const data = new Uint8Array(width * height);
  const pair = (at: number): number => (image.data[at] as number) + (image.data[at + 2] as number);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const at = 4 * (y * image.width + x);
      data[y * width + x] = (pair(at + image.width) + pair(at + 3 * image.width)) >> 2;
    }
  }
  return { width, height, data };
}

/** For each output pixel along one axis, `count` source positions and their weights. */
interface Taps {
  count: number;
  sources: Int32Array;
  weights: Float32Array;
}

function triangle(distance: number): number {
  return Math.max(0, 1 - Math.abs(distance));
}

/** A triangle filter that widens when shrinking, as in Pillow, which made the training pictures. */
function tapsFor(start: number, length: number, outputs: number, limit: number): Taps {
  const step = length / outputs;
  const radius = Math.max(1, step);
  const count = Math.ceil(2 * radius);
  const sources = new Int32Array(outputs * count);
  const weights = new Float32Array(outputs * count);
  for (let output = 0; output < outputs; output++) {
    const centre = start + (output + 0.5) * step - 0.5;
    const first = Math.floor(centre - radius) + 1;
    let total = 0;
    for (let tap = 0; tap < count; tap++) total += triangle((first + tap - centre) / radius);
    for (let tap = 0; tap < count; tap++) {
      sources[output * count + tap] = clamp(first + tap, 0, limit - 1);
      weights[output * count + tap] = triangle((first + tap - centre) / radius) / total;
    }
  }
  return { count, sources, weights };
}

/** Mixes the picture's rows for one row of the result, from the column `left` on. */
function mixRows({ data, width }: GrayImage, down: Taps, y: number, left: number, row: Float32Array): void {
  const startOf = (tap: number): number => (down.sources[y * down.count + tap] as number) * width + left;
  const weightOf = (tap: number): number => down.weights[y * down.count + tap] as number;
  const [upper, lower, upperWeight, lowerWeight] = [startOf(0), startOf(1), weightOf(0), weightOf(1)];
  // There are always two taps, and more only for large text.
  for (let x = 0; x < row.length; x++) {
    row[x] = (data[upper + x] as number) * upperWeight + (data[lower + x] as number) * lowerWeight;
  }
  for (let tap = 2; tap < down.count; tap++) addRow(row, data, startOf(tap), weightOf(tap));
}

function addRow(sums: Float32Array, shades: Uint8Array, start: number, weight: number): void {
  if (weight === 0) return;
  for (let x = 0; x < sums.length; x++) sums[x] = (sums[x] as number) + (shades[start + x] as number) * weight;
}

/** `row` starts at the first tap's source. */
function scaleRow(row: Float32Array, { count, sources, weights }: Taps, target: Float32Array, start: number): void {
  const left = sources[0] as number;
  // Most text is enlarged, which takes two taps, and is faster without the inner loop.
  if (count === 2) {
    for (let at = start, tap = 0; tap < sources.length; at++, tap += 2) {
      const first = (row[(sources[tap] as number) - left] as number) * (weights[tap] as number);
      target[at] = first + (row[(sources[tap + 1] as number) - left] as number) * (weights[tap + 1] as number);
    }
    return;
  }
  for (let at = start, tap = 0; tap < sources.length; at++) {
    let sum = 0;
    for (const end = tap + count; tap < end; tap++) {
      sum += (row[(sources[tap] as number) - left] as number) * (weights[tap] as number);
    }
    target[at] = sum;
  }
}

/** Scales `area`, which may be fractional, to `size`. Beyond the picture's edge, the edge repeats. */
export function resample(image: GrayImage, area: Rect, size: Size): Float32Array {
  const across = tapsFor(area.x, area.width, size.width, image.width);
  const down = tapsFor(area.y, area.height, size.height, image.height);
  const left = across.sources[0] as number;
  const row = new Float32Array((across.sources.at(-1) as number) - left + 1);
  const result = new Float32Array(size.width * size.height);
  for (let y = 0; y < size.height; y++) {
    mixRows(image, down, y, left, row);
    scaleRow(row, across, result, y * size.width);
  }
  return result;
}
