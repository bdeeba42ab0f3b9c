import { expect, test } from 'vitest';
import { FilledFields, fateOf } from '../../../src/agent/act/filled-fields.js';
import type { Element } from '../../../src/agent/see/element.js';
import { memoryWindow } from '../core/memory-backend.js';
import { CLEARED, cell, cleared, form, SEND, type } from './form.js';

const ENTRY = [type('Name', 'Ada'), type('City', 'York'), SEND];
const STOPPED = { code: 'OPERATION_TIMEOUT' };

test('a form that cleared at saving must clear again: a page of error, or one emptied field, will not do', async () => {
  const { act, save, run, program, shown, byId } = await form();
  await act(ENTRY);
  expect((await save()).routine.steps.slice(3)).toEqual(cleared('Name', 'City'));
  program.afterSend = () => Object.assign(byId('name'), { value: '' });
  expect(await run()).toMatchObject(STOPPED);
  program.afterSend = () => Object.assign(shown, { nodes: [cell('error', 'text', 'Internal error', 0)] });
  expect(await run()).toMatchObject(STOPPED);
});

test('a named field that has no value this time leaves the proof to the others', async () => {
  const { save, run } = await form();
  await save({ steps: [type('Name', '{{name}}'), ...ENTRY.slice(1), ...cleared('Name')] });
  expect((await run({ name: '' })).steps[3].outcome).toBe('confirmed');
});

test("a form has not gone while a page's alert hides it", async () => {
  const { act, program, shown } = await form();
  const alert = [
    cell('box', 'dialog', 'It says', 0, { parent: 'page' }),
    cell('ok', 'button', 'OK', 1, { parent: 'box', states: ['focused'] }),
  ];
  program.afterSend = () => Object.assign(shown, { nodes: [cell('page', 'document', 'Page', 2), ...alert] });
  expect(await act([...ENTRY, CLEARED])).toMatchObject(STOPPED);
});

test('a form that is seen to be clear only at saving gets its wait, and one that is not gets a warning', async () => {
  const { act, save, program } = await form();
  program.afterSend = () => {};
  await act(ENTRY, { reply: 'none' });
  expect((await save()).text).toContain('no step checks');
  program.clear();
  const { routine, text } = await save();
  expect(routine.steps.slice(3)).toEqual(cleared('Name', 'City'));
  expect(text).not.toContain('no step checks');
});

test('a run that ends in a dialog tells what became of the form under it', async () => {
  const { save, run, program, desktop } = await form();
  program.afterSend = () => {
    desktop.windows.push(memoryWindow(3, { ...desktop.windows[0], id: 3, root: 3, title: 'Sure?', owner: 1 }));
    desktop.focused = 3;
    desktop.onEvent = (event) => {
      if (event !== 'up Enter') return;
      program.clear();
      desktop.windows.pop();
      desktop.focused = 1;
    };
  };
  await save({ steps: [...ENTRY, { do: 'key', keys: 'enter' }] });
  expect(await run()).toMatchObject({ form: 'cleared' });
});

const field = (role: string, value: string) => ({ id: 'a', role, name: 'A', value, states: [] }) as unknown as Element;

test.each([
  ['ACME', 'acme', 'kept'],
  ['555-1234', '5551234', 'kept'],
  ['5', '5.0', 'kept'],
  ['0', '10', 'emptied'],
  ['__-__', 'AB12', 'emptied'],
  ['Choose one', 'York', 'emptied'],
])('a field that shows %s as before, though %s was typed, is %s', (value, text, fate) => {
  const filled = new FilledFields();
  filled.note(field('textbox', value), text);
  const fields = filled.latest.map(({ before }) => before);
  expect(filled.latest.map((each) => fateOf(each, { open: [], hwnd: undefined, fields, isCovered: false }))).toEqual([
    fate,
  ]);
});

test("a sheet's cell is no field of a form, and ends the one before it", () => {
  const filled = new FilledFields();
  filled.note(field('textbox', 'A1'), 'B2\n');
  filled.noteEnd({ do: 'type', text: 'B2\n' }, undefined);
  filled.note(field('cell', '12'), '77\n');
  expect(filled.latest).toEqual([]);
});
