/** A spreadsheet's cells, which are named by their addresses. */
import { quoted } from '../../util/quoted.js';
import { type Element, is } from './element.js';

const CELL_ADDRESS = /^([A-Z]{1,3})(\d+)$/;
const RANGE = /^[A-Z]{1,3}\d+(:[A-Z]{1,3}\d+)?$/;
const CELL_CHARACTERS = 80;

export function isSheetCell({ role, name, parent }: Element): boolean {
  return role === 'cell' && parent?.role === 'table' && CELL_ADDRESS.test(name);
}

/** Spreadsheets give no name to the field that shows the address, and goes to the one that is typed. */
export function nameAddressBox(elements: readonly Element[]): void {
  const box = elements.find(({ role, name, value = '' }) => role === 'textbox' && !name && RANGE.test(value));
  if (box && elements.some(isSheetCell)) box.name = 'Name Box';
}

function addressOf({ name }: Element): { column: string; row: string } {
  const [, column = '', row = ''] = CELL_ADDRESS.exec(name) ?? [];
  return { column, row };
}

export function rowsOf(cells: readonly Element[]): Map<string, Element[]> {
  const rows = new Map<string, Element[]>();
  for (const cell of cells) {
    const { row } = addressOf(cell);
    rows.set(row, [...(rows.get(row) ?? []), cell]);
  }
  return rows;
}

/** Quoted only where it could be taken for more than one cell, or for a line of ours. */
function cellText(value = ''): string {
  const text = quoted(value, CELL_CHARACTERS);
  return text === `"${value}"` && !value.includes('|') && value === value.trim() ? value : text;
}

/** A line of column letters, then a line for each row. Columns and rows with none of these cells are left out. */
export function gridLines(cells: readonly Element[]): string[] {
  const columns = [...new Set(cells.map((cell) => addressOf(cell).column))];
  columns.sort((a, b) => a.length - b.length || a.localeCompare(b));
  const lines = [...rowsOf(cells)].map(([row, own]) => {
    const values = columns.map((column) => cellText(own.find(({ name }) => name === column + row)?.value));
    return `${row}: ${values.join(' | ')}`.replace(/( \| )+$/, '');
  });
  return [`cells (label ${quoted(cells[0]?.name ?? '')}): ${columns.join(' | ')}`, ...lines];
}

/** Such as `A1:C9`. Undefined for fewer than two cells. */
export function selectedRange(elements: readonly Element[]): string | undefined {
  const cells = elements.filter((each) => isSheetCell(each) && is(each, 'selected'));
  if (cells.length < 2) return undefined;
  const addresses = cells.map(addressOf);
  const count = (part: 'row' | 'column'): number => new Set(addresses.map((address) => address[part])).size;
  const span = `${cells[0]?.name}:${cells.at(-1)?.name}`;
  return cells.length === count('row') * count('column') ? span : `${cells.length} cells within ${span}`;
}
