/** Early GTK 4 says that every page of a stack is visible. */
import { centerOf, sameRect } from '../../../util/geometry.js';
import type { Element } from './element.js';
import type { TreeEntry } from './tree-entry.js';

const MOST_DEPTH = 30;

async function pageHolding(hit: Element | undefined, pages: readonly TreeEntry[]): Promise<TreeEntry | undefined> {
  for (let [each, depth] = [hit, 0]; each && depth < MOST_DEPTH; each = await each.parent(), depth++) {
    const { id } = each;
    const page = pages.find(({ element }) => element.id === id);
    if (page) return page;
  }
  return undefined;
}

function hasPlace({ extents, children = [] }: TreeEntry): boolean {
  return extents !== undefined || children.some(hasPlace);
}

/** A page that has never shown has no place. Of those that have, and fill the stack, a point finds the one in front. */
export async function dropHiddenPages({
  element,
  extents,
  placement,
  children = [],
  kind,
  within,
}: TreeEntry): Promise<void> {
  if (kind !== 'panel' || !extents || within === 'choice') return;
  const boxes = children.filter(({ node }) => node?.role === 'group');
  const pages = boxes.filter((page) => page.extents && sameRect(page.extents, extents));
  const hit = pages.length > 1 ? await element.childAt(centerOf(extents), placement.coordinates) : undefined;
  const front = await pageHolding(hit, pages);
  const hidden = [...boxes.filter((page) => !hasPlace(page)), ...pages.filter((page) => front && page !== front)];
  for (const page of hidden) delete page.node;
}
