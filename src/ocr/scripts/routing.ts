/** Decides which script a line is in, from its own frames and from the other lines of the picture. */
import { type Glyph, textOf } from '../ctc.js';
import type { TextLine } from '../text-line.js';
import { type Frame, isDigit, isScript, oddsOf } from './finder.js';

/** In characters. */
export const SHORTEST_PHRASE = 4;
const [SURE_GLYPH, SURE_ACCENT, SURE_DIGIT] = [0.85, 0.95, 0.98];
/** In cap heights. */
const [WIDEST_GLYPH, SAMPLE_REACH] = [1.3, 2.5];
/** After as many, accents and Cyrillic letters are taken to be the picture's own. */
const MOST_FALSE_ALARMS = 12;
const SURE_FRAME = 0.9;
/** In frames: what a line needs by itself, and what it needs beside others in its script. */
const EVIDENCE = { alone: 5, inCompany: 1.5 };
/** In frames: the least in one script, those at both ends, and the most that an icon has. */
const SHORT_WORD = { least: 3, margins: 4, longest: 12 };
const FAINTEST_TRACE = 0.05;
/** In frames. One word makes a script one of the picture's. */
const COMPANY = 8;
/** Those at both ends of a line, and as many again for an icon beside it. */
const MARGIN_FRAMES = 10;
/** How much likelier a script is for being one of the picture's. */
const COMPANY_WEIGHT = 10;

const isOwn = (label: string): boolean => label === 'own';
const isOther = (label: string): boolean => isScript(label) || isDigit(label);

/** Other scripts are most often taken for accented or Cyrillic letters, and with great confidence. */
function isUnsure({ text, confidence }: Glyph, isWary: boolean): boolean {
  return (isWary && text > '~' && /\p{L}/u.test(text)) || (text !== ' ' && confidence < SURE_GLYPH);
}

/**
 * The part of a line whose script is worth a look: a word or two around the recogniser's greatest doubt. Undefined for
 * most Latin and Cyrillic lines, of which it is sure. `falseAlarms` counts the picture's parts that had no other script.
 */
export function doubtfulPart(glyphs: readonly Glyph[], line: TextLine, falseAlarms = 0): TextLine | undefined {
  const { left, right, capHeight } = line;
  // What it does not know, it often passes over as it does an icon.
  if (right - left > glyphs.length * WIDEST_GLYPH * capHeight) return line;
  const [worst] = glyphs
    .filter((glyph) => isUnsure(glyph, falseAlarms < MOST_FALSE_ALARMS))
    .sort((a, b) => a.confidence - b.confidence);
  if (!worst) return undefined;
  const reach = SAMPLE_REACH * capHeight;
  if (right - left < 3 * reach) return line;
  return { ...line, left: Math.max(left, worst.x - reach), right: Math.min(right, worst.x + reach) };
}

/** Whether a line is worth a look as a whole, however sure the recogniser is of it. */
export function isSuspect(glyphs: readonly Glyph[]): boolean {
  const text = textOf(glyphs);
  // A price in these stands among words of another script more often than not.
  if (/[฿₪₹₫]/.test(text)) return true;
  // So few letters can all have Latin look-alikes, as Thai ลบ has in "au". Tables are full of short numbers.
  return glyphs.length < SHORTEST_PHRASE && (/\D/.test(text) || glyphs.some((each) => each.confidence < SURE_DIGIT));
}

function totalOf(frames: readonly Frame[], counts: (label: string) => boolean): number {
  return frames.reduce((sum, frame) => sum + oddsOf(frame, counts), 0);
}

/** Whether a part of a line has enough of another script for the whole line to be looked at. */
export function hasTrace(frames: readonly Frame[]): boolean {
  return totalOf(frames, isOther) >= EVIDENCE.inCompany;
}

export interface Verdict {
  script: string;
  /** The number of frames that are surely not the recogniser's own. */
  evidence: number;
}

