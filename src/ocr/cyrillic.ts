import { type Glyph, textOf } from './ctc.js';

const LATIN_TWINS = 'aeopcyxëiïjABEKMHOPCTXËIÏJ';
const CYRILLIC_TWINS = 'аеорсухёіїјАВЕКМНОРСТХЁІЇЈ';
/** Easily confused, though not the same. */
const [LATIN_COUSINS, CYRILLIC_COUSINS] = ['rnkmtbu', 'гпкмтьи'];
const ONLY_LATIN = new RegExp(`(?![${LATIN_TWINS}])\\p{Script=Latin}`, 'gu');
const ONLY_CYRILLIC = /\p{Script=Cyrillic}/gu;
const LETTERS = /[\p{Script=Latin}\p{Script=Cyrillic}]+/gu;

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/** Above zero for Cyrillic, below for Latin, and zero when every letter could be either. */
function cyrillicScore(text: string): number {
  return count(text, ONLY_CYRILLIC) - count(text, ONLY_LATIN);
}

function swapped(word: string, from: string, to: string): string {
  return word.replace(/./g, (letter) => to[from.indexOf(letter)] ?? letter);
}

/** A word whose letters all look the same in both alphabets takes its line's alphabet, unless it is an acronym. */
function inOneAlphabet(line: string): string {
  const lineIsCyrillic = cyrillicScore(line) > 0;
  const inCapitals = line === line.toUpperCase();
  return line.replace(LETTERS, (word) => {
    const score = cyrillicScore(word);
    const acronym = !inCapitals && /^[A-Z]{2,}$/.test(word);
    if (score > 0 || (score === 0 && lineIsCyrillic && !acronym)) {
      return swapped(word, LATIN_TWINS + LATIN_COUSINS, CYRILLIC_TWINS + CYRILLIC_COUSINS);
    }
    return swapped(word, CYRILLIC_COUSINS, LATIN_COUSINS);
  });
}

/** The recogniser gives the Cyrillic letters that have a Latin twin as that twin. */
export function restoreCyrillic(glyphs: Glyph[]): Glyph[] {
  const text = inOneAlphabet(textOf(glyphs));
  return glyphs.map((glyph, index) => ({ ...glyph, text: text.charAt(index) }));
}
