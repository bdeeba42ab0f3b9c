import type { Point, Rect } from '../util/geometry.js';
import type { DocumentText, RangeState, TextAction, TextLimits, TextRange } from './document.js';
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
  /** Of a field, or of a web page, which as a whole takes no text. */
  | 'readonly'
  /** Only of a combo box, a document, or the cell that has the focus: text can be typed in it. */
  | 'editable'
  | 'multiline'
  /** Of a list in which several options can be selected. */
  | 'multiple'
  | 'password'
  /** A field that its program has marked as wrong. */
  | 'invalid'
  /** The link or button that stands for the page or step that shows. */
  | 'current'
  /** It takes clicks, though its role does not say so. */
  | 'clickable'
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
  /** Only of a piece of text: its name with the spaces around it, which tell how it joins its neighbours. */
  written?: string | undefined;
  /** Only of a node with no name: words that its program uses for it, such as its picture's file name. A guess. */
  hint?: string | undefined;
  /** Only of a document: it is a web page. */
  web?: boolean | undefined;
  /** Never set for a password field. */
  value?: string | undefined;
  states: State[];
  /** Physical desktop pixels. Null when the element has no place. */
  rect: Rect | null;
  /** Only of a combo box whose list is open elsewhere in the tree: the id of the node that holds the options. */
  openList?: string | undefined;
  /** Only of a dialog: while it shows, the rest of its window is out of a person's reach. */
  modal?: boolean | undefined;
  /** Only of a field: its program does not tell whether it can be edited. */
  mayBeReadOnly?: boolean | undefined;
  /** Only of a list, a table or a tree: it may have more rows than it has nodes for. */
  lacksRows?: boolean | undefined;
}

/** A tree as its platform gave it, without its values. */
export interface TreeRecord {
  /** `uia` and `ax` are in the terms of Windows and macOS, and `nodes` is in ours. */
  format: 'uia' | 'ax' | 'nodes';
  elements: object[];
}

export interface AccessibleTree {
  /** In document order, parents first. Empty when the program shows no tree. */
  nodes: AccessibleNode[];
  /** A limit was reached, or elements vanished during the read. */
  truncated: boolean;
  /** Only if it was asked for, and the platform keeps one. */
  record?: TreeRecord | undefined;
}

export interface TreeLimits {
  timeoutMs: number;
  maxNodes: number;
  /** A hint that only this node of the last read, and what is under it, is wanted. A reader may give more. */
  only?: string | undefined;
  /** With `only`: also the items of the closed menus under that node, where a program tells them. */
  withClosedMenus?: boolean;
  /** A hint that of the rows which are out of view only the texts are wanted, and no roles, states or places. */
  maySketch?: boolean;
  withRecord?: boolean;
  /** Asked before a view is scrolled by a line and back, for a program that only then tells its places. By default no. */
  mayScroll?: (() => Promise<boolean>) | undefined;
}

/** A click that is aimed at a node, and the web page that holds that if any. Both are ids from the last read. */
export interface PageAim {
  page: string | undefined;
  target: string;
}

/** What a program can be asked to do with a node. None of it needs the pointer, or the focus of the desktop. */
export type NodeAction =
  /** Scrolls it into view. */
  | { do: 'reveal' }
  /** What a click does to a button, a link or a check box. */
  | { do: 'press' }
  /** Makes an item the selected one of its list, or with `adds` one more. */
  | { do: 'select'; adds?: boolean }
  /** The same by name, for a drop-down list that has no nodes for its options. */
  | { do: 'choose'; option: string }
  /** Opens or closes an item of a tree, or a drop-down list where an open one does not take the person's keys. */
  | { do: 'expand' | 'collapse' }
  /** Gives it the keys that are sent to its window. With `isInFront`, also by a means that would raise the window. */
  | { do: 'focus'; isInFront?: boolean }
  /** What Enter does in a field of one line. */
  | { do: 'confirm' }
  | { do: 'setText' | 'appendText'; text: string }
  | { do: 'setNumber'; number: number }
  /** Only for the nodes that `readText` has named. */
  | TextAction;

/** Trees are in our roles and states, and free of their toolkit's quirks. */
export interface Accessibility {
  /** Its trees leave out most of what is out of view, which only `readText` then reaches. */
  readonly prunesTrees?: boolean;
  /** `nodeAt` finds the popup that lies over a window, and not only what the window has under it. */
  readonly hitsPopups?: boolean;
  /** One window and its open menus. A frozen program costs at most the timeout, and gives what was read by then. */
  read(window: WindowInfo, limits: TreeLimits, signal: AbortSignal): Promise<AccessibleTree>;
  /**
   * Asks for an action on a node of the window's last read. False only if nothing was done, so that another way may be
   * tried. True proves nothing, as programs agree and then do nothing. They also obey for a control that is disabled.
   */
  perform?(window: WindowInfo, id: string, action: NodeAction, signal: AbortSignal): Promise<boolean>;
  /** All the text in and under a node of the last read, but no password. Undefined if it cannot be had this way. */
  readText?(window: WindowInfo, id: string, limits: TextLimits, signal: AbortSignal): Promise<DocumentText | undefined>;
  /** For a node that `readText` has named. Undefined if it has gone. */
  inspectText?(
    id: string,
    range: TextRange,
    signal: AbortSignal,
    mayScroll?: TreeLimits['mayScroll'],
  ): Promise<RangeState | undefined>;
  /** Whether a modal dialog, in a window of its own, keeps a person from using this one. */
  isBlocked?(window: WindowInfo, signal: AbortSignal): Promise<boolean>;
  /** The node that the click would reach at `point`. Undefined if that is not known. */
  nodeAt?(window: WindowId, aim: PageAim, point: Point, signal: AbortSignal): Promise<string | undefined>;
}
