/** Brings words into view by way of the whole text, which is faster than a search by pages and works inside a paragraph. */
import type { CellPlace } from '../../platform/document.js';
import type { Batch } from '../act/batch.js';
import type { Element } from '../see/element.js';
import { fold } from '../see/fold.js';
import { cellOf, occurrences, type Span, spansOf } from './search.js';
import { inspect, revealSpan } from './spans.js';
import { wheelToCell } from './wheel-to-cell.js';
import { readWhole, type WholeText } from './whole-text.js';

const MOST_INSPECTED = 50;
const AS_WORDS = { isLoose: true, edges: 'both' } as const;

/** Where some words occur. Both lists are empty if the program does not tell its text. */
export interface Places {
  words: string;
  whole: WholeText;
  /** In running text, where they start. */
  spans: Span[];
  cells: CellPlace[];
}

/** A line or a cell that has only these words is meant before any other. Of the rest, the first in the direction. */
export async function placesOf(batch: Batch, words: string, root?: Element, isUpward = false): Promise<Places> {
  const whole = await readWhole(batch.context, await batch.view('tree'), { root, isSearch: true });
  const all = occurrences(whole.text, words, AS_WORDS);
  const isEdge = (at: number): boolean => /^[\t\n]?$/.test(whole.text[at] ?? '');
  const alone = all.filter(({ start, end }) => isEdge(start - 1) && isEdge(end));
  const best = alone.length > 0 ? alone : all;
  const ranges = (isUpward ? best.toReversed() : best).slice(0, MOST_INSPECTED);
  const cells = ranges.flatMap((range) => cellOf(whole, range) ?? []);
  const spans = ranges.flatMap((range) => (cellOf(whole, range) ? [] : spansOf(whole, range).slice(0, 1)));
  return { words, whole, spans, cells };
}

export async function isAnyInView(batch: Batch, { spans }: Places): Promise<boolean> {
  return (await Promise.all(spans.map((span) => inspect(batch, span)))).some((state) => state?.isInView);
}

/** False if none of them could be reached this way. */
export async function revealAny(batch: Batch, places: Places): Promise<boolean> {
  const { words, whole, spans, cells } = places;
  if ((await isAnyInView(batch, places)) || (spans[0] && (await revealSpan(batch, spans[0])))) return true;
  const [cell] = cells;
  if (!cell || batch.context.isBackground) return false;
  const wanted = fold(whole.passages.find((each) => each.cell === cell)?.text ?? words);
  return wheelToCell(batch, whole, cell, (shown) => shown.some(({ name, value }) => fold(value ?? name) === wanted));
}