function totalsOf(frames: readonly Frame[]): Map<string, number> {
  const totals = new Map<string, number>();
  for (const [label, probability] of frames.flatMap(({ odds }) => [...odds])) {
    const script = isDigit(label) ? 'Arabic' : label;
    if (isScript(script)) totals.set(script, (totals.get(script) ?? 0) + probability);
  }
  return totals;
}

/** A word of two or three letters has few frames, but they fill its line. Those of an icon scatter over many scripts. */
function isShortWord(frames: readonly Frame[], inOneScript: number): boolean {
  const other = totalOf(frames, isOther);
  const rest = frames.length - other - SHORT_WORD.margins;
  return inOneScript >= SHORT_WORD.least && other > 1.5 * totalOf(frames, isOwn) && other > rest;
}

/** Undefined for a line that is the recogniser's own, or no text. `company` is the picture's scripts. */
export function verdictOn(frames: readonly Frame[], company: ReadonlySet<string> = new Set()): Verdict | undefined {
  const ranked = [...totalsOf(frames)].sort(([, a], [, b]) => b - a);
  const [likeliest = '', most = 0] = ranked[0] ?? [];
  const [usual, total = 0] = ranked.find(([script]) => company.has(script)) ?? [];
  const evidence = frames.filter((frame) => oddsOf(frame, isOther) >= SURE_FRAME).length;
  // A row of icons has a few frames that look like letters.
  const blank = frames.reduce((sum, { odds }) => sum + (odds.get('nothing') ?? 0), -MARGIN_FRAMES);
  if (blank > most) return undefined;
  if (usual && total >= Math.max(EVIDENCE.inCompany, most / COMPANY_WEIGHT)) return { script: usual, evidence };
  return evidence >= EVIDENCE.alone || isShortWord(frames, most) ? { script: likeliest, evidence } : undefined;
}

/** The picture's script, for a line as small as an icon that is not surely the recogniser's own, such as لا. */
export function guessOn(frames: readonly Frame[], company: ReadonlySet<string>): Verdict | undefined {
  if (frames.length > SHORT_WORD.longest || frames.some((frame) => oddsOf(frame, isOwn) >= SURE_FRAME))
    return undefined;
  const [script] = [...totalsOf(frames)].find(([each, total]) => company.has(each) && total >= FAINTEST_TRACE) ?? [];
  return script && script !== 'Vietnamese' ? { script, evidence: 0 } : undefined;
}

/** Among Vietnamese lines, a doubtful accent is one too, though the script finder may see nothing new in it. */
export function verdictOnAccents(glyphs: readonly Glyph[], company: ReadonlySet<string>): Verdict | undefined {
  if (!company.has('Vietnamese')) return undefined;
  const isDoubtful = glyphs.some(({ text, confidence }) => /[À-ž]/.test(text) && confidence < SURE_ACCENT);
  const accented = textOf(glyphs).match(/\p{L}*[À-ž]\p{L}*/gu) ?? [];
  // Each of its words is one syllable.
  const isEuropean = accented.some((word) => /[aeiouy]\p{M}*[^aeiouy\p{M}].*[aeiouy]/iu.test(word.normalize('NFD')));
  // The letter model knows no Vietnamese, and makes "C6" of "Có" against the recogniser's judgement.
  const isOverruled = /^\p{L}\d$/u.test(textOf(glyphs)) && glyphs.some(({ confidence }) => confidence < 0.5);
  return (isDoubtful && !isEuropean) || isOverruled ? { script: 'Vietnamese', evidence: 0 } : undefined;
}

/** The scripts that a picture surely has. A few lines of Bengali always look like Devanagari. */
export function companyOf(verdicts: readonly (Verdict | undefined)[]): Set<string> {
  const totals = new Map<string, number>();
  for (const { script, evidence } of verdicts.filter((each) => each !== undefined)) {
    totals.set(script, (totals.get(script) ?? 0) + evidence);
  }
  const least = Math.max(COMPANY, Math.max(...totals.values()) / 4);
  return new Set([...totals].filter(([, evidence]) => evidence >= least).map(([script]) => script));
}
