/** The whole text of a page, a document, a sheet or a list, of which a tree has little more than what is in view. */

/** A stretch of one node's own text, in UTF-16 units. */
export interface TextRange {
  start: number;
  end: number;
}

export interface CellPlace {
  /** The id of the table's node. */
  table: string;
  /** From 0. */
  row: number;
  column: number;
  /** In a sheet, such as `B7`. */
  address?: string;
}

/** A row of a table or a sheet, at which a reading may begin. */
export interface RowStart extends Pick<CellPlace, 'table' | 'row'> {
  /** How many cells an earlier reading gave that row. */
  columns: number;
}

export interface Passage {
  text: string;
  /** The node whose own text has this at `start`. Absent for what is not text on the screen, as a line break is not. */
  source?: { node: string; start: number };
  /** Only in a sheet, or in a table of the program's own. */
  cell?: CellPlace;
}

/** What a reading lacks. */
export type Gap =
  /** What follows the characters that were asked for. */
  | 'length'
  /** What the time did not allow, or what changed while it was read. */
  | 'cut'
  /** Rows that the program makes only as they come into view. */
  | 'unloaded'
  /** Whatever a long list would load if it were scrolled to its end. */
  | 'unscrolled'
  /** The slides or the sheets other than the one that shows. */
  | 'slides'
  | 'sheets'
  /** The headers, footnotes and frames of the pages that are out of view. */
  | 'margins'
  /** All headers, footnotes and frames. */
  | 'allMargins';

export interface DocumentText {
  /** In reading order. A line ends with `\n`, and a tab parts two cells. */
  passages: Passage[];
  gaps: Gap[];
  /** The titles of the pages, frames, tabs and dialogs that it took text from. */
  titles: string[];
}

export interface TextLimits {
  timeoutMs: number;
  /** The reading may stop once it has more than this. */
  characters: number;
  /** That table's rows above this one may be left out. */
  from?: RowStart | undefined;
  /** If the time is too short for all, the likeliest places come first, though the text then has holes. */
  isSearch?: boolean | undefined;
  /** Where the words are matters more than the layout of tables. */
  needsSources?: boolean | undefined;
  /** Asked before and while a list is scrolled through, to see whether it has more rows. By default none is. */
  mayScroll?: (() => Promise<boolean>) | undefined;
}

export interface RangeState {
  isInView: boolean;
  /** Whether keys would go to the field or editor that holds it. Undefined for text that cannot be edited. */
  hasFocus: boolean | undefined;
  /** What is selected of the node's text. Empty, at the caret, if nothing is. Undefined if neither is in the node. */
  selection: TextRange | undefined;
}

export type TextAction =
  | ({ do: 'revealText' } & TextRange)
  /** Also gives the node its window's keys, and may bring that window to the front. An empty range sets the caret. */
  | ({ do: 'selectText' } & TextRange);
