import { expect, test } from 'vitest';
import type { AccessibleNode, NodeAction } from '../../../src/platform/accessibility.js';
import { contains, type Point } from '../../../src/util/geometry.js';
import type { Body } from '../../support/api.js';
import { node, scene } from './scene.js';

const NAMES = ['Item', 'Price', 'Note'];
const type = (label: string, text: string) => ({ do: 'type', label, text });
const FILL = [type('Item', 'Kettle'), type('Price', '12.345'), type('Note', 'Blue')];
const SEND = { do: 'click', label: 'Send' };
const outcomes = ({ steps }: Body) => steps.map(({ outcome }: Body) => outcome);

/** Three fields and a button, in a program that moves the focus at a click, and also when asked unless it `refuses`. */
function form({ refuses = false } = {}) {
  const at = (row: number) => ({ rect: { x: 20, y: 14 + row * 13, width: 40, height: 10 } });
  const fields = NAMES.map((name, row) => node(name, 'textbox', name, { value: '', ...at(row) }));
  const stage = scene([...fields, node('Send', 'button', 'Send', at(3))]);
  const { desktop, shown } = stage;
  const program = { clicked: [] as string[], onTyped: (_name: string) => {}, onLeft: (_name: string) => {} };
  const focused = () => shown.nodes.find(({ states }) => states.includes('focused'));
  const nodeAt = (point: Point) => shown.nodes.findLast(({ rect }) => rect && contains(rect, point));
  const focus = (id: string | undefined) => {
    program.onLeft(focused()?.name ?? '');
    for (const each of shown.nodes) each.states = each.id === id ? ['focused'] : [];
  };
  desktop.onEvent = (event) => {
    const field = focused();
    if (event.startsWith('text ') && field) {
      field.value += event.slice(5);
      program.onTyped(field.name);
    } else if (event.startsWith('down left')) {
      program.clicked.push(nodeAt(desktop.pointer as Point)?.id ?? '');
      focus(nodeAt(desktop.pointer as Point)?.id);
    }
  };
  const rect = { x: 10, y: 10, width: 120, height: 60 };
  Object.assign(desktop.backend.windows as object, {
    surfaces: async () => [{ id: 1, rect, pid: 0, owner: null, popup: false }],
  });
  Object.assign(desktop.backend.accessibility as object, {
    nodeAt: async (_window: number, _aim: object, point: Point) => nodeAt(point)?.id,
    async perform(_window: object, id: string, action: NodeAction) {
      if (!refuses && action.do === 'focus') focus(id);
      return !refuses;
    },
  });
  return { ...stage, program, fields, price: fields[1] as AccessibleNode };
}

test.each([
  ['asked for the focus', false, ['Item', 'Send']],
  ['clicked, if their program cannot be asked', true, [...NAMES, 'Send']],
])('the fields after the first are %s', async (_how, refuses, clicked) => {
  const { act, program, fields } = form({ refuses });
  expect(outcomes(await act([...FILL, SEND])).slice(0, 3)).toEqual(['confirmed', 'confirmed', 'confirmed']);
  expect(fields.map(({ value }) => value)).toEqual(['Kettle', '12.345', 'Blue']);
  expect(program.clicked).toEqual(clicked);
});

test.each([
  ['a click', [SEND]],
  ['a key', [{ do: 'key', keys: 'enter' }]],
  ['text that ends in Enter', [type('Item', 's\n')]],
  ['the end of the batch', []],
])('a field that a late answer has overwritten is noticed before %s', async (_what, rest) => {
  const { act, desktop, program, price } = form();
  program.onTyped = (name) => name === 'Note' && setTimeout(() => Object.assign(price, { value: '9.99' }), 60);
  const reply = await act([...FILL, ...rest], { reply: 'none' });
  expect(outcomes(reply)).toEqual(['confirmed', 'failed', 'confirmed', ...rest.map(() => 'skipped')]);
  expect(reply.text).toContain('2 type failed ="9.99": The program has changed "Price" since it was typed in.');
  expect(program.clicked).toEqual(['Item']);
  expect(desktop.events).not.toContain('down Enter');
});

