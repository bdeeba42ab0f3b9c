import { expect } from 'vitest';
import { UiNode } from './stand-in/library.js';
import { element, LONG_WAIT, listed, signal, startMac, test } from './stand-in/mac.js';

/** An editor with an open window, a minimised one and a closed one that lingers, and a browser behind it. */
function desk() {
  const notes = element('AXWindow', [100, 50, 400, 300], {
    id: 1,
    name: 'notes',
    AXTitle: 'notes 🙁',
    AXCloseButton: element('AXButton', undefined, { name: 'close' }),
  });
  const draft = element('AXWindow', [0, 30, 200, 200], { id: 2, name: 'draft', AXTitle: 'draft', AXMinimized: true });
  const page = element('AXWindow', [0, 30, 900, 700], { id: 4, AXTitle: 'page' });
  const editor = new UiNode({ name: 'editor', AXWindows: [notes, draft], AXFocusedWindow: notes });
  const browser = new UiNode({ AXWindows: [page], AXFocusedWindow: page });
  const system = new UiNode({ AXFocusedApplication: editor });
  const rows = [
    listed(2, 500, [0, 30, 200, 200], { kCGWindowIsOnscreen: false }),
    listed(3, 500, [0, 30, 200, 200], { kCGWindowIsOnscreen: false, kCGWindowName: 'closed' }),
    listed(7, 500, [120, 90, 100, 80], { kCGWindowLayer: 101 }),
    listed(8, 90, [0, 0, 1280, 800], { kCGWindowLayer: 20, kCGWindowOwnerName: 'Dock', kCGWindowName: 'Dock' }),
    listed(9, 600, [0, 0, 1280, 800], { kCGWindowAlpha: 0, kCGWindowName: 'clear' }),
    listed(1, 500, [100, 50, 400, 300]),
    listed(4, 600, [0, 30, 900, 700], { kCGWindowName: 'page' }),
  ];
  return {
    ...startMac({ windows: rows, apps: { 500: editor, 600: browser }, system }),
    notes,
    editor,
    browser,
    system,
    rows,
  };
}

test('the list has real windows only, in pixels, the topmost first and minimised ones last', async () => {
  expect(await desk().windows.list()).toMatchObject([
    { id: 1, title: 'notes 🙁', pid: 500, rect: { x: 200, y: 100, width: 800, height: 600 }, minimized: false },
    { id: 4, title: 'page' },
    { id: 2, title: 'draft', minimized: true },
  ]);
});

test.each([3, 99, 0, -1, 2 ** 32 + 1])('the dead id %d is never a success', async (id) => {
  const { windows } = desk();
  expect(await windows.get(id)).toBeUndefined();
  const requests = [
    () => windows.focus(id, signal),
    () => windows.close(id),
    () => windows.children(id),
    () => windows.change(id, 'topmost'),
    () => windows.move(id, { x: 0, y: 0, width: 9, height: 9 }),
    () => windows.capture(id, 'frame', () => 0, signal),
  ];
  for (const request of requests) await expect(request()).rejects.toMatchObject({ code: 'WINDOW_NOT_FOUND' });
});

test('surfaces include menus with their owner, but not clear windows', async () => {
  expect(await desk().windows.surfaces?.()).toMatchObject([
    { id: 7, popup: true, owner: 1, rect: { x: 240, y: 180, width: 200, height: 160 } },
    { id: 1, popup: false, owner: null },
    { id: 4 },
  ]);
});

test('outlines have titles and give a sheet its window, without asking a frozen app', async () => {
  const { mac, windows, rows, browser } = desk();
  mac.set({ hangs: true }, browser);
  mac.set({ windows: [listed(5, 600, [9, 30, 90, 70]), ...rows] });
  expect(await windows.outlines?.()).toMatchObject([
    { id: 5, owner: 4 },
    { id: 7 },
    { id: 1, owner: null },
    { id: 4, title: 'page' },
  ]);
});

test('without leave to record the screen, the titles of outlines come from the apps', async () => {
  const { mac, windows } = desk();
  mac.set({ windows: [listed(1, 500, [100, 50, 400, 300])] });
  expect(await windows.outlines?.()).toMatchObject([{ id: 1, title: 'notes 🙁' }]);
});

