/** A person and an agent at one real desktop. The finer rules are tested in memory. */
import { expect } from 'vitest';
import { refusal } from '../../support/api.js';
import { MIDDLE, test } from '../../support/fixtures.js';
import type { Person } from '../../support/person.js';
import { until } from '../../support/wait.js';

/** Long enough to outlast any delay in the test. */
const SLOW_TEXT = { action: 'type', text: 'a'.repeat(10_000), interval: 0.01 };

test.for<[string, (person: Person) => Promise<void>, string]>([
  ['key', (person) => person.press('z'), 'down z'],
  ['key over VNC', (person) => person.pressOverVnc('z'), 'down z'],
  ['button', (person) => person.click(), 'down mouse:left'],
])("the person's %s stops typing at once", async ([, interrupt, event], { api, receiver, person }) => {
  await person.moveMouse(MIDDLE);
  const typing = api.tryPost('/api/key', SLOW_TEXT);
  await until('the first characters', () => receiver.text.length > 0);
  await interrupt(person);
  const reply = await typing;
  expect(reply).toMatchObject(refusal(409, 'PERSON_ACTIVE'));
  const { text, input } = await receiver.settle();
  expect(text.replace('z', '')).toHaveLength(reply.body.sent);
  // One may have been on its way.
  expect(input.slice(input.indexOf(event)).filter((each) => each === 'down a').length).toBeLessThanOrEqual(1);
});

test("an agent's text waits for the end of the person's", async ({ api, receiver, person }) => {
  await person.holdDown('Shift_L');
  const typing = api.post('/api/key', { action: 'type', text: 'agent' });
  for (const key of 'me') await person.press(key);
  await person.letGo('Shift_L');
  await typing;
  expect((await receiver.settle()).text).toBe('MEagent');
});

test('text does not follow the focus to a window that has come up', async ({ desktop, api, receiver }) => {
  const typing = api.tryPost('/api/key', SLOW_TEXT);
  await until('the first characters', () => receiver.text.length > 0);
  const other = await desktop.receiver({ title: 'Other' });
  const reply = await typing;
  expect(reply).toMatchObject(refusal(409, 'FOCUS_MISMATCH'));
  expect((await other.settle()).text.length).toBeLessThanOrEqual(1);
});

test("a hand on the mouse shifts none of a batch's clicks", async ({ api, receiver, person }) => {
  const { hwnd, rect } = await api.window(receiver.title);
  const [x, y] = [rect[0] + 60, rect[1] + 90];
  const hand = person.fidget({ x: x + 150, y: y + 80 });
  await until('the hand', () => receiver.of('motion').length > 0);
  const steps = Array.from({ length: 3 }, () => ({ do: 'click', x, y, frame: 'screen' }));
  await api.post('/api/act', { hwnd, steps, reply: 'none' });
  await hand.stop();
  const presses = (await receiver.settle()).of('button').filter(({ down }) => down);
  expect(presses.map((press) => press.x < 100 && press.y < 100)).toEqual([true, true, true]);
});

test('a person who has taken control may press Delete', async ({ api, receiver }) => {
  await api.post('/api/pause');
  await api.post('/api/key', { key: 'delete' }, { headers: { 'x-takeover': '1' } });
  expect((await receiver.settle()).input).toEqual(['down Delete', 'up Delete']);
});
