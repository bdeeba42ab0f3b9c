/** What the generator tells a program to show, and what the program's oracle tells back. All of it travels as JSON. */

export const TOOLKITS = ['chromium', 'gtk', 'qt'] as const;
export type Toolkit = (typeof TOOLKITS)[number];

export const WINDOW_TITLE = 'Truth bench';

/** The toolkit's own control, a home-made one with ARIA roles, or a home-made one that describes nothing. */
export type Make = 'native' | 'aria' | 'bare';

interface Common {
  id: string;
  label: string;
  disabled?: boolean;
  /** The caption stands beside the control, and nothing else ties them. */
  loose?: boolean;
  /** What lies over the control: something that takes its clicks, or a tint that lets them through. */
  cover?: 'opaque' | 'clear';
}

export interface Field extends Common {
  type: 'field';
  /** `mask` lays digits out as 123-456-78. `padded` keeps two digits. `indenting` repeats the indent after Enter. */
  style: 'plain' | 'password' | 'mask' | 'padded' | 'spinner' | 'multiline' | 'indenting' | 'editable';
  value: string;
  maxLength?: number;
  readOnly?: boolean;
}

/** Its value is the chosen options, in their order, with `|` between them. */
export interface Choice extends Common {
  type: 'choice';
  style: 'dropdown' | 'list' | 'multiple' | 'tabs' | 'radios';
  make: Make;
  options: string[];
  chosen: string[];
}

export interface Slider extends Common {
  type: 'slider';
  value: number;
  max: number;
}

export interface Button extends Common {
  type: 'button';
  style: 'button' | 'link' | 'bare';
}

/** Its value is `true` or `false`. A `drawn` box hides the real one, and a `tree` item is on when expanded. */
export interface Toggle extends Common {
  type: 'toggle';
  style: 'box' | 'switch' | 'tree' | 'drawn' | 'aria' | 'bare';
  on: boolean;
}

/** Each row has a button named `action`, which fires `ID/ROW`, and a context menu, which fires `ID/ROW/ITEM`. */
export interface Rows extends Common {
  type: 'rows';
  rows: string[];
  action: string;
  menu: string[];
}

/** A pane of rows that can be dragged. A drop fires `ID/FROM>TO`. */
export interface Cards extends Common {
  type: 'cards';
  make: 'native' | 'bare';
  rows: string[];
}

/** Its value has a line for each row, with tabs between the cells. */
export interface Table extends Common {
  type: 'table';
  head: string[];
  rows: string[][];
}

/** Its label is its text, and its value. */
export interface Paragraph extends Common {
  type: 'paragraph';
}

/** A button that opens a modal dialog: within a page, and a window of its own elsewhere. Any button in it closes it. */
interface Dialog extends Common {
  type: 'dialog';
  make: Make;
  title: string;
  controls: Control[];
}

export type Control = Field | Choice | Slider | Button | Toggle | Rows | Cards | Table | Paragraph | Dialog;

/** An item fires `menu/` and its path. */
export interface MenuItem {
  label: string;
  disabled?: boolean;
  items?: MenuItem[];
}

/** The menus and a heading stay above the controls, which scroll, and a status line stays below them. */
export interface Scene {
  menus: MenuItem[];
  controls: Control[];
}

/** What a program does by itself, to set a step up. */
export type Cue =
  | { do: 'status'; text: string; afterMs?: number }
  | { do: 'open'; id: string }
  /** The same widgets show other rows. */
  | { do: 'refresh'; id: string; rows: string[] }
  /** Scrolls until the control is under the page's sticky header. */
  | { do: 'tuck'; id: string };

export type Command = Cue | { do: 'show'; scene: Scene } | { do: 'heading'; text: string } | { do: 'report' };

export interface InputEvent {
  id: string;
  /** `fire` is a command that ran, such as a button's or a drop. Modifiers and Escape are not keys. */
  kind: 'press' | 'key' | 'change' | 'fire';
}

/** The oracle's answer to any command. */
export interface Report {
  values: Record<string, string>;
  /** Of each text: what stands before the selection, then the selection in square brackets. */
  selections: Record<string, string>;
  /** Since the last report. */
  events: InputEvent[];
  /** A menu, a list or a dialog is open. */
  open: boolean;
}
