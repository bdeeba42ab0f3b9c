import { expect, test } from 'vitest';
import { hasShifted } from '../../../src/agent/act/drag/places.js';
import { elementsOfTree } from '../../../src/agent/see/tree.js';
import type { Accessibility, AccessibleNode, NodeAction, Role } from '../../../src/platform/accessibility.js';
import type { Point } from '../../../src/util/geometry.js';
import { node, scene } from './scene.js';

function at(
  role: Role,
  name: string,
  [x = 0, y = 0, width = 0, height = 0]: number[],
  parent = 'root',
): AccessibleNode {
  return node(name, role, name, { parent, rect: { x, y, width, height } });
}

async function pointOfClick(nodes: AccessibleNode[], label: string): Promise<Point | Error> {
  const { desktop, act } = scene(nodes);
  await act([{ do: 'click', label }], { reply: 'none' });
  return desktop.pointer;
}

test('a row that its list cuts off is clicked where it shows', async () => {
  const nodes = [at('listbox', 'Birds', [10, 10, 100, 30]), at('option', 'Wren', [10, 34, 100, 20], 'Birds')];
  expect(await pointOfClick(nodes, 'Wren')).toEqual({ x: 60, y: 37 });
});

test("a cell is not clicked through its table's header", async () => {
  const parts = [
    at('columnheader', 'Name', [10, 10, 100, 14], 'Birds'),
    at('cell', 'Wren', [10, 10, 100, 20], 'Birds'),
  ];
  expect(await pointOfClick([at('table', 'Birds', [10, 10, 100, 50]), ...parts], 'Wren')).toEqual({ x: 60, y: 27 });
});

test('a row is not clicked on its own button', async () => {
  const nodes = [at('listitem', 'Wren', [10, 10, 100, 20]), at('button', 'Delete', [50, 10, 60, 20], 'Wren')];
  expect(await pointOfClick(nodes, 'Wren')).toEqual({ x: 30, y: 20 });
});

test('a button is clicked, and not the wide cell that is named after it', async () => {
  const button = { ...at('button', 'Edit', [10, 10, 20, 20], 'Edit'), id: 'button' };
  expect(await pointOfClick([at('cell', 'Edit', [10, 10, 100, 20]), button], 'Edit')).toEqual({ x: 20, y: 20 });
});

test('a mistyped label fails with the like names only, and sends nothing', async () => {
  const { desktop, act } = scene(['Submit order', 'Help', 'Cancel'].map((name) => node(name, 'button', name)));
  const { nearest } = await act([{ do: 'click', label: 'Sumbit order' }]);
  expect(nearest.map(({ name }: AccessibleNode) => name)).toEqual(['Submit order']);
  expect(desktop.events).toEqual([]);
});

/** Twenty rows of ten pixels in a list that shows five. `mayScroll` is asked before each reveal. */
function longList(mayScroll: (isHeld: boolean) => boolean) {
  const list = at('list', 'Songs', [10, 10, 100, 50]);
  const rowsFrom = (first: number): AccessibleNode[] =>
    Array.from({ length: 20 }, (_, index) => ({
      ...at('listitem', `Song ${index}`, [10, 10 + (index - first) * 10, 100, 10], 'Songs'),
      states: index < first || index >= first + 5 ? ['offscreen'] : [],
    }));
  const { desktop, shown, act } = scene([list, ...rowsFrom(0)]);
  const strokes: string[] = [];
  let first = 0;
  const perform = async (_window: unknown, id: string, action: NodeAction): Promise<boolean> => {
    if (action.do !== 'reveal' || !mayScroll(strokes.length === 1)) return false;
    first = Math.max(0, Number(id.slice(5)) - 2);
    shown.nodes = [list, ...rowsFrom(first)];
    return true;
  };
  Object.assign(desktop.backend.accessibility as object, { perform });
  desktop.onEvent = (event) => {
    if (event.endsWith(' left'))
      strokes.push(`${event} on ${first + Math.floor(((desktop.pointer as Point).y - 10) / 10)}`);
  };
  return { desktop, shown, act, strokes };
}

test('a drag scrolls to its end with the button held', async () => {
  const { act, strokes } = longList(() => true);
  await act([{ do: 'drag', label: 'Song 2', to_label: 'Song 15' }]);
  expect(strokes).toEqual(['down left on 2', 'up left on 15']);
});

test('a drag from a point is refused once the scroll to its end has put another row there', async () => {
  const { act, strokes } = longList(() => true);
  const reply = await act([{ do: 'drag', x: 40, y: 25, frame: 'screen', to_label: 'Song 15' }]);
  expect(reply).toMatchObject({ code: 'STALE_TARGET', error: expect.stringContaining('Nothing was dragged') });
  expect(strokes).toEqual([]);
});

