/** Firefox has no nodes for a page's plain text, only its parent's text. This cuts that into a node for each run. */
import { intersect } from '../../../util/geometry.js';
import type { AccessibleNode, AccessibleTree, Role } from '../../accessibility.js';
import { EMBEDDED, textOf } from './describe.js';
import type { Element } from './element.js';
import { scaled } from './placement.js';
import type { TreeEntry } from './tree-entry.js';

/** Any other role is named by its text, or has it as its value. */
const HOLDERS = new Set<Role>(['group', 'text', 'document', 'dialog', 'alert', 'status', 'listitem', 'cell']);
const MARGIN = /^\s*([•◦▪■]\s+)?/;
const RUN_MARK = '#';

/** The text between two child elements. `place` counts the children before it. */
export interface TextRun {
  place: number;
  start: number;
  text: string;
  /** With the spaces around it. */
  written: string;
}

export function splitIntoRuns(whole: string): TextRun[] {
  let offset = 0;
  return whole.split(EMBEDDED).flatMap((part, place) => {
    const margin = MARGIN.exec(part)?.[0].length ?? 0;
    const rest = part.slice(margin);
    const run = { place, start: offset + margin, text: rest.trimEnd(), written: margin > 0 ? ` ${rest}` : rest };
    offset += part.length + 1;
    return run.text ? [run] : [];
  });
}

/** None if the element's name says it all. A label's or a list item's name does not: it has their fields' values. */
export async function textRunsOf(element: Element, role: Role, ownName: string): Promise<TextRun[]> {
  if (!HOLDERS.has(role) || (role === 'cell' && ownName)) return [];
  return splitIntoRuns((await textOf(element)) ?? '');
}

export async function nodeOfTextRun(
  holder: TreeEntry,
  { place, start, text, written }: TextRun,
): Promise<AccessibleNode> {
  const { element, placement, node, innerView } = holder;
  const pixels = await element.textExtents(start, start + text.length, placement.coordinates);
  // Firefox scales the places of elements, but not those of text.
  const extents = pixels && scaled(pixels, 1 / placement.scale);
  const shown = extents && (innerView ? intersect(extents, innerView) : extents);
  const rect = shown ?? extents;
  return {
    id: `${element.id}${RUN_MARK}${place}`,
    parent: node?.id ?? null,
    role: 'text',
    name: written,
    states: shown && !node?.states.includes('offscreen') ? [] : ['offscreen'],
    rect: rect && placement.origin ? scaled(rect, placement.scale, placement.origin) : null,
  };
}

/** Whether any of a tree's text runs has a place. Undefined if it has none. */
export function hasPlacedText({ nodes }: AccessibleTree): boolean | undefined {
  const runs = nodes.filter(({ id }) => id.includes(RUN_MARK));
  return runs.length > 0 ? runs.some(({ rect }) => rect !== null) : undefined;
}

/** The id of the element, and the run's place if `id` is that of a text run. */
export function splitId(id: string): [element: string, place?: number] {
  const [element = '', place] = id.split(RUN_MARK);
  return place === undefined ? [element] : [element, Number(place)];
}

export async function revealTextRun(holder: Element, place: number): Promise<boolean> {
  const run = splitIntoRuns((await textOf(holder)) ?? '').find((each) => each.place === place);
  return run !== undefined && holder.scrollTextIntoView(run.start, run.start + run.text.length);
}
