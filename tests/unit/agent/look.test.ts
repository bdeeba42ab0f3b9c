import { expect, test } from 'vitest';
import { hidePrivateWindows } from '../../../src/policy/privacy/index.js';
import { ScreenControlError } from '../../../src/protocol/errors.js';
import { node, ocrLine, scene } from './scene.js';

const at = (x: number, y: number) => ({ rect: { x, y, width: 20, height: 10 } });

test('look gives the compact form: no containers, no captions twice, and a row of cells on one line', async () => {
  const { look } = scene([
    node('box', 'group', ''),
    node('caption', 'text', 'Name:'),
    node('name', 'textbox', 'Name', { value: '', states: ['focused'] }),
    node('secret', 'textbox', 'PIN', { value: '1234', states: ['password'] }),
    node('a', 'cell', 'Pears', at(20, 40)),
    node('b', 'cell', '7', at(50, 40)),
    node('far', 'button', 'Send', { states: ['offscreen'] }),
  ]);
  expect((await look()).text).toBe(`window 1 "Window 1" 10,10 120x60 focused via=accessibility
e1 textbox "Name" ="" focused
e2 textbox "PIN" password
e3 cell "Pears" | e4 cell "7"
1 more out of view, which labels and find reach
other windows: 2 "Window 2"`);
  expect((await look({ find: 'send', boxes: true })).text).toContain('e5 button "Send" offscreen @20,20 40x10');
  expect(await look({ max_elements: 1 })).toMatchObject({ truncated: true, elements: [{ ref: 'e1' }] });
});

test('a ref lasts as long as its element, and does not follow a row that is reused for other data', async () => {
  const [button, row] = [node('play', 'button', 'Play'), node('row', 'listitem', 'a.txt')];
  const { look, act, desktop } = scene([button, row]);
  await look();
  button.name = 'Pause';
  row.name = 'b.txt';
  expect((await look()).elements).toMatchObject([{ ref: 'e1' }, { ref: 'e3' }]);
  expect(await act([{ do: 'click', ref: 'e2' }])).toMatchObject({ code: 'STALE_TARGET' });
  expect(desktop.events).toEqual([]);
});

test('OCR reads a canvas inside a window that has a tree, and nothing that the tree told', async () => {
  const canvas = node('canvas', 'canvas', '', { rect: { x: 10, y: 10, width: 120, height: 60 } });
  const { look, shown } = scene([node('quit', 'button', 'Quit'), canvas]);
  shown.lines = [ocrLine('Quit', 12, 10), ocrLine('Score 9', 12, 40)];
  expect(await look()).toMatchObject({
    via: 'accessibility+ocr',
    elements: [{ role: 'canvas' }, { name: 'Quit', role: 'button' }, { name: 'Score 9', box: [22, 50, 56, 12] }],
  });
});

test('with no tree and no OCR, look says so, and no text counts as gone', async () => {
  const { look, act, services } = scene();
  services.ocr.read = () =>
    Promise.reject(new ScreenControlError('OCR_UNAVAILABLE', 'No.', { remediation: 'Install.' }));
  expect((await look()).text).toContain('some text could not be read: OCR_UNAVAILABLE. Install.');
  expect(await act([{ do: 'wait', condition: 'text_gone', label: 'Busy' }])).toMatchObject({ code: 'OCR_UNAVAILABLE' });
});

test('a title that fits two windows is refused with both, unless it is the whole of one', async () => {
  const { look, desktop } = scene();
  expect(await look({ title: 'window' })).toMatchObject({
    code: 'AMBIGUOUS_TARGET',
    candidates: [{ hwnd: 1 }, { hwnd: 2 }],
  });
  Object.assign(desktop.windows[1] as object, { title: 'Window' });
  expect(await look({ title: 'window' })).toMatchObject({ window: { hwnd: 2 } });
  expect(await look({ title: 'mail' })).toMatchObject({ code: 'WINDOW_NOT_FOUND' });
});

test('text that a look found outside every window can be clicked by its ref', async () => {
  const { look, act, desktop, shown } = scene();
  shown.lines = [ocrLine('Trash', 0, 80)];
  const { ref } = (await look({ screen: true })).elements[0];
  await act([{ do: 'click', ref }], { reply: 'none' });
  expect(desktop.events).toEqual(['move 20,86', 'move 20,86', 'down left', 'up left']);
});

test("where windows' places are hidden, the tree is read and what OCR found is clicked", async () => {
  const { act, desktop, shown } = scene([node('go', 'button', 'Go', { rect: null })]);
  Object.assign(desktop.windows[0] as object, { rect: null, client: null });
  shown.lines = [ocrLine('Go', 100, 80)];
  expect((await act([{ do: 'click', label: 'Go' }])).steps).toMatchObject([{ do: 'click' }]);
  expect(desktop.events).toEqual(['move 108,86', 'move 108,86', 'down left', 'up left']);
});

test('where there are no windows at all, look and act work on the screen, and say that nothing was guarded', async () => {
  const { look, act, desktop, shown } = scene();
  Object.assign(desktop.backend, { windows: undefined });
  shown.lines = [ocrLine('Start', 0, 80)];
  expect(await look()).toMatchObject({ window: null, windows: [], text: 'screen via=ocr\ne1 text "Start"' });
  desktop.onEvent = () => Object.assign(shown, { lines: [ocrLine('Stop', 0, 80)] });
  const { text } = await act([{ do: 'click', ref: 'e1' }]);
  expect(desktop.events).toEqual(['move 20,86', 'move 20,86', 'down left', 'up left']);
  expect(text).toContain('the focus was not guarded');
  expect(text).toContain('+ e2 text "Stop"');
});

test('at 175% scale, on a monitor left of the primary, a click by ref lands in the reported box', async () => {
  const { look, act, desktop } = scene([node('ok', 'button', 'OK', at(-100, 30))]);
  const rect = { x: -160, y: 0, width: 160, height: 100 };
  desktop.monitors.push({ rect, primary: false, scale: 1.75 });
  Object.assign(desktop.windows[0] as object, { rect, client: rect });
  expect((await look()).elements).toMatchObject([{ ref: 'e1', box: [-100, 30, 20, 10] }]);
  await act([{ do: 'click', ref: 'e1' }]);
  expect(desktop.pointer).toEqual({ x: -90, y: 35 });
});

test('a look and a batch say so when a private window has the focus', async () => {
  const { desktop, services, send } = scene();
  Object.assign(desktop.windows[0] ?? {}, { className: 'KeePassXC' });
  services.backend = hidePrivateWindows(desktop.backend, services.policy, { process: async () => undefined });
  expect((await send('POST /api/look', {})).text).toContain('a private window');
  desktop.focused = 2;
  expect((await send('POST /api/look', { screen: true })).text).not.toContain('private');
  desktop.onEvent = () => Object.assign(desktop, { focused: 1 });
  const steps = [{ do: 'click', x: 20, y: 20, frame: 'screen' }];
  expect((await send('POST /api/act', { steps })).text).toContain('a private window has the focus');
});

test('a field is not named after a reading that stands beside it', async () => {
  const { look } = scene([
    node('place', 'text', '108, 94', { rect: { x: 12, y: 20, width: 30, height: 10 } }),
    node('unit', 'textbox', '', { value: 'px', rect: { x: 45, y: 20, width: 30, height: 10 } }),
  ]);
  expect((await look()).text).toContain('textbox ="px"');
});
