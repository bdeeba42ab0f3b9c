import type { Rect } from '../../util/geometry.js';
import { type Element, is } from './element.js';

function byPlace({ rect: first }: Element, { rect: second }: Element): number {
  const [a, b] = [first as Rect, second as Rect];
  const shareRow = a.y < b.y + b.height - 2 && b.y < a.y + a.height - 2;
  return (shareRow && a.x - b.x) || a.y - b.y;
}

/**
 * Toolkits list a container's children in the order they were made, or its reverse, while "the second Delete" means
 * the second on the screen. A document's own order is kept, since wrapped lines of prose have misleading boxes.
 */
export function inReadingOrder(elements: readonly Element[]): Element[] {
  const childrenOf = new Map<Element | undefined, Element[]>();
  for (const element of elements) {
    const siblings = childrenOf.get(element.parent) ?? [];
    siblings.push(element);
    childrenOf.set(element.parent, siblings);
  }
  const hasPlace = (element: Element): boolean => element.rect !== null && !is(element, 'offscreen');
  const ordered: Element[] = [];
  const walk = (element: Element, inDocument: boolean): void => {
    ordered.push(element);
    const children = childrenOf.get(element) ?? [];
    const keepsOrder = inDocument || element.role === 'document';
    const placed = keepsOrder ? [] : children.filter(hasPlace).sort(byPlace).reverse();
    for (const child of children) walk((hasPlace(child) && placed.pop()) || child, keepsOrder);
  };
  for (const root of childrenOf.get(undefined) ?? []) walk(root, false);
  return ordered;
}
