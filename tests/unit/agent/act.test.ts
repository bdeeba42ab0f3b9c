import { expect, test } from 'vitest';
import type { AccessibleNode } from '../../../src/platform/accessibility.js';
import { node, ocrLine, scene } from './scene.js';

const ENTER = { do: 'key', keys: 'enter' };

/** A focused field that passes what is typed through `keep`. */
function withField(keep: (typed: string) => string, more: Partial<AccessibleNode> = {}) {
  const field = node('field', 'textbox', 'Name', { value: '', states: ['focused'], ...more });
  const stage = scene([field]);
  stage.desktop.onEvent = (event) => {
    if (event.startsWith('text')) field.value = keep(stage.desktop.typed);
  };
  return { ...stage, field };
}

test.each([
  [{ do: 'click' }, 'ref, label, x: one of these is required'],
  [{ do: 'click', x: 5, y: 5 }, 'frame: is required'],
  [{ do: 'click', x: 5, frame: 'screen' }, 'y: is required'],
  [{ do: 'click', label: 'a', x: 5, y: 5, frame: 'screen' }, 'give only one'],
  [{ do: 'click', label: 'a', modifiers: 'a' }, 'only modifier keys'],
  [{ do: 'click', ref: 'e99' }, 'e99 is not known'],
  [{ do: 'click', x: 5, y: 5, frame: 'f0' }, 'is not known'],
  [{ do: 'click', lable: 'a' }, 'Step 2: lable: is not a field of click'],
  [{ do: 'key', keys: 'enter', label: 'a' }, 'label: is not a field of key'],
  [{ do: 'key', keys: 'alt+f4' }, 'is blocked'],
  [{ do: 'hold', keys: 'wasd', seconds: 1 }, 'is not a key'],
  [{ do: 'type', text: 'a\x7f' }, 'Delete'],
  [{ do: 'drag', label: 'a' }, 'one of these is required'],
  [{ do: 'wait', condition: 'text' }, 'label: is required'],
  [{ do: 'wait', condition: 'text', label: ' ' }, 'is blank'],
  [{ do: 'launch', url: 'file:///etc/passwd' }, 'url'],
])('the bad step %j stops the batch before its first', async (step, problem) => {
  const { act, desktop } = scene();
  expect((await act([ENTER, step])).error).toContain(problem);
  expect(desktop.events).toEqual([]);
});

test('steps may come as a string, with nulls, and with numbers as strings', async () => {
  const { act, desktop } = scene();
  const reply = await act(JSON.stringify([{ do: 'KEY', keys: ['ctrl', 'a'], repeat: '2', label: null }]));
  expect(reply.steps).toEqual([{ do: 'key', outcome: 'no_change' }]);
  expect(desktop.events.filter((event) => event === 'down KeyA')).toHaveLength(2);
});

test('text that arrives garbled fails its step, and the Enter after it is never pressed', async () => {
  const { act, desktop } = withField((typed) => 'h'.repeat(typed.length));
  const reply = await act([{ do: 'type', text: 'abcdefgh\n' }, ENTER]);
  expect(reply).toMatchObject({ code: 'INPUT_FAILED', sent: 8 });
  expect(reply.steps).toMatchObject([{ outcome: 'failed', value: 'hhhhhhhh' }, { outcome: 'skipped' }]);
  expect(reply.error).not.toContain('abcdefgh');
  expect(desktop.events).not.toContain('down Enter');
});

test('a field that ignores the text is never confirmed, even if it held that text before', async () => {
  const { act } = withField(() => 'abc', { value: 'abc' });
  expect((await act([{ do: 'type', text: 'abc' }])).steps[0].outcome).toBe('no_change');
  expect((await act([{ do: 'type', text: 'xyz' }])).code).toBe('INPUT_FAILED');
});

test("a field's own completion is taken back before Enter", async () => {
  const { act, desktop, field } = withField((typed) => `${typed}.example.org`);
  const type = desktop.onEvent;
  desktop.onEvent = (event) => (event === 'down Backspace' ? Object.assign(field, { value: 'mail' }) : type(event));
  expect((await act([{ do: 'type', text: 'mail\n' }])).steps[0].outcome).toBe('confirmed');
  expect(desktop.events.filter((event) => event.startsWith('down'))).toEqual(['down Backspace', 'down Enter']);
});

test('typing that cannot be read back is not called no_change because the program draws late', async () => {
  const { act, desktop } = scene();
  desktop.onEvent = () => setTimeout(() => Object.assign(desktop, { paint: () => 0xffffff }), 1500);
  expect((await act([{ do: 'type', text: 'a' }])).steps).toMatchObject([{ outcome: 'sent', detail: 'not read back' }]);
});

