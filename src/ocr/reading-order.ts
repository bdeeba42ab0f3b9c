import { isRightToLeft, RIGHT_TO_LEFT_LETTER } from '../util/direction.js';
import type { OcrItem } from './types.js';

const middleOf = ({ box: [, y, , height] }: OcrItem): number => y + height / 2;
const textOf = (items: readonly OcrItem[]): string => items.map(({ text }) => text).join(' ');

/** Rows from top to bottom, and each row in the direction of its script. */
export function inReadingOrder(items: readonly OcrItem[]): OcrItem[] {
  const rows: OcrItem[][] = [];
  for (const item of items.toSorted((a, b) => middleOf(a) - middleOf(b))) {
    const row = rows.at(-1);
    if (row?.[0] && sameRow(row[0], item)) row.push(item);
    else rows.push([item]);
  }
  const amongRightToLeft = isRightToLeft(textOf(items));
  return rows.flatMap((row) => {
    row.sort((a, b) => a.box[0] - b.box[0]);
    return startsAtRight(textOf(row), amongRightToLeft) ? row.reverse() : row;
  });
}

/** In a table under Arabic headings, a row of numbers or of file names and one Arabic date runs as they do. */
function startsAtRight(row: string, amongRightToLeft: boolean): boolean {
  return amongRightToLeft ? RIGHT_TO_LEFT_LETTER.test(row) || !/\p{L}/u.test(row) : isRightToLeft(row);
}

function sameRow(a: OcrItem, b: OcrItem): boolean {
  return Math.abs(middleOf(a) - middleOf(b)) < Math.min(a.box[3], b.box[3]) / 2;
}
