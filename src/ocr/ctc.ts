import type { Rect } from '../util/geometry.js';
import type { Tensor } from './network.js';

/** One character that a recogniser saw. */
export interface Glyph {
  text: string;
  /** Roughly its centre, in the picture's pixels. */
  x: number;
  confidence: number;
  /** It is part of a word in the model's word list. */
  isKnown?: boolean;
}

export interface DecodedLabel extends Omit<Glyph, 'text'> {
  label: number;
}

const LEAST_RIVAL = 0.001;

/** The likeliest label of each frame, without blanks and repeats. The frames span `area` from left to right. */
export function decodeCtc({ data, dims }: Tensor, area: Rect, blank = 0): DecodedLabel[] {
  const labels = dims.at(-1) as number;
  const frames = data.length / labels;
  const frameWidth = area.width / frames;
  const emissions: DecodedLabel[] = [];
  let previous = blank;
  for (let frame = 0; frame < frames; frame++) {
    const scores = data.subarray(frame * labels, (frame + 1) * labels);
    const label = (scores[blank] as number) > 0.5 ? blank : indexOfMax(scores);
    const confidence = scores[label] as number;
    const last = emissions.at(-1);
    if (label !== blank && label === previous && last) {
      last.confidence = Math.max(last.confidence, confidence);
      last.x += frameWidth / 2;
    } else if (label !== blank) {
      emissions.push({ label, confidence, x: area.x + (frame + 0.5) * frameWidth });
    }
    previous = label;
  }
  return emissions;
}

/** The other labels that the frame at `x` leaves possible, the blank among them. */
export function rivalsOf({ data, dims }: Tensor, area: Rect, { x, label: own }: DecodedLabel): DecodedLabel[] {
  const labels = dims.at(-1) as number;
  const frame = Math.floor(((x - area.x) / area.width) * (data.length / labels));
  const scores = data.subarray(frame * labels, (frame + 1) * labels);
  return [...scores.entries()]
    .filter(([label, confidence]) => label !== own && confidence >= LEAST_RIVAL)
    .map(([label, confidence]) => ({ label, x, confidence }));
}

function indexOfMax(values: Float32Array): number {
  let best = 0;
  for (let index = 1; index < values.length; index++) {
    if ((values[index] as number) > (values[best] as number)) best = index;
  }
  return best;
}

export function toGlyphs(labels: DecodedLabel[], alphabet: readonly string[]): Glyph[] {
  return labels.map(({ label, x, confidence }) => ({ text: alphabet[label] ?? '', x, confidence }));
}

export function textOf(glyphs: readonly Glyph[]): string {
  return glyphs.map((glyph) => glyph.text).join('');
}

export function confidenceOf(glyphs: readonly Glyph[]): number {
  return glyphs.reduce((sum, glyph) => sum + glyph.confidence, 0) / Math.max(1, glyphs.length);
}
