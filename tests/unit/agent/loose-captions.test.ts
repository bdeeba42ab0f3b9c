import { expect, test } from 'vitest';
import { controlFor, openerOf, wordsOn } from '../../../src/agent/act/choosing/opener.js';
import type { Element } from '../../../src/agent/see/element.js';
import { liesBelowPaneOf } from '../../../src/agent/see/panes.js';
import { elementsOfTree } from '../../../src/agent/see/tree.js';
import type { State } from '../../../src/platform/accessibility.js';
import type { Point } from '../../../src/util/geometry.js';
import { node, scene } from './scene.js';

const line = (x: number, y: number) => ({ rect: { x, y, width: 40, height: 10 } });

test.each(['Stock', ''])('a click on words above a table named "%s" is not a click on the table', async (name) => {
  const table = node('table', 'table', name, { rect: { x: 20, y: 35, width: 100, height: 30 } });
  const { act, desktop } = scene([node('words', 'text', 'Reject', line(20, 20)), table]);
  await act([{ do: 'click', label: 'Reject' }]);
  expect(desktop.pointer).toEqual({ x: 40, y: 25 });
});

test('select by a caption does not press the button on the next line', async () => {
  const { act, desktop } = scene([
    node('caption', 'text', 'Colour', line(20, 20)),
    node('face', 'text', 'Red', line(80, 20)),
    node('publish', 'button', 'Publish', line(20, 40)),
  ]);
  await act([{ do: 'select', label: 'Colour', option: 'Blue', timeout: 0 }]);
  expect(desktop.events).not.toContain('move 40,45');
});

test('the caption of a field with no name does not name the tree under it too', async () => {
  const { look } = scene([
    node('caption', 'text', 'Count', line(20, 20)),
    node('field', 'spinbutton', '', line(70, 20)),
    node('tree', 'tree', '', line(20, 40)),
  ]);
  const { text } = await look();
  expect(text).toContain('spinbutton "Count"');
  expect(text).not.toContain('tree "Count"');
});

/** A page with a caption, and beside it words in a box of that width that takes clicks and has no outline. */
function withHomeMade(width: number) {
  const page = { parent: 'page' };
  return [
    node('page', 'document', 'Shop', { rect: { x: 10, y: 10, width: 120, height: 60 } }),
    node('caption', 'text', 'Colour', { ...page, ...line(15, 30) }),
    node('face', 'group', '', { ...page, states: ['clickable'], rect: { x: 60, y: 30, width, height: 10 } }),
    node('words', 'text', 'Red', { parent: 'face', rect: { x: 62, y: 30, width: 36, height: 10 } }),
  ];
}

test('the caption of a home-made list does not name the tree under it', async () => {
  const field = node('field', 'textbox', 'Name', { parent: 'page', ...line(60, 15) });
  const { look } = scene([...withHomeMade(64), field, node('tree', 'tree', '', { parent: 'page', ...line(15, 50) })]);
  expect((await look()).text).toContain('text "Colour"');
});

test('select by a caption opens the home-made list beside it, though no outline shows', async () => {
  const { act, desktop, shown } = scene(withHomeMade(64));
  const option = node('blue', 'text', 'Blue', { parent: 'page', ...line(60, 45) });
  desktop.onEvent = (event) => {
    const { x, y } = desktop.pointer as Point;
    if (event !== 'up left' || x < 60) return;
    const chosen = withHomeMade(64).map((each) => (each.id === 'words' ? { ...each, name: 'Blue' } : each));
    shown.nodes = y < 45 ? [...withHomeMade(64), option] : chosen;
  };
  const { steps } = await act([{ do: 'select', label: 'Colour', option: 'Blue' }]);
  expect(steps).toMatchObject([{ outcome: 'confirmed' }]);
});

test('select by a caption does not press the home-made button beside it', async () => {
  const { act, desktop } = scene(withHomeMade(40));
  await act([{ do: 'select', label: 'Colour', option: 'Blue', timeout: 0 }]);
  expect(new Set(desktop.events.filter((event) => event.startsWith('move')))).toEqual(new Set(['move 35,35']));
});

