/** A drag or a sort changes no element, but only their order. */
import { quoted } from '../../util/quoted.js';
import { isListed } from '../listing.js';
import { type Element, ITEMS, isFromOcr } from '../see/element.js';
import { isSheetCell } from '../see/sheet.js';
import type { View } from '../see/view-types.js';

const MOST_NAMES = 12;
const LONGEST_NAME = 30;

function isSortable(element: Element): boolean {
  const { role, name } = element;
  const isItem = role === 'text' || role === 'link' || ITEMS.has(role);
  return isItem && name !== '' && isListed(element) && !isFromOcr(element) && !isSheetCell(element);
}

/** The stretch of elements that have changed places, as they now stand. */
export function newOrder(before: View, after: View): string | undefined {
  const keptIn = (view: View, other: View): Element[] => {
    const names = new Map(other.elements.filter(isSortable).map(({ id, name }) => [id, name]));
    return view.elements.filter((each) => isSortable(each) && names.get(each.id) === each.name);
  };
  const [old, now] = [keptIn(before, after), keptIn(after, before)];
  const hasMoved = ({ name }: Element, index: number): boolean => name !== old[index]?.name;
  const first = now.findIndex(hasMoved);
  if (first < 0) return undefined;
  const names = now.slice(first, now.findLastIndex(hasMoved) + 1).map(({ name }) => quoted(name, LONGEST_NAME));
  return `new order: ${names.slice(0, MOST_NAMES).join(', ')}${names.length > MOST_NAMES ? ', …' : ''}`;
}
