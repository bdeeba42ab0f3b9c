import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lastingTitle } from '../../../src/agent/routines/titles.js';
import { memoryWindow } from '../core/memory-backend.js';
import { SESSION } from '../core/memory-server.js';
import { cell, cleared, form, SEND, type } from './form.js';

test('batches with refs become a routine that runs after the program has been built anew', async () => {
  const { act, refs, save, run, shown, stored, desktop } = await form([
    cell('gift', 'checkbox', 'Gift', 3, { states: ['unchecked'] }),
  ]);
  const { Name, City, Gift, Send } = await refs();
  await act([{ do: 'type', ref: Name, text: 'Ada' }], { hwnd: 1 });
  await act([
    { do: 'type', ref: City, text: 'York' },
    { do: 'click', ref: Gift },
    { do: 'click', ref: Send },
  ]);
  const { routine, blanks } = await save({ last: 2, params: { who: 'Ada' }, description: 'One entry' });
  expect(blanks).toEqual(['who']);
  expect(routine).toEqual({
    version: 1,
    description: 'One entry',
    title: 'Window 1',
    steps: [
      type('Name', '{{who}}', { role: 'textbox', replace: true }),
      type('City', 'York', { role: 'textbox', replace: true }),
      { do: 'check', label: 'Gift', role: 'checkbox', checked: true },
      { ...SEND, role: 'button' },
      ...cleared('Name', 'City'),
    ],
  });

  const [name, city] = [cell('new name', 'textbox', 'Name', 7), cell('new city', 'textbox', 'City', 6)];
  shown.nodes = [city, name, ...shown.nodes.slice(2)];
  desktop.focused = 2;
  expect(await run({ who: 'Bob' })).toMatchObject({ form: 'cleared' });
  expect(stored.at(-1)).toEqual({ 'new name': 'Bob', 'new city': 'York' });
  expect(shown.nodes.at(-1)?.states).toContain('checked');
});

test("a row's button is saved with its row, even while it is the only one", async () => {
  const { act, refs, save } = await form([
    cell('row', 'row', '', 0, { rect: { x: 52, y: 12, width: 76, height: 9 } }),
    cell('title', 'text', 'Invoice 1042', 5, { parent: 'row' }),
    cell('pay', 'button', 'Pay', 10, { parent: 'row' }),
  ]);
  await act([{ do: 'click', ref: (await refs()).Pay }]);
  expect((await save({ params: { id: 1042 } })).routine.steps).toEqual([
    { do: 'click', label: 'Pay', role: 'button', near: 'Invoice {{id}}' },
  ]);
});

test.each([
  ['R-17', { role: 'text', near: 'Receipt' }],
  ['Order 17 was saved', { label: 'was saved', role: 'text' }],
])('what is read, such as %s, is not sought by its own text', async (text, target) => {
  const { act, refs, save, run, byId } = await form([cell('c', 'text', 'Receipt', 9), cell('r', 'text', text, 14)]);
  await act([{ do: 'read', ref: (await refs())[text], as: 'code' }]);
  expect((await save()).routine.steps).toEqual([{ do: 'read', ...target, as: 'code' }]);
  byId('r').name = text.replace('17', '18');
  expect((await run()).outputs).toEqual({ code: byId('r').name });
});

test('a step that cannot last is refused by its number, and nothing is stored', async () => {
  const { act, look, save, send } = await form([cell('a', 'button', 'More', 5), cell('b', 'button', 'More', 6)]);
  const { ref } = (await look()).elements.findLast(({ name }: { name: string }) => name === 'More');
  for (const step of [
    { do: 'click', x: 20, y: 15, frame: 'screen' },
    { do: 'drag', label: 'Name', dx: 5, dy: 5 },
    { do: 'click', ref },
  ]) {
    const steps = [type('Name', 'a'), step];
    await act(steps);
    const refusal = { code: 'INVALID_ARGUMENT', error: expect.stringMatching(/^Nothing was saved\. Step 2: /) };
    expect(await save()).toMatchObject(refusal);
    expect(await save({ steps })).toMatchObject(refusal);
  }
  expect(await save({ steps: [{ do: 'key', keys: 'alt+f4' }] })).toMatchObject({ code: 'INPUT_BLOCKED' });
  expect((await send('GET /api/routines', {})).routines).toEqual([]);
});

test('the second of two like fields is saved by the text beside it, unless its order is written as meant', async () => {
  const { act, save } = await form([
    ...[cell('t1', 'text', 'Home', 5), cell('home', 'textbox', 'Phone', 10)],
    ...[cell('t2', 'text', 'Work', 7), cell('work', 'textbox', 'Phone', 12)],
  ]);
  const steps = [type('Phone', '555', { nth: 2, replace: true })];
  await act(steps);
  expect((await save()).routine.steps).toEqual([
    type('Phone', '555', { role: 'textbox', near: 'Work', replace: true }),
  ]);
  expect((await save({ steps })).routine.steps).toEqual(steps);
});

