import { expect, test } from 'vitest';
import type { AccessibleNode, NodeAction } from '../../../src/platform/accessibility.js';
import type { WindowInfo } from '../../../src/platform/types.js';
import { ScreenControlError } from '../../../src/protocol/errors.js';
import type { Route } from '../../../src/protocol/operation.js';
import { MemoryDesktop, memoryWindow } from '../core/memory-backend.js';
import { node, scene } from './scene.js';

type Reaction = (target: AccessibleNode, action: NodeAction) => unknown;

const obey: Reaction = (target, action) => {
  if (action.do === 'setText') target.value = action.text;
  else if (action.do === 'setNumber') target.value = String(action.number);
  else if (action.do === 'press') target.states = target.role === 'checkbox' ? ['checked'] : [];
  else return false;
  return true;
};

/** The person is in window 2. Window 1 has the tree, and with `keys` takes background keys too. */
function beside(nodes: AccessibleNode[], react = obey, { keys = false } = {}) {
  const stage = scene(nodes);
  const { desktop, shown } = stage;
  desktop.focused = 2;
  const actions: string[] = [];
  const perform = async (_window: WindowInfo, id: string, action: NodeAction): Promise<boolean> => {
    const isDone = react(shown.nodes.find((each) => each.id === id) as AccessibleNode, action) !== false;
    if (isDone) actions.push(`${action.do} ${id}`);
    return isDone;
  };
  Object.assign(desktop.backend.accessibility as object, { perform });
  const seat = new MemoryDesktop();
  const open = async () => ({ ...seat.backend, close: async () => {} });
  if (keys)
    Object.assign(desktop.backend, {
      background: { clicksTakeFocus: true, keysDisturbProgram: true, accepts: async () => true, open },
    });
  const act = (steps: object[], fields: object = {}, call = {}) =>
    stage.act(steps, { hwnd: 1, background: true, ...fields }, call);
  return { ...stage, act, actions, seat };
}

const field = (id = 'name', more: Partial<AccessibleNode> = {}) => node(id, 'textbox', id, { value: '', ...more });
const box = () => node('terms', 'checkbox', 'Terms', { states: ['unchecked'] });
const save = (more: Partial<AccessibleNode> = {}) => node('save', 'button', 'Save', more);
const LONG_TEXT = 'a'.repeat(200);
const TICK = { do: 'click', label: 'Terms' };
const SAVE = { do: 'click', label: 'Save' };

test('steps are done through the tree and read back, with no real input', async () => {
  const { act, actions, desktop } = beside([
    field('name', { value: 'Ada' }),
    box(),
    node('tip', 'slider', 'Tip', { value: '0' }),
  ]);
  const { steps } = await act([
    { do: 'type', label: 'name', text: ' L' },
    TICK,
    { do: 'select', label: 'Tip', option: '4' },
  ]);
  expect(steps.map(({ outcome }: { outcome: string }) => outcome)).toEqual(['confirmed', 'confirmed', 'confirmed']);
  expect(actions).toEqual(['setText name', 'press terms', 'setNumber tip']);
  expect([desktop.events, desktop.focused]).toEqual([[], 2]);
});

test.each([
  [{ do: 'type', label: 'name', text: 'Ada' }, 'failed'],
  [TICK, 'failed'],
  [{ do: 'select', label: 'Tip', option: '4' }, 'failed'],
  [{ do: 'select', label: 'Size', option: 'Large' }, 'failed'],
  [SAVE, 'no_change'],
])('a program that agrees to %j and does nothing gives %s, and is asked once', async (step, outcome) => {
  const size = node('size', 'combobox', 'Size', { value: 'Small' });
  const large = node('large', 'option', 'Large', { parent: 'size', states: ['offscreen'] });
  const nodes = [field(), box(), node('tip', 'slider', 'Tip', { value: '0' }), size, large, save()];
  const { act, actions, seat } = beside(nodes, () => true, { keys: true });
  expect((await act([step])).steps).toMatchObject([{ outcome }]);
  expect([actions.length, seat.events]).toEqual([1, []]);
});

test.each([
  { do: 'focus', hwnd: 1 },
  { do: 'copy', text: 'x' },
  { do: 'move', label: 'Terms' },
  { do: 'drag', label: 'Terms', dx: 5 },
  { do: 'click', label: 'Terms', button: 'right' },
  { do: 'type', text: 'x', method: 'paste' },
  { do: 'key', keys: 'ctrl+c' },
  { do: 'hold', keys: 'ctrl+x', seconds: 1 },
  { do: 'key', keys: 'alt+space' },
])('%j refuses the whole batch', async (step) => {
  const { act, actions, desktop } = beside([box()], obey, { keys: true });
  expect(await act([TICK, step])).toMatchObject({ code: 'BACKGROUND_UNSUPPORTED', error: /No step was run/ });
  expect([actions, desktop.clipboard]).toEqual([[], 'before']);
});