test('a drag with Ctrl is called off by a plain Escape', async () => {
  const { desktop, act } = longList((isHeld) => !isHeld);
  const reply = await act([{ do: 'drag', label: 'Song 2', to_label: 'Song 15', modifiers: 'ctrl' }]);
  expect(reply.error).toContain('called off');
  const presses = desktop.events.filter((event) => /^(down|up) /.test(event));
  expect(presses.slice(2)).toEqual(['up ControlLeft', 'down Escape', 'up Escape', 'up left']);
});

test('a clock that ticks outside the list is not taken for the list scrolling', async () => {
  const { desktop, shown, act } = longList((isHeld) => !isHeld);
  const { onEvent } = desktop;
  desktop.onEvent = (event) => {
    onEvent?.(event);
    const clock = { ...at('text', `Tick ${desktop.events.length}`, [10, 60, 40, 10]), id: 'clock' };
    shown.nodes = [...shown.nodes.filter(({ id }) => id !== 'clock'), clock];
  };
  const reply = await act([{ do: 'drag', label: 'Song 2', to_label: 'Song 15' }]);
  expect(reply.error).toContain('could not be scrolled to');
});

test('a drag that cannot reach its end is called off before the button is let go', async () => {
  const { desktop, act } = longList((isHeld) => !isHeld);
  const reply = await act([{ do: 'drag', label: 'Song 2', to_label: 'Song 15' }]);
  expect(reply).toMatchObject({ code: 'INPUT_FAILED', error: expect.stringContaining('called off') });
  expect(desktop.events.filter((event) => /^(down|up) /.test(event))).toEqual([
    'down left',
    'down Escape',
    'up Escape',
    'up left',
  ]);
});

test.each([
  ['has its own caption', 'root', 'Town'],
  ['is in a dialog', 'dialog', ''],
])('a row is not taken for the caption of a field under it that %s', async (_name, parent, caption) => {
  const { act, desktop } = scene([
    node('row', 'text', 'Heron', { rect: { x: 70, y: 20, width: 40, height: 10 } }),
    node('caption', 'text', caption, { rect: { x: 20, y: 40, width: 40, height: 10 } }),
    node('dialog', 'dialog', '', { rect: { x: 65, y: 35, width: 60, height: 30 } }),
    node('field', 'textbox', 'Town', { parent, rect: { x: 70, y: 40, width: 40, height: 10 } }),
  ]);
  await act([{ do: 'move', label: 'Heron' }]);
  expect(desktop.pointer).toEqual({ x: 90, y: 25 });
});

test("a last row that shows only on its list's border is scrolled to first", async () => {
  const row = node('row', 'option', 'Wren', { parent: 'list', rect: { x: 20, y: 59, width: 40, height: 1 } });
  const list = node('list', 'listbox', 'Birds', { rect: { x: 20, y: 20, width: 40, height: 40 } });
  const { act, desktop } = scene([list, row]);
  const perform = async () => !!Object.assign(row, { rect: { x: 20, y: 48, width: 40, height: 10 } });
  Object.assign(desktop.backend.accessibility as object, { perform });
  await act([{ do: 'move', label: 'Wren' }]);
  expect(desktop.pointer).toEqual({ x: 40, y: 53 });
});

test('the wheel is given up where it changes the screen but brings the target no nearer', async () => {
  const row = node('row', 'option', 'Wren', { parent: 'list', states: ['offscreen'], rect: null });
  const { act, desktop } = scene([node('list', 'listbox', 'Birds'), row]);
  const turns = () => desktop.events.filter((event) => event.startsWith('scroll')).length;
  desktop.paint = () => (turns() % 2 ? 0 : 0xffffff);
  expect((await act([{ do: 'move', label: 'Wren' }])).code).toBe('TARGET_NOT_FOUND');
  expect(turns()).toBe(4);
});

test.each([
  ['table', 'Birds'],
  ['tablist', ''],
] as const)("a %s's caption does not name the tree under it", async (role, name) => {
  const { look } = scene([
    node('caption', 'text', 'Birds', { rect: { x: 20, y: 20, width: 40, height: 10 } }),
    node('own', role, name, { rect: { x: 70, y: 20, width: 40, height: 10 } }),
    node('tree', 'tree', '', { rect: { x: 20, y: 40, width: 40, height: 10 } }),
  ]);
  expect((await look()).text).not.toContain('tree "Birds"');
});

