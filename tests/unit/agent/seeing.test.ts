import { expect, test } from 'vitest';
import type { AccessibleNode, Role } from '../../../src/platform/accessibility.js';
import type { Body } from '../../support/api.js';
import { node, ocrLine, scene } from './scene.js';

const at = (x: number, y: number, width = 20, height = 10) => ({ rect: { x, y, width, height } });
const page = node('page', 'document', '', { ...at(10, 30, 120, 40), web: true });
const bodyOf = ({ text }: { text: string }): string[] => text.split('\n').slice(1, -1);

/** Pieces side by side in one paragraph, two pixels to a character. */
function paragraph(id: string, y: number, pieces: [Role, string][]): AccessibleNode[] {
  let x = 10;
  const parts = pieces.map(([role, written], index) => {
    x += 2 * written.length;
    const place = at(x - 2 * written.length, y, 2 * written.length);
    return node(`${id}${index}`, role, written.trim(), { ...place, written, parent: id });
  });
  return [node(id, 'group', '', { parent: 'page' }), ...parts];
}

function sheet(rows: string[][]): AccessibleNode[] {
  const cells = rows.flatMap((row, y) =>
    row.map((value, x) => {
      const name = `${'ABC'[x]}${y + 1}`;
      return node(name, 'cell', name, { ...at(10 + 20 * x, 30 + 10 * y), parent: 'sheet', ...(value && { value }) });
    }),
  );
  return [node('sheet', 'table', 'Stock', at(10, 30, 120, 40)), ...cells];
}

test("a sentence reads whole, a field's caption and all, and labels reach its link and its words", async () => {
  const { look, act, desktop } = scene([
    page,
    ...paragraph('p', 30, [
      ['text', 'Give a '],
      ['text', 'Name'],
      ['text', ', or see '],
      ['link', 'rule'],
      ['text', 's.'],
    ]),
    ...paragraph('caption', 50, [['text', 'Name']]),
    node('field', 'textbox', 'Name', { ...at(30, 50), parent: 'page', value: '' }),
  ]);
  expect(bodyOf(await look())).toEqual([
    'e1 text "Give a Name, or see rules." | e2 link "rule"',
    'e3 textbox "Name" =""',
  ]);
  const { steps } = await act([
    { do: 'wait', condition: 'text', label: 'a Name, or' },
    { do: 'click', label: 'rule' },
  ]);
  expect(steps[0].outcome).toBe('confirmed');
  expect(desktop.pointer).toEqual({ x: 54, y: 35 });
});

test('texts that stand apart, or in blocks of their own, are not joined', async () => {
  const { look } = scene([
    page,
    node('left', 'text', 'Left', { ...at(10, 30), parent: 'page' }),
    node('right', 'text', 'Right', { ...at(90, 30), parent: 'page' }),
    ...paragraph('one', 45, [['text', 'One ']]),
    ...paragraph('two', 55, [['text', 'Two']]),
  ]);
  expect(bodyOf(await look())).toEqual(['e1 text "Left" | e2 text "Right"', 'e3 text "One"', 'e4 text "Two"']);
});

test('a nameless thing that takes clicks has a guess, which a label reaches unless something has that name', async () => {
  const icon = node('icon', 'group', '', { ...at(20, 40), parent: 'page', states: ['clickable'], hint: 'trash' });
  const { look, act, desktop, shown } = scene([page, icon]);
  expect((await look()).elements).toContainEqual({
    ref: 'e1',
    role: 'button',
    name: '',
    guess: 'trash',
    box: [20, 40, 20, 10],
  });
  expect((await act([{ do: 'click', label: 'Trash' }])).text).toContain('matched a guess, "trash"');
  expect(desktop.pointer).toEqual({ x: 30, y: 45 });
  shown.nodes.push(node('folder', 'text', 'Trash', { ...at(60, 40), parent: 'page' }));
  await act([{ do: 'click', label: 'Trash' }]);
  expect(desktop.pointer).toEqual({ x: 70, y: 45 });
});

test("a browser's bars fold to the address, several tabs and an info bar, and stay out of the changes", async () => {
  const back = node('back', 'button', 'Back', { parent: 'bar', states: ['disabled'] });
  const { look, act, desktop, shown } = scene([
    node('window', 'group', ''),
    node('tab', 'tab', 'Shop', at(10, 10)),
    node('bar', 'toolbar', ''),
    back,
    node('address', 'textbox', 'Address', { ...at(60, 20), parent: 'bar', value: 'shop.example' }),
    page,
    ...paragraph('p', 40, [['text', 'Hello']]),
  ]);
  expect(bodyOf(await look())).toEqual([
    'e1 textbox "Address" ="shop.example"',
    'e2 text "Hello"',
    "labels and find reach the browser's own buttons",
  ]);
  expect((await look({ find: 'back' })).text).toContain('button "Back" disabled');
  desktop.onEvent = () => Object.assign(back, { states: [] });
  expect((await act([{ do: 'key', keys: 'a' }])).changes).toEqual([]);
  shown.nodes.push(
    node('other', 'tab', 'Mail', at(40, 10)),
    node('info', 'alert', ''),
    node('ok', 'button', 'Restore', { parent: 'info' }),
  );
  expect((await look()).text).toMatch(/tab "Shop".*tab "Mail".*button "Restore"/s);
});