test.each([
  SAVE,
  { ...SAVE, clicks: 2 },
  { do: 'click', x: 100, y: 60, frame: 'screen' },
  { do: 'type', label: 'name', text: 'x' },
  { do: 'type', text: 'x' },
  { do: 'key', keys: 'enter' },
  { do: 'scroll' },
])('%j fails where nothing offers it, and never falls back to the real devices', async (step) => {
  const { act, desktop } = beside([field(), save()], () => false);
  expect(await act([step])).toMatchObject({ code: 'BACKGROUND_UNSUPPORTED', steps: [{ outcome: 'failed' }] });
  expect([desktop.events, desktop.focused]).toEqual([[], 2]);
});

test("a batch never takes the person's window for its own", async () => {
  const { act, look, desktop, seat } = beside([box()], obey, { keys: true });
  const TYPE = { do: 'type', text: 'x' };
  expect(await act([TYPE], { hwnd: undefined })).toMatchObject({ code: 'INVALID_ARGUMENT' });
  const [{ ref }] = (await look({ hwnd: 1 })).elements;
  const reply = await act([{ do: 'click', ref }, { do: 'close' }, TYPE], { hwnd: undefined });
  expect(reply.steps).toMatchObject([{ outcome: 'confirmed' }, { outcome: 'confirmed' }, { outcome: 'failed' }]);
  expect([desktop.events, seat.events]).toEqual([[], []]);
});

test('what a person could not reach is not pressed', async () => {
  const { act, actions, shown, desktop } = beside([save({ states: ['disabled'] })]);
  expect((await act([SAVE])).error).toContain('is disabled');
  const elsewhere = { x: 80, y: 40, width: 30, height: 20 };
  shown.nodes = [save(), node('ask', 'dialog', 'Sure?', { modal: true, rect: elsewhere })];
  expect((await act([SAVE])).error).toMatch(/covered by .*Sure/);
  shown.nodes = [save({ states: ['offscreen'], rect: null })];
  expect((await act([SAVE])).error).toContain('has no place');
  shown.nodes = [node('page', 'document', 'Shop'), save({ parent: 'page', states: ['offscreen'] })];
  expect((await act([SAVE])).error).toContain('has no place');
  shown.nodes = [save()];
  Object.assign(desktop.backend.accessibility as object, { isBlocked: async () => true });
  expect((await act([SAVE])).error).toContain('behind a modal dialog');
  Object.assign(desktop.windows[0] as object, { minimized: true });
  expect((await act([SAVE])).error).toContain('is minimised');
  expect(actions).toEqual([]);
});

test('keys go to the field that was written, or nowhere', async () => {
  const fields = [field('first', { states: ['focused'] }), field('second')];
  const { act, seat } = beside(fields, obey, { keys: true });
  const steps = [
    { do: 'type', label: 'second', text: 'Ada' },
    { do: 'key', keys: 'backspace' },
  ];
  expect((await act(steps)).steps).toMatchObject([{ outcome: 'confirmed' }, { outcome: 'failed' }]);
  expect(seat.events).not.toContain('down Backspace');
  seat.onEvent = (event) => {
    if (event === 'up Tab') for (const each of fields) each.states = each.id === 'second' ? ['focused'] : [];
  };
  await act(steps);
  expect(seat.events.filter((event) => event.startsWith('down')).slice(-3)).toEqual([
    'down Tab',
    'down End',
    'down Backspace',
  ]);
});

test('a document that cannot be appended to is never written anew', async () => {
  const { act, actions } = beside([field('letter', { value: 'Dear Ada', states: ['multiline'] })]);
  expect((await act([{ do: 'type', label: 'letter', text: ',' }])).code).toBe('BACKGROUND_UNSUPPORTED');
  expect(actions).toEqual([]);
});

test('a dialog that takes the focus gives it back, and the reply says so', async () => {
  const { act, desktop } = beside([save()], () => {
    desktop.windows.push(memoryWindow(3, { owner: 1, pid: 1001 }));
    desktop.focused = 3;
  });
  const reply = await act([SAVE], { reply: 'none' });
  expect(reply).toMatchObject({ focus_lost: [{ hwnd: 3, given_back: true }] });
  expect(reply.text).toContain("window 3 took the person's focus");
  expect(desktop.focused).toBe(2);
});

test.each([
  ['another program', 3],
  ["the batch's window", 1],
])('the person may go to %s with the mouse meanwhile', async (_name, id) => {
  const { act, desktop } = beside([save()], () => {
    desktop.windows.push(memoryWindow(3));
    Object.assign(desktop, { focused: id, pointer: { x: 30, y: 30 } });
  });
  const reply = await act([SAVE]);
  expect([reply.focus_lost, reply.changes, desktop.focused]).toEqual([undefined, [], id]);
});

test.each<[string, (desktop: MemoryDesktop) => void, number]>([
  ['Alt+Tab', (desktop) => desktop.tapPhysically('AltLeft'), 1],
  ['a click', ({ person }) => person?.activity({ kind: 'press', control: 'left', isButton: true }), 1],
  ['a letter', (desktop) => desktop.tapPhysically('KeyA'), 2],
])("when the batch's window gets the focus after %s of the person's", async (_name, use, staysIn) => {
  const { act, desktop } = beside([save()], () => {
    use(desktop);
    desktop.focused = 1;
  });
  await act([SAVE]);
  expect(desktop.focused).toBe(staysIn);
});