test('a batch that stopped gives the steps that ran, once a later one has finished the work', async () => {
  const { act, save } = await form();
  await act([type('Name', 'Ada'), { do: 'click', label: 'Submit', timeout: 0 }]);
  expect((await save()).error).toContain('stopped before its end');
  await act([{ do: 'click', label: 'Save', timeout: 0 }]);
  await act([SEND]);
  expect((await save({ last: 2 })).routine.steps).toEqual([
    type('Name', 'Ada', { replace: true }),
    SEND,
    ...cleared('Name'),
  ]);
  expect((await save({ last: 3 })).error).toContain('only 2');
});

test("one caller cannot save another's batches", async () => {
  const { act, save } = await form();
  await act([type('Name', 'Ada')]);
  const caller = { ...SESSION, id: 'key', level: 'control' } as const;
  expect((await save({}, { caller })).error).toContain('no batch of yours');
  expect(await save({ batches: [1] }, { caller })).toMatchObject({ code: 'FORBIDDEN' });
  expect(await save({}, { caller: { ...caller, level: 'view' } })).toMatchObject({ code: 'FORBIDDEN' });
  expect((await save({ batches: [1], preview: true })).routine.steps).toHaveLength(1);
});

test('a move to another window becomes a step, unless any batch would follow it there', async () => {
  const { act, save, desktop, program } = await form();
  const enter = { do: 'key', keys: 'enter' };
  const open = (id: number, more: object): void => {
    desktop.windows.push(memoryWindow(id, { ...desktop.windows[0], id, root: id, title: `New ${id}`, ...more }));
    desktop.focused = id;
  };
  program.afterSend = () => open(3, { owner: 1 });
  await act([SEND]);
  await act([enter], { hwnd: 3 });
  desktop.windows.pop();
  desktop.focused = 1;
  program.afterSend = () => open(4, { pid: 7 });
  await act([SEND], { hwnd: 1 });
  await act([enter], { hwnd: 4 });
  await act([enter], { hwnd: 2 });
  await act([{ do: 'close', hwnd: 4 }]);
  expect((await save({ last: 6 })).routine).toMatchObject({
    title: 'Window 1',
    steps: [
      ...[SEND, enter, SEND],
      ...[{ do: 'wait', condition: 'window', label: 'New 4' }, enter],
      ...[{ do: 'focus', title: 'Window 2' }, enter],
      { do: 'close', title: 'New 4' },
    ],
  });
});

test.each([
  [['*Notes - Editor', 'Notes - Editor'], 'Notes - Editor'],
  [['Inbox (3) - Mail'], 'Inbox'],
  [['Order form 7 - Shop', 'Order form 8 - Shop'], 'Order form'],
  [['Sign in - Browser', 'Home - Browser'], 'Sign in - Browser'],
])('of the titles %j, %s lasts', (titles, lasting) => {
  expect(lastingTitle(titles)).toBe(lasting);
});

test('given steps keep their blanks, and their refs are looked up', async () => {
  const { refs, save, run, stored } = await form();
  const steps = [{ do: 'type', ref: (await refs()).Name, text: 'Dr {{who}} of York' }, SEND];
  expect((await save({ steps, params: { place: 'York' } })).routine.title).toBe('Window 1');
  await run({ who: 'Who', place: 'Bath' });
  expect(stored).toEqual([{ name: 'Dr Who of Bath', city: '' }]);
});

test('only a value itself becomes a blank, and braces that were typed stay braces', async () => {
  const { act, save, run, stored } = await form();
  await act([type('Name', 'Name of Names {{x}} 2'), type('City', '2'), SEND]);
  expect((await save({ params: { a: 'Nam' } })).error).toContain('params.a: its value is in no step');
  expect((await save({ params: { a: '2', b: '2' } })).error).toContain('the same value');
  await save({ params: { word: 'Name', count: 2 } });
  await run({ word: '{{count}}', count: 5 });
  expect(stored.at(-1)).toEqual({ name: '{{count}} of Names {{x}} 2', city: '5' });
});

test('text in a document that was empty does not replace what one holds next time', async () => {
  const { act, save, program, byId } = await form([cell('text', 'textbox', 'Text', 3, { states: ['multiline'] })]);
  await act([type('Text', 'Dear Ada'), SEND]);
  expect((await save()).routine.steps[0].replace).toBe(true);
  program.afterSend = () => Object.assign(byId('name'), { value: '' });
  await act([type('Text', 'Dear Ada'), type('Name', 'letter.txt'), SEND]);
  expect((await save()).routine.steps).toEqual([
    ...[type('Text', 'Dear Ada'), type('Name', 'letter.txt', { replace: true })],
    ...[SEND, ...cleared('Name')],
  ]);
});

