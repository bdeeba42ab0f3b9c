/** Notices a list on a page that has elements for only some of its rows. */
import type { Element } from '../element.js';

const LEAST_ROWS = 5;

/** By what the page says of itself. A count of -1 means that even the page does not know. */
export async function hasUnloadedRows(list: Element, rows: (Element | undefined)[]): Promise<boolean> {
  if (rows.length < LEAST_ROWS) return false;
  const [own, last] = await Promise.all([list.attributes(), rows.at(-1)?.attributes()]);
  const exceeds = (count: string | undefined): boolean => Number(count) === -1 || Number(count) > rows.length;
  return own?.['xml-roles'] === 'feed' || exceeds(last?.setsize);
}
