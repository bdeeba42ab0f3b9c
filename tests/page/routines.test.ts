import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test, type Ui } from '../e2e/web/ui.js';
import { type Body, refusal } from '../support/api.js';
import { runScript } from '../support/script.js';
import { withLongTimeouts } from '../support/steps.js';
import { feedOf, NEVER } from './support.js';

const MARKUP = '<img src=x onerror=alert(1)>';
const LETTERS = [{ do: 'key', keys: 'a' }, NEVER, { do: 'key', keys: 'b' }];

const ownRunOf = (ui: Ui) => ui.page.getByRole('region', { name: 'Your run' });

test.beforeEach(({ server }) => rm(join(server.dataDir, 'routines'), { recursive: true, force: true }));

test('batches are saved from the trace with blanks, and the routine enters other values', async ({
  desktop,
  ui,
  api,
}) => {
  const guests = runScript(new URL('guests.py', import.meta.url), desktop.env);
  const { hwnd } = await api.window('Guests');
  const act = (...steps: object[]) => api.post('/api/act', { hwnd, steps: withLongTimeouts(steps) });
  await act({ do: 'type', label: 'Name', text: 'Ada\t2\t2' });
  await act({ do: 'click', label: 'Add' }, { do: 'read', label: 'Number', as: 'number' });
  await api.post('/api/routines', { name: 'new guest', steps: LETTERS });

  await ui.shows('saved a routine', feedOf(ui));
  await ui.button('Save as routine').click();
  const form = ui.page.getByRole('form', { name: 'Save as routine' });
  await form.getByRole('checkbox', { name: /^type “Name”/ }).check();
  await form.getByRole('checkbox', { name: 'Ada Name' }).check();
  await form.getByRole('checkbox', { name: '2 Nights' }).check();
  await form.getByLabel('Name of the blank for Nights').fill('Stay');
  await expect
    .poll(() => form.getByRole('listitem').allInnerTexts())
    .toEqual([
      'Type “Name⇥” into “Name”',
      'Type “Stay⇥” into “Nights”',
      'Type “2” into “Beds”',
      'Click “Add”',
      'Wait until “Name” is empty again',
      'Wait until “Beds” is empty again',
      'Read “Number” as “number”',
    ]);
  await form.getByLabel('Name', { exact: true }).fill('new guest');
  await form.getByLabel('Description').fill(MARKUP);
  await ui.button('Save').click();
  await ui.shows('Replace new guest?');
  expect((await api.get('/api/routines/new%20guest')).routine.steps).toMatchObject(LETTERS);
  await ui.button('Replace').click();
  await ui.shows(MARKUP, ui.page.getByRole('list', { name: 'Routines' }));

  await ui.button('Run…').click();
  await ui.page.getByLabel('Name', { exact: true }).fill('<b>{{Bo}}');
  await ui.page.getByLabel('Stay').fill('7');
  await ui.page.keyboard.press('Enter');
  await ui.shows('ran to its end', ownRunOf(ui));
  await ui.shows('102', ownRunOf(ui).getByRole('figure', { name: 'number' }));
  await expect
    .poll(() => guests.map((line) => JSON.parse(line)))
    .toEqual([
      ['Ada', '2', '2'],
      ['<b>{{Bo}}', '7', '2'],
    ]);
  const trace: Body[] = (await api.get('/api/trace')).entries;
  expect(trace.filter(({ routine }) => routine).map(({ who, what }) => `${who} ${what}`)).toEqual([
    'Local agent saved a routine',
    'Local agent read a routine',
    'You saved a routine',
    'Local agent ran steps',
  ]);
});

test('a step that cannot be saved is named', async ({ receiver, ui, api }) => {
  const steps = [
    { do: 'key', keys: 'a' },
    { do: 'click', x: 640, y: 400, frame: 'screen' },
  ];
  await api.post('/api/act', { title: receiver.title, steps, reply: 'none' });
  await ui.button('Save as routine', feedOf(ui).locator('> li', { hasText: 'at 640, 400' })).click();
  await ui.shows(/^Step 2 \(click at 640, 400\) cannot be saved: it aims at a point/);
  expect(await ui.button('Save').isDisabled()).toBe(true);
});

test("Stop ends the page's own run and an agent's, and a pause refuses the next", async ({ receiver, ui, api }) => {
  await api.post('/api/routines', { name: 'letters', title: receiver.title, steps: LETTERS });
  const panel = await ui.panel('Routines');
  await ui.button('Run…').click();
  await ui.button('Run').click();
  await ui.shows('Step 2 of 3: Wait until the window “Never” is open', ownRunOf(ui));
  await ui.button('Stop', ownRunOf(ui)).click();
  await ui.shows('stopped at step 2 of 3', ownRunOf(ui));
  await ui.shows('Agents are paused', panel);
  expect(await ui.button('Run').isDisabled()).toBe(true);
  const asPerson = await api.tryPost('/api/act', { routine: 'letters' }, { headers: { 'X-Takeover': '1' } });
  expect(asPerson).toMatchObject(refusal(400, 'INVALID_ARGUMENT'));

  await ui.button('Resume', panel).click();
  await ui.hasState('Live');
  const running = api.tryPost('/api/act', { routine: 'letters' });
  const others = panel.getByRole('region', { name: "Another caller's run" });
  await ui.shows('Step 2 of 3', others);
  await ui.button('Stop', others).click();
  expect(await running).toMatchObject(refusal(409, 'CANCELLED'));
  expect(await api.tryPost('/api/act', { routine: 'letters' })).toMatchObject(refusal(423, 'PAUSED'));
  expect((await receiver.settle()).text).toBe('aa');
});

test('the list follows the folder, shows a broken file, and removes after asking', async ({ ui, api, server }) => {
  const panel = await ui.panel('Routines');
  await ui.shows('No routine has been saved', panel);
  await api.post('/api/routines', { name: 'letters', steps: LETTERS });
  const broken = join(server.dataDir, 'routines', 'für später.json');
  await writeFile(broken, '{"steps":[{"do":"clack"}]}');
  await ui.shows(/cannot be used: Step 1/, panel);
  await ui.shows('letters', panel);
  await ui.button('Remove…').click();
  await ui.shows('Remove für später?');
  expect(await readFile(broken, 'utf8')).toContain('clack');
  await ui.button('Remove').click();
  await expect.poll(() => panel.locator('.name').allInnerTexts()).toEqual(['letters']);
  await expect(readFile(broken)).rejects.toMatchObject({ code: 'ENOENT' });
});
