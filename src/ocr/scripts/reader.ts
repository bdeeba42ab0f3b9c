/** Reads the lines that the script finder takes away from the first recogniser. */
import { confidenceOf, type Glyph, textOf } from '../ctc.js';
import { restoreCyrillic } from '../cyrillic.js';
import type { GrayImage } from '../gray.js';
import { onFirstUse } from '../network.js';
import { hasTesseract, SCRIPT_MODELS } from '../packages.js';
import { loadTesseract, type Recogniser } from '../recognisers.js';
import type { TextLine } from '../text-line.js';
import { UNREADABLE } from '../types.js';
import { type Frame, isMark, type ScriptFinder } from './finder.js';
import { blotsAround, blotsOf, type Span } from './ink.js';
import { doubtfulPart } from './routing.js';
import {
  SPELLINGS,
  withDongs,
  withEuros,
  withGreekArticles,
  withMarks,
  withOwnSpaces,
  withOwnWords,
} from './spelling.js';
import { framesOver, type Stretch, signsIn, stretchesOf, withPrices } from './stretches.js';
import { bySecondOpinions } from './votes.js';

/** In cap heights. */
const SPACE = 0.3;
/** Below this Tesseract is guessing, perhaps at a script that only looks like its own. */
const LEAST_CONFIDENCE = { inCompany: 0.7, alone: 0.88 };
const [FAIR_CONFIDENCE, HIGH_CONFIDENCE] = [0.75, 0.93];
const [SURE_MARK, SURE_OF_NOTHING] = [0.75, 0.9];
const PRICE = /\p{Sc} ?\d|\d ?\p{Sc}/u;

export interface ScriptLine {
  image: GrayImage;
  line: TextLine;
  script: string;
  /** Other lines of the picture are surely in this script. */
  isInCompany: boolean;
  /** What the first recogniser made of it. */
  outline: Glyph[];
}

interface ScriptReading {
  glyphs: Glyph[];
  /** Where the line's ink truly starts and ends. */
  extent: TextLine;
}

function isText(frames: Frame[]): boolean {
  return frames.reduce((sum, frame) => sum + (frame.odds.get('nothing') ?? 0), 0) < SURE_OF_NOTHING * frames.length;
}

function spanning(line: TextLine, spans: Span[]): TextLine {
  return { ...line, left: spans[0]?.left ?? line.left, right: spans.at(-1)?.right ?? line.right };
}

/** With an empty glyph at its other end, so that its box spans all of it. */
function unreadable({ left, right }: Span): Glyph[] {
  return [
    { text: UNREADABLE, x: left, confidence: 1 },
    { text: '', x: right, confidence: 1 },
  ];
}

/** Adds what the project's own networks see better than Tesseract's. */
function finished(glyphs: Glyph[], { script, outline, line }: ScriptLine, frames: Frame[]): Glyph[] {
  const marks = signsIn(frames).filter(({ text, confidence }) => isMark(text) && confidence >= SURE_MARK);
  const marked = withMarks(glyphs, marks, 0.6 * line.capHeight);
  if (script === 'Greek') return withEuros(withGreekArticles(withOwnSpaces(marked, outline)));
  return script === 'Hebrew' ? withOwnSpaces(marked, outline) : marked;
}

/** Each model loads when a line first needs it. */
export class ScriptReader {
  private readonly models = new Map(
    Object.entries(SCRIPT_MODELS)
      .filter(([, language]) => hasTesseract(language))
      .map(([script, language]) => [script, onFirstUse(() => loadTesseract(language))]),
  );

  constructor(
    private readonly own: () => Promise<Recogniser>,
    private readonly finder: () => Promise<ScriptFinder>,
  ) {}

  async read(whole: ScriptLine): Promise<ScriptReading> {
    const { image, line, script } = whole;
    if (script === 'Vietnamese') return { glyphs: await this.readVietnamese(whole), extent: line };
    const around = blotsAround(image, line);
    const widest = blotsOf(line, around, () => true);
    const found = await (await this.finder())(image, spanning(line, widest));
    const frames = withPrices(found, whole.outline, 0.5 * line.capHeight);
    const blots = blotsOf(line, around, (blot) => isText(framesOver(frames, blot)));
    const stretches = stretchesOf(blots, frames, script, SPACE * line.capHeight);
    const glyphs: Glyph[] = [];
    for (const [index, stretch] of stretches.entries()) {
      const from = stretches[index - 1]?.right ?? stretch.left;
      const isSpaced = stretch.left - from >= SPACE * line.capHeight;
      if (isSpaced) glyphs.push({ text: ' ', x: (from + stretch.left) / 2, confidence: 1 });
      glyphs.push(...(await this.readStretch(whole, stretch, frames)));
    }
    // The line finder's doubt of a script that it never learned is no reason to drop a short word.
    return { glyphs: finished(glyphs, whole, frames), extent: { ...spanning(line, blots), score: 1 } };
  }

