/**
 * A call costs a program several times what a fact in it does, so the rows of a table are asked for in bulk. What is
 * learnt this way serves one walk, and is never kept for the next.
 */
import type { AccessibleNode } from '../../accessibility.js';
import type { Element } from './element.js';
import { roleOf } from './roles.js';

/** Most of what a table holds. */
const COMMON_KINDS = ['table-cell', 'static'];
/** What these say is in their value, which an outline lacks. */
const VALUED = new Set(['textbox', 'spinbutton', 'combobox']);

/** An element's name, and the same of all that is under it. */
export interface Outline {
  element: Element;
  name: string;
  children: Outline[];
}

/** AT-SPI's name for an element's role. */
export type KindOf = (element: Element) => string | Promise<string>;

/** Undefined if the program cannot tell, or has left something out. */
export async function outlineOf(root: Element): Promise<Outline | undefined> {
  const listed = (await root.descendants())?.values();
  const next = (): Outline | undefined => {
    const { element, name, childCount } = listed?.next().value ?? {};
    if (!element || name === undefined || childCount === undefined) return undefined;
    const children: Outline[] = [];
    while (children.length < childCount) {
      const child = next();
      if (!child) return undefined;
      children.push(child);
    }
    return { element, name, children };
  };
  return next();
}

/**
 * Asks at once for the roles of most that a table holds. The program's time grows with the square of `most`. Undefined
 * for a large table with another in it, as a single row may then be too much to ask for.
 */
export async function kindsIn(table: Element, most: number): Promise<KindOf | undefined> {
  const kinds = new Map<string, string>();
  const note = async (kind: string): Promise<void> => {
    for (const { id } of (await table.withRole(kind, most)) ?? []) kinds.set(id, kind);
  };
  await Promise.all(COMMON_KINDS.map(note));
  if (kinds.size >= most && (await table.withRole('table', 1))?.length !== 0) return undefined;
  return (element) => kinds.get(element.id) ?? element.role();
}

function partsOf(outline: Outline, parent: string | null): [Outline, string | null][] {
  return [[outline, parent], ...outline.children.flatMap((child) => partsOf(child, outline.element.id))];
}

/** The nodes of a row that is out of view, with only their roles and names. Undefined if that says too little of it. */
export async function sketchOf(
  row: Outline,
  parent: string | null,
  kindOf: KindOf,
): Promise<AccessibleNode[] | undefined> {
  const parts = partsOf(row, parent);
  const kinds = await Promise.all(parts.map(([part]) => kindOf(part.element)));
  const nodes = parts.map(([{ element, name }, holder], index): AccessibleNode => {
    const role = roleOf(kinds[index] as string);
    const shown = role === 'text' && !name ? 'group' : role;
    return { id: element.id, parent: holder, role: shown, name, states: ['offscreen'], rect: null };
  });
  return nodes.some(({ role }) => VALUED.has(role)) ? undefined : nodes;
}
