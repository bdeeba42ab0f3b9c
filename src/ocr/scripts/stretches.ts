/** Parts a line into stretches for different recognisers, since Tesseract's models for most scripts lack Latin. */
import type { Glyph } from '../ctc.js';
import { type Frame, isDigit, isMark, isScript, oddsOf } from './finder.js';
import type { Span } from './ink.js';

/** `digits` are Arabic ones. */
type Kind = 'own' | 'script' | 'digits';

export interface Stretch extends Span {
  kind: Kind;
}

/** In nats, of a change of kind. Many Greek letters look Latin, but no word mixes the two. */
const CHANGE_COST = { usual: 1.5, inGreekWord: 8 };
/** Keeps one frame from outvoting its neighbours. */
const LEAST_ODDS = 0.03;
const SURE_SIGN = 0.95;

/** The frames over a blot, or the nearest if it is narrower than one. */
export function framesOver(frames: readonly Frame[], { left, right }: Span): Frame[] {
  const reach = Math.max(right - left, (frames[1]?.x ?? 0) - (frames[0]?.x ?? 0)) / 2;
  return frames.filter(({ x }) => Math.abs(x - (left + right) / 2) <= reach);
}

const LABELS_OF: Record<Kind, (label: string) => boolean> = {
  own: (label) => label === 'own',
  script: isScript,
  digits: isDigit,
};

function costOf(frame: Frame, kind: Kind): number {
  return -Math.log(oddsOf(frame, (label) => LABELS_OF[kind](label) || isMark(label)) + LEAST_ODDS);
}

/** The cheapest way to give each blot a kind. A gap of `space` pixels parts two words. */
export function stretchesOf(
  blots: readonly Span[],
  frames: readonly Frame[],
  script: string,
  space: number,
): Stretch[] {
  const kinds: Kind[] = script === 'Arabic' ? ['script', 'own', 'digits'] : ['script', 'own'];
  let paths = kinds.map((kind) => ({ kind, cost: 0, stretches: [] as Stretch[] }));
  for (const [index, blot] of blots.entries()) {
    const isInWord = blot.left - (blots[index - 1]?.right ?? 0) < space;
    const fee = isInWord && script === 'Greek' ? CHANGE_COST.inGreekWord : CHANGE_COST.usual;
    const over = framesOver(frames, blot);
    const best = paths.reduce((a, b) => (b.cost < a.cost ? b : a));
    paths = paths.map((same) => {
      const { kind } = same;
      const from = best.cost + fee < same.cost ? { ...best, cost: best.cost + fee } : same;
      const last = from.stretches.at(-1);
      const stretches =
        last?.kind === kind
          ? from.stretches.with(-1, { ...last, right: blot.right })
          : [...from.stretches, { ...blot, kind }];
      return { kind, stretches, cost: over.reduce((sum, frame) => sum + costOf(frame, kind), from.cost) };
    });
  }
  return paths.reduce((a, b) => (b.cost < a.cost ? b : a)).stretches;
}

/** A currency sign that leads a number is the first recogniser's, though `₹` looks Devanagari, and `฿` Thai. */
export function withPrices(frames: readonly Frame[], own: readonly Glyph[], reach: number): Frame[] {
  const signs = own.filter(({ text, confidence }, index) => {
    return confidence >= SURE_SIGN && /\p{Sc}\d/u.test(text + own[index + 1]?.text);
  });
  const isOverSign = ({ x }: Frame): boolean => signs.some((sign) => Math.abs(sign.x - x) < reach);
  return frames.map((frame) => (isOverSign(frame) ? { x: frame.x, odds: new Map([['own', 1]]) } : frame));
}

/** The digits and punctuation that the script finder reads itself. */
export function signsIn(frames: readonly Frame[]): Glyph[] {
  const glyphs: Glyph[] = [];
  let before = '';
  for (const { x, odds } of frames) {
    const [text, confidence] = [...odds].reduce((a, b) => (b[1] > a[1] ? b : a), ['', 0]);
    const last = glyphs.at(-1);
    if (text.length === 1 && text !== before) glyphs.push({ text, x, confidence });
    else if (text.length === 1 && last) last.confidence = Math.max(last.confidence, confidence);
    before = text;
  }
  return glyphs;
}
