/** Reads a web page. Each element's text has a mark in the place of each element inside it. */
import type { Passage } from '../../../document.js';
import { EMBEDDED } from '../describe.js';
import type { Element } from '../element.js';
import { roleOf } from '../roles.js';
import { field, readControl } from './controls.js';
import { asLongList, saysItHasMore } from './long-list.js';
import { apart, block, numbers, ownText, type Reading, row, said } from './reading.js';
import { type ReadRow, sweepList } from './sweep.js';

/** Chromium lists plain text among an element's children too, so those are not always one for each mark. */
async function embeddedIn(element: Element, count: number): Promise<(Element | undefined)[]> {
  const children = await element.children();
  if (children.length === count) return children;
  const objectAt = async (index: number): Promise<Element | undefined> =>
    (await element.related('Hypertext', 'GetLink', [index]))?.related('Hyperlink', 'GetObject', [0]);
  return Promise.all(numbers(count).map(objectAt));
}

/** Reads what a holder with no text of its own has in it, which may be the rows of a list. */
async function readRows(reading: Reading, list: Element, children: Element[], read: ReadRow): Promise<Passage[]> {
  const parts = await reading.each(children, read);
  if (reading.gaps.has('length')) return parts.flat();
  const [long, hasMore] = await Promise.all([asLongList(list, children), saysItHasMore(list, children)]);
  const swept = long && (await reading.scrolling(() => sweepList(reading, long, { children, parts, read })));
  if (swept ? hasMore && swept.length <= children.length : hasMore || long?.seemsPartial) reading.gaps.add('unloaded');
  else if (long && !swept && !reading.limits.mayScroll) reading.gaps.add('unscrolled');
  return (swept ?? parts).flat();
}

async function readContent(reading: Reading, element: Element): Promise<Passage[]> {
  const text = await element.text(0, -1);
  // Firefox gives a table, a frame and the like no text.
  const runs = text?.split(EMBEDDED);
  if (runs?.length === 1) return ownText(element, text);
  const inner = await (runs ? embeddedIn(element, runs.length - 1) : element.children());
  const read = async (child: Element | undefined): Promise<Passage[]> => (child ? readElement(reading, child) : []);
  if (!runs || runs.every((run) => run === ''))
    return readRows(
      reading,
      element,
      inner.filter((child) => child !== undefined),
      read,
    );
  const parts = await reading.each(inner, read);
  let start = 0;
  return runs.flatMap((run, index) => {
    const own = ownText(element, run, start);
    start += run.length + EMBEDDED.length;
    return [...own, ...(parts[index] ?? [])];
  });
}

/** A cell that spans several columns or rows leaves the others empty. */
async function inColumns(cells: Element[], contents: Passage[][], columns: number): Promise<Passage[][]> {
  if (cells.length >= columns || cells.length !== contents.length) return contents;
  const places = await Promise.all(cells.map((cell) => cell.property<number[]>('TableCell', 'Position')));
  const found = places.map((place) => place?.[1] ?? -1);
  const isSound = found.every((column, index) => column > (found[index - 1] ?? -1) && column < columns);
  return isSound ? numbers(columns).map((column) => contents[found.indexOf(column)] ?? []) : contents;
}

/** A cell of plain text costs one question, which is what makes a long table fast. */
async function readCell(reading: Reading, cell: Element): Promise<Passage[]> {
  const text = await cell.text(0, -1);
  // A row may hold a field with no cell round it, and the mask of a password would tell its length.
  const isPlain = text !== undefined && !text.includes(EMBEDDED) && !/^[•●*]+$/.test(text);
  return isPlain ? ownText(cell, text) : readElement(reading, cell);
}

async function readRow(reading: Reading, element: Element, columns = 0): Promise<Passage[]> {
  const cells = await element.children();
  return row(await inColumns(cells, await reading.each(cells, (cell) => readCell(reading, cell)), columns));
}

async function readTable(reading: Reading, table: Element): Promise<Passage[]> {
  const [children, columns] = await Promise.all([table.children(), table.property<number>('Table', 'NColumns')]);
  const read = async (child: Element): Promise<Passage[]> =>
    (await child.role()) === 'table-row' ? readRow(reading, child, columns) : readElement(reading, child);
  return block(await readRows(reading, table, children, read));
}

async function readElement(reading: Reading, element: Element): Promise<Passage[]> {
  const kind = await element.role();
  const role = roleOf(kind);
  const control = await readControl(reading, element, kind);
  if (control) return control;
  if (kind === 'table' || kind === 'tree-table') return readTable(reading, element);
  if (role === 'row') return readRow(reading, element);
  await reading.noteTitle(element, role);
  const [content, attributes] = await Promise.all([readContent(reading, element), element.attributes()]);
  if (kind === 'entry') return field(content);
  const display = attributes?.display ?? (kind === 'static' ? 'inline' : 'block');
  if (content.length === 0 && ['image', 'button', 'link', 'option', 'listitem'].includes(role)) {
    return (display.startsWith('inline') ? apart : block)(said(await element.name()));
  }
  if (display === 'inline' && role !== 'window') return content;
  return display.startsWith('inline-') || display === 'table-cell' ? apart(content) : block(content);
}

/** A field that is read by itself gives its bare value. */
export async function readPage(reading: Reading, root: Element): Promise<Passage[]> {
  return (await root.role()) === 'entry' ? readContent(reading, root) : readElement(reading, root);
}
