/** The scripts that the first recogniser does not know: which lines are in one, and what they say. */
import type { GrayImage } from '../gray.js';
import { itemOf } from '../items.js';
import { type Checkpoint, onFirstUse } from '../network.js';
import { missingScripts } from '../packages.js';
import type { Reading } from '../reading-cache.js';
import type { Recogniser } from '../recognisers.js';
import type { TextLine } from '../text-line.js';
import { type OcrItem, UNREADABLE } from '../types.js';
import { type Frame, loadScriptFinder } from './finder.js';
import { ScriptReader } from './reader.js';
import {
  companyOf,
  doubtfulPart,
  guessOn,
  hasTrace,
  isSuspect,
  SHORTEST_PHRASE,
  type Verdict,
  verdictOn,
  verdictOnAccents,
} from './routing.js';

/** A line in another script is followed to its ends, and so takes in the pieces that were found beside it. */
export function withoutPieces(readings: Reading[]): Reading[] {
  const lengthOf = ({ line, extent = line }: Reading): number => extent.right - extent.left;
  const wholes: Reading[] = [];
  const isPiece = ({ line, extent = line }: Reading): boolean =>
    wholes.some(({ line: found, extent: whole = found }) => {
      const shared = Math.min(whole.right, extent.right) - Math.max(whole.left, extent.left);
      return (
        Math.abs(whole.middle - extent.middle) < 0.6 * whole.capHeight && shared > (extent.right - extent.left) / 2
      );
    });
  for (const reading of readings.filter(({ extent }) => extent).sort((a, b) => lengthOf(b) - lengthOf(a))) {
    if (!isPiece(reading)) wholes.push(reading);
  }
  return [...wholes, ...readings.filter((reading) => !reading.extent && !isPiece(reading))];
}

type Examine = (line: TextLine) => Promise<Frame[]>;

/** The readings that have a trace of another script where they are doubtful, with the frames of their whole lines. */
async function suspects(readings: Reading[], examine: Examine): Promise<Map<Reading, Frame[]>> {
  const frames = new Map<Reading, Frame[]>();
  let falseAlarms = 0;
  for (const reading of readings) {
    const part = isSuspect(reading.glyphs) ? reading.line : doubtfulPart(reading.glyphs, reading.line, falseAlarms);
    if (!part) continue;
    const sample = await examine(part);
    if (hasTrace(sample)) frames.set(reading, part === reading.line ? sample : await examine(reading.line));
    // Icons say nothing of a picture's language.
    else if (reading.glyphs.length >= SHORTEST_PHRASE) falseAlarms++;
  }
  return frames;
}

export class OtherScripts {
  private readonly finder = onFirstUse(loadScriptFinder);
  private readonly missing = missingScripts();
  private readonly reader: ScriptReader;

  constructor(own: () => Promise<Recogniser>) {
    this.reader = new ScriptReader(own, this.finder);
  }

  /** Changes the readings of one picture that are in another script. Gives the `known` ones that it judged anew. */
  async reread(image: GrayImage, fresh: Reading[], known: Reading[], checkpoint: Checkpoint): Promise<Reading[]> {
    const examine: Examine = async (line) => {
      await checkpoint();
      return (await this.finder())(image, line);
    };
    const frames = await suspects(fresh, examine);
    const verdicts = [...[...frames.values()].map((each) => verdictOn(each)), ...known.map(({ verdict }) => verdict)];
    const company = companyOf(verdicts);
    // Short words in any script can pass for Latin ones, as they may have when they were read by themselves.
    const again = company.size > 0 ? known.filter(({ verdict, hadCompany }) => !verdict && !hadCompany) : [];
    for (const reading of company.size > 0 ? [...fresh, ...again] : []) {
      reading.hadCompany = true;
      if (!frames.has(reading)) frames.set(reading, await examine(reading.line));
    }
    for (const [reading, own] of frames) {
      await checkpoint();
      Object.assign(reading, await this.inOtherScript(image, reading, own, company));
    }
    return again;
  }

  /** Undefined if the first reading stands. */
  private async inOtherScript(image: GrayImage, { line, glyphs }: Reading, frames: Frame[], company: Set<string>) {
    const lineIn = ({ script }: Verdict) => ({
      image,
      line,
      script,
      isInCompany: company.has(script),
      outline: glyphs,
    });
    const verdict = verdictOn(frames, company) ?? verdictOnAccents(glyphs, company);
    const guess = verdict?.evidence ? undefined : guessOn(frames, company);
    const word = guess && (await this.reader.readIfWord(lineIn(guess)));
    if (word) return { verdict: guess, ...word };
    return verdict && { verdict, ...(await this.reader.read(lineIn(verdict))) };
  }

  itemFor({ glyphs, line, extent = line, verdict }: Reading, image: GrayImage): OcrItem | undefined {
    const item = itemOf(glyphs, extent, image);
    if (!verdict || !item?.text.includes(UNREADABLE)) return item;
    const missing = this.missing.get(verdict.script);
    return { ...item, unreadable: { script: verdict.script, ...(missing && { package: missing }) } };
  }
}
