import type { Element } from '../../../src/platform/linux/atspi/element.js';

const COLUMNS_IN_VIEW = 12;

/** A sheet as Calc shows it, of rows that may be changed. `onCell` is called for each cell that is asked for. */
export function fakeSheet(rows: string[][], onCell: () => void): Element {
  const bar = (isVertical: boolean, end: () => number) => ({
    role: async () => 'scroll-bar',
    states: async () => () => isVertical,
    number: async () => 0,
    property: async () => end(),
  });
  const bars = [bar(true, () => rows.length + 30), bar(false, () => COLUMNS_IN_VIEW)];
  const document = {
    role: async () => 'document-spreadsheet',
    parent: async () => ({ children: async () => bars }),
  };
  const sheet = {
    id: 'sheet',
    role: async () => 'table',
    childCount: async () => -1,
    parent: async () => document,
    extents: async () => undefined,
    programRoot: () => ({ toolkit: async () => 'gtk 3.24.38' }),
    async related(_interface: string, _method: string, [row = 0, column = 0]: number[]) {
      onCell();
      return { id: `${row} ${column}`, text: async () => rows[row]?.[column] ?? '' };
    },
  };
  return sheet as unknown as Element;
}
