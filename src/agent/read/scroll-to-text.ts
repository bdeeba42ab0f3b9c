/** Brings words into view by asking their program, which is faster than the wheel and works inside a paragraph. */
import type { Batch } from '../act/batch.js';
import type { Element } from '../see/element.js';
import { occurrences, type Span, spansOf } from './search.js';
import { inspect, revealSpan } from './spans.js';
import { readWhole } from './whole-text.js';

const MOST_INSPECTED = 50;

/** Where the words start, each time that they occur. None if the program does not tell its text. */
export async function placesOf(batch: Batch, words: string, root: Element | undefined): Promise<Span[]> {
  const whole = await readWhole(batch.context, await batch.view('tree'), { root });
  const ranges = occurrences(whole.text, words, { isLoose: true, edges: 'both' });
  return ranges.slice(0, MOST_INSPECTED).flatMap((range) => spansOf(whole, range).slice(0, 1));
}

export async function isAnyInView({ context }: Batch, places: readonly Span[]): Promise<boolean> {
  return (await Promise.all(places.map((span) => inspect(context, span)))).some((state) => state?.isInView);
}

/** False if the program does not scroll to any of them. */
export async function revealAny(batch: Batch, places: readonly Span[]): Promise<boolean> {
  return (await isAnyInView(batch, places)) || (places[0] !== undefined && revealSpan(batch, places[0]));
}
