/** Selects text by asking its program, and reads the selection back. */
import type { TextRange } from '../../platform/document.js';
import type { Batch } from '../act/batch.js';
import { press } from '../act/press.js';
import { type Span, spansOf } from './search.js';
import { graphemesOf } from './select-by-input.js';
import { inspect, performOnSpan, revealSpan } from './spans.js';
import type { WholeText } from './whole-text.js';

const READ_BACK_MS = 3000;
/** A tree may tell of a key later than the pixels do, and a correction must not be made twice. */
const LAG_MS = 400;
const MOST_CORRECTIONS = 6;

async function selectionIn(batch: Batch, span: Span): Promise<TextRange | undefined> {
  return (await inspect(batch, span))?.selection;
}

/** Whether the selection comes to start where `first` does, and to end where `last` does. */
async function isSelected(batch: Batch, first: Span, last: Span, timeoutMs = READ_BACK_MS): Promise<boolean> {
  const fits = async (): Promise<true | undefined> => {
    const [from, to] = await Promise.all([selectionIn(batch, first), selectionIn(batch, last)]);
    const isOne = first.node === last.node || (Number(from?.end) >= first.end && Number(to?.start) <= last.start);
    return (isOne && from?.start === first.start && to?.end === last.end) || undefined;
  };
  return (await batch.until(timeoutMs, fits)) ?? false;
}

/**
 * A program selects within one element at a time, so keys take the selection on into the next. The space between
 * two elements may take any number of them, which is why the count is corrected by what has been reached.
 */
async function extend(batch: Batch, first: Span, last: Span, rest: string): Promise<boolean> {
  let missing = graphemesOf(rest.replace(/\s+/g, ' ')).length;
  for (let turn = 0; turn < MOST_CORRECTIONS && missing !== 0; turn++) {
    await press(batch, missing > 0 ? 'shift+right' : 'shift+left', { repeat: Math.abs(missing) });
    if (await isSelected(batch, first, last, LAG_MS)) return true;
    const reached = await selectionIn(batch, last);
    missing = reached && reached.start < reached.end ? last.end - reached.end : last.end - last.start;
  }
  return isSelected(batch, first, last);
}

/** A selection that ends right before an element may take all of that in, so the last character is left to the keys. */
function lead(head: Span, text: string, { start }: TextRange): Span {
  const last = graphemesOf(text.slice(start, start + head.end - head.start)).at(-1) ?? '';
  return head.end - last.length > head.start ? { ...head, end: head.end - last.length } : head;
}

/** `refused` if the program has no way to select, so that nothing was done. */
export type Selected = 'selected' | 'wrong' | 'refused';

export async function selectRange(
  batch: Batch,
  whole: WholeText,
  range: TextRange,
  caret: 'before' | 'after' | undefined,
): Promise<Selected> {
  const spans = spansOf(whole, range);
  const [head, tail] = [spans[0], spans.at(-1)];
  if (!head || !tail) return 'refused';
  const places = { before: { ...head, end: head.start }, after: { ...tail, start: tail.end } };
  const first = caret
    ? places[caret]
    : head.node === tail.node
      ? { ...head, end: tail.end }
      : lead(head, whole.text, range);
  const last = caret || head.node === tail.node ? first : tail;
  if (!(await performOnSpan(batch, first.node, 'selectText', first))) return 'refused';
  if (!(await isSelected(batch, first, first))) return 'wrong';
  await revealSpan(batch, caret === 'after' ? tail : head);
  if (first === last) return 'selected';
  const rest = whole.text.slice(range.start + first.end - first.start, range.end);
  return (await extend(batch, first, last, rest)) ? 'selected' : 'wrong';
}
