// A word counts once, when it matches exactly and its item's box overlaps its line's box.
import type { Box, RgbImage } from '../../src/ocr/types.js';

export interface Line {
  text: string;
  box: Box;
}

export interface Labels {
  lines: Line[];
  ignore?: Box[];
  byCharacter?: boolean;
}

export interface Sample extends Labels {
  name: string;
  png: Buffer;
  image: RgbImage;
  heldOut?: boolean;
}

interface Counts {
  labelled: number;
  missed: string[];
  wrong: string[];
}

export interface Score extends Counts {
  recall: number;
  precision: number;
}

const UNSPACED = /[\u3000-\u9fff\uff00-\uffef]/g;

/** Chinese and Japanese have no spaces, so on generated pages each of their characters is a word. */
function wordsOf(text: string, byCharacter: boolean): string[] {
  return (byCharacter ? text.replace(UNSPACED, ' $& ') : text).split(/\s+/).filter(Boolean);
}

export function centreOf([x, y, width, height]: Box): Box {
  return [x + width / 2, y + height / 2, 0, 0];
}

export function overlap([ax, ay, aWidth, aHeight]: Box, [bx, by, bWidth, bHeight]: Box): boolean {
  return ax < bx + bWidth && bx < ax + aWidth && ay < by + bHeight && by < ay + aHeight;
}

export function score(items: Line[], { lines, ignore = [], byCharacter = false }: Labels): Score {
  const unread = lines.flatMap(({ text, box }) => wordsOf(text, byCharacter).map((word) => ({ word, box })));
  const labelled = unread.length;
  const wrong: string[] = [];
  for (const { text, box } of items) {
    if (ignore.some((area) => overlap(centreOf(box), area))) continue;
    for (const word of wordsOf(text, byCharacter)) {
      const index = unread.findIndex((label) => label.word === word && overlap(label.box, box));
      if (index >= 0) unread.splice(index, 1);
      else wrong.push(word);
    }
  }
  return withRates({ labelled, missed: unread.map(({ word }) => word), wrong });
}

export function total(scores: Score[]): Score {
  return withRates({
    labelled: scores.reduce((sum, { labelled }) => sum + labelled, 0),
    missed: scores.flatMap(({ missed }) => missed),
    wrong: scores.flatMap(({ wrong }) => wrong),
  });
}

function withRates(counts: Counts): Score {
  const right = counts.labelled - counts.missed.length;
  return { ...counts, recall: right / counts.labelled, precision: right / (right + counts.wrong.length || 1) };
}
