import type { Unreadable } from '../../ocr/types.js';
import type { Role, State } from '../../platform/accessibility.js';
import type { WindowId } from '../../platform/types.js';
import type { Rect } from '../../util/geometry.js';

export interface Word {
  text: string;
  rect: Rect;
  /** More than a space parts it from the word before, as in a menu bar or a row of buttons. */
  isApart?: boolean;
}

/** A node of an accessibility tree, or a piece of text that OCR read. */
export interface Element {
  /** The same from one read to the next. */
  id: string;
  hwnd: WindowId | undefined;
  parent: Element | undefined;
  role: Role;
  name: string;
  /** Another name that it goes by. */
  alias?: string | undefined;
  /** The text beside a field, which is what a person calls it, whatever its name. */
  caption?: string | undefined;
  /** Only of a piece of text: its name with the spaces around it. */
  written?: string | undefined;
  /** Words that its program uses for it, though it has no name. */
  hint?: string | undefined;
  /** What its pixels show, where its program does not tell. */
  pictured?: string | undefined;
  value: string | undefined;
  states: State[];
  rect: Rect | null;
  /** Set only by a tree: the platform's own id. */
  node?: string;
  /** The `node` that holds a combo box's options, while its list is open elsewhere in the tree. */
  openList?: string | undefined;
  /** A dialog that keeps a person from the rest of its window. */
  modal?: boolean | undefined;
  /** A field whose program does not tell whether it can be edited. */
  mayBeReadOnly?: boolean | undefined;
  /** A list that may have more rows than it has elements for. */
  lacksRows?: boolean | undefined;
  /** All that was read with it, from the tree or else by OCR. */
  reading?: readonly Element[];
  /** A document that is a web page. */
  web?: boolean | undefined;
  /** Text that was joined from the pieces and links that are its children. */
  isSentence?: boolean;
  /** Part of a browser's own bars. `folded` is left out of replies, though labels and `find` reach it. */
  frame?: 'kept' | 'folded';
  /** It has a place in view, but nothing is drawn there. */
  isBlank?: boolean;
  /** Set only by OCR. */
  words?: Word[];
  /** Some or all of it is in a script that OCR could not read. */
  unreadable?: Unreadable | undefined;
  /** It tells a reader nothing new, as a container or a field's caption does not, so replies leave it out. */
  quiet: boolean;
}

const roles = (...names: Role[]): ReadonlySet<Role> => new Set(names);

/** What only holds other things. */
export const SCAFFOLDING = roles('window', 'group', 'document', 'menubar', 'menu', 'toolbar', 'tablist', 'scrollbar');
export const TOGGLES = roles('checkbox', 'radio', 'switch');
export const TYPABLE = roles('textbox', 'spinbutton', 'combobox', 'terminal');
export const FIELDS = roles('textbox', 'spinbutton', 'combobox', 'slider', 'listbox');
export const ITEMS = roles('option', 'listitem', 'treeitem', 'row', 'cell', 'menuitem', 'tab');
export const CONTROLS = roles(...TOGGLES, ...TYPABLE, ...FIELDS, ...ITEMS, 'button', 'link', 'columnheader');

export function is(element: Element, state: State): boolean {
  return element.states.includes(state);
}

export function asOneReading(elements: Element[]): Element[] {
  for (const element of elements) element.reading = elements;
  return elements;
}

export function isFromOcr(element: Element): boolean {
  return element.words !== undefined;
}

export function isGrid({ role }: Element): boolean {
  return role === 'table' || role === 'tree';
}

/** What an element with no name seems to show. Commas part the guesses from different sources. */
export function guessOf({ hint, pictured }: Element): string | undefined {
  return [hint, pictured].filter(Boolean).join(', ') || undefined;
}

/** A link or other part of a sentence, whose words the sentence has too. */
export function isInSentence(element: Element): boolean {
  return ancestorThat(element, ({ isSentence }) => isSentence) !== undefined;
}

/** The nearest first. */
export function ancestorsOf({ parent }: Element): Element[] {
  const ancestors: Element[] = [];
  for (let each = parent; each; each = each.parent) ancestors.push(each);
  return ancestors;
}

/** All that holds any of these. */
export function holdersOf(elements: readonly Element[]): Set<Element> {
  const holders = new Set<Element>();
  for (const { parent } of elements) {
    for (let each = parent; each && !holders.has(each); each = each.parent) holders.add(each);
  }
  return holders;
}

/** The nearest ancestor that fits. */
export function ancestorThat({ parent }: Element, fits: (ancestor: Element) => unknown): Element | undefined {
  return !parent || fits(parent) ? parent : ancestorThat(parent, fits);
}

/** The nearest ancestor with one of these roles. */
export function closest(element: Element, ...roles: Role[]): Element | undefined {
  return ancestorThat(element, ({ role }) => roles.includes(role));
}

export function isIn(element: Element, ...roles: Role[]): boolean {
  return closest(element, ...roles) !== undefined;
}

export function isInside(element: Element, container: Element): boolean {
  return ancestorThat(element, ({ id }) => id === container.id) !== undefined;
}

export function isInDocument(element: Element): boolean {
  return isIn(element, 'document');
}

export function isOrIsIn(element: Element, container: Element): boolean {
  return element.id === container.id || isInside(element, container);
}

/** An option of a drop-down list that is not open. */
export function isFoldedAway(element: Element): boolean {
  return is(element, 'offscreen') && isIn(element, 'combobox');
}

/** Part of a menu or a drop-down list, which is drawn over the rest of its window. */
export function isInPopup(element: Element): boolean {
  return isIn(element, 'menu', 'menuitem', 'combobox');
}

/** Lists mark their current row as focused too, so a field that takes text comes first. */
export function focusedElement(elements: readonly Element[]): Element | undefined {
  const claims = elements.filter((element) => is(element, 'focused'));
  // A browser goes on calling a page's field focused while its own toolbar or tabs have the keys.
  const isInPage = (element: Element): boolean => element.role === 'document' || isInDocument(element);
  const outside = claims.filter((each) => CONTROLS.has(each.role) && !isInPage(each) && !isInPopup(each));
  const focused = outside.length > 0 && claims.some(isInPage) ? outside : claims;
  return focused.findLast(({ role }) => TYPABLE.has(role)) ?? focused.at(-1);
}

export function tickStateOf(element: Element): string | undefined {
  return element.states.find((state) => state === 'checked' || state === 'unchecked' || state === 'mixed');
}
