/** Lists reuse their rows for other data as they scroll, sort or reload. What a row says tells whether it is the same. */
import { ancestorsOf, ancestorThat, type Element, holdersOf, is, isFromOcr, isOrIsIn, TYPABLE } from './element.js';
import { fold, outline } from './fold.js';
import { isWording, ROWS } from './near.js';
import { isLevel, sharesColumn } from './near-place.js';

/** Where a row's texts are: in the element's ancestor that many levels up, on its line, or in that many pixels above it. */
type Extent = { levels: number } | 'line' | { above: number; inColumn: boolean };

export interface RowData {
  extent: Extent;
  /** For a reader: the text that the row goes by. */
  title: string;
  /** What must stay: its texts up to the one that no other row has. */
  key: string[];
  /** Whether its title is told from others by a number, as "Invoice 1042" is. In other texts a number may be a counter. */
  isNumbered: boolean;
  /** What no other row says. It may change, but must not turn up in another row. */
  own: string[];
}

interface Index {
  textsUnder: Map<Element | undefined, Element[]>;
  /** By role, name and depth. */
  twins: Map<string, Element[]>;
  /** How often each text shows. */
  counts: Map<string, number>;
  texts: Element[];
}

const CELL_ADDRESS = /^[A-Z]{1,3}\d+$/;
const SERIAL_NUMBER = /#\d|\d{3}/;
/** As in "Room 12". It may be a count too, but a needless refusal does less harm than another row's button. */
const ENDS_IN_NUMBER = /\p{L} \d+$/u;
const LETTER = /\p{L}/u;
const NOT_CARDS = ['window', 'dialog', 'document', 'toolbar', 'menubar', 'menu', 'tablist', 'table', 'tree', 'list'];
const indexes = new WeakMap<readonly Element[], Index>();

const withoutNumbers = (text: string): string => text.replace(/\d+([.,:]\d+)*/g, '0').replace(/(?<=0 \p{L}+)s\b/gu, '');
const kindOf = (element: Element): string => `${element.role}/${element.name}/${ancestorsOf(element).length}`;
const isEntered = (element: Element): boolean => TYPABLE.has(element.role);

function textOf(element: Element): string {
  const text = fold((isEntered(element) ? (element.value ?? '') : element.name).slice(0, 200));
  return isFromOcr(element) && !/\d/.test(text) ? outline(text) : text;
}

function add<K>(map: Map<K, Element[]>, key: K, element: Element): void {
  const list = map.get(key) ?? [];
  list.push(element);
  map.set(key, list);
}

function indexOf(reading: readonly Element[]): Index {
  const known = indexes.get(reading);
  if (known) return known;
  const says = (each: Element): boolean =>
    isEntered(each) ? !!each.value : isWording(each) || (ROWS.has(each.role) && !!each.name);
  const saying = reading.filter(says);
  // A cell or a row is named after all that it holds.
  const holders = holdersOf(saying);
  const texts = saying.filter((each) => isEntered(each) || (!holders.has(each) && !ancestorThat(each, isEntered)));
  const index: Index = { textsUnder: new Map(), twins: new Map(), counts: new Map(), texts };
  for (const element of reading) add(index.twins, kindOf(element), element);
  for (const element of texts) {
    for (const holder of [element, ...ancestorsOf(element)]) add(index.textsUnder, holder, element);
    const own = textOf(element);
    for (const text of [own, `~${withoutNumbers(own)}`]) {
      index.counts.set(text, (index.counts.get(text) ?? 0) + 1);
    }
  }
  indexes.set(reading, index);
  return index;
}

function textsIn(element: Element, extent: Extent, index: Index): Element[] {
  const line = [element, ...ancestorsOf(element)];
  if (typeof extent === 'object' && 'levels' in extent) return index.textsUnder.get(line[extent.levels]) ?? [];
  const { rect } = element;
  if (!rect) return [];
  const pane = line.find(({ role }) => NOT_CARDS.includes(role));
  const isThere = (other: Element): boolean => {
    if (!other.rect || other.name === element.name || is(other, 'offscreen') !== is(element, 'offscreen')) return false;
    if (extent === 'line') return isLevel(other.rect, rect);
    const isAbove = other.rect.y < rect.y && other.rect.y > rect.y - extent.above;
    return isAbove && (!extent.inColumn || sharesColumn(other.rect, rect));
  };
  return (pane ? (index.textsUnder.get(pane) ?? []) : index.texts).filter(isThere);
}

