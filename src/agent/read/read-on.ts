/** Reads a long text so that a part begins where the one before it ended, though the text may have changed since. */
import type { CellPlace, Passage, RowStart } from '../../platform/document.js';
import type { AgentContext } from '../context.js';
import type { Element } from '../see/element.js';
import type { View } from '../see/view-types.js';
import type { Bookmark } from './bookmarks.js';
import { PART_CHARACTERS, partOf } from './parts.js';
import { cellOf } from './search.js';
import { type Lack, mainContentOf, readWhole, type WholeText } from './whole-text.js';

/** Characters at the end of a part by which its place is known again. */
const LEAD_IN = 500;

type Read = (characters: number, from?: RowStart) => Promise<WholeText>;

const lineStart = (text: string, at: number): number => (at > 0 ? text.lastIndexOf('\n', at - 1) + 1 : 0);
const withLack = (whole: WholeText, lack: Lack): WholeText => ({ ...whole, lacks: [...whole.lacks, lack] });

/** Undefined unless it is there exactly once. */
function onlyPlaceOf(words: string, text: string): number | undefined {
  const at = text.indexOf(words);
  return at >= 0 && at === text.lastIndexOf(words) ? at : undefined;
}

function bookmarkAt(whole: WholeText, offset: number): Bookmark {
  const given = [...whole.text].slice(0, offset).join('');
  const near = Math.max(0, given.length - LEAD_IN);
  const start = lineStart(given, given.slice(0, near).trimEnd().length);
  const [line = ''] = given.slice(start).split('\n', 1);
  const cell = cellOf(whole, { start: start + line.search(/\S|$/), end: start + line.length });
  const leadIn = given.slice(cell ? start : near);
  // Among rows that repeat, the same words at the same row would not prove that nothing has moved.
  const isSure = cell && onlyPlaceOf(leadIn, whole.text) !== undefined;
  const from = isSure ? { table: cell.table, row: cell.row, columns: line.split('\t').length } : undefined;
  return { offset, given, leadIn, from };
}

/** What was given, and then what follows the lead-in at `at` of a new reading. Undefined if that stops too soon. */
function joinAt({ given, leadIn }: Bookmark, fresh: WholeText, at: number | undefined): WholeText | undefined {
  if (at === undefined || !fresh.text.startsWith(leadIn, at)) return undefined;
  const rest = fresh.text.slice(at + leadIn.length);
  if (fresh.lacks.includes('length') && [...rest].length <= PART_CHARACTERS) return undefined;
  let passed = at + leadIn.length;
  const passages = fresh.passages.flatMap(({ text, cell }): Passage[] => {
    const kept = text.slice(Math.max(0, passed));
    passed -= text.length;
    return kept ? [{ text: kept, ...(cell && { cell }) }] : [];
  });
  return { text: given + rest, passages: [{ text: given }, ...passages], lacks: fresh.lacks };
}

function placeOfRow({ text, passages }: WholeText, { table, row }: RowStart): number | undefined {
  const isInRow = (cell: CellPlace | undefined): boolean => cell?.table === table && cell.row === row;
  const index = passages.findIndex(({ cell }) => isInRow(cell));
  const before = passages.slice(0, index).reduce((sum, each) => sum + each.text.length, 0);
  return index < 0 ? undefined : lineStart(text, before);
}

/** The rows above are not read again, so that all the parts of a table cost what the table does. */
async function followAtRow(read: Read, bookmark: Bookmark): Promise<WholeText | undefined> {
  const { from, leadIn } = bookmark;
  if (!from) return undefined;
  const fresh = await read(leadIn.length + PART_CHARACTERS, from);
  return joinAt(bookmark, fresh, placeOfRow(fresh, from));
}

async function followFromStart(read: Read, bookmark: Bookmark): Promise<WholeText> {
  const { offset, leadIn } = bookmark;
  const whole = await read(offset + PART_CHARACTERS);
  if ([...whole.text].slice(0, offset).join('').endsWith(leadIn)) return whole;
  // What was put in above has pushed the part further on.
  const longer = whole.lacks.includes('length') ? await read(offset + 2 * PART_CHARACTERS) : whole;
  const joined = joinAt(bookmark, longer, onlyPlaceOf(leadIn, longer.text));
  return joined ? withLack(joined, 'changedAbove') : withLack(whole, 'shifted');
}

/** The text as far as the part at `offset`, or all of it. Only what comes after `offset` is sure to be new. */
export async function readOn(
  context: AgentContext,
  view: View,
  offset: number | undefined,
  root: Element | undefined = mainContentOf(view),
): Promise<WholeText> {
  const read: Read = (characters, from) => readWhole(context, view, { root, characters, from, scrolls: true });
  const key = `${view.window?.id} ${root?.node}`;
  const bookmark = context.bookmarks.get(key);
  const whole =
    bookmark && bookmark.offset === offset
      ? ((await followAtRow(read, bookmark)) ?? (await followFromStart(read, bookmark)))
      : await read((offset ?? Number.POSITIVE_INFINITY) + PART_CHARACTERS);
  const { more } = partOf(whole.text, offset ?? 0);
  context.bookmarks.set(key, more === undefined ? undefined : bookmarkAt(whole, more));
  return whole;
}
