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

function partsOf(outline: Outline, parent: string | null): [Outline, string | null][] {
  return [[outline, parent], ...outline.children.flatMap((child) => partsOf(child, outline.element.id))];
}

/** What has been asked at once of all that a table holds. */
export class TableSurvey {
  private readonly kinds = new Map<string, string>();
  private showing: Promise<Set<string> | undefined> | undefined;

  /** The program's time for a question grows with the square of `most`. */
  private constructor(
    private readonly table: Element,
    private readonly most: number,
  ) {}

  /** Undefined for a large table with another in it, as a single row may then be too much to ask for. */
  static async of(table: Element, most: number): Promise<TableSurvey | undefined> {
    const survey = new TableSurvey(table, most);
    const note = async (kind: string): Promise<void> => {
      for (const { id } of (await table.matches({ kind }, most)) ?? []) survey.kinds.set(id, kind);
    };
    await Promise.all(COMMON_KINDS.map(note));
    const mayBeVast = survey.kinds.size >= most && (await table.matches({ kind: 'table' }, 1))?.length !== 0;
    return mayBeVast ? undefined : survey;
  }

  /** AT-SPI's name for an element's role. */
  async kindOf(element: Element): Promise<string> {
    const kind = this.kinds.get(element.id) ?? (await element.role());
    this.kinds.set(element.id, kind);
    return kind;
  }

  /** The nodes of a row that is out of view, with only their roles and names. Undefined if that says too little of it. */
  async sketch(row: Outline, parent: string | null): Promise<AccessibleNode[] | undefined> {
    const parts = partsOf(row, parent);
    // A sticky header stays in view when its row has gone.
    this.showing ??= this.askShowing();
    const showing = await this.showing;
    if (!showing || parts.some(([{ element }]) => showing.has(element.id))) return undefined;
    const kinds = await Promise.all(parts.map(([{ element }]) => this.kinds.get(element.id) ?? element.role()));
    const nodes = parts.map(([{ element, name }, holder], index): AccessibleNode => {
      const role = roleOf(kinds[index] as string);
      const shown = role === 'text' && !name ? 'group' : role;
      return { id: element.id, parent: holder, role: shown, name, states: ['offscreen'], rect: null };
    });
    return nodes.some(({ role }) => VALUED.has(role)) ? undefined : nodes;
  }

  private async askShowing(): Promise<Set<string> | undefined> {
    const found = await this.table.matches({ state: 'showing' }, this.most);
    return found && found.length < this.most ? new Set(found.map(({ id }) => id)) : undefined;
  }
}