test('text aimed at something that takes no focus is not typed into the field that has it', async () => {
  const { act, desktop, shown } = withField((typed) => typed);
  shown.nodes.push(node('title', 'heading', 'Address', { rect: { x: 20, y: 50, width: 40, height: 10 } }));
  expect((await act([{ do: 'type', label: 'Address', text: 'a' }])).error).toContain('nothing was typed');
  expect(desktop.typed).toBe('');
});

test('clearing a cell never selects its whole sheet', async () => {
  const { act, desktop } = scene([node('cell', 'cell', 'B2', { value: '7', states: ['focused'] })]);
  await act([{ do: 'type', text: '', replace: true }]);
  expect(desktop.events).toEqual(['down Backspace', 'up Backspace']);
});

test('text that only OCR sees has not gone, though the tree lacks it', async () => {
  const { act, shown } = scene([node('stop', 'button', 'Stop')]);
  shown.lines = [ocrLine('Saving', 10, 40)];
  expect((await act([{ do: 'wait', condition: 'text_gone', label: 'Saving', timeout: 0 }])).code).toBe(
    'OPERATION_TIMEOUT',
  );
});

test('a check box that stays as it was fails the click', async () => {
  const { act } = scene([node('box', 'checkbox', 'Terms', { states: ['unchecked'] })]);
  expect(await act([{ do: 'click', label: 'Terms' }])).toMatchObject({ code: 'INPUT_FAILED' });
});

test('a label is awaited until it is enabled, and one that never is says why', async () => {
  const button = node('next', 'button', 'Next', { states: ['disabled'] });
  const { act, desktop } = scene([button]);
  expect((await act([{ do: 'click', label: 'Next', timeout: 1 }])).error).toBe(
    'e1 button "Next" disabled is disabled.',
  );
  expect(desktop.events).toEqual([]);
  setTimeout(() => Object.assign(button, { states: [] }), 3000);
  await act([{ do: 'click', label: 'Next' }]);
  expect(desktop.events).toContain('down left');
});

test('an element under a dialog of its own page is not clicked', async () => {
  const { act, desktop } = scene([node('buy', 'button', 'Buy'), node('cookies', 'dialog', 'Cookies')]);
  expect((await act([{ do: 'click', label: 'Buy', timeout: 0 }])).error).toContain('is covered by dialog "Cookies"');
  expect(desktop.events).toEqual([]);
});

test('a batch that runs out of time keeps its steps, and lifts its keys', async () => {
  const { act, desktop } = scene();
  const reply = await act([ENTER, { do: 'hold', keys: 'w', seconds: 60 }, ENTER], {}, { timeoutSeconds: 2 });
  expect(reply.text).toMatch(/^stopped at step 2 of 3: OPERATION_TIMEOUT/);
  expect(reply.steps).toMatchObject([{ outcome: 'no_change' }, { outcome: 'failed' }, { outcome: 'skipped' }]);
  expect([...desktop.down]).toEqual([]);
});

test('a window that takes the focus between two steps gets nothing', async () => {
  const { act, desktop } = scene();
  desktop.onEvent = (event) => event === 'up Enter' && Object.assign(desktop, { focused: 2 });
  const reply = await act([ENTER, { do: 'type', text: 'rm' }]);
  expect(reply.text).toMatch(/^stopped at step 2 of 2: FOCUS_MISMATCH, sent 0 of 2 characters/);
  expect(reply.changes).toMatchObject([{ change: 'changed', window: { hwnd: 2, focused: true } }]);
  expect(desktop.typed).toBe('\n');
});

test('a blinking caret is no change and does not prevent rest, but a moving picture does', async () => {
  const { act, desktop } = scene();
  const blinking = (width: number) => (x: number) =>
    x >= 50 && x < 50 + width && performance.now() % 200 < 100 ? 0 : 255 << 8;
  const wait = async (condition: string) => (await act([{ do: 'wait', condition, timeout: 1 }])).steps[0].outcome;
  desktop.paint = blinking(2);
  expect([await wait('change'), await wait('stable')]).toEqual(['failed', 'confirmed']);
  desktop.paint = blinking(20);
  expect([await wait('change'), await wait('stable')]).toEqual(['confirmed', 'failed']);
});

test('a window that is named is brought to the front for input, and left alone for reading', async () => {
  const { act, desktop } = scene([node('total', 'text', 'Total 12')]);
  desktop.focused = 2;
  expect((await act([{ do: 'read', label: 'Total' }], { hwnd: 1 })).steps[0].value).toBe('Total 12');
  expect(desktop.focused).toBe(2);
  await act([ENTER], { hwnd: 1 });
  expect(desktop.focused).toBe(1);
});