test('with no picture of a covered window, its tree tells what changed', async () => {
  const { act, desktop } = beside([save()], (target) => Object.assign(target, { name: 'Saved' }));
  const capture = () => Promise.reject(new ScreenControlError('CAPTURE_FAILED', 'It is covered.'));
  Object.assign(desktop.backend.windows as object, { capture });
  expect(await act([SAVE, { do: 'wait', condition: 'change' }])).toMatchObject({
    steps: [{ outcome: 'sent' }, { outcome: 'confirmed' }],
    changes: [{ window: { hwnd: 1 } }, { element: { name: 'Saved' } }],
  });
});

test('a press that draws nothing is not to be repeated blindly', async () => {
  expect((await beside([save()]).act([SAVE])).text).toContain('click no_change: it may have worked unseen');
});

test('a pause stops the steps that are left', async () => {
  const { act, actions, send } = beside([save(), box()], () => void send('POST /api/pause', {}));
  expect((await act([SAVE, TICK])).code).toBe('CANCELLED');
  expect(actions).toEqual(['press save']);
});

test("no keys go to a program while the person is in another of its windows, but its tree's actions do", async () => {
  const { act, desktop, seat } = beside([box()], obey, { keys: true });
  Object.assign(desktop.windows[1] as object, { pid: 1001 });
  const reply = await act([TICK, { do: 'key', keys: 'ctrl+s' }]);
  expect(reply).toMatchObject({
    code: 'BACKGROUND_UNSUPPORTED',
    steps: [{ outcome: 'confirmed' }, { outcome: 'failed' }],
  });
  expect(seat.events).toEqual([]);
});

test('an item that is selected is not asked again, which would let it go', async () => {
  const { act, actions } = beside([node('row', 'option', 'Row', { states: ['selected'] })], () => true);
  expect([(await act([{ do: 'click', label: 'Row' }])).steps, actions]).toMatchObject([[{ outcome: 'confirmed' }], []]);
});

test("a menu's item is run while the menu stays closed, unless it is disabled or a submenu", async () => {
  const item = (name: string, more: Partial<AccessibleNode> = {}) =>
    node(name, 'menuitem', name, { parent: 'File', states: ['offscreen'], ...more });
  const items = [
    item('Print', { states: ['offscreen', 'disabled'] }),
    item('Export'),
    item('PDF', { parent: 'Export' }),
  ];
  const bar = [node('bar', 'menubar', ''), node('File', 'menuitem', 'File', { parent: 'bar' })];
  const { act, actions } = beside([...bar, ...items], () => true);
  const choose = (option: string) => act([{ do: 'select', label: 'File', option }]);
  expect((await choose('Print')).error).toContain('is disabled');
  expect((await choose('Export')).error).toContain('submenu');
  expect((await act([{ do: 'click', label: 'File' }])).remediation).toContain('Use select');
  await choose('PDF');
  expect(actions).toEqual(['press PDF']);
});

test('in the window that has the focus, a batch gives way to the person', async () => {
  const { act, actions, desktop } = beside([save(), box()], () => desktop.tapPhysically('KeyA'));
  desktop.focused = 1;
  expect((await act([SAVE, TICK])).code).toBe('PERSON_ACTIVE');
  expect(actions).toEqual(['press save']);
});

test.each<[Route, object]>([
  ['POST /api/act', { background: true, steps: [{ do: 'type', text: LONG_TEXT }] }],
  ['POST /api/window/post', { action: 'type', mode: 'background', text: LONG_TEXT }],
])('background text by %s stops when the person comes to its window', async (route, fields) => {
  const { send, desktop, seat } = beside([box()], obey, { keys: true });
  seat.onEvent = () => {
    if (seat.typed.length < 40) return desktop.tapPhysically('KeyZ');
    desktop.person?.activity({ kind: 'press', control: 'left', isButton: true });
    desktop.focused = 1;
  };
  expect(await send(route, { hwnd: 1, ...fields })).toMatchObject({ code: 'PERSON_ACTIVE', sent: 64 });
  expect(seat.typed).toHaveLength(64);
});

test('the window in which the person is working is not closed', async () => {
  const { act, desktop } = beside([]);
  desktop.pressPhysically('ShiftLeft', true);
  expect((await act([{ do: 'close', hwnd: 2 }])).code).toBe('PERSON_ACTIVE');
  expect((await act([{ do: 'close' }])).code).toBeUndefined();
  expect(desktop.windows.map(({ id }) => id)).toEqual([2]);
});

test("a wait for a window is not ended by the person's own", async () => {
  const { act, seat } = beside([box()], obey, { keys: true });
  const reply = await act([
    { do: 'wait', condition: 'window', label: 'Window 2' },
    { do: 'type', text: 'x' },
  ]);
  expect([reply.code, seat.events]).toEqual(['OPERATION_TIMEOUT', []]);
});
