/** Tells the script of each part of a line. training/script_labels.py has its labels. */
import { readFile } from 'node:fs/promises';
import type { GrayImage } from '../gray.js';
import { loadNetwork } from '../network.js';
import { ownModelFile } from '../packages.js';
import { runOnLine } from '../recognisers.js';
import type { TextLine } from '../text-line.js';

/** A slice of a line, about a third of a letter wide. */
export interface Frame {
  x: number;
  /** The probability of each label that is not out of the question. */
  odds: Map<string, number>;
}

export type ScriptFinder = (image: GrayImage, line: TextLine) => Promise<Frame[]>;

const LEAST_PROBABILITY = 0.01;

/** The labels that are not scripts are in lower case, or single signs. */
export const isScript = (label: string): boolean => /^[A-Z]/.test(label);

export async function loadScriptFinder(): Promise<ScriptFinder> {
  const network = await loadNetwork(await readFile(ownModelFile('script-finder.onnx')));
  const labels = (await readFile(ownModelFile('scripts.txt'), 'utf8')).trim().split(/\s+/);
  return async (image, line) => {
    const { scores, area } = await runOnLine(network, image, line);
    const count = scores.data.length / labels.length;
    return Array.from({ length: count }, (_, frame) => {
      const odds = new Map<string, number>();
      for (let label = 0; label < labels.length; label++) {
        const probability = scores.data[frame * labels.length + label] as number;
        if (probability >= LEAST_PROBABILITY) odds.set(labels[label] as string, probability);
      }
      return { x: area.x + ((frame + 0.5) * area.width) / count, odds };
    });
  };
}

/** Each Arabic digit has a label for its middle, and `edge` around that. */
export const isDigit = (label: string): boolean => label === 'edge' || /\p{Nd}/u.test(label);

/** The commonest punctuation has labels too, in any script. */
export const isMark = (label: string): boolean => /\p{P}/u.test(label);

/** The probability of the labels that pass `counts`. */
export function oddsOf({ odds }: Frame, counts: (label: string) => boolean): number {
  let sum = 0;
  for (const [label, probability] of odds) if (counts(label)) sum += probability;
  return sum;
}
