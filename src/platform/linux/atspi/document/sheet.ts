/** Reads the used part of a spreadsheet, which has billions of cells and does not say which hold anything. */
import { type Address, addressOf, columnName } from '../../../cell-address.js';
import type { Passage } from '../../../document.js';
import type { Element } from '../element.js';
import { inCell, lengthOf, numbers, ownText, type Reading, row } from './reading.js';

const CELLS_AT_ONCE = 300;
const INSET = 3;
/** The rows that a search first reads in full. */
const SAMPLES = { top: 20, every: 50 };

async function cornersInView(sheet: Element): Promise<(Address | undefined)[]> {
  const view = await sheet.extents('screen');
  if (!view) return [];
  const { x, y, width, height } = view;
  const corners = [
    { x: x + INSET, y: y + INSET },
    { x: x + width - INSET, y: y + height - INSET },
  ];
  return Promise.all(corners.map(async (at) => addressOf(await (await sheet.childAt(at, 'screen'))?.name())));
}

async function scrollBarsOf(sheet: Element) {
  const siblings = (await (await (await sheet.parent())?.parent())?.children()) ?? [];
  const describe = async (bar: Element) => {
    if ((await bar.role()) !== 'scroll-bar') return [];
    const [is, at = 0, end] = await Promise.all([
      bar.states(),
      bar.number(),
      bar.property<number>('Value', 'MaximumValue'),
    ]);
    return end ? [{ axis: is('vertical') ? 'row' : 'column', at, end }] : [];
  };
  return (await Promise.all(siblings.map(describe))).flat();
}

/**
 * How many rows and columns may be in use. A scroll bar counts from the first that is not frozen, to one screenful
 * beyond the last that is used. Undefined without the bars.
 */
async function usedSize(sheet: Element): Promise<Address | undefined> {
  const [[first, last], bars] = await Promise.all([cornersInView(sheet), scrollBarsOf(sheet)]);
  const reach = (axis: keyof Address): number | undefined => {
    const bar = bars.findLast((each) => each.axis === axis);
    return bar && bar.end + Math.max(0, (first?.[axis] ?? 0) - bar.at);
  };
  const [rows, columns] = [reach('row'), reach('column')];
  if (rows === undefined || columns === undefined) return undefined;
  const spare = first && last ? Math.max(0, last.column - first.column - 2) : 0;
  return { row: rows, column: columns - spare };
}

async function readCell(sheet: Element, at: Address): Promise<Passage[]> {
  const cell = await sheet.related('Table', 'GetAccessibleAt', [at.row, at.column]);
  const text = await cell?.text(0, -1);
  if (!cell || text === undefined) throw new Error('a cell has gone');
  return inCell(ownText(cell, text), { ...at, table: sheet.id, address: `${columnName(at.column)}${at.row + 1}` });
}

/** The cells that have been read, from one row on. */
class Grid {
  /** Each row has its first cells, or is a hole if none of it has been read. */
  private readonly rows: Passage[][][] = [];
  /** Never more than the text will have. A tab or a line break follows each cell but the last. */
  private characters = -1;
  /** Up to the last column in which anything has been found. */
  usedColumns = 0;

  constructor(
    private readonly reading: Reading,
    private readonly sheet: Element,
    private readonly rowRange: { first: number; end: number },
  ) {}

  /** Reads what is missing of each row's first `widthOf` cells. Gives what to end with, if it has stopped early. */
  async fill(widthOf: (row: number) => number): Promise<Passage | undefined> {
    const { first, end } = this.rowRange;
    for (let next = first; next < end; ) {
      const places: Address[] = [];
      for (; next < end && places.length < CELLS_AT_ONCE; next++) {
        const columns = numbers(widthOf(next)).slice(this.rows[next - first]?.length);
        places.push(...columns.map((column) => ({ row: next, column })));
      }
      await Promise.all(places.map((at) => this.add(at)));
      const stop = next < end ? this.reading.stopAfter(this.characters) : undefined;
      if (stop) return stop;
    }
    return undefined;
  }

  /** Each row is as wide as the widest so far, which a reading that stops early or begins late finds the same. */
  lines(leastWidth: number): Passage[] {
    const rows = Array.from(this.rows, (cells = []) => cells);
    let width = leastWidth;
    return rows.slice(0, rows.findLastIndex((cells) => cells.flat().length > 0) + 1).flatMap((cells) => {
      width = Math.max(width, cells.findLastIndex((cell) => cell.length > 0) + 1);
      return row(numbers(width).map((column) => cells[column] ?? []));
    });
  }

  private async add(at: Address): Promise<void> {
    const cell = await readCell(this.sheet, at);
    const index = at.row - this.rowRange.first;
    this.rows[index] ??= [];
    this.rows[index][at.column] = cell;
    const length = lengthOf(cell);
    if (length > 0) this.characters += length + 1;
    if (cell.length > 0) this.usedColumns = Math.max(this.usedColumns, at.column + 1);
  }
}

/** From A1, so that a value's place in the text tells its address. */
export async function readSheet(reading: Reading, sheet: Element): Promise<Passage[] | undefined> {
  const size = await usedSize(sheet);
  if (!size) return undefined;
  const start = reading.startIn(sheet);
  const grid = new Grid(reading, sheet, { first: start?.row ?? 0, end: size.row });
  // Any column in view may be in use, and an empty cell costs Calc as much as a full one. So a search takes those
  // columns first in which its samples have found something.
  const isSample = (index: number): boolean => index < SAMPLES.top || index % SAMPLES.every === 0;
  const likely = (index: number): number => (isSample(index) ? size.column : grid.usedColumns);
  const stop = (reading.limits.isSearch && (await grid.fill(likely))) || (await grid.fill(() => size.column));
  const lines = grid.lines(start?.columns ?? 0);
  return stop ? [...lines, stop] : lines;
}
