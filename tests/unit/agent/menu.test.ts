import { expect, test } from 'vitest';
import type { AccessibleNode } from '../../../src/platform/accessibility.js';
import { contains } from '../../../src/util/geometry.js';
import { node, ocrLine, scene } from './scene.js';

const at = (x: number, y: number) => ({ x, y, width: 30, height: 10 });
const item = (name: string, parent: string, x: number, y: number, more: Partial<AccessibleNode> = {}) =>
  node(`${parent}/${name}`, 'menuitem', name, { parent, rect: at(x, y), ...more });

const WINDOW = [
  node('bar', 'menubar', '', { rect: { x: 10, y: 10, width: 120, height: 10 } }),
  item('File', 'bar', 10, 10),
  node('save', 'button', 'Save', { rect: at(100, 20) }),
  node('row', 'listitem', 'notes.txt', { rect: at(100, 40) }),
];
/** The items that each node opens. */
const MENUS: Record<string, AccessibleNode[]> = {
  'bar/File': [
    item('Save', 'bar/File', 10, 20),
    item('Revert', 'bar/File', 10, 30, { states: ['disabled'] }),
    item('Export', 'bar/File', 10, 40),
  ],
  'bar/File/Export': [item('Save', 'bar/File/Export', 45, 40)],
  row: [node('popup', 'menu', '', { rect: at(70, 55) }), item('Rename', 'popup', 70, 55)],
};

/** Escape closes one menu. `ran` lists the commands that were clicked. */
function editor() {
  const stage = scene(WINDOW);
  const { desktop, shown } = stage;
  const open: AccessibleNode[][] = [];
  const ran: string[] = [];
  desktop.paint = () => 0x404040 * open.length;
  desktop.onEvent = (event) => {
    const hit = shown.nodes.findLast(({ rect }) => rect && contains(rect, desktop.pointer as { x: number; y: number }));
    const opens = hit && event === (hit.id === 'row' ? 'down right' : 'down left') ? MENUS[hit.id] : undefined;
    if (opens) open.push(opens);
    else if (event === 'down Escape') open.pop();
    else if (event === 'down left' && hit) {
      ran.push(hit.id);
      open.length = 0;
    }
    shown.nodes = [...WINDOW, ...open.flat()];
  };
  return { ...stage, open, ran };
}

test.for([
  [{ path: ['File', 'Save'] }, 'bar/File/Save'],
  [{ path: ['file', 'Export', 'Save'] }, 'bar/File/Export/Save'],
  [{ path: ['Rename'], label: 'notes.txt' }, 'popup/Rename'],
] as const)('%j takes each item from its own menu', async ([fields, expected]) => {
  const { act, ran } = editor();
  expect((await act([{ do: 'menu', ...fields }])).steps).toMatchObject([{ outcome: 'sent' }]);
  expect(ran).toEqual([expected]);
});

test.for([
  [['File', 'Export', 'Revert'], /The menu bar has \["File","Revert"\]/],
  [['File', 'Export', 'Print'], /"Print" is not in that menu, which has "Save"\./],
  [['File', 'Revert'], /is disabled/],
  [['Fiel', 'Save'], /"Fiel" is not in that menu/],
] as const)('%j runs nothing, and leaves no menu open', async ([path, error]) => {
  const { act, ran, open } = editor();
  const reply = await act([{ do: 'menu', path }]);
  expect(reply).toMatchObject({ code: 'TARGET_NOT_FOUND' });
  expect(reply.text).toMatch(error);
  expect([ran, open]).toEqual([[], []]);
});

test('a target with no context menu fails', async () => {
  const { act, ran } = editor();
  expect(await act([{ do: 'menu', label: 'Save', path: ['Save'] }])).toMatchObject({ code: 'INPUT_FAILED' });
  expect(ran).toEqual([]);
});

test('in the background, the path is walked with every menu closed', async () => {
  const { act, desktop, shown } = editor();
  const pressed: string[] = [];
  const closed = Object.values(MENUS).slice(0, 2).flat();
  shown.nodes = [...WINDOW, ...closed.map((each) => ({ ...each, rect: null, states: ['offscreen' as const] }))];
  Object.assign(desktop.backend.accessibility ?? {}, {
    perform: async (_: unknown, id: string) => pressed.push(id) > 0,
  });
  desktop.focused = 2;
  await act([{ do: 'menu', path: ['File', 'Export', 'Save'] }], { hwnd: 1, background: true });
  expect([pressed, desktop.events]).toEqual([['bar/File/Export/Save'], []]);
});

test('a menu that the tree leaves out is read from its pixels, even over controls that it has', async () => {
  const { look, desktop, shown } = scene([
    node('b', 'button', 'Below', { rect: { x: 20, y: 20, width: 90, height: 45 } }),
  ]);
  const popup = { id: 9, owner: 1, pid: 0, popup: true, rect: { x: 30, y: 25, width: 60, height: 40 } };
  const surfaces = async () => [popup, ...desktop.windows.map((each) => ({ ...each, popup: false }))];
  Object.assign(desktop.backend.windows ?? {}, { surfaces });
  shown.lines = [ocrLine('Rename', 4, 4)];
  expect((await look()).text).toContain('text "Rename"');
});
