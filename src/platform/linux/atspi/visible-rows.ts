import type { Rect } from '../../../util/geometry.js';
import type { Coordinates, Element } from './element.js';

/** More rows than this side by side do not lie one under the other. */
const MOST_IN_VIEW = 300;
const AT_ONCE = 16;

/**
 * The first row, which may stay in view as a header, and those in view of a page's table that is too long to list:
 * Chromium's time for a list of children grows with the square of their number. Undefined if halving finds none.
 */
export async function visibleRows(
  table: Element,
  count: number,
  view: Rect,
  coordinates: Coordinates,
): Promise<Element[] | undefined> {
  const rowAt = async (index: number) => {
    const element = await table.related('Accessible', 'GetChildAtIndex', [index]);
    const rect = await element?.extents(coordinates);
    return element && { element, top: rect?.y, bottom: rect && rect.y + rect.height };
  };
  let first = 1;
  for (let last = count - 1; first < last; ) {
    const middle = (first + last) >> 1;
    const bottom = (await rowAt(middle))?.bottom;
    if (bottom === undefined) return undefined;
    if (bottom <= view.y) first = middle + 1;
    else last = middle;
  }
  const rows = [await rowAt(0)];
  const isBelow = (row: (typeof rows)[number]): boolean => row?.top !== undefined && row.top >= view.y + view.height;
  for (let next = first; next < count && !isBelow(rows.at(-1)); next += AT_ONCE) {
    if (rows.length > MOST_IN_VIEW) return undefined;
    const indexes = Array.from({ length: Math.min(AT_ONCE, count - next) }, (_, step) => next + step);
    rows.push(...(await Promise.all(indexes.map(rowAt))));
  }
  const shown = rows.flatMap((row) => (row && !isBelow(row) ? row.element : []));
  return shown.length > 1 ? shown : undefined;
}
