import { expect, test } from 'vitest';
import type { AccessibleNode, Role } from '../../../src/platform/accessibility.js';
import { contains, type Point } from '../../../src/util/geometry.js';
import { node, scene } from './scene.js';

const at = (x: number, y: number, width = 40, height = 10) => ({ rect: { x, y, width, height } });
const PAGE = node('page', 'document', '', { ...at(10, 10, 120, 60), web: true });
const inPage = (id: string, role: Role, name: string, more: Partial<AccessibleNode>): AccessibleNode =>
  node(id, role, name, { parent: 'page', ...more });

test.each([
  [38, { outcome: 'confirmed' }, '5'],
  [20, { outcome: 'failed', value: '1' }, '1'],
])('typing in a number field whose arrows begin at %i adds no step to the number', async (arrows, step, value) => {
  const field = inPage('count', 'spinbutton', 'Count', { ...at(20, 20), value: '' });
  const { act, desktop } = scene([PAGE, field]);
  desktop.onEvent = (event) => {
    if (event.startsWith('text ')) field.value += event.slice(5);
    if (event !== 'down left') return;
    field.states = ['focused'];
    if ((desktop.pointer as Point).x >= arrows) field.value = '1';
  };
  expect((await act([{ do: 'type', label: 'Count', text: '5' }])).steps).toMatchObject([step]);
  expect(field.value).toBe(value);
});

test.each([
  ['$ ls', 'sent'],
  ['$', 'failed'],
])('text that a field does not keep, with %j then on the page, is %s', async (line, outcome) => {
  const prompt = inPage('prompt', 'text', '$', at(20, 40));
  const field = inPage('keys', 'textbox', 'Keys', { ...at(20, 20), value: '', states: ['focused'] });
  const { act, desktop } = scene([PAGE, field, prompt]);
  desktop.onEvent = () => {
    [field.value, prompt.name] = ['s', line];
  };
  expect((await act([{ do: 'type', text: 'ls\n' }])).steps).toMatchObject([{ outcome }]);
  expect(desktop.events.includes('down Enter')).toBe(outcome === 'sent');
});

test.each(['scroll', 'move'])('%s works on a disabled field', async (step) => {
  const terms = inPage('terms', 'textbox', 'Terms', { value: 'Long', states: ['disabled', 'multiline'] });
  const { act, desktop } = scene([PAGE, terms]);
  expect((await act([{ do: step, label: 'Terms' }])).code).toBeUndefined();
  expect(desktop.pointer).toEqual({ x: 40, y: 25 });
});

test('label and near take the words that stand by themselves, not the same in a sentence', async () => {
  const { act, desktop } = scene([
    PAGE,
    inPage('p', 'group', '', at(10, 10, 60)),
    node('start', 'text', 'Write to', { ...at(10, 10), parent: 'p', written: 'Write to ' }),
    node('bold', 'text', 'Ann', { ...at(50, 10, 20), parent: 'p' }),
    inPage('row', 'group', '', at(20, 50)),
    node('sender', 'text', 'Ann', { ...at(20, 50), parent: 'row' }),
    inPage('send', 'button', 'Delete', at(80, 10)),
    node('delete', 'button', 'Delete', { ...at(80, 50), parent: 'row' }),
  ]);
  await act([{ do: 'click', label: 'Ann' }]);
  expect(desktop.pointer).toEqual({ x: 40, y: 55 });
  await act([{ do: 'click', label: 'Delete', near: 'Ann' }]);
  expect(desktop.pointer).toEqual({ x: 100, y: 55 });
});

test('a field in a table with no headers is named after the cell before it', async () => {
  const { look } = scene([
    PAGE,
    inPage('title', 'text', 'Search', at(60, 10)),
    inPage('table', 'table', '', at(10, 20, 100)),
    node('row', 'row', '', { ...at(10, 20, 100), parent: 'table' }),
    node('caption', 'cell', 'Year', { ...at(10, 20), parent: 'row' }),
    node('holder', 'cell', '', { ...at(60, 20), parent: 'row' }),
    node('field', 'textbox', '', { ...at(60, 20), parent: 'holder', value: '' }),
  ]);
  expect((await look()).text).toContain('textbox "Year"');
});

test('menu walks a menu that is always open, whose items open under the pointer', async () => {
  const fruit = node('fruit', 'menuitem', 'Fruit', { ...at(20, 20), parent: 'menu' });
  const { act, desktop, shown } = scene([PAGE, inPage('menu', 'menu', '', at(20, 20)), fruit]);
  const sub = [
    node('sub', 'menu', '', { ...at(60, 20), parent: 'fruit' }),
    node('pear', 'menuitem', 'Pear', { ...at(60, 20), parent: 'sub' }),
  ];
  desktop.onEvent = () => {
    if (shown.nodes.at(-1) === fruit) shown.nodes.push(...sub);
  };
  expect((await act([{ do: 'menu', path: ['Fruit', 'Pear'] }])).code).toBeUndefined();
  expect(desktop.events.filter((event) => event === 'down left')).toHaveLength(1);
  expect(desktop.pointer).toEqual({ x: 80, y: 25 });
});

