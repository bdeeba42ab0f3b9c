/** Finds the rows of an earlier list in a file that may have been sorted, added to, corrected or saved again. */
import { caseless } from '../../util/caseless.js';
import { type Entry, hashOf, isEntered, isUnfinished, type List } from './journal.js';
import type { Row } from './table.js';

/** A value that more rows than this share tells none of them from another. */
const COMMON = 50;
const ALIKE = 0.5;
/** Ends the hash of a value that begins with a letter, which a spreadsheet leaves as it is. */
const WORD = '~';

export interface Pair {
  old: Entry;
  now: Entry;
  /** It is not the same row, but may be a correction of it. */
  isChanged: boolean;
  /** If anything has changed, it is only numbers and the like. */
  hasSameWords: boolean;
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
  const cells = texts.map((text) => hashOf(plainValue(text)) + (/^\s*\p{L}/u.test(text) ? WORD : ''));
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

/** The cells that can be compared. A mended routine may have other blanks, or other names for them. */
function comparable(own: string[], other: string[]): (entry: Entry) => string[] {
  const shared = own.filter((column) => other.includes(column)).sort();
  if (shared.length === 0) return ({ cells }) => cells.toSorted();
  return ({ cells }) => shared.map((column) => `${column}=${cells[own.indexOf(column)]}`);
}

/** Each row is paired at most once, so identical rows count singly. */
class Pairing {
  readonly pairs: Pair[] = [];
  private readonly left: Set<Entry>;
  private readonly open: Set<Entry>;
  private readonly oldCells: (entry: Entry) => string[];
  private readonly newCells: (entry: Entry) => string[];

  constructor(
    private readonly old: List,
    columns: string[],
    free: Entry[],
  ) {
    // Of two identical rows, the one that stays is taken for the one that was entered.
    this.left = new Set([...old.entries.filter(isEntered), ...old.entries]);
    this.open = new Set(free);
    this.oldCells = comparable(old.columns, columns);
    this.newCells = comparable(columns, old.columns);
  }

  pairSame(): void {
    this.pairEqual(this.missing, ({ number, exact }) => `${number} ${exact}`);
    this.pairEqual([...this.left], ({ exact }) => exact);
    this.pairEqual(
      [...this.left],
      (entry) => this.oldCells(entry).join(),
      (entry) => this.newCells(entry).join(),
    );
  }

  /** Each row that is gone, with the new row that has most of its values and a telling one among them. */
  pairAlike(): void {
    const [before, now] = [groupBy(this.old.entries, this.oldCells), groupBy(this.open, this.newCells)];
    const most = Math.min(COMMON, Math.ceil(this.old.entries.length / 2));
    const isTelling = (cell: string): boolean =>
      Number(before.get(cell)?.length) <= most && Number(now.get(cell)?.length) <= COMMON;
    for (const entry of this.missing) {
      const distance = (other: Entry): number => Math.abs(other.number - entry.number);
      const [best] = this.oldCells(entry)
        .filter(isTelling)
        .flatMap((cell) => now.get(cell) ?? [])
        .filter((other) => this.open.has(other) && this.likeness(entry, other) >= ALIKE)
        .sort((a, b) => this.likeness(entry, b) - this.likeness(entry, a) || distance(a) - distance(b));
      this.pair(entry, best, true);
    }
  }

  /** Where the values tell nothing, a new row in the place of one that is gone may still be its correction. */
  pairByPlace(): void {
    const { missing, open, pairs } = this;
    const byNumber = new Map([...open].map((entry) => [entry.number, entry]));
    const only = missing.length === 1 && open.size === 1 ? [...open][0] : undefined;
    const goesOn = pairs.length > 0 || isUnfinished(this.old);
    const haveStayed = pairs.every(({ old, now }) => old.number === now.number);
    for (const entry of missing) {
      // A row in doubt is the one most likely to be rewritten.
      const isDone = entry.fate.state === 'done';
      const now = only ?? (haveStayed || !isDone ? byNumber.get(entry.number) : undefined);
      if (!now || !open.has(now)) continue;
      const isSingle = entry.cells.length === 1;
      if (!isDone || (goesOn && (isSingle || this.likeness(entry, now) >= ALIKE))) this.pair(entry, now, true);
    }
  }

  /** The rows that were entered or begun, and have not been found. */
  private get missing(): Entry[] {
    return [...this.left].filter(isEntered);
  }

  /** The share of their values that two rows have in common. */
  private likeness(old: Entry, now: Entry): number {
    const cells = this.oldCells(old);
    return this.newCells(now).filter((cell) => cells.includes(cell)).length / cells.length;
  }

  private pairEqual(entries: Entry[], oldKey: (entry: Entry) => string, newKey = oldKey): void {
    const groups = groupBy([...this.open].reverse(), (entry) => [newKey(entry)]);
    for (const entry of entries) this.pair(entry, groups.get(oldKey(entry))?.pop(), false);
  }

  private pair(old: Entry, now: Entry | undefined, isChanged: boolean): void {
    if (!now) return;
    this.left.delete(old);
    this.open.delete(now);
    const cells = this.newCells(now);
    const hasSameWords = !isChanged || this.oldCells(old).every((cell) => !cell.endsWith(WORD) || cells.includes(cell));
    this.pairs.push({ old, now, isChanged, hasSameWords });
  }
}

/** Pairs the rows of `old` with those of `free`, which have these columns. */
export function pairRows(old: List, columns: string[], free: Entry[], findsChanged: boolean): Pair[] {
  const pairing = new Pairing(old, columns, free);
  pairing.pairSame();
  if (findsChanged) {
    pairing.pairAlike();
    pairing.pairByPlace();
  }
  return pairing.pairs;
}
