import { clamp, type Size } from '../util/geometry.js';
import { confidenceOf, type Glyph, textOf } from './ctc.js';
import { logicalOrder } from './scripts/bidi.js';
import { composed } from './scripts/spelling.js';
import type { TextLine } from './text-line.js';
import type { Box, OcrItem } from './types.js';

const LEAST_CONFIDENCE = 0.6;
const LEAST_SHORT_CONFIDENCE = 0.55;
/** Letters and digits, the signs that stand alone in code and at a prompt, and the mark of unreadable text. */
const MEANINGFUL = /[\p{L}\p{N}$#{};\ufffd]/u;

interface Word {
  glyphs: Glyph[];
  left: number;
  right: number;
}

function wordsOf(glyphs: Glyph[], line: TextLine): Word[] {
  const halfSpace = 0.15 * line.capHeight;
  const words: Word[] = [{ glyphs: [], left: line.left, right: line.right }];
  for (const glyph of glyphs) {
    const word = words.at(-1) as Word;
    if (glyph.text !== ' ') {
      word.glyphs.push(glyph);
      continue;
    }
    word.right = glyph.x - halfSpace;
    words.push({ glyphs: [], left: glyph.x + halfSpace, right: line.right });
  }
  return words.filter((word) => word.glyphs.length > 0).map((word) => tightened(word, line.capHeight));
}

/** Leaves out wide gaps, and icons that the line finder took in. */
function tightened({ glyphs, left, right }: Word, capHeight: number): Word {
  const [first, last] = [(glyphs[0] as Glyph).x, (glyphs.at(-1) as Glyph).x];
  return { glyphs, left: clamp(left, first - capHeight, first - 1), right: clamp(right, last + 1, last + capHeight) };
}

/** The words of a line with a right-to-left script. Each has the place of the words on the screen that it draws on. */
function inLogicalOrder(glyphs: Glyph[], shown: Word[]): Word[] {
  const ordered = logicalOrder(glyphs);
  if (ordered === glyphs) return shown;
  const groups: Glyph[][] = [[]];
  for (const glyph of ordered) {
    if (glyph.text === ' ') groups.push([]);
    else groups.at(-1)?.push(glyph);
  }
  return groups
    .filter((group) => group.length > 0)
    .map((group) => {
      const places = shown.filter((word) => word.glyphs.some(({ x }) => group.some((glyph) => glyph.x === x)));
      return { glyphs: group, left: (places[0] as Word).left, right: (places.at(-1) as Word).right };
    });
}

function boxOf(left: number, right: number, line: TextLine, size: Size): Box {
  const x = clamp(Math.floor(left), 0, size.width - 1);
  const y = clamp(Math.round(line.middle - 0.75 * line.capHeight), 0, size.height - 1);
  const width = clamp(Math.ceil(right), x + 1, size.width) - x;
  const height = clamp(Math.round(line.middle + 0.85 * line.capHeight), y + 1, size.height) - y;
  return [x, y, width, height];
}

/** Icons and textures give short, doubtful readings, or punctuation alone. */
function isText(glyphs: Glyph[], line: TextLine): boolean {
  if (!MEANINGFUL.test(textOf(glyphs))) return false;
  const confidence = confidenceOf(glyphs);
  return glyphs.length <= 2 ? confidence * line.score >= LEAST_SHORT_CONFIDENCE : confidence >= LEAST_CONFIDENCE;
}

export function itemOf(glyphs: Glyph[], line: TextLine, size: Size): OcrItem | undefined {
  const shown = wordsOf(glyphs, line);
  const [first, last] = [shown[0], shown.at(-1)];
  const visible = shown.flatMap((word) => word.glyphs);
  if (!first || !last || !isText(visible, line)) return undefined;
  const words = inLogicalOrder(glyphs, shown).map((word) => {
    return { text: composed(textOf(word.glyphs)), box: boxOf(word.left, word.right, line, size) };
  });
  return {
    text: words.map(({ text }) => text).join(' '),
    box: boxOf(first.left, last.right, line, size),
    confidence: Math.round(confidenceOf(visible) * 1000) / 1000,
    words,
  };
}
