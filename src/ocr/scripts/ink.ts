/** Where a line's ink is. The line finder learned no such scripts, and drops the ends of their lines. */
import { clamp } from '../../util/geometry.js';
import { cut, type GrayImage } from '../gray.js';
import type { TextLine } from '../text-line.js';

/** From `left` up to `right`, in pixels. */
export interface Span {
  left: number;
  right: number;
}

/** In cap heights, from the line's middle. */
const BAND = { above: 0.6, below: 0.75 };
/** In cap heights. */
const [WIDEST_SPACE, LONGEST_WORD] = [0.75, 8];
/** Of the line's strongest contrast. */
const LEAST_INK = 0.3;

/** Runs of columns with ink, in the line and beside it. */
export function blotsAround(image: GrayImage, line: TextLine): Span[] {
  const { left, right, middle, capHeight } = line;
  const { width } = image;
  const y = Math.round(middle - BAND.above * capHeight);
  const { data } = cut(image, { x: 0, y, width, height: Math.round(middle + BAND.below * capHeight) - y });
  // Within a column, so that a change of background is no ink, and nor is an upright border.
  const contrasts = Array.from({ length: width }, (_, column) => {
    let [darkest, lightest] = [255, 0];
    for (let at = column; at < data.length; at += width) {
      darkest = Math.min(darkest, data[at] as number);
      lightest = Math.max(lightest, data[at] as number);
    }
    return lightest - darkest;
  });
  const within = contrasts.slice(clamp(Math.floor(left), 0, width - 1), Math.ceil(right));
  const least = LEAST_INK * Math.max(...within);
  const blots: Span[] = [];
  for (const [x, contrast] of contrasts.entries()) {
    if (contrast <= least) continue;
    const last = blots.at(-1);
    if (last?.right === x) last.right++;
    else blots.push({ left: x, right: x + 1 });
  }
  // On a photograph every column has contrast.
  const reach = LONGEST_WORD * capHeight;
  return blots.map((blot) => ({
    left: blot.right > left && blot.left < left - reach ? left : blot.left,
    right: blot.left < right && blot.right > right + reach ? right : blot.right,
  }));
}

/** The blots of the line, and those beside it that no more than a space parts from it and that pass for text. */
export function blotsOf(line: TextLine, around: readonly Span[], isText: (blot: Span) => boolean): Span[] {
  let first = around.findIndex(({ right }) => right > line.left);
  let last = around.findLastIndex(({ left }) => left < line.right);
  if (first < 0 || last < first) return [];
  const joins = (inner: number, outer: number): boolean => {
    const [a, b] = [around[inner] as Span, around[outer]];
    return !!b && Math.max(a.left - b.right, b.left - a.right) <= WIDEST_SPACE * line.capHeight && isText(b);
  };
  while (joins(first, first - 1)) first--;
  while (joins(last, last + 1)) last++;
  return around.slice(first, last + 1);
}