/** Where the element's row may be, the surest first. None for an element that is not one of several alike. */
function extentsOf(element: Element, index: Index): Extent[] {
  const line = [element, ...ancestorsOf(element)];
  const row = line.findIndex(({ role }) => ROWS.has(role));
  if (row >= 0) return [{ levels: row }];
  const cell = line.find(({ role }) => role === 'cell');
  if (cell) return CELL_ADDRESS.test(cell.name) ? [] : ['line'];
  const twins = (index.twins.get(kindOf(element)) ?? []).filter(({ id }) => id !== element.id);
  if (twins.length === 0) return element.role === 'checkbox' || element.role === 'radio' ? [{ levels: 0 }] : [];
  const shared = holdersOf(twins);
  const levels = line.findLastIndex((holder) => !shared.has(holder));
  if (line.slice(0, levels + 1).some(({ role }) => NOT_CARDS.includes(role)) || element.parent?.role === 'toolbar')
    return [];
  const { rect } = element;
  const pitch = Math.min(
    ...twins.flatMap((twin) => (rect && twin.rect && !isLevel(twin.rect, rect) ? Math.abs(twin.rect.y - rect.y) : [])),
  );
  const inColumn = twins.some((twin) => rect && twin.rect && !sharesColumn(twin.rect, rect));
  return pitch < Infinity ? [{ levels }, 'line', { above: pitch, inColumn }] : [{ levels }];
}

function isOnlyIn(row: string[], text: string, { counts }: Index): boolean {
  const masked = text.startsWith('~') ? row.map((each) => `~${withoutNumbers(each)}`) : row;
  return (counts.get(text) ?? 0) <= masked.filter((each) => each === text).length;
}

/** Undefined for an element that is in no row, or whose row says nothing. */
export function rowDataOf(element: Element): RowData | undefined {
  if (!element.reading) return undefined;
  const index = indexOf(element.reading);
  // Its own value may change, and so may a name that other rows have too, as "Follow" does.
  const isShared = (index.twins.get(kindOf(element))?.length ?? 0) > 1 && element.name !== '';
  const tells = (text: Element): boolean => !((isShared || isEntered(element)) && isOrIsIn(text, element));
  for (const extent of extentsOf(element, index)) {
    const texts = textsIn(element, extent, index).filter(tells);
    if (texts.length === 0) continue;
    const all = texts.map(textOf);
    const shown = texts.filter((each) => !isEntered(each));
    const wordy = shown.filter(({ name }) => LETTER.test(name) || SERIAL_NUMBER.test(name));
    const pool = wordy.length > 0 ? wordy : shown;
    const titleAt = pool.findIndex((each) => isOnlyIn(all, textOf(each), index));
    const key = (titleAt < 0 ? pool : pool.slice(0, titleAt + 1)).map(textOf);
    const last = key.at(-1) ?? '';
    const isNumbered =
      titleAt >= 0 &&
      (SERIAL_NUMBER.test(last) || ENDS_IN_NUMBER.test(last) || !isOnlyIn(all, `~${withoutNumbers(last)}`, index));
    const own = all.filter((text) => LETTER.test(text) && isOnlyIn(all, `~${withoutNumbers(text)}`, index));
    return { extent, title: (pool[titleAt] ?? pool[0])?.name ?? texts[0]?.value ?? '', key, isNumbered, own };
  }
  return undefined;
}

/** True also while the row cannot be read, as it may not be when it is out of view. */
export function isInSameRow(element: Element, { extent, key, isNumbered, own }: RowData): boolean {
  if (!element.reading) return true;
  const index = indexOf(element.reading);
  const now = textsIn(element, extent, index).map(textOf);
  if (now.length === 0 && is(element, 'offscreen')) return true;
  const stays = (text: string): boolean => now.map(withoutNumbers).includes(withoutNumbers(text));
  if (!key.every(stays) || (isNumbered && !now.includes(key.at(-1) ?? ''))) return false;
  return own.every((text) => stays(text) || !index.counts.has(text));
}
