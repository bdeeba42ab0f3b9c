/** The recogniser knows few currency signs. It drops the others, or gives the letter or digit that is most like them. */
import { type Glyph, textOf } from './ctc.js';
import type { TextLine } from './text-line.js';

const SURE = { ofDigit: 0.999, ofSign: 0.65 };
/** In cap heights, from a digit's centre: to the line's end, and to the next character's centre. */
const ROOM_FOR_SIGN = { atEnd: 0.7, between: 1.4 };
/** In cap heights, to each side of a number's end. */
const REACH = 2.2;
const NUMBER = /\d(?:[\d.,:/-]*\d)?%?/g;
const NO_PRICE = /[:%]|[/-].*[/-]/;
/** What stands beside a number and is no currency's likeness: usual punctuation, or a word beyond a space. */
const PLAIN = { before: /(^|[^\s\d]{2} )$/, after: /^($|[.,:)]| [^\s\d]{2})/ };
const RARE_SIGN = /(?![$€£])\p{Sc}/u;

/** Whether the digit at `index`, which ends a number on the side `step`, may be a sign or stand beside a lost one. */
function isOpenEnd(glyphs: readonly Glyph[], index: number, step: 1 | -1, line: TextLine): boolean {
  const { x, confidence, text } = glyphs[index] as Glyph;
  const next = glyphs[index + (glyphs[index + step]?.text === ' ' ? 2 : 1) * step];
  const room = Math.abs((next?.x ?? (step > 0 ? line.right : line.left)) - x) / line.capHeight;
  // The recogniser can be quite sure that `฿` is an 8.
  return confidence < SURE.ofDigit || room > ROOM_FOR_SIGN[next ? 'between' : 'atEnd'] || (text === '8' && step < 0);
}

/** The parts of a line, each around one end of a number, where a currency sign may have been lost or misread. */
export function placesForSigns(glyphs: readonly Glyph[], line: TextLine): TextLine[] {
  const text = textOf(glyphs);
  const ends: number[] = [];
  for (const { index: first, 0: number } of text.matchAll(NUMBER)) {
    if (NO_PRICE.test(number)) continue;
    const last = first + number.length - 1;
    if (!PLAIN.before.test(text.slice(0, first)) || isOpenEnd(glyphs, first, -1, line)) ends.push(first);
    if (!PLAIN.after.test(text.slice(last + 1)) || isOpenEnd(glyphs, last, 1, line)) ends.push(last);
  }
  const reach = REACH * line.capHeight;
  if (ends.length > 0 && line.right - line.left < 2 * reach * ends.length) return [line];
  return ends
    .map((index) => (glyphs[index] as Glyph).x)
    .map((x) => ({ ...line, left: Math.max(line.left, x - reach), right: Math.min(line.right, x + reach) }));
}

/** Whether a reading surely has a price in one of the currencies that the recogniser lacks. */
export function hasRarePrice(glyphs: readonly Glyph[]): boolean {
  const shown = glyphs.filter(({ text }) => text !== ' ');
  return shown.some(({ text, confidence }, index) => {
    const isByDigit = /\d/.test(`${shown[index - 1]?.text}${shown[index + 1]?.text}`);
    return RARE_SIGN.test(text) && confidence >= SURE.ofSign && isByDigit;
  });
}