test('a field that is built anew and empty is noticed', async () => {
  const { act, program, price } = form();
  program.onTyped = (name) => name === 'Note' && Object.assign(price, { id: 'new', value: '' });
  expect(outcomes(await act([...FILL, SEND]))).toEqual(['confirmed', 'failed', 'confirmed', 'skipped']);
});

test('a field may round its number as it is left, or make a tag of its text', async () => {
  const rounding = form();
  rounding.program.onLeft = (name) => name === 'Price' && Object.assign(rounding.price, { value: '12.35' });
  expect((await rounding.act(FILL)).text).toContain('ran 3 of 3 steps');

  const { act, program, price, shown } = form();
  program.onLeft = (name) => {
    if (name !== 'Price') return;
    shown.nodes.push(node('tag', 'text', price.value ?? '', { rect: { x: 70, y: 27, width: 40, height: 10 } }));
    price.value = '';
  };
  expect((await act(FILL)).text).toContain('ran 3 of 3 steps');
});

test('a field that the one before has covered gets neither the focus nor text', async () => {
  const { act, program, price, shown } = form();
  program.onTyped = () => shown.nodes.push(node('offer', 'button', 'Buy now', { rect: price.rect }));
  expect(await act(FILL)).toMatchObject({ steps: [{}, { outcome: 'failed' }, { outcome: 'skipped' }] });
  expect(price).toMatchObject({ value: '', states: [] });
  expect(program.clicked).toEqual(['Item']);
});

test.each([
  ['15', '1', 'failed'],
  ['12', '120', 'failed'],
  ['kettle-blue', 'kettle', 'failed'],
  ['Ann', 'Annabel', 'failed'],
  ['Send', '', 'failed'],
  ['1200', '1,200.00', 'confirmed'],
  ['York', 'York, England', 'confirmed'],
])('%s that a late answer turns into "%s" is %s', async (text, value, outcome) => {
  const { act, program, price } = form();
  program.onTyped = (name) => name === 'Note' && Object.assign(price, { value });
  expect(outcomes(await act(FILL.with(1, type('Price', text))))[1]).toBe(outcome);
});

test('a code may be spread over boxes of one digit', async () => {
  const { act, program, fields } = form();
  program.onLeft = (name) => name === 'Item' && Object.assign(program, { onTyped: spread });
  const spread = () =>
    setTimeout(() => ['4', '7'].map((value, box) => Object.assign(fields[box + 1] as object, { value })), 60);
  expect(outcomes(await act([type('Item', 'Kettle'), type('Price', '47')]))).toEqual(['confirmed', 'confirmed']);
  expect(fields.map(({ value }) => value)).toEqual(['Kettle', '4', '7']);
});

test('every field that has lost its text is told of', async () => {
  const { act, program, fields } = form();
  const reset = () => fields.slice(1).map((field) => Object.assign(field, { value: '' }));
  program.onTyped = (name) => name === 'Note' && setTimeout(reset, 60);
  expect(outcomes(await act([...FILL, SEND]))).toEqual(['confirmed', 'failed', 'failed', 'skipped']);
});

test('a lost text is told of though a later field stops the batch', async () => {
  const { act, program, fields } = form();
  program.onTyped = (name) => name === 'Note' && fields.slice(1).map((field) => Object.assign(field, { value: '' }));
  const reply = await act(FILL);
  expect(reply.text).toContain('stopped at step 3');
  expect(outcomes(reply)).toEqual(['confirmed', 'failed', 'failed']);
});

test('a label means the same field after another one as it does alone', async () => {
  const { act, fields, price } = form();
  Object.assign(price, { role: 'combobox', name: 'Note' });
  expect(await act([type('Item', 'Kettle'), type('Note', 'Blue')])).toMatchObject({ code: 'AMBIGUOUS_TARGET' });
  expect(fields.map(({ value }) => value)).toEqual(['Kettle', '', '']);
});

test('the focus is not asked for once another window has taken it', async () => {
  const { act, desktop, program, price } = form();
  const accessibility = desktop.backend.accessibility as object;
  const nodeAt = async () => Object.assign(desktop, { focused: 2 }) && price.id;
  program.onTyped = () => Object.assign(accessibility, { nodeAt });
  expect(await act(FILL)).toMatchObject({ code: 'FOCUS_MISMATCH' });
  expect(price.states).toEqual([]);
});
