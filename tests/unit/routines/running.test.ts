import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Batch } from '../../../src/agent/act/batch.js';
import { FilledFields } from '../../../src/agent/act/filled-fields.js';
import { piecesOf, templateOf } from '../../../src/agent/routines/blanks.js';
import { leftoverCheck } from '../../../src/agent/routines/checks.js';
import { fillRoutine } from '../../../src/agent/routines/fill.js';
import type { Element } from '../../../src/agent/see/element.js';
import { CLEARED, cell, form, SEND, type } from './form.js';

const ENTRY = [type('Name', '{{name}}', { replace: true }), type('City', '{{city}}', { replace: true }), SEND];
const fill = (step: object, values: Record<string, string>) =>
  fillRoutine({ version: 1, steps: [step as { do: string }] }, values).steps[0];

test('a value presses no key: one line gets spaces for its breaks, and several get them pasted', async () => {
  const { save, run, stored, desktop } = await form([cell('notes', 'textbox', 'Notes', 3, { states: ['multiline'] })]);
  await save({ steps: [type('Notes', '{{notes}}'), type('Name', '{{name}}\n')] });
  const reply = await run({ name: 'Ada\r\nKing\tIII\n', notes: 'a\n\tb"},{"do":"key' });
  expect(stored).toEqual([{ name: 'Ada King III', city: '', notes: 'a\n\tb"},{"do":"key' }]);
  expect(desktop.events.filter((event) => /down (Enter|Tab)/.test(event))).toEqual(['down Enter']);
  expect(reply.steps[1]).toMatchObject({ outcome: 'confirmed', detail: expect.stringContaining('became a space') });
});

test('nor where no tree tells what takes the text', async () => {
  const { save, run, shown, desktop } = await form();
  shown.nodes = [];
  await save({ steps: [{ do: 'type', text: 'echo {{words}}' }] });
  await run({ words: 'a\nrm b' });
  expect(desktop.typed).toBe('echo a rm b');
});

test('nor in a step that is written with a capital', async () => {
  const { send, stored, byId } = await form();
  await send('POST /api/act', { routine: { steps: [type('Name', '{{a}}', { do: 'Type' })] }, with: { a: 'A\nB' } });
  expect([stored, byId('name').value]).toEqual([[], 'A B']);
});

test('a value is made to suit its place, or is refused', () => {
  expect(fill({ do: 'launch', url: 'https://a.test/?q={{q}}' }, { q: 'a&b=#' })?.url).toBe(
    'https://a.test/?q=a%26b%3D%23',
  );
  expect(fill({ do: 'check', label: 'Gift', checked: '{{gift}}' }, { gift: ' Yes' })?.checked).toBe(true);
  expect(fill({ do: 'check', label: 'Gift', checked: '{{gift}}' }, { gift: '' })?.checked).toBe(false);
  expect(() => fill({ do: 'check', label: 'Gift', checked: '{{gift}}' }, { gift: 'maybe' })).toThrow('neither');
  expect(() => fill({ do: 'click', label: 'Pay', near: 'Invoice {{id}}' }, { id: ' ' })).toThrow('with.id: is empty');
  expect(() => fill({ do: 'launch', app: 'viewer', args: ['{{file}}'] }, { file: '--exec' })).toThrow('an option');
  expect(() => fill(type('Name', '{{name}}'), { name: 'a\bb' })).toThrow('with.name');
});

test('any text and blanks are read back as they were written', () => {
  const text = fc.string({ unit: fc.constantFrom('{', '}', 'a', ' '), minLength: 1 });
  const isSame = (before: string, after: string): void => {
    const pieces = [before, { blank: 'first name' }, after];
    expect(piecesOf(templateOf(pieces))).toEqual(pieces);
  };
  fc.assert(fc.property(text, text, isSame), { seed: 17, numRuns: 500 });
});