test('the focused window is found also when the system will not name the front app', async () => {
  const { mac, windows, system, browser } = desk();
  expect(await windows.focused()).toBe(1);
  mac.set({ AXFocusedApplication: null }, system);
  expect(await windows.focused()).toBeNull();
  mac.set({ AXFrontmost: true }, browser);
  expect(await windows.focused()).toBe(4);
});

test('a sheet takes the focus from its window, and is listed though it has no title', async () => {
  const { mac, windows, editor, notes, rows } = desk();
  mac.set({ AXFocusedWindow: element('AXSheet', [150, 80, 300, 100], { id: 5, AXParent: notes }) }, editor);
  mac.set({ windows: [listed(5, 500, [150, 80, 300, 100]), ...rows] });
  expect(await windows.focused()).toBe(5);
  expect((await windows.list())[0]).toMatchObject({ id: 5, owner: 1, title: 'App 500' });
});

test('focus takes a window out of the Dock, and close presses its button', async () => {
  const { mac, windows } = desk();
  await expect(windows.capture(2, 'frame', () => 0, signal)).rejects.toMatchObject({ code: 'CAPTURE_FAILED' });
  await windows.focus(2, signal);
  await windows.close(1);
  expect(mac.log()).toEqual([
    ['draft', 'AXMinimized', false],
    ['draft', 'AXMain', true],
    ['editor', 'AXFrontmost', true],
    ['draft', 'AXRaise'],
    ['close', 'AXPress'],
  ]);
});

test('a move is made in points', async () => {
  const { mac, windows } = desk();
  await windows.move(1, { x: 20, y: 60, width: 600, height: 400 });
  expect(mac.log().slice(-2)).toEqual([
    ['notes', 'AXPosition', [10, 30]],
    ['notes', 'AXSize', [300, 200]],
  ]);
});

test('maximise fills the display, and restore brings back the frame from before the first of two', async () => {
  const { mac, windows } = desk();
  await windows.change(1, 'maximize');
  await windows.change(1, 'maximize');
  expect(mac.log().at(-1)).toEqual(['notes', 'AXSize', [1280, 800]]);
  mac.set({ windows: [listed(1, 500, [0, 0, 1280, 800])] });
  expect(await windows.get(1)).toMatchObject({ maximized: true });
  await windows.change(1, 'restore');
  expect(mac.log().slice(-2)).toEqual([
    ['notes', 'AXPosition', [100, 50]],
    ['notes', 'AXSize', [400, 300]],
  ]);
});

test('what a window or macOS does not allow is an error, and nothing is half done', async () => {
  const { mac, windows, notes } = desk();
  mac.set({ refuses: { AXSize: true, AXMinimized: true }, AXCloseButton: null }, notes);
  await expect(windows.change(1, 'maximize')).rejects.toThrow('cannot be resized');
  await expect(windows.change(1, 'minimize')).rejects.toThrow('cannot be minimised');
  await expect(windows.close(1)).rejects.toThrow('cannot be closed');
  await expect(windows.change(1, 'topmost')).rejects.toMatchObject({ code: 'UNSUPPORTED_PLATFORM' });
  expect(mac.log()).toEqual([]);
});

test('a frozen app delays neither the focus check nor a release, and is still listed', async () => {
  const { mac, windows, keyboard, browser } = desk();
  mac.set({ hangs: true }, browser);
  mac.hold(true);
  const listing = windows.list();
  await expect.poll(() => mac.stuckCalls(), LONG_WAIT).toBe(1);
  expect(await windows.focused()).toBe(1);
  await keyboard.send(0x38, false);
  expect(mac.log()).toMatchObject([{ type: 12, code: 0x38 }]);
  mac.hold(false);
  expect((await listing).map(({ id }) => id)).toEqual([1, 4, 2]);
  await expect(windows.close(4)).rejects.toMatchObject({ code: 'OPERATION_TIMEOUT' });
});

test('waiting for a frozen app to catch up can be cancelled', async () => {
  const { mac, windows, browser } = desk();
  mac.set({ hangs: true }, browser);
  mac.hold(true);
  const stop = new AbortController();
  const waiting = windows.catchUp(4, stop.signal);
  await expect.poll(() => mac.stuckCalls(), LONG_WAIT).toBe(1);
  stop.abort(new Error('stopped'));
  await expect(waiting).rejects.toThrow('stopped');
});