test('no file keeps what went into a password field', async () => {
  const { act, save, folder } = await form([cell('pass', 'textbox', 'Password:', 3, { states: ['password'] })]);
  await act([type('Password', 'hunter2\n')]);
  const reply = await save();
  expect(reply.routine.steps[0].text).toBe('{{password}}\n');
  expect(JSON.stringify(reply) + (await readFile(join(folder, 'entry.json')))).not.toContain('hunter2');
});

test('a routine that was run can be a part of the next, with its blanks', async () => {
  const { act, save, run } = await form();
  await save({ steps: [type('Name', '{{who}}')] });
  await run({ who: 'Ada' });
  await act([SEND]);
  expect((await save({ name: 'longer', last: 2 })).routine.steps).toEqual([
    type('Name', '{{who}}'),
    SEND,
    ...cleared('Name'),
  ]);
});

test('text that tabs led through the fields is saved field by field, so their order may change', async () => {
  const { act, save, run, shown, stored, desktop } = await form();
  const { onEvent } = desktop;
  desktop.onEvent = (event) => {
    onEvent?.(event);
    if (event !== 'down Tab') return;
    const at = shown.nodes.findIndex(({ states }) => states.includes('focused'));
    for (const [index, each] of shown.nodes.entries()) each.states = index === at + 1 ? ['focused'] : [];
  };
  await act([
    { do: 'click', label: 'Name' },
    { do: 'type', text: 'Ada\tYork\n' },
  ]);
  expect((await save({ params: { who: 'Ada', city: 'York' } })).routine.steps.slice(1, 3)).toEqual([
    type('Name', '{{who}}\t', { role: 'textbox', replace: true }),
    type('City', '{{city}}\n', { role: 'textbox', replace: true }),
  ]);
  shown.nodes = [cell('city', 'textbox', 'City', 0), cell('name', 'textbox', 'Name', 1), ...shown.nodes.slice(2)];
  await run({ who: 'Bob', city: 'Bath' });
  expect(stored.at(-1)).toEqual({ name: 'Bob', city: 'Bath' });
});

test('text with no target never replaces whatever has the focus next time', async () => {
  const { act, save, byId } = await form();
  Object.assign(byId('name'), { name: '', states: ['focused'] });
  await act([{ do: 'type', text: 'Ada' }]);
  expect((await save()).routine.steps).toEqual([{ do: 'type', text: 'Ada' }]);
});

test("an editor's text, which has no name, is saved as the only one of its kind", async () => {
  const { act, look, save, run, shown, byId } = await form();
  shown.nodes = [cell('text', 'textbox', '', 0, { states: ['multiline'] })];
  await act([{ do: 'type', ref: (await look()).elements[0].ref, text: 'Ada' }]);
  expect((await save({ params: { who: 'Ada' } })).routine.steps).toEqual([
    { do: 'type', role: 'textbox', text: '{{who}}' },
  ]);
  await run({ who: 'm' });
  expect(byId('text').value).toBe('Adam');
  expect((await act([{ do: 'click', role: 'button' }])).error).toContain('goes only with label');
});

test('every step in a row goes by the same text of it, and by the one that is to be a blank', async () => {
  const row = (id: string, at: number, number: string, who: string) => [
    cell(id, 'row', '', 0, { rect: { x: 12, y: 12 + 11 * at, width: 116, height: 9 } }),
    ...[number, who, 'Count', 'Pay'].map((name, column) =>
      cell(`${id} ${name}`, (['text', 'text', 'textbox', 'button'] as const)[column] ?? 'text', name, 0, {
        parent: id,
        rect: { x: 12 + 29 * column, y: 12 + 11 * at, width: 26, height: 9 },
      }),
    ),
  ];
  const { act, refs, save, shown } = await form();
  shown.nodes = [...row('a', 0, '1041', 'Ann'), ...row('b', 1, '1042', 'Bob')];
  const { Count, Pay } = await refs();
  await act([
    { do: 'type', ref: Count, text: 'seven' },
    { do: 'click', ref: Pay },
  ]);
  const nears = async (params: object) =>
    (await save({ params })).routine.steps.map(({ near }: { near: string }) => near);
  expect(await nears({ count: 'seven' })).toEqual(['1042', '1042']);
  expect(await nears({ who: 'Bob' })).toEqual(['{{who}}', '{{who}}']);
});

test('a message that tells of a value is read by that value', async () => {
  const { act, refs, save } = await form([cell('said', 'text', 'Stored Ada', 14)]);
  await act([type('Name', 'Ada'), { do: 'read', ref: (await refs())['Stored Ada'] }]);
  expect((await save({ params: { who: 'Ada' } })).routine.steps[1].label).toBe('Stored {{who}}');
});

test("a sheet's cell is read by its address", async () => {
  const { act, refs, save } = await form([cell('b2', 'cell', 'B2', 14, { value: '24' })]);
  await act([{ do: 'read', ref: (await refs()).B2 }]);
  expect((await save()).routine.steps).toEqual([{ do: 'read', label: 'B2', role: 'cell' }]);
});
