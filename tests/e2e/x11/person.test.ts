/** What belongs to the person at the desk: their keys, their buttons, their focus and their pointer. */
import { expect, onTestFinished } from 'vitest';
import { getNumbers } from '../../../src/platform/x11/wire/properties.js';
import { checkNudgedClick } from '../../conformance/nudge.js';
import { refusal } from '../../support/api.js';
import { forThisTest, MIDDLE, test } from '../../support/fixtures.js';
import { needs } from '../../support/needs.js';
import { startServer } from '../../support/server.js';
import { until } from '../../support/wait.js';
import { connectTo, secondSeatDevices, setLayout } from './x-server.js';

const PAUSE_KEYS = ['Control_L', 'Alt_L', 'Shift_L', 'p'];

test('a physical Ctrl+Alt+Shift+P pauses and resumes, and ours does not', async ({ api, receiver, person }) => {
  const paused = async (): Promise<boolean> => (await api.get('/api/held')).paused;
  await api.tryPost('/api/key', { action: 'hotkey', keys: ['ctrl', 'alt', 'shift', 'p'] });
  await receiver.settle();
  expect(await paused()).toBe(false);
  await person.press(...PAUSE_KEYS);
  await until('the pause', paused);
  expect(await api.tryPost('/api/key', { key: 'a' })).toMatchObject(refusal(423, 'PAUSED'));
  await person.press(...PAUSE_KEYS);
  await until('the end of the pause', async () => !(await paused()));
});

test('the pause keys work under a layout without a P', async ({ desktop, api, person }) => {
  await setLayout(desktop, 'ru');
  await person.press('Control_L', 'Alt_L', 'Shift_L', 'Cyrillic_ze');
  await until('the pause', async () => (await api.get('/api/held')).paused);
});

test('game mode keeps the pointer in the window until a physical Esc', async ({ api, receiver, person }) => {
  const { rect } = await api.window(receiver.title);
  await api.post('/api/game', { action: 'start', sensitivity: 1 });
  await api.post('/api/game', { action: 'move', dx: 2000, dy: -2000 });
  const { x, y } = await person.pointer();
  expect(x).toBeGreaterThan(rect[2] - 10);
  expect(x).toBeLessThan(rect[2]);
  expect(y).toBeGreaterThanOrEqual(rect[1]);
  await api.post('/api/key', { key: 'esc' });
  await receiver.settle();
  expect(await api.get('/api/held')).toMatchObject({ game_mode: true });

  await person.press('Escape');
  await until('the end of game mode', async () => !(await api.get('/api/held')).game_mode);
  await api.post('/api/mouse', { x: 1200, y: 700 });
  expect(await person.pointer()).toEqual({ x: 1200, y: 700 });
});

test('a hand that nudges the mouse does not shift a click', ({ api, receiver, person }) =>
  checkNudgedClick(api, receiver, (to) => person.moveMouse(to)));

test('with swapped buttons and a reversed wheel, left is still the primary button', async ({
  desktop,
  api,
  receiver,
}) => {
  await desktop.run('xmodmap', ['-e', 'pointer = 3 2 1 5 4']);
  onTestFinished(async () => void (await desktop.run('xmodmap', ['-e', 'pointer = default'])));
  await api.post('/api/mouse', { action: 'click', ...MIDDLE });
  await api.post('/api/mouse', { action: 'scroll', clicks: 1 });
  await until('the wheel', () => receiver.of('wheel').length > 0);
  expect(receiver.input).toEqual(['down mouse:left', 'up mouse:left', 'wheel 0,1']);
});

test('background clicks and hotkeys arrive once, and leave focus, pointer and devices as they were', async ({
  desktop,
  api,
  receiver,
  person,
}) => {
  const x = await connectTo(desktop);
  const front = await desktop.receiver({ title: 'In front', at: { x: 20, y: 40 } });
  const [{ hwnd }, { hwnd: focused }] = [await api.window(receiver.title), await api.window(front.title)];
  await person.moveMouse({ x: 1100, y: 700 });
  const click = await api.post('/api/window/post', { hwnd, action: 'click', x: 30, y: 40, mode: 'background' });
  expect(click).toMatchObject({ outcome: 'sent' });
  await api.post('/api/window/post', { hwnd, action: 'hotkey', keys: ['ctrl', 'k'], mode: 'background' });
  await person.press('z');

  expect((await receiver.settle()).input).toEqual([
    'down mouse:left',
    'up mouse:left',
    'down Control',
    'down k',
    'up k',
    'up Control',
  ]);
  expect(receiver.of('button')[0]).toMatchObject({ x: 30, y: 40 });
  expect((await front.settle()).input).toEqual(['down z', 'up z']);
  expect(await person.pointer()).toEqual({ x: 1100, y: 700 });
  await until('the second seat to go', async () => (await secondSeatDevices(x)).length === 0);
  expect(await getNumbers(x, x.root, '_NET_ACTIVE_WINDOW')).toEqual([focused]);
});

test('a background click on a covered window, or a key for a minimised one, is refused', async ({
  desktop,
  api,
  receiver,
}) => {
  const cover = await desktop.receiver({ title: 'Cover', at: { x: 500, y: 300 } });
  const { hwnd } = await api.window(receiver.title);
  const post = (more: object) => api.tryPost('/api/window/post', { hwnd, mode: 'background', ...more });
  expect(await post({ action: 'click', x: 30, y: 40 })).toMatchObject(refusal(409, 'BACKGROUND_UNSUPPORTED'));
  await api.post('/api/window', { action: 'minimize', hwnd });
  expect(await post({ action: 'type', text: 'a' })).toMatchObject(refusal(409, 'BACKGROUND_UNSUPPORTED'));
  expect([...(await cover.settle()).input, ...(await receiver.settle()).input]).toEqual([]);
});

test('the second seat is removed after SIGKILL', async ({ desktop, receiver }) => {
  const x = await connectTo(desktop);
  const server = await forThisTest(startServer({ env: desktop.env }));
  const { hwnd } = await server.api.window(receiver.title);
  await desktop.receiver({ title: 'In front' });
  const body = { hwnd, action: 'type', text: 'abc '.repeat(2500), mode: 'background' };
  const typing = server.api.tryPost('/api/window/post', body).catch(() => 'cut off');
  await until('the first characters', () => receiver.text.length > 0);
  expect(await secondSeatDevices(x)).not.toEqual([]);
  await server.crash();
  await typing;
  await until('the second seat to go', async () => (await secondSeatDevices(x)).length === 0);
});

test('a locked screen refuses input, which would be taken for a password', async ({
  desktop,
  api,
  receiver,
  skip,
  task,
}) => {
  await needs({ skip, task }, 'i3lock');
  const locker = desktop.launch('i3lock', ['--nofork']);
  const press = () => api.tryPost('/api/key', { key: 'shift' });
  await until('the lock', async () => (await press()).status !== 200);
  expect(await api.tryPost('/api/key', { action: 'type', text: 'hello' })).toMatchObject(
    refusal(423, 'SESSION_LOCKED'),
  );
  await locker.stop();
  await until('the end of the lock', async () => (await press()).status === 200);
  expect((await receiver.settle()).text).toBe('');
});
