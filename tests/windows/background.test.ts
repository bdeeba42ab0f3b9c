import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { FILLED_ORDER, ORDER_OUTCOMES, ORDER_STEPS } from '../e2e/agent/order.js';
import { withLongTimeouts } from '../support/steps.js';
import { until } from '../support/wait.js';
import { outputOf } from './machine.js';
import { shareMachine } from './shared-machine.js';

const shared = shareMachine();

test('a covered form of standard controls is filled while the person types', async () => {
  const { api, machine } = shared;
  const submitted = once(machine.launch('order').stdout as Readable, 'data');
  const { hwnd } = await api.window('Order');
  const receiver = await machine.openReceiver({ title: 'Letter' });
  await api.post('/api/window', { hwnd: (await api.window('Letter')).hwnd, action: 'maximize' });
  receiver.clear();
  const pointer = await api.get('/api/cursor');

  const person = machine.launch('person', 'typeUntilTold', '500');
  const output = outputOf(person);
  await until('the person to start', () => receiver.text !== '');
  // The slider is no standard control.
  const isKept = (_: unknown, index: number): boolean => ORDER_STEPS[index]?.label !== 'Amount';
  const steps = withLongTimeouts(ORDER_STEPS.filter(isKept));
  const { body } = await api.tryPost('/api/act', { hwnd, background: true, steps });
  person.stdin?.write('\n');
  expect(body.steps, body.text).toMatchObject(ORDER_OUTCOMES.filter(isKept));
  expect(JSON.parse(String(await submitted))).toEqual({ ...FILLED_ORDER, amount: undefined });

  const typed = JSON.parse((await output).stdout);
  await expect.poll(() => receiver.text).toBe(typed);
  expect([body.focus_lost, receiver.of('focus').filter(({ focused }) => !focused)]).toEqual([undefined, []]);
  expect(await api.get('/api/cursor')).toEqual(pointer);
});
