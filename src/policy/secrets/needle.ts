/**
 * Finds one secret in a text. A mere part of it counts only where there is a reason to expect one. Otherwise a label such
 * as "Password" would vanish, and whoever can put text on the screen could try the secret out a letter at a time.
 */
import type { TextRange } from '../../platform/document.js';

/** A shorter secret is a part of too many words, and a shorter part of too many texts. */
export const SHORT = 4;
/** From this length, white space between its characters is taken for a wrapped line. */
const LONG = 8;
/** So many of its characters in a row are no coincidence. */
const RUN = 12;
const ELLIPSIS = /^(…|\.\.\.)/;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;
const PIN = /^\d{4,7}$/;
const GAP = '[\\s\\u00ad\\u200b]*';
/** A whole reading has each field in brackets, and a code may have a field for each character. */
const BETWEEN_BOXES = '(?:\\][^[\\]]{0,3}\\[)?';

const literal = (text: string): string => text.replace(/[$()*+./?[\\\]^{|}]/g, '\\$&');

/** A character as it is, or as an address, JSON or a shell has it. */
function spellingsOf(character: string): string {
  if (/[a-z\d]/i.test(character)) return character;
  const percent = Buffer.from(character).toString('hex').replace(/../g, '%$&');
  const units = character.split('').map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const spaces = /\s/.test(character) ? ['+', '\u00a0', '\n'] : [];
  const spellings = [percent, percent.toUpperCase(), units.join(''), `\\${character}`, character.normalize('NFD')];
  return `(?:${[...new Set([...spellings, character, ...spaces])].map(literal).join('|')})`;
}

function placesOf(text: string, part: string): number[] {
  const places: number[] = [];
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) places.push(at);
  return places;
}

/** A short secret counts only as a word of its own, and a PIN that no field showed only as a number of its own. */
function standsOut(text: string, { start, end }: TextRange, { isHidden }: Expectation): boolean {
  const beside = (text[start - 1] ?? '') + (text[end] ?? '');
  if (end - start < SHORT) return !WORD_CHARACTER.test(beside);
  return !(isHidden && PIN.test(text.slice(start, end)) && /\d/.test(beside));
}

export interface Expectation {
  /** The shortest start that counts by itself. */
  start: number;
  /** The shortest end that does. */
  end: number;
  /** The shortest start or end that counts beside an ellipsis. */
  cut: number;
  /** It has only gone into password fields. */
  isHidden?: boolean;
}

export function expectationOf(wasShown: boolean, cutAt = Number.POSITIVE_INFINITY): Expectation {
  return {
    start: Math.max(SHORT, cutAt),
    end: Number.POSITIVE_INFINITY,
    cut: wasShown ? SHORT : LONG,
    isHidden: !wasShown,
  };
}

/** In the field that it was typed into, whatever an edit has left. */
export const IN_ITS_FIELD: Expectation = { start: SHORT, end: SHORT, cut: SHORT };

export class Needle {
  /** Without the spaces at its ends, which programs drop. */
  readonly value: string;
  private readonly whole: RegExp;
  private readonly runs = new Set<string>();

  constructor(value: string) {
    this.value = value.trim();
    const between = BETWEEN_BOXES + (this.value.length >= LONG ? GAP : '');
    this.whole = new RegExp([...this.value].map(spellingsOf).join(between), 'g');
    for (let at = 0; at + RUN <= this.value.length; at++) this.runs.add(this.value.slice(at, at + RUN));
  }

  findWhole(text: string): TextRange[] {
    return [...text.matchAll(this.whole)].map(({ index, 0: found }) => ({ start: index, end: index + found.length }));
  }

  /** The ranges may overlap. */
  find(text: string, expected: Expectation): TextRange[] {
    const wholes = this.findWhole(text).filter(
      (range) => expected === IN_ITS_FIELD || standsOut(text, range, expected),
    );
    if (this.value.length <= SHORT) return wholes;
    return [...wholes, ...this.findRuns(text), ...this.findStarts(text, expected), ...this.findEnds(text, expected)];
  }

  private findRuns(text: string): TextRange[] {
    const found: TextRange[] = [];
    for (let start = 0; this.runs.size > 1 && start + RUN <= text.length; start++) {
      if (this.runs.has(text.slice(start, start + RUN))) found.push({ start, end: start + RUN });
    }
    return found;
  }

  private findStarts(text: string, expected: Expectation): TextRange[] {
    const { value } = this;
    return placesOf(text, value.slice(0, SHORT)).flatMap((start) => {
      let end = start + SHORT;
      while (end < text.length && text[end] === value[end - start]) end++;
      const isCut = ELLIPSIS.test(text.slice(end, end + 3));
      return end - start >= Math.min(expected.start, isCut ? expected.cut : Infinity) ? { start, end } : [];
    });
  }

  private findEnds(text: string, expected: Expectation): TextRange[] {
    const { value } = this;
    return placesOf(text, value.slice(-SHORT)).flatMap((at) => {
      let [start, end] = [at, at + SHORT];
      while (start > 0 && text[start - 1] === value[value.length - (end - start) - 1]) start--;
      const isCut = text.endsWith('…', start) || text.endsWith('...', start);
      return end - start >= Math.min(expected.end, isCut ? expected.cut : Infinity) ? { start, end } : [];
    });
  }
}
