/** How a label fits a line that OCR read, which may hold several labels and a wrong letter. */

import { distance } from 'fastest-levenshtein';
import { UNREADABLE } from '../../ocr/types.js';
import { isRightToLeft } from '../../util/direction.js';
import { type Rect, union } from '../../util/geometry.js';
import type { Element, Word } from './element.js';
import { fold, holdsWords, outline } from './fold.js';

/** How well a label fits, the best first. */
export const FIT = { exact: 0, folded: 1, value: 2, lookAlike: 3, part: 4, misread: 5, guess: 6 } as const;
const LEAST_MISREAD_WORD = 5;
/** One wrong letter in one long word. Never a digit or a short word: "Item 187" is not "Item 181", nor "Plan A" "Plan B". */
function isMisreading(read: string, wanted: string): boolean {
  const [readWords, wantedWords] = [read.split(' '), wanted.split(' ')];
  if (readWords.length !== wantedWords.length) return false;
  const differing = wantedWords
    .map((word, index) => [word, readWords[index] as string] as const)
    .filter(([word, other]) => outline(word) !== outline(other));
  const [word, other] = differing[0] ?? ['', ''];
  if (differing.length > 1) return false;
  if (differing.length === 0) return true;
  return word.length >= LEAST_MISREAD_WORD && !/\d/.test(word) && distance(outline(word), outline(other)) === 1;
}

/** In these one letter often makes another command: Hindi "enable" is सक्षम, and "disable" अक्षम. */
const TERSE_SCRIPT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Thai}\p{sc=Devanagari}]/u;

/** Whether a misreading is sure enough to act on. */
function passesFor(read: string, wanted: string): boolean {
  return !TERSE_SCRIPT.test(wanted) && !read.includes(UNREADABLE) && isMisreading(read, wanted);
}

/** The place of each run of words that `fits`, with no two overlapping. */
function runsOf(words: readonly Word[], wanted: string, fits: (folded: string) => boolean): Rect[] {
  const longest = wanted.split(' ').length + 2;
  const found: Rect[] = [];
  for (let start = 0; start < words.length; start++) {
    for (let end = start + 1; end <= Math.min(words.length, start + longest); end++) {
      const run = words.slice(start, end);
      if (!fits(fold(run.map(({ text }) => text).join(' ')))) continue;
      found.push(union(run.map(({ rect }) => rect)));
      start = end - 1;
      break;
    }
  }
  return found;
}

/** Roughly where a part of a line lies, when no word boxes tell. The line's middle may be another button. */
function shareOf(rect: Rect, line: string, part: string): Rect {
  const characterWidth = rect.width / line.length;
  const start = line.indexOf(part);
  const x = rect.x + Math.round((isRightToLeft(line) ? line.length - start - part.length : start) * characterWidth);
  return { ...rect, x, width: Math.ceil(part.length * characterWidth) };
}

export interface Fit {
  fit: number;
  rect: Rect | null;
}

/** What OCR makes of an icon, a check box or a list's arrow. U+FFFD is a symbol too, but stands for words. */
const ORNAMENT = /^(?!.*\ufffd)([\p{So}\p{Sm}\p{Pd}•·()[\]]+|[Oo口回v])$/u;
const LEADING_ORNAMENT = /^(?:(?!\ufffd)\p{So})+/u;

/** The labels that stand side by side in a line, each without the ornaments at its ends. */
function labelsIn({ name, rect, words = [] }: Element): { name: string; rect: Rect | null }[] {
  const groups: Word[][] = [];
  for (const word of words) {
    if (word.isApart || groups.length === 0) groups.push([]);
    groups.at(-1)?.push(word);
  }
  const isWording = ({ text }: Word): boolean => !ORNAMENT.test(text);
  const labels = groups.flatMap((group) => {
    const wording = group.slice(group.findIndex(isWording), group.findLastIndex(isWording) + 1);
    return wording.length > 0 && wording.length < group.length ? [group, wording] : [group];
  });
  const nameOf = (label: Word[]): string =>
    label
      .map(({ text }) => text)
      .join(' ')
      .replace(LEADING_ORNAMENT, '');
  const parts = labels.map((label) => ({ name: nameOf(label), rect: union(label.map((word) => word.rect)) }));
  return [{ name, rect }, ...parts.filter((part) => outline(fold(part.name)) !== outline(fold(name)))];
}

export function fitsByOcr(element: Element, label: string, isPressed: boolean): Fit[] {
  const { name, rect, words = [] } = element;
  const wanted = fold(label);
  const shape = outline(wanted);
  const labels = labelsIn(element);
  const fitting = (fit: number, fits: (read: string) => boolean): Fit[] =>
    labels.filter((each) => fits(each.name)).map((each) => ({ fit, rect: each.rect }));
  const alike = [
    ...fitting(FIT.exact, (read) => read === label),
    ...fitting(FIT.folded, (read) => fold(read) === wanted),
    ...fitting(FIT.lookAlike, (read) => outline(fold(read)) === shape),
  ];
  const best = alike.filter(({ fit }) => fit === alike[0]?.fit);
  if (best.length > 0) return best;
  // OCR knows no roles, so any text may be a command.
  if (isPressed) return fitting(FIT.misread, (read) => passesFor(fold(read), wanted));
  const parts = runsOf(words, wanted, (run) => outline(run) === shape);
  if (parts.length > 0) return parts.map((part) => ({ fit: FIT.part, rect: part }));
  if (rect && holdsWords(fold(name), wanted)) return [{ fit: FIT.part, rect: shareOf(rect, fold(name), wanted) }];
  return runsOf(words, wanted, (run) => passesFor(run, wanted)).map((part) => ({ fit: FIT.misread, rect: part }));
}

/** Whether a text may be there with a wrong letter, in any script. That is enough to doubt that it has gone. */
export function mayBeMisread({ words = [] }: Element, wanted: string): boolean {
  return runsOf(words, wanted, (run) => isMisreading(run, wanted)).length > 0;
}
