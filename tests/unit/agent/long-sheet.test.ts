import { describe, expect, test, vi } from 'vitest';
import type { Accessibility } from '../../../src/platform/accessibility.js';
import { readDocument } from '../../../src/platform/linux/atspi/document/index.js';
import { fakeSheet } from '../linux/fake-sheet.js';
import { node, scene } from './scene.js';

const NOTE = 'is to go out by the first van of the day, and to be signed for at the gate';
const orders = (count: number) => Array.from({ length: count }, (_, at) => [`Order ${at + 1}`, '🙂', NOTE]);
const textOf = (rows: string[][]): string => rows.map((row) => row.join('\t')).join('\n');

function sheetScene(rows: string[][], msPerCell = 0) {
  const stage = scene([node('page', 'document', '', { rect: { x: 10, y: 10, width: 120, height: 60 } })]);
  const asked = { cells: 0 };
  const sheet = fakeSheet(rows, () => {
    asked.cells++;
    if (msPerCell > 0) vi.advanceTimersByTime(msPerCell);
  });
  const readText: Accessibility['readText'] = (_window, _id, limits, signal) => readDocument(sheet, limits, signal);
  Object.assign(stage.desktop.backend.accessibility as object, { readText });
  const read = async (offset = 0) => (await stage.act([{ do: 'read', offset }], { reply: 'none' })).steps[0];
  const readFrom = async (offset?: number): Promise<string> => {
    const { value, more, outcome } = await read(offset);
    expect(outcome).toBe('confirmed');
    return more ? value + (await readFrom(more)) : value;
  };
  return { ...stage, asked, read, readFrom };
}

describe('the parts of a sheet', () => {
  test('add up to it, and ask for each cell little more than once', async () => {
    const rows = orders(1200).map((row, at) => (at % 7 === 3 ? ['', '', ''] : at % 2 ? row.with(0, '') : row));
    const wider = rows.map((row, at) => (at < 100 ? row : [...row, at === 100 ? 'urgent' : '']));
    const { asked, readFrom } = sheetScene(wider);
    expect(await readFrom()).toBe(textOf(wider));
    expect(asked.cells).toBeLessThan(1.3 * 1200 * 12);
  });

  test('are read anew, and go on at the right row when a cell above has grown', async () => {
    const rows = orders(600);
    const { read, readFrom } = sheetScene(rows);
    const { value, more } = await read();
    const next = value.split('\n').length - 1;
    rows[0] = ['The very first order of all', '', ''];
    rows[next] = ['Called off', '', ''];
    expect(await readFrom(more)).toBe(textOf(rows.slice(next)));
  });

  test.each([
    ['put in', (rows: string[][]) => rows.unshift(['New', '', ''], ['Newer', '', ''])],
    ['taken out', (rows: string[][]) => rows.splice(5, 40)],
  ])('neither repeat nor skip a row when rows are %s above', async (_name, change) => {
    const rows = orders(800);
    const { read, readFrom } = sheetScene(rows);
    const first = await read();
    change(rows);
    const second = await read(first.more);
    expect(second).toMatchObject({ outcome: 'confirmed', detail: expect.stringContaining('has changed since') });
    expect(first.value + second.value + (await readFrom(second.more))).toBe(textOf(orders(800)));
  });

  test('own up when their place is lost, as after a sort', async () => {
    const rows = orders(600);
    const { read } = sheetScene(rows);
    const { more } = await read();
    rows.reverse();
    expect(await read(more)).toMatchObject({ outcome: 'sent', detail: expect.stringContaining('repeat or skip') });
  });

  test('are counted from the start among rows that are all alike', async () => {
    const rows = Array.from({ length: 400 }, () => [NOTE]);
    const { read } = sheetScene(rows);
    const { more } = await read();
    rows.unshift(['New']);
    expect(await read(more)).toMatchObject({ outcome: 'sent', value: textOf(rows).slice(more) });
  });

  test('count from the start again for an offset that the last part did not give', async () => {
    const rows = orders(600);
    const { read } = sheetScene(rows);
    const { more } = await read();
    await read(more);
    rows.splice(0, 1);
    expect([...textOf(rows)].slice(more).join('')).toContain((await read(more)).value);
  });
});

describe('a search of a sheet', () => {
  test('comes to the last row though the empty columns would take too long, and says that it is partial', async () => {
    const { text } = await sheetScene(orders(600), 4).look({ find: 'rder 600' });
    expect(text).toContain('A600');
    expect(text).toContain('only a part was read');
  });

  test('also finds a lone cell beside the others', async () => {
    const rows = orders(100).with(76, ['', '', '', '', '', '', 'Stray']);
    const { text } = await sheetScene(rows).look({ find: 'stray' });
    expect(text).toContain('G77');
    expect(text).not.toContain('only a part');
  });
});
