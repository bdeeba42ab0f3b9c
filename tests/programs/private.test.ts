import { expect } from 'vitest';
import { type Api, type ListedWindow, refusal } from '../support/api.js';
import { test } from '../support/fixtures.js';
import { Picture } from '../support/picture.js';
import { until } from '../support/wait.js';
import { launchFirefox } from './firefox.js';

const PRIVATE = refusal(403, 'PRIVATE_WINDOW');
const PERSON = { headers: { 'X-Takeover': '1' } };

/** Waits for a window that only the person in control is shown. */
async function findAsPerson(api: Api, isIt: (window: ListedWindow) => boolean): Promise<ListedWindow> {
  await api.post('/api/pause');
  const window = await until('the window', async () => (await api.get('/api/windows', PERSON)).windows.find(isIt));
  await api.post('/api/resume');
  return window;
}

async function expectPrivate(api: Api, { hwnd, pid, rect: [left, top, right, bottom] }: ListedWindow): Promise<void> {
  const middle = { x: Math.round((left + right) / 2), y: Math.round((top + bottom) / 2) };
  expect((await api.windows()).map((window) => window.hwnd)).not.toContain(hwnd);
  expect((await Picture.decode(await api.get('/api/screenshot'))).colourAt(middle)).toBe('black');
  expect((await api.post('/api/look', { screen: true })).elements).toEqual([]);
  expect(await api.tryPost('/api/look', { hwnd })).toMatchObject(PRIVATE);
  expect(await api.tryPost('/api/mouse', { action: 'click', ...middle })).toMatchObject(PRIVATE);
  expect(await api.tryPost('/api/key', { key: 'a' })).toMatchObject(PRIVATE);
  expect(await api.tryPost('/api/window', { action: 'kill', pid })).toMatchObject(refusal(403, 'PROCESS_PROTECTED'));
}

test('KeePassXC is private with no policy', async ({ desktop, api, needs }) => {
  await needs('keepassxc');
  desktop.launch('keepassxc');
  await expectPrivate(api, await findAsPerson(api, ({ process, focused }) => process === 'keepassxc' && focused));
});

test('a password prompt is kept from the agent, and the person in control answers it', async ({
  desktop,
  api,
  needs,
}) => {
  await needs('pinentry-gtk-2');
  const answer = desktop.run('sh', ['-c', 'echo GETPIN | pinentry-gtk-2']);
  await expectPrivate(
    api,
    await findAsPerson(api, ({ process, focused }) => process.startsWith('pinentry') && focused),
  );
  // It has grabbed the keyboard, so it would get what is typed into another window too.
  desktop.mousepad();
  await api.post('/api/window', { action: 'focus', hwnd: (await api.window('Mousepad')).hwnd });
  expect(await api.tryPost('/api/key', { action: 'type', text: 'stray' })).toMatchObject(PRIVATE);
  await api.post('/api/pause');
  await api.post('/api/key', { action: 'type', text: 'hunter2\n' }, PERSON);
  await api.post('/api/resume');
  expect(await answer).toContain('D hunter2\n');
});

test('our page is private in Firefox, also when an agent switches to its tab', async ({
  desktop,
  api,
  person,
  needs,
}) => {
  await needs('firefox-esr');
  await launchFirefox(desktop, api.url);
  const page = await findAsPerson(api, ({ title, focused }) => title.startsWith('Screen Control · ') && focused);
  await expectPrivate(api, page);
  await person.press('Control_L', 't');
  await until('another tab', async () => (await api.windows()).some(({ hwnd }) => hwnd === page.hwnd));
  expect((await api.post('/api/look', { hwnd: page.hwnd })).text).not.toMatch(/Resume|Create key/);
  await api.tryPost('/api/act', { hwnd: page.hwnd, steps: [{ do: 'key', keys: 'alt+1' }], reply: 'none' });
  await until('the page', async () => (await api.windows()).length === 0);
  await expectPrivate(api, page);
});
