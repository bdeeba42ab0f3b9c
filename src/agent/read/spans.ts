/** Asks a program about a range of its text, and brings that into view. */
import { mayScrollToRead } from '../../desktop/beside-person.js';
import type { RangeState, TextAction, TextRange } from '../../platform/document.js';
import type { Batch } from '../act/batch.js';
import type { Span } from './search.js';

const REVEAL_MS = 1000;

export async function inspect({ context, window }: Batch, span: Span): Promise<RangeState | undefined> {
  const mayScroll = window && (() => mayScrollToRead(context, window));
  return context.backend.accessibility?.inspectText?.(span.node, span, context.signal, mayScroll);
}

export function performOnSpan(batch: Batch, node: string, kind: TextAction['do'], { start, end }: TextRange) {
  return batch.perform({ node }, { do: kind, start, end });
}

/** False if the program does not scroll to it. */
export async function revealSpan(batch: Batch, span: Span): Promise<boolean> {
  const shows = async (): Promise<true | undefined> => (await inspect(batch, span))?.isInView || undefined;
  if (await shows()) return true;
  if (!(await performOnSpan(batch, span.node, 'revealText', span))) return false;
  return (await batch.until(REVEAL_MS, shows)) ?? false;
}
