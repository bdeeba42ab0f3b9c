/** Undoes Unicode's bidirectional algorithm: from the order on the screen to the order of reading. */
import { isRightToLeft, RIGHT_TO_LEFT_LETTER } from '../../util/direction.js';
import type { Glyph } from '../ctc.js';

const MIRRORS = '()[]{}<>«»';

export function mirrored(text: string): string {
  const index = text.length === 1 ? MIRRORS.indexOf(text) : -1;
  return index < 0 ? text : MIRRORS.charAt(index ^ 1);
}

/** One letter for each glyph: Right-to-left, Left-to-right, Digit, Separator, Unit, a bracket, or Other. */
function classOf({ text }: Glyph): string {
  if (/\p{Nd}/u.test(text)) return 'D';
  if (RIGHT_TO_LEFT_LETTER.test(text) || /[\p{M}،؛؟]/u.test(text)) return 'R';
  if (/\p{L}/u.test(text)) return 'L';
  if (/[.,:/+-]/.test(text)) return 'S';
  if (/[%#°\p{Sc}]/u.test(text)) return 'U';
  return /[()]/.test(text) ? text : 'O';
}

/** Latin words with all that lies between them and the numbers after them, or else one number. */
const LEFT_TO_RIGHT_RUN = /D*L(?:[^R]*[LD]U*)?(?:(?<=[LD]O*\([^()R]*)\))?|U*D+(?:SD+)*U*/g;
const RIGHT_TO_LEFT_RUN = /R(?:[^L]*R)?/g;

/** The pieces of `glyphs` from left to right, with those that match changed by `inside` and the rest by `outside`. */
function pieces(glyphs: Glyph[], run: RegExp, inside: Reorder, outside: Reorder): Glyph[][] {
  const result: Glyph[][] = [];
  let from = 0;
  for (const { index, 0: match } of glyphs.map(classOf).join('').matchAll(run)) {
    result.push(outside(glyphs.slice(from, index)), inside(glyphs.slice(index, index + match.length)));
    from = index + match.length;
  }
  return [...result, outside(glyphs.slice(from))];
}

type Reorder = (glyphs: Glyph[]) => Glyph[];

const kept: Reorder = (glyphs) => glyphs;
const turned: Reorder = (glyphs) => glyphs.map((glyph) => ({ ...glyph, text: mirrored(glyph.text) })).reverse();
const fromTheRight: Reorder = (glyphs) => pieces(glyphs, LEFT_TO_RIGHT_RUN, kept, turned).reverse().flat();

/** `glyphs` run from left to right, and their brackets are as they look. */
export function logicalOrder(glyphs: Glyph[]): Glyph[] {
  const text = glyphs.map((glyph) => glyph.text).join('');
  if (!RIGHT_TO_LEFT_LETTER.test(text)) return glyphs;
  const startsInScript = RIGHT_TO_LEFT_LETTER.test(/\p{L}/u.exec(text)?.[0] ?? '');
  const endsInScript = RIGHT_TO_LEFT_LETTER.test(text.match(/\p{L}/gu)?.at(-1) ?? '');
  if ((startsInScript && endsInScript) || isRightToLeft(text)) return fromTheRight(glyphs);
  return pieces(glyphs, RIGHT_TO_LEFT_RUN, fromTheRight, kept).flat();
}
