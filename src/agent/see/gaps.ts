/** Finds where labels stand side by side in what OCR took for one line. Its word boxes touch, so only pixels tell. */
import { centerOf, intersect, union } from '../../util/geometry.js';
import type { Raster, Shot } from '../../vision/raster.js';
import type { Word } from './element.js';

/** More than a space leaves blank: in a font of fixed width, and between narrow letters in any other. */
const LABEL_GAP = { characters: 1.6, heights: 0.65 };
const LEAST_INK_CONTRAST = 40;

/** The most columns in a row, between two words' middles, that have one colour each. A button's side counts as blank. */
function blankBetween(shot: Shot<Raster>, left: Word, right: Word): number {
  const area = intersect(union([left.rect, right.rect]), shot.rect);
  if (!area) return 0;
  const { data, width, channels, rect } = shot;
  const isBlank = (x: number): boolean => {
    const top = (area.y - rect.y) * width + x - rect.x;
    for (let row = 1; row < area.height; row++) {
      for (let channel = 0; channel < channels; channel++) {
        const contrast =
          Number(data[(top + row * width) * channels + channel]) - Number(data[top * channels + channel]);
        if (Math.abs(contrast) >= LEAST_INK_CONTRAST) return false;
      }
    }
    return true;
  };
  let [run, longest] = [0, 0];
  for (let x = centerOf(left.rect).x; x < centerOf(right.rect).x; x++) {
    run = isBlank(x) ? run + 1 : 0;
    longest = Math.max(longest, run);
  }
  // Blank all the way is text too faint to be measured.
  return longest === centerOf(right.rect).x - centerOf(left.rect).x ? 0 : longest;
}

/** The same words, with those marked that begin a new label. */
export function withGaps(words: readonly Word[], shot: Shot<Raster>): Word[] {
  if (words.length < 2) return [...words];
  // In a right-to-left line the order of reading is not that of the screen.
  const shown = words.toSorted((a, b) => a.rect.x - b.rect.x);
  const gaps = shown.map((word, index) => (index === 0 ? 0 : blankBetween(shot, shown[index - 1] as Word, word)));
  const line = union(words.map(({ rect }) => rect));
  const inked = gaps.reduce((width, gap) => width - gap, line.width);
  const characterWidth = inked / words.map(({ text }) => text.replace(/\p{Mn}/gu, '')).join('').length;
  const least = Math.max(LABEL_GAP.characters * characterWidth, LABEL_GAP.heights * line.height);
  const labelOf = (word: Word): number => gaps.slice(0, shown.indexOf(word) + 1).findLastIndex((gap) => gap >= least);
  return words.map((word, index) =>
    labelOf(word) === labelOf(words[index - 1] ?? word) ? word : { ...word, isApart: true },
  );
}
