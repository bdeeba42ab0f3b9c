import { expect, test } from 'vitest';
import { contains, type Point } from '../../../src/util/geometry.js';
import { node, scene } from './scene.js';

const BAR = { x: 10, y: 10, width: 120, height: 14 };
const at = (y: number) => ({ x: 20, y, width: 40, height: 10 });

test.each([0, 500, 2000])(
  'a target under a bar is scrolled clear once, when the tree is %i ms late',
  async (lateMs) => {
    const inPage = { parent: 'page' };
    const target = node('pay', 'button', 'Pay', { ...inPage, rect: at(10) });
    const { desktop, act } = scene([
      node('page', 'document', 'Shop', { rect: { x: 10, y: 10, width: 120, height: 60 } }),
      target,
      node('bar', 'button', 'Log out', { ...inPage, rect: BAR }),
    ]);
    let top = 10;
    const nodeAt = async (_window: number, _page: string, point: Point) =>
      contains(BAR, point) ? 'bar' : contains(at(top), point) ? 'pay' : 'page';
    Object.assign(desktop.backend.accessibility as object, { nodeAt });
    desktop.paint = () => (top === 10 ? 0 : 0xffffff);
    desktop.onEvent = (event) => {
      if (!event.startsWith('scroll')) return;
      // Chromium tells of the first frame of a scroll at once, and of its end later.
      target.rect = at(top + 1);
      top += 25;
      setTimeout(() => Object.assign(target, { rect: at(top) }), lateMs);
    };

    await act([{ do: 'click', label: 'Pay' }], { reply: 'none' });
    expect(desktop.events.filter((event) => !event.startsWith('move'))).toEqual(['scroll 0,2', 'down left', 'up left']);
    expect(desktop.pointer).toEqual({ x: 40, y: 40 });
  },
);

test('a bar is noticed though the page finds the target through the words on it', async () => {
  const inPage = { parent: 'page' };
  const { desktop, act } = scene([
    node('page', 'document', 'Shop', { rect: { x: 10, y: 10, width: 120, height: 60 } }),
    node('bar', 'button', 'Log out', { ...inPage, rect: BAR }),
    node('pay', 'button', 'Pay', { ...inPage, rect: at(10) }),
  ]);
  const nodeAt = async (_window: number, _page: string, { x }: Point) => (x === 40 ? 'pay' : 'bar');
  Object.assign(desktop.backend.accessibility as object, { nodeAt });

  expect((await act([{ do: 'click', label: 'Pay', timeout: 0 }])).error).toContain('Log out');
  expect(desktop.events).not.toContain('down left');
});

test('a text area that is mostly under a bar is not clicked on its grip', async () => {
  const { desktop, act } = scene([
    node('page', 'document', 'Shop', { rect: { x: 10, y: 10, width: 120, height: 60 } }),
    node('notes', 'textbox', 'Notes', { parent: 'page', rect: { x: 20, y: 10, width: 60, height: 22 } }),
    node('bar', 'button', 'Log out', { parent: 'page', rect: BAR }),
  ]);
  const nodeAt = async (_window: number, _page: string, point: Point) => (contains(BAR, point) ? 'bar' : 'notes');
  Object.assign(desktop.backend.accessibility as object, { nodeAt });
  await act([{ do: 'click', label: 'Notes' }]);
  expect(desktop.pointer).toEqual({ x: 25, y: 26 });
});

test("a small control at its pane's edge, under a bar from outside that pane, is scrolled clear", async () => {
  const whole = { x: 10, y: 10, width: 120, height: 60 };
  const target = node('pay', 'button', 'Pay', { parent: 'list', rect: at(10) });
  const { desktop, act } = scene([
    node('page', 'document', 'Shop', { rect: whole }),
    node('list', 'listbox', 'Orders', { parent: 'page', rect: whole }),
    target,
    node('more', 'button', 'More', { parent: 'list', rect: at(90), states: ['offscreen'] }),
    node('bar', 'button', 'Log out', { parent: 'page', rect: BAR }),
  ]);
  const nodeAt = async (_window: number, _page: string, point: Point) => (contains(BAR, point) ? 'bar' : 'pay');
  Object.assign(desktop.backend.accessibility as object, { nodeAt });
  desktop.paint = () => (target.rect?.y === 10 ? 0 : 0xffffff);
  desktop.onEvent = (event) => {
    if (event.startsWith('scroll')) target.rect = at(35);
  };
  await act([{ do: 'click', label: 'Pay', timeout: 0 }]);
  expect(desktop.events.slice(-3)).toEqual(['move 40,40', 'down left', 'up left']);
});

test('an option of which its list shows only a strip is scrolled in, though the page names what is under it', async () => {
  const option = (name: string, y: number, height: number) =>
    node(name, 'option', name, { parent: 'list', rect: { ...at(y), height } });
  const cut = option('Wren', 43, 7);
  const { desktop, act } = scene([
    node('page', 'document', 'Shop', { rect: { x: 10, y: 10, width: 120, height: 60 } }),
    node('list', 'listbox', 'Birds', { parent: 'page', rect: { ...at(15), height: 35 } }),
    cut,
    { ...option('Heron', 60, 16), states: ['offscreen'] },
    node('row', 'group', '', { parent: 'page', rect: { ...BAR, y: 42 } }),
  ]);
  Object.assign(desktop.backend.accessibility as object, {
    nodeAt: async (_window: number, _page: string, { y }: Point) => (y < 42 ? 'Wren' : 'row'),
    perform: async () => !!Object.assign(cut, option('Wren', 24, 16)),
  });
  await act([{ do: 'click', label: 'Wren', timeout: 0 }]);
  expect(desktop.events.slice(-3)).toEqual(['move 40,32', 'down left', 'up left']);
});
