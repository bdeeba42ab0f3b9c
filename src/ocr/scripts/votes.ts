/** Tesseract's models err in different places at different sizes, so a doubtful line is read three times. */
import { confidenceOf, type Glyph, textOf } from '../ctc.js';
import type { GrayImage } from '../gray.js';
import type { Recogniser } from '../recognisers.js';
import type { TextLine } from '../text-line.js';

const SURE = 0.95;
/** In cap heights. */
const NARROWEST_LETTER = 0.3;
/** How sure a reading counts as where it has nothing, and how much more a part of a known word counts. */
const [SURE_OF_NOTHING, KNOWN_WEIGHT] = [0.6, 3];
const OTHER_SIZES = [0.85, 1.18];

/** For each glyph of `a`, its place in `b` by their longest common subsequence, or -1. */
function alignment(a: readonly Glyph[], b: readonly Glyph[], reach: number): number[] {
  const lengths = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  const at = (i: number, j: number): number => lengths[i]?.[j] ?? 0;
  const same = (i: number, j: number): boolean =>
    a[i]?.text === b[j]?.text && Math.abs((a[i] as Glyph).x - (b[j] as Glyph).x) < reach;
  for (let i = a.length - 1; i >= 0; i--) {
    const row = lengths[i] as Uint16Array;
    for (let j = b.length - 1; j >= 0; j--)
      row[j] = same(i, j) ? at(i + 1, j + 1) + 1 : Math.max(at(i + 1, j), at(i, j + 1));
  }
  let j = 0;
  return a.map((_, i) => {
    while (j < b.length && !same(i, j) && at(i, j + 1) > at(i + 1, j)) j++;
    return j < b.length && same(i, j) ? j++ : -1;
  });
}

interface Option {
  glyphs: Glyph[];
  isKnown: boolean;
}

/** The wording that most readings give, where a sure one counts for more, and so does a part of a known word. */
function winner(options: Option[]): Glyph[] {
  const weightOf = ({ glyphs, isKnown }: Option): number =>
    (glyphs.length > 0 ? confidenceOf(glyphs) : SURE_OF_NOTHING) ** 2 * (isKnown ? KNOWN_WEIGHT : 1);
  const support = ({ glyphs }: Option): number =>
    options.filter((other) => textOf(other.glyphs) === textOf(glyphs)).reduce((sum, other) => sum + weightOf(other), 0);
  return options.reduce((best, option) => (support(option) > support(best) ? option : best)).glyphs;
}

function optionIn(reading: Glyph[], from = 0, to = 0): Option {
  const letters = reading.slice(Math.max(0, from - 1), to + 1).filter(({ text }) => /\p{L}/u.test(text));
  return { glyphs: reading.slice(from, to), isKnown: letters.every(({ isKnown }) => isKnown) };
}

/** Readings of one line, put to the vote between the glyphs that they all share. */
export function voted(readings: Glyph[][], reach: number): Glyph[] {
  const [first = []] = readings;
  const places = readings.map((reading) => alignment(first, reading, reach));
  const result: Glyph[] = [];
  let from = readings.map(() => 0);
  for (let index = 0; index <= first.length; index++) {
    const to = readings.map((reading, which) => places[which]?.[index] ?? reading.length);
    if (to.includes(-1)) continue;
    result.push(...winner(readings.map((reading, which) => optionIn(reading, from[which], to[which]))));
    result.push(...first.slice(index, index + 1));
    from = to.map((place) => place + 1);
  }
  return result;
}

const baseOf = (text: string): string => text.normalize('NFKD').charAt(0);

/** A model that wavers between two forms of a letter gives both, in the place of one. */
export function withoutEchoes(glyphs: readonly Glyph[], capHeight: number): Glyph[] {
  const kept: Glyph[] = [];
  for (const glyph of glyphs) {
    const last = kept.at(-1);
    const isTwin = last && /\p{L}/u.test(last.text) && baseOf(last.text) === baseOf(glyph.text);
    const isEcho = isTwin && glyph.x - last.x < NARROWEST_LETTER * capHeight;
    if (!isEcho) kept.push(glyph);
    else if (glyph.confidence > last.confidence) kept[kept.length - 1] = glyph;
  }
  return kept;
}

export async function bySecondOpinions(recognise: Recogniser, image: GrayImage, line: TextLine): Promise<Glyph[]> {
  const read = async (size: number): Promise<Glyph[]> =>
    withoutEchoes(await recognise(image, { ...line, capHeight: line.capHeight * size }), line.capHeight);
  const first = await read(1);
  if (first.length > 0 && first.every(({ confidence }) => confidence >= SURE)) return first;
  const readings = [first];
  for (const size of OTHER_SIZES) readings.push(await read(size));
  return voted(readings, line.capHeight);
}
