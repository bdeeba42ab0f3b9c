import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { test } from '../support/fixtures.js';
import { windowWithTree } from './tree.js';

const timeout = 40;
const here = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

test('in Tk, a field is replaced, and a tall one is found by its caption', async ({ desktop, api, needs }) => {
  await needs('wish');
  desktop.launch('wish', [here('form.tcl')]);
  const { hwnd } = await api.window('Tk form');
  const steps = [
    { do: 'type', label: 'Name', text: 'new', replace: true, timeout },
    { do: 'type', label: 'Notes', text: ' word', timeout },
    { do: 'key', keys: 'f2' },
  ];
  await api.post('/api/act', { hwnd, steps, reply: 'none' });
  expect((await api.window('Tk form:')).title).toBe('Tk form: new, last word');
});

test('in GTK 4, what lies in a popover is hit', async ({ desktop, api }) => {
  desktop.launch('env', ['GSK_RENDERER=cairo', '/usr/bin/python3', here('popovers.py')]);
  const hwnd = await windowWithTree(api, 'Popovers:', /combobox/);
  const act = (...steps: object[]) => api.post('/api/act', { hwnd, steps, reply: 'none' });
  const { steps } = await act({ do: 'select', label: 'Country', role: 'combobox', option: 'Turkey', timeout });
  expect(steps[0].outcome).toBe('confirmed');
  await act({ do: 'select', label: 'More', option: 'Export', timeout });
  await expect.poll(async () => (await api.window('Popovers:')).title).toBe('Popovers: Turkey export');
});

test.for([
  ['popovers.py', 'Popovers:'],
  ['rows.py', 'Rows:'],
] as const)('in %s, an open list still tells its choice', async ([program, title], { desktop, api }) => {
  desktop.launch('env', ['GSK_RENDERER=cairo', '/usr/bin/python3', here(program)]);
  const hwnd = await windowWithTree(api, title, /combobox "Country" ="Choose"/);
  const steps = [
    { do: 'click', label: 'Country', role: 'combobox', timeout },
    { do: 'move', label: 'Turkey', timeout },
  ];
  await api.post('/api/act', { hwnd, steps, reply: 'none' });
  const { text } = await api.post('/api/look', { hwnd });
  expect(text).toMatch(/combobox "Country" ="Choose".*"Turkey"/s);
});

test('in libadwaita, a row and a menu are chosen from, and a password stays one', async ({ desktop, api }) => {
  desktop.launch('env', ['GSK_RENDERER=cairo', '/usr/bin/python3', here('rows.py')]);
  const hwnd = await windowWithTree(api, 'Rows:', /combobox/);
  const steps = [
    { do: 'select', label: 'Country', option: 'Turkey', timeout },
    { do: 'type', label: 'Passphrase', text: 'hunter2', timeout },
    { do: 'key', keys: 'enter' },
    { do: 'select', label: 'More', option: 'Export', timeout },
  ];
  await api.post('/api/act', { hwnd, steps, reply: 'none' });
  await expect.poll(async () => (await api.window('Rows:')).title).toBe('Rows: Turkey 7 export');
  expect(JSON.stringify(await api.post('/api/look', { hwnd }))).not.toMatch(/hunter2|●/);
});

test('in Qt, text from beyond the layout is typed, and a long list is chosen from', async ({ desktop, api }) => {
  desktop.launch('/usr/bin/python3', [here('qt_form.py')]);
  const hwnd = await windowWithTree(api, 'Qt form:', /listbox "Rows"/);
  const steps = [
    { do: 'type', label: 'Name', text: 'Ayşe 😀', timeout },
    { do: 'select', label: 'Rows', option: 'Row 50', timeout },
  ];
  const reply = await api.post('/api/act', { hwnd, steps, reply: 'none' });
  expect(reply.steps).toMatchObject([{ outcome: 'confirmed' }, { outcome: 'confirmed' }]);
  await expect.poll(async () => (await api.window('Qt form:')).title).toBe('Qt form: Ayşe 😀, Row 50');
});
