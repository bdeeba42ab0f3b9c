import { expect, test } from 'vitest';
import type { Glyph } from '../../../src/ocr/ctc.js';
import { hasRarePrice, placesForSigns } from '../../../src/ocr/prices.js';

/** Six pixels apart, at a cap height of ten. A `_` is a character that the recogniser passed over. */
const glyphsOf = (text: string, confidence = 1): Glyph[] =>
  [...text].map((each, index) => ({ text: each, x: 6 * index + 3, confidence })).filter((each) => each.text !== '_');
const placesIn = (text: string, confidence = 1) =>
  placesForSigns(glyphsOf(text, confidence), { left: 0, right: 6 * text.length, middle: 0, capHeight: 10, score: 1 });

test('a number is read again if it may have lost a sign, or has its likeness', () => {
  const texts = ['8350', '_350', '350 _', 'Total _350', 'P350', '350 d', '350', 'Page 12 of 35', '2031-04-18', '8:30'];
  expect(texts.filter((text) => placesIn(text).length > 0)).toEqual(texts.slice(0, 6));
  expect(placesIn('350', 0.9)).toHaveLength(1);
});

test('of a long line, only the end of the number is read again', () => {
  expect(placesIn('The total of this order is P350 with tax')).toMatchObject([{ left: 149, right: 193 }]);
});

test('the second reading counts only with a sure sign next to a digit', () => {
  const texts = ['฿350', '350 ₫', '₺odzi', '$350'];
  expect(texts.filter((text) => hasRarePrice(glyphsOf(text)))).toEqual(['฿350', '350 ₫']);
  expect(hasRarePrice(glyphsOf('฿350', 0.3))).toBe(false);
});