test('a list is read by its caption after that has scrolled away', async () => {
  const { act } = scene([
    node('row', 'group', '', line(20, 10)),
    node('caption', 'text', 'Birds', { parent: 'row', states: ['offscreen'], ...line(20, -20) }),
    node('list', 'listbox', '', { parent: 'row', ...line(70, 10) }),
    node('wren', 'option', 'Wren', { parent: 'list', states: ['selected'], ...line(70, 10) }),
  ]);
  expect((await act([{ do: 'read', label: 'Birds' }])).steps[0]).toMatchObject({ outcome: 'confirmed', value: 'Wren' });
});

test('a field that only just shows keeps its own caption, and is not named after the words above it', async () => {
  const { look } = scene([
    node('words', 'text', 'Curlew', line(70, 20)),
    node('row', 'group', '', { rect: { x: 20, y: 35, width: 90, height: 1 } }),
    node('caption', 'text', 'Season', { parent: 'row', states: ['offscreen'], ...line(20, 40) }),
    node('field', 'textbox', '', { parent: 'row', rect: { x: 70, y: 35, width: 40, height: 1 } }),
  ]);
  const { text } = await look();
  expect(text).toContain('textbox "Season"');
  expect(text).toContain('text "Curlew"');
});

test("a browser's bubble is no caption to a field of its page", async () => {
  const { look } = scene([
    node('page', 'document', '', { rect: { x: 10, y: 10, width: 120, height: 60 } }),
    node('caption', 'text', 'Town', { parent: 'page', ...line(10, 20) }),
    node('field', 'textbox', '', { parent: 'page', ...line(80, 20) }),
    node('bubble', 'text', 'example.org', line(30, 20)),
  ]);
  expect((await look()).text).toContain('textbox "Town"');
});

test('a home-made list is read back beside its caption, wherever the page has scrolled that to', () => {
  const formAt = (y: number, states: State[] = []) =>
    elementsOfTree(
      [
        node('caption', 'text', 'Colour', { states, ...line(20, y) }),
        node('words', 'text', 'Blue', { states, ...line(82, y) }),
        node('next', 'textbox', 'Town', { value: 'Leeds', ...line(80, 40) }),
      ],
      1,
    );
  const [caption] = formAt(40);
  const target = { element: caption as Element, ...line(20, 40), point: { x: 40, y: 45 } };
  const opener = openerOf(target, { x: 80, y: 38, width: 60, height: 14 }, []);
  expect(wordsOn(opener, formAt(20), new Set())).toEqual(['Blue']);
  expect(wordsOn(opener, formAt(-20, ['offscreen']), new Set())).toEqual([]);
});

test('a narrow button is found at the start of what only looks like a box', () => {
  const elements = elementsOfTree(
    [node('caption', 'text', 'Colour', line(20, 20)), node('face', 'button', 'Red', line(80, 20))],
    1,
  );
  const [caption, face] = elements;
  const target = { element: caption as Element, ...line(20, 20), point: { x: 40, y: 25 } };
  expect(controlFor(target, { x: 80, y: 10, width: 300, height: 30 }, elements)).toBe(face);
  expect(controlFor(target, { x: 70, y: 10, width: 300, height: 30 }, elements)).toBeUndefined();
});

test.each([
  [70, false],
  [90, true],
])(
  'words above a tree, with a button at x=%i beside them and the fields at 70, name the tree: %s',
  async (x, names) => {
    const { look } = scene([
      node('field', 'textbox', 'Town', line(70, 10)),
      node('caption', 'text', 'Colour', line(20, 25)),
      node('face', 'button', 'Red', line(x, 25)),
      node('tree', 'tree', '', line(20, 45)),
    ]);
    expect((await look()).text.includes('tree "Colour"')).toBe(names);
  },
);

test("a status bar is not the box of a pane's last caption", () => {
  const [, caption] = elementsOfTree(
    [
      node('pane', 'group', '', { rect: { x: 0, y: 0, width: 400, height: 300 } }),
      node('caption', 'text', 'Colour', { parent: 'pane', ...line(10, 290) }),
    ],
    1,
  );
  const liesBelow = (y: number) => liesBelowPaneOf(caption as Element, { x: 0, y, width: 400, height: 30 });
  expect([liesBelow(285), liesBelow(300)]).toEqual([false, true]);
});
