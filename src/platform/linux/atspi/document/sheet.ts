/** Reads the used part of a spreadsheet, which has billions of cells and does not say which hold anything. */
import { type Address, addressOf, columnName } from '../../../cell-address.js';
import type { Passage } from '../../../document.js';
import type { Element } from '../element.js';
import { inCell, lengthOf, numbers, ownText, type Reading, row } from './reading.js';

const CELLS_AT_ONCE = 300;
const INSET = 3;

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

/** From A1, so that a value's place in the text tells its address. */
export async function readSheet(reading: Reading, sheet: Element): Promise<Passage[] | undefined> {
  const size = await usedSize(sheet);
  if (!size) return undefined;
  const step = Math.ceil(CELLS_AT_ONCE / size.column);
  const readRow = (index: number): Promise<Passage[][]> =>
    Promise.all(numbers(size.column).map((column) => readCell(sheet, { row: index, column })));
  const rows: Passage[][][] = [];
  let [characters, stop]: [number, Passage | undefined] = [0, undefined];
  while (rows.length < size.row && !stop) {
    const next = await Promise.all(numbers(step).map((index) => readRow(rows.length + index)));
    rows.push(...next);
    characters += lengthOf(next.flat(2));
    if (rows.length < size.row) stop = reading.stopAfter(characters);
  }
  // Each row is as wide as the widest so far, which a reading that stops early finds the same.
  let width = 0;
  const used = rows.slice(0, rows.findLastIndex((cells) => cells.flat().length > 0) + 1);
  const lines = used.flatMap((cells) => {
    width = Math.max(width, cells.findLastIndex((cell) => cell.length > 0) + 1);
    return row(cells.slice(0, width));
  });
  return stop ? [...lines, stop] : lines;
}
