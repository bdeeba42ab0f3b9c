import type { Point, Rect } from '../util/geometry.js';
import type { WindowId, WindowInfo } from './window.js';

/** ARIA's names. Each platform maps its own roles onto these; a mere container is `group`. */
export type Role =
  | 'window'
  | 'dialog'
  | 'alert'
  | 'group'
  | 'document'
  | 'button'
  | 'checkbox'
  | 'radio'
  | 'switch'
  | 'textbox'
  | 'combobox'
  | 'listbox'
  | 'option'
  | 'list'
  | 'listitem'
  | 'slider'
  | 'spinbutton'
  | 'progressbar'
  | 'scrollbar'
  | 'link'
  | 'menubar'
  | 'menu'
  | 'menuitem'
  | 'toolbar'
  | 'tablist'
  | 'tab'
  | 'table'
  | 'row'
  | 'cell'
  | 'columnheader'
  | 'tree'
  | 'treeitem'
  | 'heading'
  | 'text'
  | 'image'
  | 'status'
  | 'tooltip'
  | 'terminal'
  | 'canvas';

export type State =
  | 'focused'
  | 'disabled'
  | 'checked'
  | 'unchecked'
  | 'mixed'
  | 'selected'
  | 'expanded'
  | 'collapsed'
  | 'readonly'
  /** Only of a combo box, or of the cell that has the focus: its value is text that can be typed. */
  | 'editable'
  | 'multiline'
  | 'password'
  | 'offscreen';

export interface AccessibleNode {
  /** The same for the same element from one read to the next, and unique on the desktop. */
  id: string;
  parent: string | null;
  role: Role;
  /** Plain text, as it is shown. */
  name: string;
  /** Another name that it goes by, such as a menu item's without the shortcut after it. */
  alias?: string | undefined;
  /** Never set for a password field. */
  value?: string | undefined;
  states: State[];
  /** Physical desktop pixels. Null when the element has no place. */
  rect: Rect | null;
  /** Only of a combo box whose list is open elsewhere in the tree: the id of the node that holds the options. */
  openList?: string | undefined;
}

export interface AccessibleTree {
  /** In document order, parents first. Empty when the program shows no tree. */
  nodes: AccessibleNode[];
  /** A limit was reached, or elements vanished during the read. */
  truncated: boolean;
}

export interface TreeLimits {
  timeoutMs: number;
  maxNodes: number;
  /** A hint that only this node of the last read, and what is under it, is wanted. A reader may give more. */
  only?: string | undefined;
}

/** A click that is aimed at a node of a web page. Both are ids from the last read. */
export interface PageAim {
  page: string;
  target: string;
}

/** Trees are in our roles and states, and free of their toolkit's quirks. */
export interface Accessibility {
  /** One window and its open menus. A frozen program costs at most the timeout, and gives what was read by then. */
  read(window: WindowInfo, limits: TreeLimits, signal: AbortSignal): Promise<AccessibleTree>;
  /** Asks the program to scroll a node of the last read into view. False if it cannot. */
  reveal?(id: string, signal: AbortSignal): Promise<boolean>;
  /** The node that the click would reach at `point`. Undefined if that is not known. */
  nodeAt?(window: WindowId, aim: PageAim, point: Point, signal: AbortSignal): Promise<string | undefined>;
}
