import { expect, test } from 'vitest';
import type { Role, State } from '../../../src/platform/accessibility.js';
import { node, scene } from './scene.js';

const BLOCKED = { code: 'INPUT_BLOCKED' };
const focusOn = (role: Role, ...states: State[]) => [node('a', role, 'A', { states: ['focused', ...states] })];
const PAGE = [node('page', 'document', 'Shop'), node('b', 'textbox', 'B', { parent: 'page', states: ['focused'] })];
const vendorKey = (text: string) => ({ type: 'tool_use', id: '1', name: 'computer', input: { action: 'key', text } });

test.each([
  ['a field', focusOn('textbox'), true],
  ['a number field', focusOn('spinbutton'), true],
  ["a sheet's cell", focusOn('cell', 'editable'), true],
  ['a cell of a list of files', focusOn('cell'), false],
  ['a field that is read-only', focusOn('textbox', 'readonly'), false],
  ['an item', focusOn('listitem'), false],
  ['a document, and in none of its text', focusOn('document', 'editable'), false],
  ['a terminal', focusOn('terminal'), false],
  ['a field of a page', PAGE, true],
  ["a browser's toolbar, though its page says otherwise", [...focusOn('button'), ...PAGE], false],
  ['a window with no tree', [], false],
])("with the focus in %s, a batch's and a vendor's Delete", async (_name, nodes, arrives) => {
  const { desktop, act, send } = scene(nodes);
  expect((await act([{ do: 'key', keys: 'delete' }])).code).toBe(arrives ? undefined : BLOCKED.code);
  await send('POST /api/computer', vendorKey('Delete'));
  expect(desktop.events.filter((event) => event === 'down Delete')).toHaveLength(arrives ? 2 : 0);
});

test("a field frees neither Delete's other chords nor the original's route", async () => {
  const { desktop, act, send } = scene(focusOn('textbox'));
  for (const keys of ['shift+delete', 'ctrl+alt+delete', 'alt+f4']) {
    expect(await act([{ do: 'key', keys }])).toMatchObject(BLOCKED);
  }
  expect(await send('POST /api/key', { key: 'delete' })).toMatchObject(BLOCKED);
  expect(desktop.events).toEqual([]);
  await send('POST /api/key', { action: 'down', key: 'shift' });
  expect(await act([{ do: 'key', keys: 'delete' }])).toMatchObject(BLOCKED);
});

test("the owner's block_keys holds in a field too", async () => {
  const { desktop, act, send } = scene(focusOn('textbox'), { blockKeys: ['delete'] });
  expect(await act([{ do: 'key', keys: 'delete' }])).toMatchObject(BLOCKED);
  await send('POST /api/computer', vendorKey('Delete'));
  expect(desktop.events).toEqual([]);
});

test('no key rule binds a person who has taken control, and the header alone does not make one', async () => {
  const { desktop, send } = scene([], { blockKeys: ['ctrl+w'] });
  const press = (key: string) => send('POST /api/key', { key }, { takeover: true });
  expect(await press('delete')).toMatchObject(BLOCKED);
  await send('POST /api/pause', {});
  for (const key of ['delete', 'alt+f4', 'ctrl+w']) expect(await press(key)).toEqual({});
  expect(desktop.events).toEqual(expect.arrayContaining(['down Delete', 'down F4', 'down KeyW']));
});