test.each([
  ['Peru', true],
  ['', false],
])("a page's suggestions over the target are closed, and with %j left the click is %s", async (left, isClicked) => {
  const field = inPage('land', 'textbox', 'Land', { ...at(20, 10), value: 'Peru', states: ['focused'] });
  const form = [PAGE, field, inPage('go', 'button', 'Go', at(20, 30))];
  const list = inPage('list', 'list', '', at(10, 20, 100, 45));
  const { act, desktop, shown } = scene([...form, list]);
  const nodeAt = async (_window: number, _aim: object, point: Point) =>
    shown.nodes.findLast(({ rect }) => rect && contains(rect, point))?.id;
  Object.assign(desktop.backend.accessibility as object, { nodeAt });
  desktop.onEvent = (event) => {
    if (event === 'down Escape') [shown.nodes, field.value] = [form, left];
  };
  expect((await act([{ do: 'click', label: 'Go' }])).code).toBe(isClicked ? undefined : 'INPUT_FAILED');
  expect(desktop.events.includes('down left')).toBe(isClicked);
});

test('the changes tell of items that have only changed places', async () => {
  const listOf = (...names: string[]): AccessibleNode[] => [
    PAGE,
    ...names.map((name, index) => inPage(name, 'listitem', name, at(20, 10 + 12 * index))),
  ];
  const { act, desktop, shown } = scene(listOf('Ash', 'Elm', 'Fir', 'Oak'));
  desktop.onEvent = () => {
    shown.nodes = listOf('Ash', 'Fir', 'Elm', 'Oak');
  };
  expect((await act([{ do: 'key', keys: 'down' }])).text).toMatch(/new order: "Fir", "Elm"$/m);
  expect((await act([{ do: 'key', keys: 'down' }])).text).not.toContain('new order');
});

test('a field of one pixel is clicked on the box around it', async () => {
  const { act, desktop } = scene([
    PAGE,
    inPage('box', 'group', '', at(20, 20, 60, 20)),
    node('dot', 'textbox', 'Size', { ...at(20, 20, 1, 1), parent: 'box', value: '' }),
  ]);
  await act([{ do: 'click', label: 'Size' }]);
  expect(desktop.pointer).toEqual({ x: 50, y: 30 });
});

test("a drag to a tile's words ends past the middle of the tile", async () => {
  const tile = (name: string, x: number, y: number): AccessibleNode[] => [
    inPage(`tile ${name}`, 'listitem', '', at(x, y, 40, 28)),
    node(name, 'text', name, { ...at(x, y, 10, 6), parent: `tile ${name}` }),
  ];
  const { act, desktop } = scene([PAGE, ...tile('Ash', 10, 10), ...tile('Elm', 60, 40)]);
  await act([{ do: 'drag', label: 'Ash', to_label: 'Elm' }]);
  expect((desktop.pointer as Point).x).toBeGreaterThan(80);
  expect((desktop.pointer as Point).y).toBeGreaterThan(54);
});

test.each(['reply', 'reply active'])(
  'a label takes the icon guessed to be %j, not a word in a sentence',
  async (hint) => {
    const { act, desktop } = scene([
      PAGE,
      inPage('p', 'group', '', at(10, 10, 60)),
      node('start', 'text', 'Press', { ...at(10, 10), parent: 'p', written: 'Press ' }),
      node('bold', 'text', 'Reply', { ...at(50, 10, 20), parent: 'p' }),
      inPage('icon', 'button', '', { ...at(20, 50), hint }),
    ]);
    await act([{ do: 'click', label: 'Reply' }]);
    expect(desktop.pointer).toEqual({ x: 40, y: 55 });
  },
);

test('nth keeps to the element that it has scrolled to, though another match has come', async () => {
  const first = inPage('first', 'button', 'Like', at(20, 30));
  const second = inPage('second', 'button', 'Like', { ...at(20, 200), states: ['offscreen'] });
  const { act, desktop, shown } = scene([PAGE, first, second]);
  const perform = async () => {
    shown.nodes = [PAGE, inPage('new', 'button', 'Like', at(20, 10)), first, { ...second, ...at(20, 50), states: [] }];
    return true;
  };
  Object.assign(desktop.backend.accessibility as object, { perform });
  await act([{ do: 'click', label: 'Like', nth: 2 }]);
  expect(desktop.pointer).toEqual({ x: 40, y: 55 });
});
