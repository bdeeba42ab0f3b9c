/** Chinese, Japanese and Korean, of which the first recogniser tells only the script. */
import { confidenceOf, type Glyph, textOf } from './ctc.js';
import type { GrayImage } from './gray.js';
import { onFirstUse } from './network.js';
import { loadPpOcr, loadTesseract, type Recogniser } from './recognisers.js';
import type { TextLine } from './text-line.js';

const HAN = /\p{Script=Han}/u;
const KANA = /[\u3041-\u30ff]/;
const HANGUL = /\p{Script=Hangul}/u;
const ASCII_PUNCTUATION = /[!-/:-@[-`{-~]/;
/** These languages put a currency sign first, so one after a number is a character such as 번. */
const COUNTER = /\d(?![$€])\p{Sc}/u;
const HIGH_CONFIDENCE = 0.9;

const count = (glyphs: Glyph[], script: RegExp): number => glyphs.filter(({ text }) => script.test(text)).length;

export function hasCjk(glyphs: Glyph[]): boolean {
  return [HAN, KANA, HANGUL].some((script) => count(glyphs, script) > 0);
}

export function looksJapanese(glyphs: Glyph[]): boolean {
  return count(glyphs, KANA) > count(glyphs, HAN) / 4;
}

/** The characters of GB 2312, the standard set of Simplified Chinese. */
function simplifiedCharacters(): Set<string> {
  const bytes: number[] = [];
  for (let row = 0xb0; row <= 0xf7; row++) {
    for (let cell = 0xa1; cell <= 0xfe; cell++) bytes.push(row, cell);
  }
  return new Set(new TextDecoder('gbk').decode(Uint8Array.from(bytes)));
}

/** Two readings of one line, merged place by place. Where both have a character, `prefer` chooses. */
function merge(first: Glyph[], second: Glyph[], line: TextLine, prefer: (a: Glyph, b: Glyph) => Glyph): Glyph[] {
  const merged = [...first];
  for (const glyph of second.filter(({ text }) => HAN.test(text) || KANA.test(text))) {
    const distances = merged.map(({ x }) => Math.abs(x - glyph.x));
    const nearest = distances.indexOf(Math.min(...distances));
    const rival = merged[nearest];
    const reach = (rival?.text === glyph.text ? 1 : 0.7) * line.capHeight;
    if (rival && Math.abs(rival.x - glyph.x) < reach) merged[nearest] = prefer(rival, glyph);
    else if (glyph.confidence > 0.5) merged.push(glyph);
  }
  return merged.sort((a, b) => a.x - b.x);
}

/** The other models misplace spaces and misread Latin words, so they replace only the words that need them. */
function fillIn(outline: Glyph[], reading: Glyph[]): Glyph[] {
  const result: Glyph[] = [];
  let [word, left]: [Glyph[], number] = [[], Number.NEGATIVE_INFINITY];
  for (const glyph of [...outline, { text: ' ', x: Number.POSITIVE_INFINITY, confidence: 1 }]) {
    if (glyph.text !== ' ') {
      word.push(glyph);
      continue;
    }
    const within = reading.filter(({ x }) => x >= left && x < glyph.x);
    result.push(...(hasCjk(word) || COUNTER.test(textOf(word)) ? within : word), glyph);
    [word, left] = [[], glyph.x];
  }
  return result.slice(0, -1);
}

type Read = (load: () => Promise<Recogniser>) => Promise<Glyph[]>;

/** Each model loads when a line first needs it. */
export class CjkReader {
  private readonly ppOcr = onFirstUse(loadPpOcr);
  private readonly traditional = onFirstUse(() => loadTesseract('chi_tra'));
  private readonly japanese = onFirstUse(() => loadTesseract('jpn'));
  private readonly korean = onFirstUse(() => loadTesseract('kor'));
  private simplified: Set<string> | undefined;

  async complete(image: GrayImage, line: TextLine, outline: Glyph[], amongJapanese: boolean): Promise<Glyph[]> {
    // Tesseract sees stray commas and full stops in a line's margins.
    const isStray = ({ text, x }: Glyph): boolean =>
      ASCII_PUNCTUATION.test(text) &&
      !outline.some((glyph) => ASCII_PUNCTUATION.test(glyph.text) && Math.abs(glyph.x - x) < line.capHeight);
    const read: Read = async (load) => {
      const glyphs = await (await load())(image, line);
      return glyphs.filter((glyph) => glyph.text !== ' ' && !isStray(glyph));
    };
    if (count(outline, HANGUL) > count(outline, HAN) + count(outline, KANA)) {
      const korean = await read(this.korean);
      if (confidenceOf(korean) > 0.75) return fillIn(outline, korean);
    }
    if (amongJapanese || looksJapanese(outline)) return fillIn(outline, await this.readJapanese(read, line));
    return fillIn(outline, await this.readChinese(read, line, outline));
  }

  /** PP-OCR knows more Han characters than the Japanese model, and gives a second opinion on doubtful ones. */
  private async readJapanese(read: Read, line: TextLine): Promise<Glyph[]> {
    const reading = await read(this.japanese);
    if (reading.length > 0 && reading.every(({ confidence }) => confidence > 0.7)) return reading;
    const sure = (await read(this.ppOcr)).filter(({ confidence }) => confidence > HIGH_CONFIDENCE);
    return merge(reading, sure, line, (own, other) => (own.confidence > 0.7 || KANA.test(own.text) ? own : other));
  }

  /** PP-OCR skips the many traditional characters that it lacks, or gives their simplified forms. */
  private async readChinese(read: Read, line: TextLine, outline: Glyph[]): Promise<Glyph[]> {
    this.simplified ??= simplifiedCharacters();
    const isTraditional = ({ text }: Glyph): boolean => HAN.test(text) && !this.simplified?.has(text);
    const reading = await read(this.ppOcr);
    const inTraditional = reading.some(isTraditional);
    const complete = reading.length >= outline.filter(({ text }) => text !== ' ').length;
    if (!inTraditional && complete && reading.every(({ confidence }) => confidence > HIGH_CONFIDENCE)) return reading;
    const second = await read(this.traditional);
    return merge(reading, second, line, (first, other) => {
      const favoured = inTraditional && isTraditional(other) && !isTraditional(first);
      return other.confidence + (favoured ? 0.3 : -0.1) > first.confidence ? other : first;
    });
  }
}
