import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { readState } from '../../../src/platform/x11/keyboard/xkb.js';
import { fakeInput, keyEvent } from '../../../src/platform/x11/wire/devices.js';
import { refusal } from '../../support/api.js';
import { forThisTest, test } from '../../support/fixtures.js';
import { startServer } from '../../support/server.js';
import { until } from '../../support/wait.js';
import { open } from './editors.js';
import { connectTo, freeze, keymaps, PHYSICAL_KEYBOARD, setLayout } from './x-server.js';

const LEFT_CONTROL = 37;
const CAPS_LOCK_BIT = 2;
const type = (text: string, more: object = {}) => ({ action: 'type', text, method: 'keys', ...more });
/** Different characters, far more than there are spare keys. */
const ideographs = (count: number): string =>
  String.fromCodePoint(...Array.from({ length: count }, (_, index) => 0x4e00 + index));

test('a layout that only the physical keyboard has neither garbles text nor is lost', async ({
  desktop,
  api,
  receiver,
  person,
}) => {
  await setLayout(desktop, '-device', PHYSICAL_KEYBOARD, 'fr');
  await person.press('Shift_L');
  const [, , french] = await keymaps(desktop);
  await api.post('/api/key', type('////azqw 你好'));
  expect((await receiver.settle()).text).toBe('////azqw 你好');
  await until('the French keymap', async () => (await keymaps(desktop))[2] === french);
});

test('accents and capitals survive a held Shift and Caps Lock, which stays on', async ({
  desktop,
  api,
  receiver,
  person,
}) => {
  const x = await connectTo(desktop);
  await person.press('Caps_Lock');
  await api.post('/api/key', { action: 'down', key: 'shift' });
  await api.post('/api/key', type('Spaß øÀÉ ğİı'));
  await api.post('/api/key', { action: 'up', key: 'shift' });
  const { locked } = await readState(x);
  await person.press('Caps_Lock');
  expect((await receiver.settle()).text).toBe('Spaß øÀÉ ğİı');
  expect(locked).toBe(CAPS_LOCK_BIT);
});

test('every borrowed key goes down and up once', async ({ api, receiver }) => {
  await api.post('/api/key', type('é🙁中'));
  const keys = (await receiver.settle()).of('key');
  expect(receiver.text).toBe('é🙁中');
  expect(keys.map(({ down }) => down)).toEqual([true, false, true, false, true, false]);
});

test('a modifier that someone else holds stops text before it becomes shortcuts', async ({
  desktop,
  server: { api, dataDir },
  receiver,
}) => {
  // Otherwise the text would wait for them.
  await writeFile(join(dataDir, 'policy.json'), '{ "yield": false }');
  onTestFinished(() => writeFile(join(dataDir, 'policy.json'), '{}'));
  const x = await connectTo(desktop);
  await fakeInput(x, [keyEvent(LEFT_CONTROL, true)]);
  const reply = await api.tryPost('/api/key', type('quit'));
  await fakeInput(x, [keyEvent(LEFT_CONTROL, false)]);
  expect(reply).toMatchObject(refusal(409, 'INPUT_FAILED', { sent: 0 }));
  expect((await receiver.settle()).input).toEqual(['down Control', 'up Control']);
});

test('a change of layout right after typing is followed, and not undone', async ({ desktop, api, receiver }) => {
  await setLayout(desktop, 'fr');
  const french = await keymaps(desktop);
  await setLayout(desktop, 'us');
  await api.post('/api/key', type('aq中'));
  await receiver.settle();
  await setLayout(desktop, 'fr');
  await api.post('/api/key', type('aq中'));
  expect((await receiver.settle()).text).toBe('aq中aq中');
  await until('the French keymap', async () => (await keymaps(desktop)).join() === french.join());
});

test('shortcuts and keys that the layout lacks still arrive', async ({ desktop, api, receiver }) => {
  await setLayout(desktop, 'ru');
  await api.post('/api/key', { action: 'hotkey', keys: ['ctrl', 'c'] });
  await api.post('/api/key', { action: 'press', key: 'f13' });
  expect((await receiver.settle()).input).toEqual([
    'down Control',
    'down c',
    'up c',
    'up Control',
    'down F13',
    'up F13',
  ]);
});

test('text for a frozen xterm stops with a count, and what was sent arrives exactly', async ({ desktop, api }) => {
  const editor = await open.xterm(desktop, api);
  const text = ideographs(150);
  await api.post('/api/key', type(text.slice(0, 3)));
  const thaw = freeze(editor.pid);
  const reply = await api.tryPost('/api/key', type(text));
  thaw();
  expect(reply).toMatchObject(refusal(409, 'INPUT_FAILED', { error: expect.stringContaining('not responding') }));
  await api.post('/api/key', type(text.slice(reply.body.sent)));
  await editor.expectMore(text.slice(0, 3) + text);
});

test('after SIGKILL in the middle of a text, the keymap and Caps Lock are as before', async ({
  desktop,
  receiver,
  person,
}) => {
  const x = await connectTo(desktop);
  const server = await forThisTest(startServer({ env: desktop.env }));
  await setLayout(desktop, 'us');
  const before = await keymaps(desktop);
  await person.press('Caps_Lock');
  const typing = server.api.tryPost('/api/key', type(ideographs(2000), { interval: 0.05 })).catch(() => 'cut off');
  await until('the first characters', () => receiver.text.length > 2);
  expect(await keymaps(desktop)).not.toEqual(before);
  await server.crash();
  expect(await typing).toBe('cut off');
  await until('the old keymap', async () => (await keymaps(desktop)).join() === before.join());
  await until('Caps Lock', async () => (await readState(x)).locked === CAPS_LOCK_BIT);
  await person.press('Caps_Lock');
  expect(ideographs(2000).startsWith((await receiver.settle()).text)).toBe(true);
});

test("another program's keyboard grab counts as losing the focus", async ({ desktop, api, receiver }) => {
  const { hwnd } = await api.window(receiver.title);
  const x = await connectTo(desktop);
  const launcher = x.newId();
  await x.call('CreateWindow', launcher, x.root, 0, 0, 400, 30, 0, 0, 0, 0, { overrideRedirect: 1 });
  await x.call('MapWindow', launcher);
  expect(await x.call('GrabKeyboard', launcher, 0, 0, 1, 1)).toBe(0);
  expect(await api.tryPost('/api/key', type('secret', { expect_hwnd: hwnd }))).toMatchObject(
    refusal(409, 'FOCUS_MISMATCH'),
  );
});

test('keys do not overtake the click before them', async ({ desktop, api, receiver }) => {
  const other = await desktop.receiver({ title: 'Other', at: { x: 20, y: 40 } });
  for (let round = 0; round < 5; round++) {
    await api.post('/api/mouse', { action: 'click', x: 640, y: 400 });
    await api.post('/api/key', type('a'));
    await api.post('/api/mouse', { action: 'click', x: 100, y: 120 });
    await api.post('/api/key', type('b'));
  }
  expect([(await receiver.settle()).text, (await other.settle()).text]).toEqual(['aaaaa', 'bbbbb']);
});
