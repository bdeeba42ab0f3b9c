import type { Rect } from '../util/geometry.js';
import { type GrayImage, resample } from './gray.js';
import { areaOf, type TextLine } from './text-line.js';

/** How a recogniser wants a line drawn. Lengths are in the model's pixels. */
export interface LineFormat {
  height: number;
  capHeight: number;
  baseline: number;
  /** Horizontal scale over vertical scale. */
  stretch: number;
  /** On each side, in cap heights. */
  margin: number;
  /** Columns to one frame of the model's output. */
  frameWidth: number;
}

interface LinePicture {
  /** The background is near 0, and ink near 1, whatever their shades. */
  ink: Float32Array;
  width: number;
  /** The part of the screen that it shows. */
  area: Rect;
}

function median(values: Float32Array): number {
  const steps = 4;
  const counts = new Uint32Array(256 * steps);
  for (let at = 0; at < values.length; at++) {
    const bin = ((values[at] as number) * steps + 0.5) | 0;
    counts[bin] = (counts[bin] as number) + 1;
  }
  let bin = 0;
  for (let seen = counts[0] as number; seen < values.length / 2; seen += counts[bin] as number) bin++;
  return bin / steps;
}

/** The same rule as `_normalise` in training/samples.py. `body` is the rows that the capitals span. */
function normalise(pixels: Float32Array, body: Float32Array): void {
  const background = median(body);
  let [squares, cubes] = [0, 0];
  for (let at = 0; at < body.length; at++) {
    const difference = (body[at] as number) - background;
    squares += difference * difference;
    cubes += difference * difference * difference;
  }
  const gain = (cubes >= 0 ? 1 : -1) / (3 * Math.sqrt(squares / body.length) + 2);
  for (let at = 0; at < pixels.length; at++) {
    const ink = ((pixels[at] as number) - background) * gain;
    // Faster than `Math.min` and `Math.max`.
    pixels[at] = Math.abs(ink) > 2 ? 2 * Math.sign(ink) : ink;
  }
}

function blankMargins(ink: Float32Array, width: number, margin: number): void {
  for (let row = 0; row < ink.length && margin > 0; row += width) {
    ink.fill(0, row, row + margin).fill(0, row + width - margin, row + width);
  }
}

export function pictureOf(image: GrayImage, line: TextLine, format: LineFormat): LinePicture {
  const { height, capHeight, baseline, frameWidth } = format;
  const above = baseline / capHeight - 0.5;
  const area = areaOf(line, { beside: format.margin, above, below: height / capHeight - above });
  const width = Math.ceil(((area.width * height) / area.height / frameWidth) * format.stretch) * frameWidth;
  const ink = resample(image, area, { width, height });
  normalise(ink, ink.subarray(Math.floor(baseline - capHeight) * width, Math.ceil(baseline) * width));
  // One pixel of the screen is spared, for the soft edge of the first and last letters.
  if (line.isCutOut) blankMargins(ink, width, Math.floor(((line.left - 1 - area.x) * width) / area.width));
  return { ink, width, area };
}

/** Takes back the blur of enlarging, in which the dots and marks of small letters run together. */
export function sharpened({ ink, width, area }: LinePicture, amount: number): Float32Array {
  const reach = Math.max(1, Math.round(width / area.width));
  const sharp = ink.slice();
  for (let at = reach * width; at < ink.length - reach * width; at++) {
    const across = (ink[at - reach] as number) + (ink[at + reach] as number);
    const down = (ink[at - reach * width] as number) + (ink[at + reach * width] as number);
    sharp[at] = (1 + amount) * (ink[at] as number) - (amount * (across + down)) / 4;
  }
  return sharp;
}

/** Black on white from -1 to 1, as models trained on paper expect. */
export function blackOnWhite(ink: Float32Array, gain: number): Float32Array {
  const paper = new Float32Array(ink.length);
  for (let at = 0; at < ink.length; at++) paper[at] = Math.max(-1, Math.min(1, 1 - gain * (ink[at] as number)));
  return paper;
}