test('a wait for text is not ended by the middle of a word or number, and tells what else it saw', async () => {
  const { act } = scene([node('state', 'text', 'Unsaved: 187 rows'), node('link', 'text', 'Not connected')]);
  const wait = async (label: string) => (await act([{ do: 'wait', condition: 'text', label, timeout: 0 }])).steps[0];
  expect(await wait('saved')).toMatchObject({ outcome: 'failed' });
  expect(await wait('18')).toMatchObject({ outcome: 'failed' });
  expect(await wait('187 row')).toMatchObject({ outcome: 'confirmed' });
  expect(await wait('Connected')).toMatchObject({ outcome: 'confirmed', detail: 'matched "Not connected"' });
});

test('a window that comes over a target as the pointer arrives is not clicked', async () => {
  const { act, desktop } = scene([node('send', 'button', 'Send')]);
  const surfaces = async () => desktop.windows.map((each) => ({ ...each, popup: false }));
  Object.assign(desktop.backend.windows as object, { surfaces });
  desktop.onEvent = () => desktop.windows.reverse();
  expect((await act([{ do: 'click', label: 'Send' }])).error).toContain('is on window 2');
  expect(desktop.events).toEqual(['move 40,25']);
});

test('where a page cannot be asked what is on top, a target is scrolled clear of a control at its edge', async () => {
  const inPage = (y: number) => ({ parent: 'page', rect: { x: 20, y, width: 40, height: 10 } });
  const target = node('next', 'button', 'Next', { ...inPage(-200), states: ['offscreen'] });
  const page = node('page', 'document', '', { rect: { x: 10, y: 10, width: 120, height: 60 } });
  const { act, desktop } = scene([page, node('out', 'button', 'Log out', inPage(10)), target]);
  const perform = async () => Boolean(Object.assign(target, inPage(10), { states: [] }));
  Object.assign(desktop.backend.accessibility as object, { perform });
  desktop.onEvent = (event) => {
    if (!event.startsWith('scroll')) return;
    Object.assign(target, inPage(40));
    desktop.paint = () => 0xffffff;
  };
  await act([{ do: 'click', label: 'Next' }], { reply: 'none' });
  expect(desktop.events.slice(-3)).toEqual(['move 40,45', 'down left', 'up left']);
});

test('a button whose effect is drawn late is not called no_change, which would have it pressed again', async () => {
  const { act, desktop } = scene([node('pay', 'button', 'Pay')]);
  const drawLate = () => setTimeout(() => Object.assign(desktop, { paint: () => 0xffffff }), 1500);
  desktop.onEvent = (event) => event === 'up left' && drawLate();
  expect((await act([{ do: 'click', label: 'Pay' }])).steps[0].outcome).toBe('sent');
});

test('a select does not open its list by pressing a part of what OCR read', async () => {
  const { act, desktop, shown } = scene();
  shown.lines = [ocrLine("Don't Save", 10, 30)];
  expect((await act([{ do: 'select', label: 'Save', option: 'As PDF' }])).error).toContain('is only a part of');
  expect(desktop.events).toEqual([]);
});

test('a drag tells when its end was taken by a part of a name', async () => {
  const folder = node('folder', 'listitem', 'Old reports', { rect: { x: 20, y: 50, width: 40, height: 10 } });
  const { act } = scene([node('file', 'listitem', 'a.txt'), folder]);
  const { steps } = await act([{ do: 'drag', label: 'a.txt', to_label: 'reports' }]);
  expect(steps[0].detail).toBe('the end matched "Old reports"');
});

test('blank pixels part the labels of a line that OCR read as one, and a space does not', async () => {
  const { act, desktop, shown } = scene();
  shown.lines = [ocrLine('Do not Save Quit', 0, 30)];
  // In desktop pixels, where the line starts at 10,40: two spaces, then a wide gap before "Quit".
  const isBlank = (x: number): boolean => (x >= 26 && x < 34) || (x >= 58 && x < 66) || (x >= 94 && x < 110);
  desktop.paint = (x, y) => (y === 45 && !isBlank(x) ? 0 : 0xffffff);
  expect((await act([{ do: 'click', label: 'Save', timeout: 0 }])).error).toContain('is only a part of');
  await act([{ do: 'click', label: 'Quit' }]);
  expect(desktop.events).toEqual(['move 122,46', 'move 122,46', 'down left', 'up left']);
});

test('a combo box that takes text is read back like a field, so its completion is not submitted', async () => {
  const more: Partial<AccessibleNode> = { role: 'combobox', value: 'old', states: ['focused', 'editable'] };
  const { act, desktop } = withField((typed) => `${typed}.example.org`, more);
  expect((await act([{ do: 'type', text: 'mail\n', replace: true }])).code).toBe('INPUT_FAILED');
  expect(desktop.events).not.toContain('down Enter');
});

