/**
 * A call costs a program several times what a fact in it does, so a table is asked for in bulk. What is learnt this
 * way serves one walk, and is never kept for the next.
 */
import type { AccessibleNode } from '../../accessibility.js';
import type { Element } from './element.js';

/** Most of what a table holds. */
const COMMON_KINDS = ['table-cell', 'static'];
/** What these say is in their value, which an outline lacks. */
const FIELD_KINDS = ['entry', 'text', 'password-text', 'date-editor', 'spin-button', 'combo-box'];
/** Of a larger table a walk takes too small a part to ask for all. */
const MOST_CELLS = 10_000;
/** The program's time for a question grows with the square of the number that it finds. */
const MOST_FOUND = 3000;

/** An element's name, and the same of all that is under it. */
export interface Outline {
  element: Element;
  name: string;
  children: Outline[];
}

/** Undefined if the program cannot tell, or has left something out. */
async function outlineOf(root: Element): Promise<Outline | undefined> {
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

export interface TableSurvey {
  outline: Outline;
  /** AT-SPI's names for the roles of some of its elements, by their ids. */
  kinds: ReadonlyMap<string, string>;
  /** Only for a sketch: the ids of its fields, and of what shows, as a sticky header does when its row has gone. */
  wanted?: ReadonlySet<string> | undefined;
}

async function kindsIn(table: Element): Promise<Map<string, string>> {
  const kinds = new Map<string, string>();
  const note = async (kind: string): Promise<void> => {
    for (const { id } of (await table.matches({ kinds: [kind] }, MOST_FOUND)) ?? []) kinds.set(id, kind);
  };
  await Promise.all(COMMON_KINDS.map(note));
  return kinds;
}

async function wantedIn(table: Element, hasFields: boolean): Promise<Set<string> | undefined> {
  const [showing, fields] = await Promise.all([
    table.matches({ state: 'showing' }, MOST_FOUND),
    hasFields ? table.matches({ kinds: FIELD_KINDS }, MOST_FOUND) : [],
  ]);
  const ids = showing && fields && [...showing, ...fields].map(({ id }) => id);
  return ids && ids.length < MOST_FOUND ? new Set(ids) : undefined;
}

/** Undefined for a table that is too large, or holds another, which may be of any size. */
export async function surveyOf(table: Element, rows: number, isSketch: boolean): Promise<TableSurvey | undefined> {
  if (rows * ((await table.property<number>('Table', 'NColumns')) ?? Infinity) > MOST_CELLS) return undefined;
  const lacks = async (...kinds: string[]): Promise<boolean> => (await table.matches({ kinds }, 1))?.length === 0;
  const isPlain = await lacks('table', ...FIELD_KINDS);
  if (!isPlain && !(await lacks('table'))) return undefined;
  const [outline, wanted, kinds] = await Promise.all([
    outlineOf(table),
    isSketch ? wantedIn(table, !isPlain) : undefined,
    isSketch && isPlain ? new Map() : kindsIn(table),
  ]);
  return outline && { outline, kinds, wanted };
}

export function holdsAny({ element, children }: Outline, ids: ReadonlySet<string>): boolean {
  return ids.has(element.id) || children.some((child) => holdsAny(child, ids));
}

/** Holders are named after what they hold, so only the innermost names are taken. */
function textsIn(outline: Outline): Outline[] {
  const inner = outline.children.flatMap(textsIn);
  return inner.length > 0 || !outline.name.trim() ? inner : [outline];
}

/** A row that is out of view, as its texts alone. */
export function sketchOf(row: Outline, table: string | null): AccessibleNode[] {
  const node = ({ element }: Outline, parent: string | null, role: 'row' | 'text', name: string): AccessibleNode => ({
    id: element.id,
    parent,
    role,
    name,
    states: ['offscreen'],
    rect: null,
  });
  const texts = row.children.flatMap(textsIn).map((text) => node(text, row.element.id, 'text', text.name));
  return [node(row, table, 'row', texts.length > 0 ? '' : row.name), ...texts];
}