test('a row that its list makes anew as it comes into view is found again', async () => {
  const row = node('old', 'cell', 'Wren', { states: ['offscreen'], rect: null });
  const { act, desktop } = scene([row]);
  const perform = async () => !!Object.assign(row, at('cell', 'Wren', [20, 48, 40, 10]));
  Object.assign(desktop.backend.accessibility as object, { perform });
  await act([{ do: 'move', label: 'Wren' }]);
  expect(desktop.pointer).toEqual({ x: 40, y: 53 });
});

test('rows that are made anew in their old places have not scrolled', () => {
  const rows = (id: string, y: number) => elementsOfTree([{ ...at('cell', 'Wren', [20, y, 40, 10]), id }], 1);
  expect(hasShifted(rows('old', 20), rows('new', 20), undefined)).toBe(false);
  expect(hasShifted(rows('old', 20), rows('old', 30), undefined)).toBe(true);
});

const away = (role: Role, name: string, parent: string) =>
  node(name, role, name, { parent, states: ['offscreen'], rect: null });

test('the wheel is turned in the margin of a pane whose sliders tell no place', async () => {
  const { act, desktop } = scene([
    at('group', 'Form', [10, 10, 120, 60]),
    away('slider', 'Level', 'Form'),
    away('button', 'Send', 'Form'),
  ]);
  await act([{ do: 'move', label: 'Send' }]);
  expect(desktop.pointer).toMatchObject({ x: 14 });
});

test('over a list within a form that has a slider, the wheel is tried one notch at a time', async () => {
  const { act, desktop } = scene([
    at('group', 'Form', [10, 10, 120, 60]),
    at('slider', 'Level', [20, 12, 100, 10], 'Form'),
    at('listbox', 'Birds', [20, 30, 100, 30], 'Form'),
    away('option', 'Wren', 'Birds'),
  ]);
  await act([{ do: 'move', label: 'Wren' }]);
  expect(desktop.events.filter((event) => event.startsWith('scroll'))).toEqual(['scroll 0,-1']);
});

test('the wheel turns the form, and not a wrapped list of which the form shows only a strip', async () => {
  const { act, desktop } = scene([
    at('group', 'Form', [10, 10, 120, 60]),
    at('group', 'Row', [20, 10, 100, 12], 'Form'),
    at('listbox', 'Birds', [20, 10, 100, 12], 'Row'),
    away('option', 'Wren', 'Birds'),
  ]);
  await act([{ do: 'move', label: 'Wren' }]);
  expect(desktop.pointer).toEqual({ x: 14, y: 40 });
});

test('a row that is made anew while its old self still answers is looked up again', async () => {
  const old = node('old', 'cell', 'Wren', { states: ['offscreen'], rect: null });
  const { act, desktop, shown } = scene([old]);
  const accessibility = desktop.backend.accessibility as Accessibility;
  const { read } = accessibility;
  const perform = async () => !!Object.assign(shown, { nodes: [at('cell', 'Wren', [20, 48, 40, 10])] });
  const readOld: Accessibility['read'] = async (window, limits, signal) =>
    limits.only === 'old' ? { nodes: [old], truncated: false } : read(window, limits, signal);
  Object.assign(accessibility, { perform, read: readOld });
  await act([{ do: 'move', label: 'Wren' }]);
  expect(desktop.pointer).toEqual({ x: 40, y: 53 });
});

test('a field that shows only its border is scrolled in, though nothing else is out of view', async () => {
  const field = at('textbox', 'Colour', [20, 10, 100, 2], 'Form');
  const { act, desktop } = scene([at('group', 'Form', [10, 10, 120, 60]), field]);
  const perform = async () => !!Object.assign(field, at('textbox', 'Colour', [20, 10, 100, 20], 'Form'));
  Object.assign(desktop.backend.accessibility as object, { perform });
  await act([{ do: 'move', label: 'Colour' }]);
  expect(desktop.pointer).toEqual({ x: 70, y: 20 });
});

test('a row that an open drop-down list cuts off is scrolled in first', async () => {
  const row = at('option', 'Wren', [20, 50, 40, 10], 'List');
  const { act, desktop } = scene([
    at('combobox', 'Birds', [20, 10, 40, 10]),
    at('listbox', 'List', [20, 20, 40, 40], 'Birds'),
    at('option', 'Heron', [20, 30, 40, 20], 'List'),
    row,
    away('option', 'Siskin', 'List'),
  ]);
  const perform = async () => !!Object.assign(row, at('option', 'Wren', [20, 36, 40, 20], 'List'));
  Object.assign(desktop.backend.accessibility as object, { perform });
  await act([{ do: 'move', label: 'Wren' }]);
  expect(desktop.pointer).toEqual({ x: 40, y: 46 });
});
