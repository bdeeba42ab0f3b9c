/** Notices a list on a page that may have elements for only some of its rows. */
import type { Rect } from '../../../../util/geometry.js';
import type { Element } from '../element.js';

const LEAST_ROWS = 6;
/** A list that makes its rows as they come into view keeps no more than this many screenfuls of them. */
const KEPT_SCREENFULS = 3;
const SLACK = 4;

/** Rows of one height that fill what scrolls them. */
export interface LongList {
  list: Element;
  /** The element that scrolls, or else the page. */
  pane: Element;
  /** By what can be seen without scrolling. */
  seemsPartial: boolean;
}

const bottomOf = ({ y, height }: Rect): number => y + height;

/** A count of -1 means that even the page does not know. */
export async function saysItHasMore(list: Element, rows: readonly Element[]): Promise<boolean> {
  if (rows.length < LEAST_ROWS) return false;
  const [own, last] = await Promise.all([list.attributes(), rows.at(-1)?.attributes()]);
  const exceeds = (count: string | undefined): boolean => Number(count) === -1 || Number(count) > rows.length;
  return own?.['xml-roles'] === 'feed' || exceeds(own?.rowcount) || exceeds(last?.setsize);
}

/** The nearest element that is too low for `rows`, and the height of the tallest on the way to it. */
async function paneOf(list: Element, rows: Rect) {
  let room = 0;
  for (let pane: Element | undefined = list; pane; pane = await pane.parent()) {
    const [rect, kind] = await Promise.all([pane.extents('screen'), pane.role()]);
    const isPage = kind === 'document-web';
    if (rect && rect.height + SLACK < Math.max(rows.height, room)) return { pane, rect, room, isPage };
    if (isPage) return undefined;
    room = Math.max(room, rect?.height ?? 0);
  }
  return undefined;
}

/** The first and the last row may be a heading, a footer, or a blank that stands for the missing rows. */
export async function asLongList(list: Element, rows: readonly Element[]): Promise<LongList | undefined> {
  if (rows.length < LEAST_ROWS) return undefined;
  const sample = [rows[1], rows[2], rows.at(-3), rows.at(-2)];
  const places = await Promise.all(sample.map((row) => row?.extents('screen')));
  const [first, second, , last] = places;
  if (!first || !second || !last || first.y === second.y || first.x !== second.x) return undefined;
  const pitch = Math.abs(second.y - first.y);
  const span = { ...first, height: Math.abs(bottomOf(last) - first.y) + 2 * pitch };
  const found = await paneOf(list, span);
  if (!found) return undefined;
  const { pane, rect, room, isPage } = found;
  const isEven = places.every((place) => place && Math.abs(place.height - first.height) <= SLACK);
  const kinds = await Promise.all(sample.map((row) => row?.role()));
  if (!kinds.every((kind) => kind === kinds[0]) || (kinds[0] === 'paragraph' && !isEven)) return undefined;
  const hasBlank = isEven && room > span.height + 2 * rect.height && (!isPage || room > 10 * span.height);
  return { list, pane, seemsPartial: hasBlank || (!isPage && span.height < KEPT_SCREENFULS * rect.height) };
}
