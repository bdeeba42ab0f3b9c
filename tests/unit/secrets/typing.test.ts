import { expect, test, vi } from 'vitest';
import type { NodeAction } from '../../../src/platform/accessibility.js';
import { node } from '../agent/scene.js';
import { memoryWindow } from '../core/memory-backend.js';
import { VALUE, withSecret } from './support.js';

test('it arrives by keys, is read back, and the reply has neither it nor its length', async () => {
  const { desktop, type } = await withSecret();
  Object.assign(desktop.backend.keyboard, { pasteFrom: 1 });
  const lend = vi.spyOn(desktop.backend.clipboard ?? expect.unreachable(), 'lend');
  const reply = await type({ label: 'Code' });
  expect(desktop.typed).toBe(VALUE);
  expect(lend).not.toHaveBeenCalled();
  expect(reply.steps).toEqual([{ do: 'type', outcome: 'confirmed' }]);
  expect(reply.text).toContain('"[secret]"');
  expect(JSON.stringify(reply)).not.toMatch(/Tr0u|17/);
});

test.each([
  [{ text: 'a' }, 'give only one'],
  [{ method: 'paste' }, 'only with "keys"'],
  [{ method: 'physical' }, 'only with "keys"'],
  [{ secret: 'hunter2' }, 'there is none of that name. The secrets are: pin (for program or title "bank").'],
])('with %j no step of the batch runs', async (step, problem) => {
  const { desktop, act } = await withSecret();
  const reply = await act([
    { do: 'key', keys: 'a' },
    { do: 'type', secret: 'pin', ...step },
  ]);
  expect(reply).toMatchObject({ code: 'INVALID_ARGUMENT', error: expect.stringContaining(problem) });
  expect(JSON.stringify(reply)).not.toContain('hunter2');
  expect(desktop.events).toEqual([]);
});

test('another window gets no input, until the rule is changed', async () => {
  const { desktop, store, type } = await withSecret({ rule: { for: 'shop' } });
  const reply = await type({ label: 'Code', replace: true });
  expect(reply).toMatchObject({ code: 'INPUT_BLOCKED', error: expect.stringContaining('"Window 1" of bank') });
  expect(desktop.events).toEqual([]);
  await store.set('pin', { title: 'window 1' }, 'new-value');
  await type();
  expect(desktop.typed).toBe('new-value');
});

test('a title that changes as the field is clicked is what counts', async () => {
  const { desktop, field, type } = await withSecret({ rule: { title: 'Window 1' }, field: { states: [] } });
  desktop.onEvent = (event) => {
    if (event !== 'up left') return;
    field.states = ['focused'];
    Object.assign(desktop.windows[0] ?? {}, { title: 'Another page' });
  };
  expect(await type({ label: 'Code' })).toMatchObject({ code: 'INPUT_BLOCKED' });
  expect(desktop.events).toContain('up left');
  expect(desktop.typed).toBe('');
});

test('a dialog does not count as the window that opened it', async () => {
  const { desktop, act } = await withSecret({ rule: { title: 'Window 1' } });
  desktop.onEvent = (event) => {
    if (event !== 'up Enter') return;
    desktop.windows = [memoryWindow(3, { owner: 1, pid: 1001, title: 'Ad' }), ...desktop.windows];
    desktop.focused = 3;
  };
  const reply = await act([
    { do: 'key', keys: 'enter' },
    { do: 'type', secret: 'pin' },
  ]);
  expect(reply).toMatchObject({ code: 'INPUT_BLOCKED', error: expect.stringContaining('"Ad"') });
  expect(desktop.typed).toBe('\n');
});