  /** What may as well be an icon. Undefined unless Tesseract is sure of a word. */
  async readIfWord(whole: ScriptLine): Promise<ScriptReading | undefined> {
    const blots = blotsOf(whole.line, blotsAround(whole.image, whole.line), () => false);
    const extent = { ...spanning(whole.line, blots), score: 1 };
    const glyphs = (await this.byTesseract({ ...whole, line: { ...extent, isCutOut: true } })) ?? [];
    const isWord = /^\p{L}[\p{L}\p{M}]+$/u.test(textOf(glyphs)) && confidenceOf(glyphs) >= LEAST_CONFIDENCE.alone;
    return isWord ? { glyphs, extent } : undefined;
  }

  /** Its model knows Latin words too, and the line finder knows its letters. */
  private async readVietnamese(whole: ScriptLine): Promise<Glyph[]> {
    const { line, outline } = whole;
    const glyphs = await this.byTesseract(whole);
    if (!glyphs) return unreadable(line);
    return withOwnWords(withOwnSpaces(withDongs(glyphs, outline, 0.6 * line.capHeight), outline), outline);
  }

  /** The script finder errs on short stretches, so the other recogniser gets a turn if the first is in doubt. */
  private async readStretch(whole: ScriptLine, stretch: Stretch, frames: Frame[]): Promise<Glyph[]> {
    if (stretch.kind === 'digits') return signsIn(framesOver(frames, stretch));
    const part = { ...whole, line: { ...spanning(whole.line, [stretch]), isCutOut: true } };
    if (stretch.kind === 'script') return (await this.byTesseract(part)) ?? unreadable(stretch);
    const own = restoreCyrillic(await (await this.own())(part.image, part.line));
    const prefixed = whole.script === 'Hebrew' && (await this.withHebrewPrefix(part, own));
    if (prefixed) return prefixed;
    const isPlain = /^[ -~\p{Sc}]*$/u.test(textOf(own));
    if (isPlain && !doubtfulPart(own, part.line)) return own;
    // Tesseract lacks most currency signs, and is sure of the digit that it gives for one.
    if (PRICE.test(textOf(own)) && confidenceOf(own) >= FAIR_CONFIDENCE) return own;
    const other = await this.byTesseract(part);
    // Accented and Cyrillic letters are what the first recogniser makes of other scripts.
    if (other && confidenceOf(other) >= (isPlain ? HIGH_CONFIDENCE : confidenceOf(own))) return other;
    if (confidenceOf(own) >= (other || (isPlain && this.models.has(whole.script)) ? FAIR_CONFIDENCE : HIGH_CONFIDENCE))
      return own;
    return other ?? (own.length > 0 ? unreadable(stretch) : []);
  }

  /** Hebrew joins a word of one letter to a Latin name with a hyphen, and the script finder takes it for Latin too. */
  private async withHebrewPrefix(part: ScriptLine, own: Glyph[]): Promise<Glyph[] | undefined> {
    const { right, capHeight } = part.line;
    const hyphen = own.findLastIndex(({ text }) => text === '-');
    const left = (own[hyphen]?.x ?? right) + SPACE * capHeight;
    const isOneLetter = right - left > SPACE * capHeight && right - left < 1.2 * capHeight;
    if (!isOneLetter || /\d$/.test(textOf(own))) return undefined;
    const prefix = await this.byTesseract({ ...part, line: { ...part.line, left } });
    const letters = prefix?.filter(({ text }) => /[בהוכלמש]/.test(text)) ?? [];
    return letters.length === 1 ? [...own.slice(0, hyphen + 1), ...letters] : undefined;
  }

  /** Undefined without a model for the script, or if the model is guessing. */
  private async byTesseract({ image, line, script, isInCompany }: ScriptLine): Promise<Glyph[] | undefined> {
    const recognise = await this.models.get(script)?.();
    const glyphs = recognise ? await bySecondOpinions(recognise, image, line) : [];
    const least = LEAST_CONFIDENCE[isInCompany ? 'inCompany' : 'alone'];
    return confidenceOf(glyphs) >= least ? SPELLINGS[script]?.(glyphs) : undefined;
  }
}
