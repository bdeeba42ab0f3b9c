import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { sleep } from '../../../src/util/async.js';
import type { Api } from '../../support/api.js';
import type { Desktop } from '../../support/desktop.js';
import { test } from '../../support/fixtures.js';
import type { Person } from '../../support/person.js';
import { withLongTimeouts } from '../../support/steps.js';
import { FILLED_ORDER, ORDER_OUTCOMES, ORDER_STEPS } from './order.js';

const here = (name: string): string => fileURLToPath(new URL(name, import.meta.url));
const LEAST_TYPED = 500;
/** No letter comes twice in one, as the keys of a word are pressed together. */
const WORDS = ['Blacksmith', 'dumbwaiter', 'Pathfinder', 'lumberjack'];

/** Types for as long as `work` lasts, and on until there is enough. Gives all that was typed. */
async function typeDuring(person: Person, work: Promise<unknown>): Promise<string> {
  let isWorking = true;
  const end = (): void => {
    isWorking = false;
  };
  work.then(end, end);
  let typed = '';
  for (let count = 0; isWorking || typed.length < LEAST_TYPED; count++) {
    const word = WORDS[count % WORDS.length] as string;
    const isCapitals = word !== word.toLowerCase();
    await person.press(...(isCapitals ? ['Shift_L'] : []), ...word.toLowerCase());
    typed += isCapitals ? word.toUpperCase() : word;
    if (isWorking) await sleep(40);
  }
  return typed;
}

/** Fills the form while the person types in a window that covers all of it. */
async function orderBesidePerson(api: Api, desktop: Desktop, person: Person): Promise<number> {
  const { hwnd } = await api.window('Order');
  const receiver = await desktop.receiver({ title: 'Letter' });
  await api.post('/api/window', { hwnd: (await api.window('Letter')).hwnd, action: 'maximize' });
  (await receiver.settle()).clear();
  const pointer = await person.pointer();

  const acting = api.tryPost('/api/act', { hwnd, background: true, steps: withLongTimeouts(ORDER_STEPS) });
  const typed = await typeDuring(person, acting);
  const { body } = await acting;
  expect(body.steps, body.text).toMatchObject(ORDER_OUTCOMES);
  expect(body.focus_lost).toBeUndefined();
  expect((await receiver.settle()).text).toBe(typed);
  expect(receiver.of('focus').filter(({ focused }) => !focused)).toEqual([]);
  expect([await person.pointer(), receiver.of('button')]).toEqual([pointer, []]);
  return hwnd;
}

test('a covered GTK form is filled while the person types, and its dialog is obeyed', async ({
  api,
  desktop,
  person,
  folder,
}) => {
  const file = join(folder, 'order.json');
  desktop.launch('/usr/bin/python3', [here('order.py'), file]);
  const hwnd = await orderBesidePerson(api, desktop, person);
  expect(JSON.parse(await readFile(file, 'utf8'))).toEqual(FILLED_ORDER);

  const act = async (steps: object[], more = {}) =>
    (await api.tryPost('/api/act', { hwnd, background: true, reply: 'none', steps, ...more })).body;
  await act(
    withLongTimeouts([
      { do: 'click', label: 'Discard' },
      { do: 'wait', condition: 'window', label: 'Question' },
    ]),
  );
  expect(await act([{ do: 'click', label: 'I accept', timeout: 0 }])).toMatchObject({
    error: expect.stringContaining('behind a modal dialog'),
  });
  const answer = [
    { do: 'click', label: 'Keep', role: 'button' },
    { do: 'wait', condition: 'window_gone' },
    { do: 'read', label: 'I accept' },
  ];
  const { steps } = await act(withLongTimeouts(answer), { hwnd: (await api.window('Question')).hwnd });
  expect(steps.at(-1)).toMatchObject({ outcome: 'confirmed', value: 'checked' });
  expect(await api.window('Letter')).toMatchObject({ focused: true });
});

test('a covered page in Chromium is filled while the person types', async ({ api, desktop, person, needs }) => {
  await needs('chromium');
  const orders: unknown[] = [];
  const site = createServer(async (request, response) => {
    if (request.method === 'POST') orders.push(await json(request));
    response.setHeader('content-type', 'text/html').end(await readFile(here('order.html')));
  });
  await new Promise<void>((resolve) => site.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void site.close());
  await desktop.chromium(`http://127.0.0.1:${(site.address() as AddressInfo).port}/`, ['--window-size=500,400']);
  await orderBesidePerson(api, desktop, person);
  expect(orders).toEqual([FILLED_ORDER]);
});
