/** Reads a program's own widgets: its text areas, tables and labels. */
import { centerOf, type Rect } from '../../../../util/geometry.js';
import type { Passage } from '../../../document.js';
import { EMBEDDED } from '../describe.js';
import type { Element } from '../element.js';
import { roleOf } from '../roles.js';
import { isGtk4, kindOf, mayEchoPassword, tidyGtk4Name } from '../toolkits.js';
import { field, readControl, tickOf } from './controls.js';
import { readFlow } from './flow.js';
import { readPage } from './page.js';
import { allTextOf } from './ranges.js';
import { apart, BREAK, block, inCell, numbers, ownText, type Reading, row, SPACE, said } from './reading.js';
import { readSheet } from './sheet.js';

/** Commands, which are no part of what a window has to say. */
const BARS = ['menu-bar', 'menu', 'popup-menu', 'tool-bar', 'tool-tip'];
const MOST_CHILDREN = 100_000;
/** GTK 4 makes widgets for about this many rows of a list, and tells nothing of the others. */
const GTK4_ROWS = 200;

async function wordsOf({ toolkit }: Reading, element: Element, kind: string): Promise<Passage[]> {
  const [name, text] = await Promise.all([element.name(), mayEchoPassword(kind, toolkit) ? '' : allTextOf(element)]);
  if (text && !text.includes(EMBEDDED)) return ownText(element, text);
  return said((isGtk4(toolkit) ? tidyGtk4Name(name) : name) || text?.replaceAll(EMBEDDED, ''));
}

/** A cell may have a tick, or parts such as an icon and a name. */
async function readCell(reading: Reading, cell: Element | undefined): Promise<Passage[]> {
  if (!cell) return [];
  const name = await cell.name();
  if (name) return said(name);
  const [parts, text, tick] = await Promise.all([cell.children(), cell.text(0, -1), tickOf(cell, 'table-cell')]);
  if (parts.length === 0) return said(text || tick);
  return (await reading.each(parts, async (part) => apart(await readWidget(reading, part)))).flat();
}

/** Undefined if the program does not tell its rows and columns. */
async function readTable(reading: Reading, table: Element): Promise<Passage[] | undefined> {
  const [rows, columns] = await Promise.all(['NRows', 'NColumns'].map((size) => table.property<number>('Table', size)));
  if (!rows || !columns) return undefined;
  const cellsOf = (cellAt: (column: number) => Promise<Element | undefined>): Promise<Passage[][]> =>
    Promise.all(numbers(columns).map(async (column) => readCell(reading, await cellAt(column))));
  const headers = await cellsOf((column) => table.related('Table', 'GetColumnHeader', [column]));
  const lines = await reading.each(numbers(rows).slice(reading.startIn(table)?.row), async (index) => {
    const cells = await cellsOf((column) => table.related('Table', 'GetAccessibleAt', [index, column]));
    return row(cells.map((cell, column) => inCell(cell, { table: table.id, row: index, column })));
  });
  return [...(headers.flat().length > 0 ? row(headers) : []), ...lines.flat()];
}

function shareLine(a: Rect | undefined, b: Rect | undefined): boolean {
  return (
    !!a && !!b && a.height < 3 * b.height && b.height < 3 * a.height && Math.abs(centerOf(a).y - centerOf(b).y) < 8
  );
}

/** Toolkits list children in the order they were made, or its reverse. GTK 3 gives no place to those out of view. */
async function shownInOrder(holder: Element): Promise<{ child: Element; rect: Rect | undefined }[]> {
  const describe = async (child: Element) => {
    const [is, rect] = await Promise.all([child.states(), child.extents('window')]);
    return is('visible') ? [{ child, rect }] : [];
  };
  const shown = (await Promise.all((await holder.children()).map(describe))).flat();
  const compare = (a: Rect, b: Rect): number => (shareLine(a, b) ? a.x - b.x : a.y - b.y || a.x - b.x);
  const places = shown.flatMap(({ rect }) => rect ?? []);
  if (places.length === shown.length) return shown.sort((a, b) => compare(a.rect as Rect, b.rect as Rect));
  return places.length > 1 && compare(places[0] as Rect, places.at(-1) as Rect) > 0 ? shown.reverse() : shown;
}

async function readChildren(reading: Reading, holder: Element): Promise<Passage[]> {
  const shown = await shownInOrder(holder);
  const parts = await reading.each(shown, async ({ child, rect }, index) => {
    const separator = shareLine(shown[index - 1]?.rect, rect) ? SPACE : BREAK;
    return [...(index > 0 ? [separator] : []), ...(await readWidget(reading, child))];
  });
  return parts.flat();
}

async function readOfficeDocument(reading: Reading, document: Element, kind: string): Promise<Passage[] | undefined> {
  if (kind === 'document-text') return readFlow(reading, document, (other) => readWidget(reading, other));
  if (Number((await document.attributes())?.['total-pages']) > 1) {
    reading.gaps.add(kind === 'document-spreadsheet' ? 'sheets' : 'slides');
  }
  return undefined;
}

async function readHolder(reading: Reading, element: Element, kind: string): Promise<Passage[]> {
  const role = roleOf(kind);
  const count = await element.childCount();
  const parentKind = role === 'table' ? await (await element.parent())?.role() : undefined;
  let whole: Passage[] | undefined;
  if (role === 'document') whole = await readOfficeDocument(reading, element, kind);
  else if (parentKind === 'document-spreadsheet') whole = await readSheet(reading, element);
  else if (['table', 'tree', 'list', 'listbox'].includes(role)) whole = await readTable(reading, element);
  if (whole) return block(whole);
  const isTooBig = count < 0 || count > MOST_CHILDREN;
  const isList = ['table', 'tree', 'list', 'listbox'].includes(role);
  if (isTooBig || kind === 'document-text' || (isList && isGtk4(reading.toolkit) && count >= GTK4_ROWS)) {
    reading.gaps.add('unloaded');
  }
  if (isTooBig) return [];
  const inner = count > 0 ? await readChildren(reading, element) : [];
  const isMute = ['group', 'window', 'dialog', 'document', 'image', 'canvas'].includes(role) || isList;
  return isMute || inner.some(({ text }) => text.trim()) ? inner : wordsOf(reading, element, kind);
}

/** Only the tab that is chosen shows what it holds. */
async function readTab(reading: Reading, tab: Element): Promise<Passage[]> {
  const [name, is] = await Promise.all([tab.name(), tab.states()]);
  const content = is('selected') ? await readChildren(reading, tab) : [];
  return content.length > 0 ? [...said(name), ...block(content)] : said(name);
}

/** `isAlone` is for the element that was asked for, which if it is a field gives its bare value. */
export async function readWidget(reading: Reading, element: Element, isAlone = false): Promise<Passage[]> {
  const kind = await kindOf(element, reading.toolkit);
  const role = roleOf(kind);
  if (BARS.includes(kind) && !isAlone) return [];
  if (kind === 'document-web') return readPage(reading, element);
  await reading.noteTitle(element, role);
  if (role === 'tab') return readTab(reading, element);
  if (role === 'terminal') return ownText(element, (await allTextOf(element))?.trimEnd());
  const control = await readControl(reading, element, kind);
  if (control) return control;
  if (role !== 'textbox') return readHolder(reading, element, kind);
  const text = await allTextOf(element);
  if (text === undefined) reading.gaps.add('cut');
  return isAlone ? ownText(element, text) : field(ownText(element, text));
}