test('a browser gets it in its page, but not in its own bars, nor at a caret that may be there', async () => {
  const { desktop, shown, field, program, type } = await withSecret({ rule: { title: 'Window' } });
  program.name = 'chromium';
  expect((await type()).error).toContain("in a browser's own bars");
  shown.nodes = [];
  expect((await type()).error).toContain('does not tell where');
  expect(desktop.typed).toBe('');
  shown.nodes = [node('page', 'document', ''), Object.assign(field, { parent: 'page' })];
  expect((await type()).steps[0].outcome).toBe('confirmed');
});

test('a list would take its letters as commands', async () => {
  const { desktop, type } = await withSecret({ field: { role: 'listbox' } });
  expect((await type()).error).toContain('takes no text');
  expect(desktop.typed).toBe('');
});

test.each([
  ['its first two characters', (typed: string) => typed.slice(0, 2), 'took only a part'],
  ['its first nine', (typed: string) => typed.slice(0, 9), 'took only a part'],
  ['its digits', (typed: string) => typed.replace(/\D/g, ''), 'took only a part'],
  ['it in capitals', (typed: string) => typed.toUpperCase(), 'does not hold'],
])('a field that takes %s fails, and shows nothing of that', async (_what, takes, problem) => {
  const { type, look, restart } = await withSecret({ takes });
  const reply = await type();
  expect(reply).toMatchObject({ code: 'INPUT_FAILED', error: expect.stringContaining(problem) });
  expect(reply.text).toContain('"[secret]"');
  restart();
  expect((await look()).elements[0].value).toBe('[secret]');
});

test('typing that stops half way tells no count, and what arrived is blanked everywhere, also by the next server', async () => {
  const { desktop, shown, type, look, restart } = await withSecret();
  desktop.onEvent = () => {
    desktop.focused = 2;
  };
  const reply = await type();
  expect(desktop.typed).toBe('Tr0ub4do');
  expect(reply).toMatchObject({ code: 'FOCUS_MISMATCH' });
  expect(reply).not.toHaveProperty('sent');
  expect(reply.text).not.toMatch(/\d+ characters/);
  shown.nodes = [node('echo', 'text', 'You wrote Tr0ub4do.')];
  restart();
  expect((await look({ hwnd: 1 })).elements[0].name).toBe('You wrote [secret].');
});

test('in the background it goes through the tree, and later text does not put the mark in its place', async () => {
  const { desktop, field, type, act, restart } = await withSecret();
  const perform = async (_window: unknown, _id: string, action: NodeAction): Promise<boolean> => {
    if (action.do === 'setText') field.value = action.text;
    return action.do === 'setText';
  };
  Object.assign(desktop.backend.accessibility ?? {}, { perform });
  desktop.focused = 2;
  restart();
  const behind = { hwnd: 1, background: true };
  expect((await type({ label: 'Code' }, behind)).steps).toEqual([{ do: 'type', outcome: 'confirmed' }]);
  expect(await act([{ do: 'type', label: 'Code', text: '!' }], behind)).toMatchObject({ ok: false });
  expect(field.value).toBe(VALUE);
  expect(desktop.events).toEqual([]);
});

test('a keychain that never answers does not hold up a stop', async () => {
  const { desktop, keychain, type, send } = await withSecret();
  keychain.state = 'silent';
  keychain.onAsked = () => void send('POST /api/pause', {});
  expect(await type()).toMatchObject({ code: 'CANCELLED' });
  expect(desktop.events).toEqual([]);
});

test('a routine keeps its name, and types the value that it has by then', async () => {
  const { desktop, store, type, send } = await withSecret({ field: { states: ['focused', 'password'] } });
  await type({ label: 'Code' });
  const { routine } = await send('POST /api/routines', { name: 'sign-in', last: 1, preview: true });
  expect(routine.steps).toEqual([{ do: 'type', label: 'Code', secret: 'pin', replace: true }]);
  expect(JSON.stringify(routine)).not.toContain('Tr0u');
  await store.set('pin', { for: 'bank' }, 'new-value');
  desktop.events.length = 0;
  await send('POST /api/act', { routine });
  expect(desktop.typed).toBe('new-value');
});
