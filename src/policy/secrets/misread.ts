/** Finds a secret in what OCR has read, which gets a character wrong here and there. */
import { UNREADABLE } from '../../ocr/types.js';
import type { TextRange } from '../../platform/document.js';
import { RIGHT_TO_LEFT_LETTER } from '../../util/direction.js';

/** A shorter one with a mistake in it is any other word. */
const LEAST_LENGTH = 6;
const CHARACTERS_PER_MISTAKE = 4;
/** A field shows only a stretch of a long secret, so each such stretch is looked for. */
const STRETCH = 16;
const LOOK_ALIKES: Record<string, string> = { 0: 'o', 1: 'l', i: 'l', '|': 'l', '!': 'l', 5: 's', $: 's', _: '-' };
/** In a Greek line, a Latin letter can be read as the Greek one that is drawn alike. */
const [GREEK, LATIN] = ['ΑΒΕΖΗΙΚΜΝΟΡΤΥΧαικνορυχ', 'ABEZHIKMNOPTYXaikvopux'];

function unitOf(character: string): string {
  const bare = character.normalize('NFD').charAt(0);
  return (LATIN[GREEK.indexOf(bare)] ?? bare).toLowerCase();
}

/** Without white space, case and look-alikes. `places` leads back to the text. */
function outlineOf(text: string): { units: string[]; places: number[] } {
  const found = [...text.matchAll(/\S/g)];
  const units = found.map(([unit]) => unitOf(unit));
  return { units: units.map((unit) => LOOK_ALIKES[unit] ?? unit), places: found.map(({ index }) => index) };
}

interface Fit {
  mistakes: number;
  start: number;
}

/** For each end in `text`, the stretch up to there that is the fewest edits away from `wanted` (Sellers' algorithm). */
function fitsOf(text: string[], wanted: string[]): Fit[] {
  let column: Fit[] = [{ mistakes: 0, start: 0 }, ...wanted.map((_unit, row) => ({ mistakes: row + 1, start: 0 }))];
  return text.map((unit, at) => {
    const next: Fit[] = [{ mistakes: 0, start: at + 1 }];
    for (const [row, own] of wanted.entries()) {
      const [diagonal, left, above] = [column[row], column[row + 1], next[row]] as [Fit, Fit, Fit];
      const gap = left.mistakes < above.mistakes ? left : above;
      const swapped = diagonal.mistakes + Number(own !== unit);
      const isSwap = swapped <= gap.mistakes + 1;
      next.push({ mistakes: isSwap ? swapped : gap.mistakes + 1, start: (isSwap ? diagonal : gap).start });
    }
    column = next;
    return next[wanted.length] as Fit;
  });
}

function stretchesOf(units: string[]): string[][] {
  const starts = [Math.max(0, units.length - STRETCH)];
  for (let start = 0; start + STRETCH < units.length; start += STRETCH / 2) starts.push(start);
  return starts.map((start) => units.slice(start, start + STRETCH));
}

/** Many a password is a word and a number. That word is also in labels, such as the "Password:" that asks for it. */
function isBareWord(found: string, value: string): boolean {
  const word = /^\p{L}\p{Ll}{3,}(?=\P{L}+$)/u.exec(value)?.[0].toLowerCase();
  return !!word && !/\d/.test(found) && found.toLowerCase().startsWith(word.slice(0, found.length));
}

function mistakesInAnyOrder(found: string[], wanted: string[]): number {
  const missing = found.reduce(
    (left, unit) => (left.includes(unit) ? left.toSpliced(left.indexOf(unit), 1) : left),
    wanted,
  );
  return missing.length + Math.max(0, found.length - wanted.length);
}

/**
 * In a right-to-left line, the letters, digits and signs of a word are drawn in runs whose order the picture does not tell.
 * So a secret that mixes them is looked for with its characters in any order.
 */
function findReordered(text: string, value: string): TextRange[] {
  const kinds = [RIGHT_TO_LEFT_LETTER, /\p{LC}/u, /[^\p{L}\p{M}\s]/u].filter((kind) => kind.test(value));
  if (kinds.length < 2 || !RIGHT_TO_LEFT_LETTER.test(text)) return [];
  const wanted = outlineOf(value).units;
  const most = Math.floor(wanted.length / CHARACTERS_PER_MISTAKE);
  const words = [...text.matchAll(/\S+/g)];
  // OCR may put a space between two runs.
  const longest = value.split(/\s+/).length + 2;
  return words.flatMap(({ index: start }, at) => {
    const fits = words.slice(at, at + longest).map(({ index, 0: word }) => {
      const found = text.slice(start, index + word.length);
      return { found, mistakes: mistakesInAnyOrder(outlineOf(found).units, wanted) };
    });
    const { found, mistakes } = fits.reduce((a, b) => (b.mistakes < a.mistakes ? b : a));
    return mistakes > most || isBareWord(found, value) ? [] : { start, end: start + found.length };
  });
}

function findInOrder(text: string, value: string): TextRange[] {
  const secret = outlineOf(value).units;
  const { units, places } = outlineOf(text);
  return stretchesOf(secret).flatMap((wanted) => {
    const most = Math.floor(wanted.length / CHARACTERS_PER_MISTAKE);
    return fitsOf(units, wanted).flatMap(({ mistakes, start }, at, fits) => {
      // Beside the best fit are worse ones, which take in a neighbouring word.
      const isBest = [fits[at - 1], fits[at + 1]].every((other) => !other || other.mistakes >= mistakes);
      if (mistakes > most || !isBest) return [];
      const range = { start: places[start] as number, end: (places[at] as number) + 1 };
      return mistakes > 0 && isBareWord(text.slice(range.start, range.end), value) ? [] : range;
    });
  });
}

export function findMisread(text: string, value: string): TextRange[] {
  // Of a secret in a script that OCR cannot read, the digits and Latin letters still come.
  const remnant = text.includes(UNREADABLE) ? value.replace(/[^ -~]+/g, UNREADABLE) : value;
  return [...new Set([value, remnant])]
    .filter((form) => outlineOf(form).units.length >= LEAST_LENGTH)
    .flatMap((form) => [...findInOrder(text, form), ...findReordered(text, form)]);
}
