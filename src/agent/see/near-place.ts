/** Which of several like elements goes with a text, where only their places tell: a flat layout, or what OCR read. */
import { centerOf, type Rect } from '../../util/geometry.js';
import type { Element } from './element.js';
import type { Match } from './labels.js';

export type Placed = Pick<Match, 'element'> & { rect: Rect };

const ALIGNED_PIXELS = 3;

export function isPlaced<T extends Pick<Match, 'rect'>>(match: T): match is T & { rect: Rect } {
  return match.rect !== null;
}

export function isLevel(a: Rect, b: Rect): boolean {
  const spans = (rect: Rect, y: number): boolean => y >= rect.y && y < rect.y + rect.height;
  return spans(a, centerOf(b).y) || spans(b, centerOf(a).y);
}

export function sharesColumn(a: Rect, b: Rect): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width;
}

const isClose = (a: number, b: number): boolean => Math.abs(a - b) <= ALIGNED_PIXELS;

/** Whether two texts look like the same part of two rows or cards. */
export function isCounterpart(a: Element, b: Element): boolean {
  if (a.role !== b.role || !a.rect || !b.rect || !isClose(a.rect.height, b.rect.height)) return false;
  return isClose(a.rect.x, b.rect.x) || isClose(a.rect.y, b.rect.y);
}

/** On a line that holds several rows side by side, each text goes with the candidates that follow it, or that lead it. */
function alongLine<T extends Placed>(anchor: Rect, level: T[], texts: Placed[]): T[] {
  const xOf = ({ rect }: Pick<Placed, 'rect'>): number => centerOf(rect).x;
  const words = [{ rect: anchor }, ...texts.filter(({ rect }) => isLevel(rect, anchor))].map(xOf);
  const places = level.map(xOf);
  const startsWithText = Math.min(...words) < Math.min(...places);
  if (startsWithText === Math.max(...words) > Math.max(...places)) return level;
  const ahead = (x: number): number => (x - centerOf(anchor).x) * (startsWithText ? 1 : -1);
  const first = Math.min(...places.map(ahead).filter((distance) => distance > 0));
  const nextText = Math.min(...words.map(ahead).filter((distance) => distance > first));
  return level.filter((each) => ahead(xOf(each)) >= first && ahead(xOf(each)) < nextText);
}

/** Cards side by side each have a candidate on the same line, and a text's own is the first that ends beyond its start. */
function inColumn<T extends Placed>(anchor: Rect, candidates: T[]): T[] {
  return candidates.filter(({ rect }) => {
    const line = candidates.filter((other) => isLevel(other.rect, rect)).map((other) => other.rect);
    const ends = line.map(({ x, width }) => x + width).filter((end) => end > anchor.x);
    return ends.length > 0 ? rect.x + rect.width === Math.min(...ends) : line.length === 1;
  });
}

/** In a stack of cards a text goes with the candidate under it, unless each candidate stands over such a text. */
function inStack<T extends Placed>(anchor: Placed, candidates: T[], texts: Placed[]): T[] {
  const { y } = anchor.rect;
  const column = inColumn(anchor.rect, candidates).toSorted((a, b) => a.rect.y - b.rect.y);
  const alike = texts.filter(
    ({ element, rect }) => isClose(rect.x, anchor.rect.x) && isCounterpart(element, anchor.element),
  );
  const isPattern = (own: T | undefined): boolean =>
    !!own && column.every((each) => alike.some(({ rect }) => isClose(rect.y - each.rect.y, y - own.rect.y)));
  const [above, below] = [column.findLast(({ rect }) => rect.y < y), column.find(({ rect }) => rect.y > y)];
  const own = column.length > 1 && isPattern(above) && !isPattern(below) ? above : below;
  if (!own) return [];
  // Further off than cards are apart, or past the like of the text, it is the next card's: this one has none.
  const pitch = Math.min(...column.slice(1).map(({ rect }, index) => rect.y - (column[index] as T).rect.y));
  const shape = ({ name }: Element): string => name.replace(/\d+/g, '0');
  const isNextCard = ({ element, rect }: Placed): boolean => {
    if (isLevel(rect, own.rect)) return true;
    const isTitle = element.role === 'heading' || shape(element) === shape(anchor.element) || column.length === 1;
    return isTitle && rect.y > y && rect.y < own.rect.y;
  };
  const others = alike.filter(({ element }) => element !== anchor.element);
  const isOwn = anchor.element.role === 'heading' || Math.abs(own.rect.y - y) < pitch;
  if (!isOwn || others.some(isNextCard)) return [];
  // A heading stands over all that comes before the next one.
  if (anchor.element.role !== 'heading' || own !== below) return [own];
  const end = Math.min(...others.map(({ rect }) => rect.y).filter((top) => top > y));
  return column.filter(({ rect }) => rect.y > y && rect.y < end);
}

/** `texts` are all those around, without the candidates' own. In a table, only the same line counts. */
export function besideText<T extends Placed>(anchor: Placed, candidates: T[], texts: Placed[], isTable: boolean): T[] {
  const level = candidates.filter(({ rect }) => isLevel(rect, anchor.rect));
  if (isTable || level.length === 1) return level;
  return level.length > 0 ? alongLine(anchor.rect, level, texts) : inStack(anchor, candidates, texts);
}
