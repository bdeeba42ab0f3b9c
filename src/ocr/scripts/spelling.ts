/** Puts right what each of Tesseract's models writes in a form that no program uses. */
import { RIGHT_TO_LEFT_LETTER } from '../../util/direction.js';
import { type Glyph, textOf } from '../ctc.js';
import { mirrored } from './bidi.js';

type Spelling = (glyphs: Glyph[]) => Glyph[];

/** As the first recogniser writes them. Joiners do not show. */
const plain = (text: string): string =>
  text
    .replace(/[“”„]/, '"')
    .replace(/[‘’]/, "'")
    .replace(/\p{Cf}/gu, '');

const each =
  (respell: (text: string) => string): Spelling =>
  (glyphs) =>
    glyphs.map((glyph) => ({ ...glyph, text: respell(plain(glyph.text)) }));

/** The model knows ancient Greek too, and sees its many accents in the one that is left today. */
function modernGreek(text: string): string {
  if (/[΄᾿᾽]/.test(text)) return "'";
  return text
    .normalize('NFKD')
    .replace(/[\u0300\u0301\u0304\u0313\u0314\u0342]+/, '\u0301')
    .replace('\u0345', '')
    .normalize();
}

/** The model was taught its brackets by meaning, and `logicalOrder` takes them by their shape. */
const rightToLeft = each(mirrored);

export const SPELLINGS: Record<string, Spelling> = {
  Greek: each(modernGreek),
  // It has the Icelandic letters that look like Đ and đ.
  Vietnamese: each((text) => text.replace('Ð', 'Đ').replace('ð', 'đ')),
  Arabic: rightToLeft,
  Hebrew: rightToLeft,
  Thai: each((text) => text),
  Devanagari: each((text) => text),
};

/** One form for what can be written in two: NFC, Thai vowels that come in halves, and the ancient Greek for "and". */
export function composed(text: string): string {
  return text
    .replace(/\u0e4d([\u0e48-\u0e4b]?)\u0e32/g, '$1\u0e33')
    .replace(/\u0e40\u0e40/g, '\u0e41')
    .normalize()
    .replace(/^καί$/, 'και');
}

function wordsOf(glyphs: readonly Glyph[]): Glyph[][] {
  const words: Glyph[][] = [[]];
  for (const glyph of glyphs) {
    if (glyph.text === ' ') words.push([glyph], []);
    else words.at(-1)?.push(glyph);
  }
  return words.filter((word) => word.length > 0);
}

/** The Greek articles that look like Latin words. */
export function withGreekArticles(glyphs: readonly Glyph[]): Glyph[] {
  const greek = ({ text }: Glyph): string => 'ΤΗΟοα'.charAt('THOoa'.indexOf(text));
  return wordsOf(glyphs).flatMap((word) =>
    /^(T[oa]|[HOo])$/.test(textOf(word)) ? word.map((glyph) => ({ ...glyph, text: greek(glyph) })) : word,
  );
}

/** Beside Greek words, the sign after a price passes for an epsilon. */
export function withEuros(glyphs: readonly Glyph[]): Glyph[] {
  const isSign = (index: number): boolean =>
    /\d $/.test(textOf(glyphs.slice(0, index))) && /^[ .,]?$/.test(glyphs[index + 1]?.text ?? '');
  return glyphs.map((glyph, index) => (glyph.text === 'ε' && isSign(index) ? { ...glyph, text: '€' } : glyph));
}

/** Where to insert what ends a word at `x`, unless that is inside a word. A word from the right ends at its left. */
function wordEndAt(glyphs: readonly Glyph[], x: number): number | undefined {
  const next = glyphs.findLastIndex((glyph) => glyph.x < x) + 1;
  const isLetter = (index: number): boolean => /[\p{L}\p{M}\p{N})(]/u.test(glyphs[index]?.text ?? '');
  const isEdge = (index: number): boolean => (glyphs[index]?.text ?? ' ') === ' ';
  if (RIGHT_TO_LEFT_LETTER.test(textOf(glyphs))) return [next, next + 1].find((at) => isEdge(at - 1) && isLetter(at));
  return [next, next - 1].find((at) => isLetter(at - 1) && isEdge(at));
}

/**
 * Tesseract loses the punctuation at a word's end. Its Arabic model has no comma, and gives something else of that size.
 */
export function withMarks(glyphs: readonly Glyph[], marks: readonly Glyph[], reach: number): Glyph[] {
  const result = [...glyphs];
  for (const mark of marks) {
    const standIn = result.findIndex(({ text, x }) => /[\p{P}ء]/u.test(text) && Math.abs(x - mark.x) < reach);
    if (standIn >= 0 && mark.text === '،') result[standIn] = mark;
    const place = standIn < 0 ? wordEndAt(result, mark.x) : undefined;
    if (place !== undefined) result.splice(place, 0, mark);
  }
  return result;
}

/** Tesseract runs short words together. The first recogniser sees the spaces, even between letters that it lacks. */
export function withOwnSpaces(glyphs: readonly Glyph[], own: readonly Glyph[]): Glyph[] {
  const spaces = own.filter(({ text, confidence }) => text === ' ' && confidence > 0.9);
  return glyphs.flatMap((glyph, index) => {
    const from = glyphs[index - 1]?.x ?? glyph.x;
    const space = spaces.find(({ x }) => x > from && x <= glyph.x);
    const isThere = ({ text, x }: Glyph): boolean => text === ' ' && Math.abs(x - (space?.x ?? 0)) < glyph.x - from;
    return space && /\p{L}/u.test(glyph.text) && !glyphs.some(isThere) ? [space, glyph] : [glyph];
  });
}

/** Tesseract's Vietnamese model has no `₫`, and gives a letter or a digit for it. */
export function withDongs(vietnamese: readonly Glyph[], own: readonly Glyph[], reach: number): Glyph[] {
  const isAfterNumber = (index: number): boolean => /\d ?$/.test(textOf(own.slice(0, index)));
  const result = [...vietnamese];
  for (const sign of own.filter(({ text, confidence }, at) => text === '₫' && confidence > 0.8 && isAfterNumber(at))) {
    const distances = result.map(({ text, x }) => (text === ' ' ? reach : Math.abs(x - sign.x)));
    const least = Math.min(...distances);
    if (least < reach) result[distances.indexOf(least)] = sign;
  }
  return result;
}

/** The first recogniser is the better one for names, numbers and codes, which are the words without marks. */
export function withOwnWords(vietnamese: readonly Glyph[], own: readonly Glyph[]): Glyph[] {
  const isPlain = (word: Glyph[]): boolean => /^[!-~]+$/.test(textOf(word));
  const overlaps = (a: Glyph[], b: Glyph[]): boolean =>
    (a[0] as Glyph).x <= (b.at(-1) as Glyph).x && (b[0] as Glyph).x <= (a.at(-1) as Glyph).x;
  const [words, ownWords] = [wordsOf(vietnamese), wordsOf(own)];
  return words.flatMap((word) => {
    const [rival, ...more] = ownWords.filter((other) => overlaps(word, other));
    const isPair = rival && more.length === 0 && words.filter((other) => overlaps(other, rival)).length === 1;
    return isPair && isPlain(word) && isPlain(rival) && rival.every(({ confidence }) => confidence > 0.8)
      ? rival
      : word;
  });
}