test('a toolbar takes one line, with a ref only where a name is not enough', async () => {
  const tools = ['Bold', 'New', 'New', 'Undo'].map((name, index) =>
    node(`tool${index}`, 'button', name, { ...at(20 * index, 20), parent: 'bar', states: index ? [] : ['checked'] }),
  );
  const { look } = scene([node('bar', 'toolbar', ''), ...tools]);
  expect(bodyOf(await look())).toEqual(['toolbar: "Bold" checked, e2 "New", e3 "New", "Undo"']);
  expect((await look({ boxes: true })).text).toContain('e4 button "Undo" @60,20 20x10');
});

test('a sheet is a grid, in which no cell can pose as two, and its name box has a name', async () => {
  const box = node('box', 'textbox', '', { value: 'A1' });
  const { look } = scene([
    box,
    ...sheet([
      ['Pears', '', '7'],
      ['a | b', 'x\n3: y', ''],
    ]),
  ]);
  expect(bodyOf(await look())).toEqual([
    'e1 textbox "Name Box" ="A1"',
    'e2 table "Stock"',
    'cells (label "A1"): A | B | C',
    '1: Pears |  | 7',
    '2: "a | b" | "x\\n3: y"',
  ]);
});

test('after a sort, the changes give the first rows whole and count the rest', async () => {
  const rows = Array.from({ length: 40 }, (_, row) => [`Item ${row}`, 'same']);
  const { act, desktop, shown } = scene(sheet(rows));
  desktop.onEvent = () => Object.assign(shown, { nodes: sheet(rows.toReversed()) });
  const { text } = await act([{ do: 'key', keys: 'a' }]);
  expect(text).toContain('  1: Item 39 | same\n');
  expect(text).toContain('  10: Item 30 | same\n  and 30 more rows in view');
});

test('a change far into a long value is told with the words around it', async () => {
  const field = node('field', 'textbox', 'Notes', { value: `${'word '.repeat(100)}old` });
  const { act, desktop } = scene([field]);
  desktop.onEvent = () => Object.assign(field, { value: `${'word '.repeat(100)}new` });
  const { text } = await act([{ do: 'key', keys: 'a' }]);
  expect(text).toContain(`~ e1 textbox "Notes" =(470 more)…"${'word '.repeat(6)}new"`);
});

test('a window whose dialog closes is told by what changed since it was last seen', async () => {
  const size = node('size', 'textbox', 'Size', { value: '10' });
  const { look, act, desktop } = scene([node('bold', 'button', 'Bold'), size]);
  await look();
  Object.assign(desktop.windows[1] as object, { owner: 1 });
  desktop.focused = 2;
  desktop.onEvent = (event) => {
    if (event !== 'up Enter') return;
    size.value = '12';
    Object.assign(desktop, { windows: desktop.windows.slice(0, 1), focused: 1 });
  };
  const { text } = await act([{ do: 'key', keys: 'enter' }]);
  expect(text).toContain('~ e2 textbox "Size" ="12"');
  expect(text).not.toContain('Bold');
});

test("what OCR read in a window's own area is not gone while a menu covers it", async () => {
  const { act, desktop, shown } = scene([
    node('files', 'group', '', at(10, 10, 120, 60)),
    node('up', 'button', 'Up', at(0, 0)),
  ]);
  shown.lines = [ocrLine('a.txt', 2, 20), ocrLine('b.txt', 70, 20)];
  desktop.onEvent = () => {
    shown.nodes = [
      ...shown.nodes.slice(0, 2),
      node('menu', 'menu', '', at(70, 20, 60, 40)),
      node('cut', 'menuitem', 'Cut', { ...at(70, 30, 60), parent: 'menu' }),
    ];
    shown.lines = [ocrLine('a.txt', 2, 20)];
  };
  const { changes } = await act([{ do: 'key', keys: 'shift+f10' }]);
  expect(changes.filter(({ element }: Body) => element)).toMatchObject([{ change: 'added', element: { name: 'Cut' } }]);
});

test("a field on a tab's page is named by its caption, and a list's tick box is listed though it has no name", async () => {
  const { look } = scene([
    node('tab', 'tab', 'Numbers', at(10, 10)),
    node('caption', 'text', 'Language', { ...at(10, 30), parent: 'tab' }),
    node('field', 'textbox', '', { ...at(40, 30), parent: 'tab', value: '' }),
    node('tick', 'cell', '', { ...at(10, 50), states: ['unchecked'] }),
  ]);
  expect(bodyOf(await look())).toEqual([
    'e1 tab "Numbers"',
    'e2 textbox "Language" =""',
    'e3 cell unchecked @10,50 20x10',
  ]);
});