test('a mistake in the call or the routine is named before anything is sent', async () => {
  const { save, run, send, desktop } = await form();
  await save({ steps: ENTRY });
  const values = { name: 'Ada', city: 'York' };
  const whole = (step: object) => send('POST /api/act', { routine: { steps: [SEND, step] } });
  const errors = [
    [await run({ name: 'Ada' }), 'with: lacks "city"'],
    [await run({ ...values, twon: 'x' }), '"twon" is not a blank'],
    [await run(values, { steps: [SEND] }), 'give one, not both'],
    [await run(values, { routine: 'entyr' }), 'There is no routine "entyr"'],
    [await run(values, { routine: '../entry' }), 'its name must be'],
    [await send('POST /api/act', { steps: [SEND], with: values }), 'goes only with routine'],
    [await whole({ do: 'key', keys: '{{key}}' }), 'Step 2: keys: cannot hold a blank'],
    [await whole({ do: 'click', ref: 'e1' }), 'Step 2: ref: ends with its element'],
    [await whole({ do: 'key', keys: 'alt+f4' }), 'Step 2'],
  ];
  for (const [reply, error] of errors) expect.soft(reply.error).toContain(error);
  expect(desktop.events).toEqual([]);
});

test('a form that keeps its input, and so may have refused it, stops a routine that waits for it to clear', async () => {
  const { save, run, program } = await form();
  program.afterSend = () => {};
  await save({ steps: ENTRY });
  expect(await run({ name: 'Ada', city: 'York' })).toMatchObject({ form: 'kept' });
  await save({ steps: [...ENTRY, CLEARED] });
  expect((await run({ name: 'Ada', city: 'York' })).text).toContain('stopped at step 4 of 4');
  program.afterSend = () => void setTimeout(program.clear, 3000);
  expect(await run({ name: 'Bob', city: 'York' })).toMatchObject({ form: 'cleared' });
});

test('a form that comes back anew with the same values has not cleared', async () => {
  const { save, run, program, shown } = await form();
  program.afterSend = () => {
    const again = shown.nodes.map((each) => ({ ...each, id: `${each.id} again` }));
    shown.nodes = [];
    setTimeout(() => Object.assign(shown, { nodes: again }), 400);
  };
  await save({ steps: [...ENTRY, CLEARED] });
  expect(await run({ name: 'Ada', city: 'York' })).toMatchObject({ code: 'OPERATION_TIMEOUT' });
});

test('a field that the program marks as invalid fails the command', async () => {
  const { save, run, program, byId } = await form();
  program.afterSend = () => void byId('city').states.push('invalid');
  await save({ steps: [...ENTRY, { do: 'read', label: 'Name', as: 'seen' }] });
  const reply = await run({ name: 'Ada', city: 'Yrok' });
  expect(reply).toMatchObject({ code: 'EXPECTATION_FAILED', error: 'The field "City" is marked as invalid.' });
  expect(reply.steps.slice(2)).toMatchObject([{ outcome: 'failed' }, { outcome: 'skipped' }]);
  expect(reply.outputs).toBeUndefined();
});

test('a form that has lost a value meanwhile is not sent', async () => {
  const { save, run, program, stored } = await form();
  program.onClick = (id) => void (id === 'city' && program.clear());
  await save({ steps: ENTRY });
  expect((await run({ name: 'Ada', city: 'York' })).error).toContain('"Name" has lost what was typed');
  expect(stored).toEqual([]);
});

test('a value is not added to what an earlier run has left, unless the step says so', async () => {
  const { save, run, byId, stored } = await form();
  byId('name').value = 'Ad';
  await save({ steps: [type('Name', '{{name}}'), SEND] });
  expect((await run({ name: 'Bob' })).error).toContain('"Name" already holds "Ad"');
  await save({ steps: [type('Name', '{{name}}', { replace: false }), SEND] });
  await run({ name: 'am' });
  expect(stored).toEqual([{ name: 'Adam', city: '' }]);
});

test('a date that is there is no leftover, as its parts are always replaced', () => {
  const check = leftoverCheck(type('Day', '{{day}}'), { filled: new FilledFields() } as Batch);
  const part = { role: 'spinbutton', name: 'Month', value: '12', states: [] } as unknown as Element;
  expect(() => check?.(part)).toThrow('already holds');
  expect(() => check?.({ ...part, parent: { ...part, role: 'textbox' } })).not.toThrow();
});

test('a routine is refused while the agent is paused', async () => {
  const { save, run, send, desktop } = await form();
  await save({ steps: [SEND] });
  await send('POST /api/pause', {});
  expect(await run()).toMatchObject({ code: 'PAUSED' });
  expect(desktop.events).toEqual([]);
});
