/** What `look` says of the words that it was asked to find, beyond the elements that hold them. */
import type { InputOf } from '../../protocol/index.js';
import { quoted } from '../../util/quoted.js';
import type { AgentContext } from '../context.js';
import { type Element, isFromOcr } from '../see/element.js';
import type { View } from '../see/view-types.js';
import { cellOf, occurrences, surroundings } from './search.js';
import { isWhole, lackNote, readWhole, type WholeText } from './whole-text.js';

const MOST_LINES = 10;
/** A reply cuts an element's text here. */
const SHOWN_CHARACTERS = 300;
const FIND_MS = 10_000;
const ANYWHERE = { isLoose: true, edges: 'none' } as const;

export interface FoundText {
  lines: string[];
  /** Not all of the window's text could be searched. */
  isPartial: boolean;
}

function countIn(elements: readonly Element[], wanted: string): number {
  const texts = elements.map(({ name, value }) => (value && value !== name ? `${name}\n${value}` : name));
  return texts.reduce((sum, text) => sum + occurrences(text, wanted, ANYWHERE).length, 0);
}

function absenceLine(wanted: string, { elements }: View, { lacks }: WholeText): string {
  const note = lackNote(lacks);
  if (!isWhole(lacks)) return `${quoted(wanted)} is not in what was read; ${note}`;
  const scope = elements.every((each) => each.quiet || isFromOcr(each)) ? ' in view' : '';
  return `nothing holds ${quoted(wanted)}${scope}${note ? `; ${note}` : ''}`;
}

/**
 * `view` is absent in a look at a part of the screen. `found` are the elements that hold the words, and no line is
 * spent where they show every occurrence.
 */
export async function findText(
  context: AgentContext,
  view: View | undefined,
  { find: wanted, max_elements }: InputOf<'look'>,
  found: readonly Element[],
): Promise<FoundText> {
  if (wanted === undefined || max_elements === 0) return { lines: [], isPartial: false };
  if (!view) return { lines: found.length > 0 ? [] : [`nothing holds ${quoted(wanted)} in view`], isPartial: false };
  const whole = await readWhole(context, view, { timeoutMs: FIND_MS, isSearch: true });
  const ranges = occurrences(whole.text, wanted, ANYWHERE);
  const note = lackNote(whole.lacks);
  const isPartial = !isWhole(whole.lacks);
  if (found.length + ranges.length === 0) return { lines: [absenceLine(wanted, view, whole)], isPartial };
  const shown = found.filter(({ name, value = '' }) => name.length + value.length <= SHOWN_CHARACTERS);
  const listed = ranges.length > countIn(shown, wanted) ? ranges.slice(0, MOST_LINES) : [];
  const places = listed.map((range) =>
    [' ', cellOf(whole, range)?.address, quoted(surroundings(whole.text, range), SHOWN_CHARACTERS)]
      .filter(Boolean)
      .join(' '),
  );
  const times = ranges.length === 1 ? 'once' : `${ranges.length} times`;
  const heading = `the text has it ${times}${ranges.length > listed.length ? ', first' : ''}:`;
  return {
    lines: [...(places.length > 0 ? [heading, ...places] : []), ...(isPartial && note ? [note] : [])],
    isPartial,
  };
}