test("what OCR reads behind a page's modal dialog is not clicked", async () => {
  const page = node('page', 'document', '', { rect: { x: 10, y: 10, width: 120, height: 60 } });
  const { act, desktop, shown } = scene([page, node('ask', 'dialog', 'Sure?', { parent: 'page' })]);
  shown.lines = [ocrLine('Pay', 70, 40)];
  expect((await act([{ do: 'click', label: 'Pay', timeout: 0 }])).error).toContain('is covered by dialog "Sure?"');
  expect(desktop.events).toEqual([]);
});

test('a click beside an open menu says that it may only have closed it', async () => {
  const { act, desktop } = scene([node('send', 'button', 'Send')]);
  const menus = [{ id: 9, owner: 1, pid: 0, popup: true, rect: { x: 90, y: 40, width: 30, height: 20 } }];
  const surfaces = async () => [...menus, ...desktop.windows.map((each) => ({ ...each, popup: false }))];
  Object.assign(desktop.backend.windows as object, { surfaces });
  desktop.onEvent = (event) => event === 'down left' && menus.pop();
  const { steps } = await act([
    { do: 'click', label: 'Send' },
    { do: 'click', label: 'Send' },
  ]);
  expect(steps[0].detail).toContain('may only have closed it');
  expect(steps[1].detail).toBeUndefined();
});

test('an item with no place is found by OCR, though the tree has other text under its menu', async () => {
  const rect = { x: 20, y: 40, width: 80, height: 20 };
  const item = node('export', 'menuitem', 'Export', { parent: 'menu', rect: null });
  const { act, desktop, shown } = scene([
    node('under', 'text', 'Name', { rect }),
    node('menu', 'menu', '', { rect }),
    item,
  ]);
  shown.lines = [ocrLine('Export', 20, 34)];
  await act([{ do: 'click', label: 'Export' }], { reply: 'none' });
  expect(desktop.events).toEqual(['move 54,50', 'move 54,50', 'down left', 'up left']);
});

test('typing at a caption with no field beside it says what was clicked', async () => {
  const { act, shown } = scene();
  shown.lines = [ocrLine('Notes', 10, 30)];
  expect((await act([{ do: 'type', label: 'Notes', text: 'a' }])).steps[0].detail).toContain('no field was seen');
});

test('a box beside a caption is not taken for its field if a check box lies there', async () => {
  const { act, desktop, shown } = scene([
    node('copies', 'text', 'Copies', { rect: { x: 12, y: 30, width: 30, height: 10 } }),
  ]);
  desktop.paint = (x, y) => (x >= 60 && x < 120 && (y === 26 || y === 44) ? 0 : 0xffffff);
  const firstMove = async () => {
    desktop.events.length = 0;
    await act([{ do: 'type', label: 'Copies', text: '7' }], { reply: 'none' });
    return desktop.events[0];
  };
  expect(await firstMove()).toMatch(/^move (89|90),3\d$/);
  shown.nodes.push(node('accept', 'checkbox', 'I accept', { rect: { x: 60, y: 28, width: 60, height: 14 } }));
  expect(await firstMove()).toBe('move 27,35');
});

test.each([
  [1500, 'matched "Code Il10"'],
  [60_000, 'by OCR, matched "Code lI1O"'],
])('text that is drawn %i ms before the tree has it is reported as %s', async (lag, detail) => {
  const { act, shown } = scene([node('stop', 'button', 'Stop')]);
  shown.lines = [ocrLine('Code lI1O', 10, 35)];
  const exact = node('code', 'text', 'Code Il10', { rect: { x: 20, y: 45, width: 72, height: 12 } });
  setTimeout(() => shown.nodes.push(exact), lag);
  const { steps } = await act([{ do: 'wait', condition: 'text', label: 'Code' }]);
  expect(steps).toEqual([{ do: 'wait', outcome: 'confirmed', detail }]);
});

test("a Paste command is not pressed while the clipboard holds a password manager's secret", async () => {
  const { desktop, act } = scene([node('a', 'button', 'Paste as plain text'), node('b', 'button', 'Pastel')]);
  desktop.concealed = ['clipboard'];
  expect(await act([{ do: 'click', label: 'Paste as plain text' }])).toMatchObject({ code: 'CLIPBOARD_CONCEALED' });
  expect(desktop.events).toEqual([]);
  expect((await act([{ do: 'click', label: 'Pastel' }])).code).toBeUndefined();
  desktop.concealed = [];
  expect((await act([{ do: 'click', label: 'Paste as plain text' }])).code).toBeUndefined();
});
