import type { Rect } from '../../../util/geometry.js';
import type { AccessibleNode, Role } from '../../accessibility.js';
import type { Element } from './element.js';
import { holdsAny, type Outline, type TableSurvey } from './outline.js';
import type { Placement } from './placement.js';
import { roleOf, type StateSet } from './roles.js';
import { POPOVER_CONTENT } from './toolkits.js';

const CELL_ADDRESS = /^[A-Z]{1,3}\d+$/;

/** A table's caption and its header, which tell what the fields in it are. */
const HEAD_ROWS = 2;

/** An element and its position in the tree. The optional fields are filled in as it is read. */
export interface TreeEntry {
  element: Element;
  placement: Placement;
  parent?: TreeEntry;
  /** The part of the toolkit's plane in which it can show. */
  view?: Rect | undefined;
  /** The same for what it holds. */
  innerView?: Rect | undefined;
  /** What it is inside of, which decides whether it is worth reading while out of sight. */
  within?: 'choice' | 'page' | undefined;
  inCombo?: boolean;
  inPopover?: boolean | undefined;
  /** Only the children that show were read. */
  onlyVisibleChildren?: boolean;
  /** In the toolkit's own units. */
  extents?: Rect | undefined;
  /** Its toolkit gave no `extents`, so they were worked out. */
  hasLostPlace?: boolean;
  /** AT-SPI's own name for its role. */
  kind?: string;
  /** What was told of it with the rest of its table. */
  outline?: Outline | undefined;
  /** Set inside a table that was asked for in bulk. */
  survey?: TableSurvey | undefined;
  node?: AccessibleNode;
  /** In place of `node` and `children`, for a row of which only a sketch was wanted. */
  sketch?: AccessibleNode[];
  children?: TreeEntry[];
  /** Its own text, by the number of children that come before each run. */
  textRuns?: Map<number, AccessibleNode>;
}

export function roleIn({ inCombo, parent }: TreeEntry, kind: string, name: string, is: StateSet): Role {
  const role = roleOf(kind);
  const parentRole = parent?.node?.role;
  if (inCombo && (role === 'menu' || role === 'list')) return 'listbox';
  if ((role === 'menuitem' || role === 'listitem') && parentRole === 'listbox') return 'option';
  if (name === POPOVER_CONTENT && !inCombo) return 'menu';
  // GTK makes one element of a menu and the item that opens it.
  if (kind === 'menu' && name && parentRole?.startsWith('menu')) return 'menuitem';
  const editor = (kind === 'paragraph' || kind === 'section') && is('editable') && is('focusable');
  return editor ? 'textbox' : role;
}

/** A spreadsheet makes its cells anew for each question, but their addresses last. */
export function idOf({ element, parent }: TreeEntry, name: string): string {
  const inSheet = parent?.onlyVisibleChildren && parent.parent?.node?.role === 'document';
  return inSheet && CELL_ADDRESS.test(name) ? `${parent.element.id}/${name}` : element.id;
}

/** Those children of a table, or of a group of its rows, in which a sketch wants nothing. */
export function rowsToSketch({ survey, node, parent, children = [] }: TreeEntry): TreeEntry[] {
  const wanted = survey?.wanted;
  if (!wanted || !(node?.role === 'table' || (node?.role === 'group' && parent?.node?.role === 'table'))) return [];
  return children.slice(HEAD_ROWS).filter(({ outline }) => outline && !holdsAny(outline, wanted));
}

/** The dialog of `alert()` and the like. Firefox draws it in a frame beside the page's own, and blocks the page. */
export function promptOver(page: TreeEntry): TreeEntry | undefined {
  const frames = page.parent?.parent?.children?.filter(({ node }) => node?.role === 'window') ?? [];
  const isPrompt = ({ node }: TreeEntry): boolean => node?.role === 'dialog' && !node.states.includes('offscreen');
  return frames.flatMap(({ children = [] }) => children).find(isPrompt);
}

/** libadwaita shows the choice as a list of one nameless item, ahead of the list that opens. */
function shownChoice(parts: AccessibleNode[]): AccessibleNode | undefined {
  const list = parts.find(({ role }) => role === 'listbox');
  const [only, another] = parts.filter(({ parent }) => parent === list?.id);
  if (!only || only.name || another) return undefined;
  return parts.slice(parts.indexOf(only)).find(({ role }) => role === 'text');
}

export function pageAround({ parent }: TreeEntry): TreeEntry | undefined {
  return !parent || parent.kind === 'document-web' ? parent : pageAround(parent);
}

/** Chromium opens a long list at its choice, but may place the options as if it began at the first. */
function withoutFalsePlaces(options: AccessibleNode[]): AccessibleNode[] {
  const isAway = ({ states }: AccessibleNode): boolean => states.includes('offscreen');
  if (!options.some((each) => isAway(each) && each.states.includes('selected'))) return options;
  return options.map((each) => ({
    ...each,
    rect: null,
    states: isAway(each) ? each.states : [...each.states, 'offscreen'],
  }));
}

/** Chromium tells the choice only by marking its option. GTK 4 marks a nameless one, which follows the pointer. */
function choiceAmong(parts: AccessibleNode[]): string | undefined {
  const chosen = parts.find(({ role, name, states }) => role === 'option' && name && states.includes('selected'));
  return (shownChoice(parts) ?? chosen)?.name;
}

/** Adds the nodes of the entry, and of all under it, to `nodes`. */
export function flatten(entry: TreeEntry, nodes: AccessibleNode[] = []): AccessibleNode[] {
  const { node, children = [], textRuns } = entry;
  if (entry.sketch) nodes.push(...entry.sketch);
  if (!node) return nodes;
  const below = nodes.push(node);
  for (const [place, child] of children.entries()) {
    const run = textRuns?.get(place);
    if (run) nodes.push(run);
    flatten(child, nodes);
  }
  for (const [place, run] of textRuns ?? []) if (place >= children.length) nodes.push(run);
  const isOpenList = entry.kind === 'menu' && entry.parent?.node?.states.includes('expanded') && pageAround(entry);
  if (isOpenList) nodes.push(...withoutFalsePlaces(nodes.splice(below)));
  if (node.role === 'combobox' && node.value === undefined)
    nodes[below - 1] = { ...node, value: choiceAmong(nodes.slice(below)) };
  return nodes;
}
