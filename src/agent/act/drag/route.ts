import type { Key } from '../../../platform/keys.js';
import type { Element } from '../../see/element.js';
import type { Aim } from '../aim.js';
import type { Query } from '../find.js';

/** What is known of a drag before the button goes down. */
export interface Route {
  from: Aim;
  end: Element;
  query: Query;
  /** They are held while it is carried. */
  modifiers: readonly Key[];
  /** The window while each of the two was in view. */
  seenAtStart: readonly Element[];
  seenAtEnd: readonly Element[];
}

/** Whether the end comes after the start, by a reading that has both. */
export function isForward({ from, end, seenAtStart, seenAtEnd }: Route): boolean {
  for (const elements of [seenAtStart, seenAtEnd]) {
    const [start, last] = [from.element, end].map((wanted) => elements.find(({ id }) => id === wanted?.id));
    if (start?.rect && last?.rect) return last.rect.y >= start.rect.y;
    if (start && last) return elements.indexOf(last) > elements.indexOf(start);
  }
  const numberOf = (element: Element | undefined): number => Number(/\d+/.exec(element?.name ?? '')?.[0]);
  return !(numberOf(end) < numberOf(from.element));
}
