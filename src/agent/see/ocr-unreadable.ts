/** What to tell an agent of text that OCR saw and could not read. */
import type { Element } from './element.js';

const MOST_SCRIPTS = 3;
const MOST_MISSABLE_LETTERS = 3;
const LETTER_OF_MAIN_MODEL = /[\p{sc=Latin}\p{sc=Cyrillic}]/u;

/** Undefined if all was read. */
export function unreadableNote(elements: readonly Element[]): string | undefined {
  const found = elements.flatMap(({ unreadable }) => unreadable ?? []);
  if (found.length === 0) return undefined;
  const countOf = (script: string): number => found.filter((each) => each.script === script).length;
  const scripts = [...new Set(found.map(({ script }) => script))].sort((a, b) => countOf(b) - countOf(a));
  const packages = [...new Set(found.flatMap((each) => each.package ?? []))];
  const texts = found.length === 1 ? '1 text' : `${found.length} texts`;
  const fix = packages.length > 0 ? ` without the package ${packages.join(' and ')}` : '';
  return `OCR cannot read ${texts} in ${scripts.slice(0, MOST_SCRIPTS).join(', ')}${fix}: look with image:true`;
}

/** The same, if `label` could be among what was not read. */
export function unreadableNoteFor(label: string, elements: readonly Element[]): string | undefined {
  if (/(?![A-Za-z\d])[\p{L}\p{N}]/u.test(label)) return unreadableNote(elements);
  // Latin words and numbers are read apart from any other script, but a Vietnamese line is lost whole.
  return unreadableNote(elements.filter(({ unreadable }) => unreadable?.script === 'Vietnamese'));
}

/** Whether OCR often takes such a word for an icon, and so neither reads nor reports it. */
export function isEasilyMissed(label: string): boolean {
  const letters = label.match(/\p{L}/gu) ?? [];
  return letters.length <= MOST_MISSABLE_LETTERS && letters.some((letter) => !LETTER_OF_MAIN_MODEL.test(letter));
}
