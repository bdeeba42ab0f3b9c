/** Finds the rows of an earlier list in a file that may have been sorted, added to, corrected or saved again. */
import { caseless } from '../../util/caseless.js';
import { type Entry, hashOf, type List } from './journal.js';
import type { Row } from './table.js';

/** A value that more rows than this share tells none of them from another. */
const COMMON = 50;

export interface Pair {
  old: Entry;
  now: Entry;
  /** It is not the same row, but may be a correction of it. */
  isChanged: boolean;
}

/** Without what a spreadsheet changes in saving: zeros around a number, the form of a date, capitals. */
function plainValue(value: string): string {
  const text = caseless(value.trim());
  if (/^[+-]?\d+([.,]\d+)?$/.test(text)) {
    const [whole = '', fraction = ''] = text.split(/[.,]/);
    return `${whole.replace(/^\+?(-?)0*/, '$1')}.${fraction.replace(/0+$/, '')}`;
  }
  const date = /^(\d{1,4})([-/.])(\d{1,2})\2(\d{1,4})$/.exec(text);
  if (!date) return text;
  return `date ${[date[1], date[3], date[4]].map((part) => Number(part) % 100).sort()}`;
}

/** A row is known by the values that it fills in. */
export function entryOf({ number, values }: Row, columns: string[]): Entry {
  const texts = columns.map((column) => values[column] ?? '');
  const cells = texts.map((text) => hashOf(plainValue(text)));
  return { number, exact: hashOf(texts), cells, fate: { state: 'pending' } };
}

function groupBy(entries: Iterable<Entry>, keysOf: (entry: Entry) => string[]): Map<string, Entry[]> {
  const groups = new Map<string, Entry[]>();
  for (const entry of entries) {
    for (const key of keysOf(entry)) {
      if (!groups.get(key)?.push(entry)) groups.set(key, [entry]);
    }
  }
  return groups;
}

/** For both lists, the cells that can be compared. A mended routine may have other blanks, or other names for them. */
function comparable(before: string[], after: string[]): ((entry: Entry) => string[])[] {
  const shared = before.filter((column) => after.includes(column));
  return [before, after].map((columns) =>
    shared.length > 0
      ? ({ cells }) => shared.map((column) => `${column}=${cells[columns.indexOf(column)]}`)
      : ({ cells }) => cells.toSorted(),
  );
}

/**
 * Pairs the rows of `old` that were touched with those of `free`, each at most once, so identical rows count singly.
 * With `findsChanged`, one that is gone is paired with the new row that is most like it.
 */
export function pairRows(old: List, columns: string[], free: Entry[], findsChanged: boolean): Pair[] {
  type Cells = (entry: Entry) => string[];
  const [oldCells, newCells] = comparable(old.columns, columns) as [Cells, Cells];
  const isUntouched = ({ fate }: Entry): boolean => fate.state === 'pending' && !fate.isWanted;
  const left = new Set(old.entries);
  const open = new Set(free);
  const pairs: Pair[] = [];
  const pair = (entry: Entry, now: Entry | undefined, isChanged: boolean): void => {
    if (!now) return;
    left.delete(entry);
    open.delete(now);
    if (!isUntouched(entry)) pairs.push({ old: entry, now, isChanged });
  };
  const pairEqual = (entries: Entry[], oldKey: (entry: Entry) => string, newKey = oldKey): void => {
    const groups = groupBy([...open].reverse(), (entry) => [newKey(entry)]);
    for (const entry of entries) if (left.has(entry)) pair(entry, groups.get(oldKey(entry))?.pop(), false);
  };

  // Of two identical rows, the one that stays is taken for the one that was entered.
  const isEntered = ({ fate }: Entry): boolean => fate.state !== 'pending';
  const ordered = [...old.entries.filter(isEntered), ...old.entries.filter((entry) => !isEntered(entry))];
  const entered = ordered.filter(isEntered);
  pairEqual(entered, ({ number, exact }) => `${number} ${exact}`);
  pairEqual(ordered, ({ exact }) => exact);
  pairEqual(
    ordered,
    (entry) => oldCells(entry).join(),
    (entry) => newCells(entry).join(),
  );
  if (!findsChanged) return pairs;

  const holders = groupBy(open, newCells);
  for (const entry of entered.filter((each) => left.has(each))) {
    const cells = oldCells(entry);
    const shared = (other: Entry): number => newCells(other).filter((cell) => cells.includes(cell)).length;
    const alike = cells
      .flatMap((cell) => (Number(holders.get(cell)?.length) <= COMMON ? (holders.get(cell) ?? []) : []))
      .filter((other) => open.has(other) && shared(other) * 2 >= cells.length);
    const distance = (other: Entry): number => Math.abs(other.number - entry.number);
    pair(entry, alike.sort((a, b) => shared(b) - shared(a) || distance(a) - distance(b))[0], true);
  }
  // A row in doubt is the one most likely to be rewritten, and a single value leaves nothing to compare.
  const byNumber = new Map([...open].map((entry) => [entry.number, entry]));
  const mayBeRewritten = ({ fate }: Entry): boolean =>
    fate.state !== 'done' || (columns.length === 1 && pairs.length > 0);
  for (const entry of entered.filter((each) => left.has(each) && mayBeRewritten(each))) {
    const now = byNumber.get(entry.number) ?? (open.size === 1 ? [...open][0] : undefined);
    if (now && open.has(now)) pair(entry, now, true);
  }
  return pairs;
}
