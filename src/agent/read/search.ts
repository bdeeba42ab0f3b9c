/** Finds words in a whole text, whatever lines and elements they are spread over. */
import type { CellPlace, TextRange } from '../../platform/document.js';
import { ACCENTS, joinsWord } from '../see/fold.js';
import type { WholeText } from './whole-text.js';

const CONTEXT_CHARACTERS = 60;

/** A range of one node's own text. */
export interface Span extends TextRange {
  node: string;
}

function foldCharacter(character: string, isLoose: boolean): string {
  if (character < '\x80') return isLoose ? character.toLowerCase() : character;
  const plain = character
    .replace(/\p{Cf}/u, '')
    .replace(/[‘’]/, "'")
    .replace(/[“”]/, '"');
  if (!isLoose) return plain.normalize('NFD');
  return plain.normalize('NFKD').replace(ACCENTS, '').toLowerCase().replace(/ı/, 'i');
}

/** With one space for any run of them, and if loose without case and accents. `places` leads back to the text. */
function flatten(text: string, isLoose: boolean): { flat: string; places: number[] } {
  const parts: string[] = [];
  const places: number[] = [];
  let at = 0;
  for (const character of text) {
    const part = /\s/.test(character) ? (parts.at(-1) === ' ' ? '' : ' ') : foldCharacter(character, isLoose);
    if (part) parts.push(part);
    for (let unit = 0; unit < part.length; unit++) places.push(at);
    at += character.length;
  }
  return { flat: parts.join(''), places: [...places, at] };
}

export interface SearchOptions {
  /** Without regard to case and accents. */
  isLoose: boolean;
  /** Which ends must not be in the middle of a word. With `start`, a number must not run on either. */
  edges: 'both' | 'start' | 'none';
}

export function occurrences(text: string, wanted: string, { isLoose, edges }: SearchOptions): TextRange[] {
  const { flat, places } = flatten(text, isLoose);
  const part = flatten(wanted, isLoose).flat.trim();
  const found: TextRange[] = [];
  for (let at = part ? flat.indexOf(part) : -1; at >= 0; ) {
    const end = at + part.length;
    const runsOn =
      edges === 'both' ? joinsWord(flat[end - 1], flat[end]) : /^\p{N}{2}$/u.test(flat.slice(end - 1, end + 1));
    const fits = edges === 'none' || !(joinsWord(flat[at - 1], flat[at]) || runsOn);
    if (fits) found.push({ start: places[at] as number, end: places[end] as number });
    at = flat.indexOf(part, fits ? end : at + 1);
  }
  return found;
}

/** The white space that `wanted` has at its ends, where the text has it too. */
function withMargins(text: string, { start, end }: TextRange, wanted: string): TextRange {
  const lead = wanted.slice(0, wanted.length - wanted.trimStart().length);
  const trail = wanted.slice(wanted.trimEnd().length);
  const isAt = (margin: string, at: number): boolean =>
    at >= 0 && text.slice(at, at + margin.length).replaceAll('\u00a0', ' ') === margin;
  return {
    start: isAt(lead, start - lead.length) ? start - lead.length : start,
    end: isAt(trail, end) ? end + trail.length : end,
  };
}

/** Whole words as they are written, and only if there are none, parts of words or another case. */
export function bestOccurrences(text: string, wanted: string): TextRange[] {
  for (const isLoose of [false, true]) {
    for (const edges of ['both', 'none'] as const) {
      const found = occurrences(text, wanted, { isLoose, edges });
      if (found.length > 0) return found.map((range) => withMargins(text, range, wanted));
    }
  }
  return [];
}

function passagesIn({ passages }: WholeText, { start, end }: TextRange) {
  let at = 0;
  return passages.flatMap((passage) => {
    const [from, to] = [Math.max(start - at, 0), Math.min(end - at, passage.text.length)];
    at += passage.text.length;
    return from < to ? [{ passage, from, to }] : [];
  });
}

/** The nodes' own text that makes up a range, in order. */
export function spansOf(whole: WholeText, range: TextRange): Span[] {
  return passagesIn(whole, range).flatMap(({ passage: { source }, from, to }) =>
    source ? [{ node: source.node, start: source.start + from, end: source.start + to }] : [],
  );
}

export function cellOf(whole: WholeText, range: TextRange): CellPlace | undefined {
  return passagesIn(whole, range)[0]?.passage.cell;
}

/** The range with the words round it on its line. */
export function surroundings(text: string, { start, end }: TextRange, reach = CONTEXT_CHARACTERS): string {
  const before = text.slice(Math.max(0, start - reach), start).replace(/^.*\n/s, '');
  const after = text.slice(end, end + reach).replace(/\n.*$/s, '');
  const lead = before.length === reach ? `…${before.replace(/^\S*\s/, '')}` : before;
  const tail = after.length === reach ? `${after.replace(/\s\S*$/, '')}…` : after;
  return lead + text.slice(start, end) + tail;
}
