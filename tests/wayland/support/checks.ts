/** What is checked in the same way on every compositor, beyond the conformance suite. */

import { mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { ignore } from '../../../src/util/async.js';
import { expectNear, locate, within } from '../../conformance/check.js';
import { type Api, refusal } from '../../support/api.js';
import { Picture, RECEIVER_CORNERS } from '../../support/picture.js';
import { descendants, isRunning } from '../../support/processes.js';
import type { TestServer } from '../../support/server.js';
import { withLongTimeouts } from '../../support/steps.js';
import { until } from '../../support/wait.js';
import type { Session } from './session.js';

const MANAGER = fileURLToPath(new URL('manager.py', import.meta.url));

export interface CheckContext {
  session: Session;
  api: Api;
}

export const HARD_TEXT = 'Spaß ğİı Привет 中文 🙂 {}@€';

/** The picture, the window list, window capture and the pointer must all count in the same, physical pixels. */
export async function checkPixelsAgree({ session, api }: CheckContext, scale: number): Promise<void> {
  const receiver = await session.receiver({ title: 'Scaled' });
  const client = await locate(api);
  expectNear({ x: client.width, y: client.height }, { x: 400 * scale, y: 300 * scale });
  const { hwnd, rect } = await api.window('Scaled');
  expect(Math.abs(rect[3] - client.y - client.height)).toBeLessThan(4 * scale);
  const picture = await Picture.decode(await api.get(`/api/window/capture?hwnd=${hwnd}&client=1`));
  expect(picture.corners()).toEqual(RECEIVER_CORNERS);

  const [from, to] = [within(client, 20 * scale, 30 * scale), within(client, 380 * scale, 280 * scale)];
  await api.post('/api/mouse', { action: 'drag', x1: from.x, y1: from.y, ...to });
  await until('the drop', () => receiver.of('button').length === 2);
  // GTK draws at the next whole scale, and reports in those pixels.
  const drawn = Math.ceil(scale);
  expectNear(receiver.of('button')[0], { x: 20 * drawn, y: 30 * drawn });
  expectNear(receiver.of('button')[1], { x: 380 * drawn, y: 280 * drawn });
}

export async function checkRelativeMotion({ session, api }: CheckContext): Promise<void> {
  const receiver = await session.receiver({ title: 'Game' });
  await locate(api);
  await api.post('/api/game', { action: 'start', sensitivity: 1 });
  await api.post('/api/game', { action: 'move', dx: 50, dy: -30 });
  await expect.poll(() => receiver.of('motion').at(-1)).toMatchObject({ x: 250, y: 120 });
  await api.post('/api/game', { action: 'stop' });
}

export async function checkClipboardIsShared({ session, api }: CheckContext): Promise<void> {
  await api.post('/api/clipboard', { text: HARD_TEXT });
  expect(await session.run('wl-paste', ['--no-newline'])).toBe(HARD_TEXT);
  session.launchForTest('wl-copy', ['--foreground', 'from another program ✓']);
  await expect.poll(async () => (await api.get('/api/clipboard')).text).toBe('from another program ✓');
}

export async function checkClipboardOutlives(session: Session, server: TestServer, ending: 'close' | 'crash') {
  await server.api.post('/api/clipboard', { text: `kept after a ${ending} ✓` });
  const started = descendants(server.pid);
  const pasted = () => session.run('wl-paste', ['--no-newline']);
  await expect.poll(pasted).toBe(`kept after a ${ending} ✓`);
  await server[ending]();
  await expect.poll(pasted).toBe(`kept after a ${ending} ✓`);
  session.launchForTest('wl-copy', ['--foreground', 'newer']);
  await expect.poll(() => started.filter(isRunning)).toEqual([]);
}

export async function checkPasswordIsConcealed({ session, api }: CheckContext, isKeptByDesktop = false): Promise<void> {
  const manager = await session.openWindow('Manager', [MANAGER]);
  await api.post('/api/key', { action: 'press', key: 'c' });
  const concealed = refusal(403, 'CLIPBOARD_CONCEALED');
  await expect.poll(() => api.tryGet('/api/clipboard')).toMatchObject(concealed);
  expect(await api.tryPost('/api/key', { action: 'type', text: 'a', method: 'paste' })).toMatchObject(concealed);
  expect(await session.run('wl-paste', ['--no-newline'])).toBe('hunter2');
  if (isKeptByDesktop) {
    await manager.close();
    await expect.poll(() => session.run('wl-paste', ['--list-types'])).toMatch(/^(?!.*Hint).*text/s);
    await expect.poll(() => api.tryGet('/api/clipboard')).toMatchObject(concealed);
  }
  await api.post('/api/clipboard', { text: 'plain' });
  expect(await api.get('/api/clipboard')).toMatchObject({ text: 'plain' });
}

export async function checkPasteRestoresPicture({ session, api }: CheckContext): Promise<void> {
  await writeFile(join(session.folder, 'picture'), 'not text');
  // On GNOME wl-copy and wl-paste each need the focus, so the copy must be done before a paste can take it away.
  await session.run('sh', ['-c', 'wl-copy --type image/png <picture >/dev/null 2>&1']);
  const picture = (): Promise<string | undefined> => session.run('wl-paste', ['--type', 'image/png']).catch(ignore);
  await until('the picture to be copied', picture);
  const form = await session.form();
  await api.post('/api/key', { action: 'type', text: HARD_TEXT, method: 'paste' });
  await expect.poll(() => form.text).toBe(HARD_TEXT);
  expect(await picture()).toBe('not text');
}

export async function checkUncollectedPasteFails({ session, api }: CheckContext): Promise<void> {
  await session.receiver({ title: 'Deaf' });
  const reply = await api.tryPost('/api/key', { action: 'type', text: 'lost', method: 'paste' });
  expect(reply).toMatchObject(refusal(409, 'INPUT_FAILED'));
}

/** Thousands of keys that it does not read would have the compositor end it. */
export async function checkFrozenProgramIsSpared({ session, api }: CheckContext): Promise<void> {
  const receiver = await session.receiver({ title: 'Frozen' });
  const typing = api.tryPost('/api/key', { action: 'type', text: 'abcdefghi '.repeat(1000), method: 'keys' });
  await until('typing to begin', () => receiver.text.length > 0);
  receiver.child.kill('SIGSTOP');
  const reply = await typing;
  receiver.child.kill('SIGCONT');
  expect(reply).toMatchObject(refusal(409, 'INPUT_FAILED', { error: expect.stringContaining('not responding') }));
  await expect.poll(() => receiver.text.length).toBe(reply.body.sent);
}

export async function checkCoveredWindowIsRefused({ session, api }: CheckContext, cover: () => Promise<unknown>) {
  await session.receiver({ title: 'Below' });
  const { hwnd } = await api.window('Below');
  await cover();
  await expect.poll(() => api.tryGet(`/api/window/capture?hwnd=${hwnd}`)).toMatchObject(refusal(409, 'CAPTURE_FAILED'));
}

/** A terminal that writes what is typed into it to a file. Gives a way to read that. */
export async function openTerminal({ session }: CheckContext): Promise<() => Promise<string | undefined>> {
  const typed = (): Promise<string | undefined> => readFile(join(session.folder, 'typed'), 'utf8').catch(ignore);
  session.launchForTest('foot', ['--title', 'Terminal', 'sh', '-c', 'exec cat >typed']);
  await until('the terminal', async () => (await typed()) === '');
  return typed;
}

/** Through accessibility, whose places Wayland makes relative to the window, and with a menu that is a window too. */
export async function checkLookAndAct(
  { session, api }: CheckContext,
  gtk: 3 | 4,
  variables?: NodeJS.ProcessEnv,
): Promise<void> {
  const form = await session.form(gtk, variables);
  const { hwnd } = await api.window('Order');
  await expect
    .poll(async () => (await api.post('/api/look', { hwnd })).elements)
    .toContainEqual(expect.objectContaining({ role: 'button', name: 'Save', box: expect.any(Array) }));
  expect(JSON.stringify(await api.post('/api/look', { hwnd }))).not.toContain('hunter2');
  const choose = gtk === 3 ? [{ do: 'select', label: 'Size', option: 'Large' }] : [];
  const { steps } = await api.post('/api/act', {
    hwnd,
    steps: withLongTimeouts([
      { do: 'type', label: 'Name', text: HARD_TEXT },
      ...choose,
      { do: 'click', label: 'Save' },
    ]),
  });
  expect(steps[0].outcome).toBe('confirmed');
  await expect.poll(() => form.text).toBe(`${HARD_TEXT} saved as ${gtk === 3 ? 'Large' : 'Small'}`);
}

export async function checkPopoversAreHit({ session, api }: CheckContext): Promise<void> {
  const menus = await session.menus();
  const { hwnd } = await api.window('Menus');
  const steps = [
    { do: 'select', label: 'Fruit', option: 'Banana' },
    { do: 'select', label: 'Colour', role: 'combobox', option: 'Blue' },
  ];
  await api.post('/api/act', { hwnd, steps: withLongTimeouts(steps) });
  await expect.poll(() => menus.text).toBe('BananaBlue');
}

export async function checkActInChromium({ session, api }: CheckContext): Promise<void> {
  const page = join(session.folder, 'page.html');
  const form = `<label>Name <input id="name"></label>
    <label>Size <select id="size"><option>Small</option><option>Large</option></select></label>
    <button onclick="document.title = 'Saved ' + [...document.querySelectorAll('[id]')].map((f) => f.value)">Save</button>`;
  await writeFile(page, `<meta charset="utf-8"><title>Page</title>${form}`);
  await session.chromium(page);
  const { hwnd } = await api.window('Page');
  await api.post('/api/act', { hwnd, steps: withLongTimeouts([{ do: 'click', label: 'Name' }]) });
  const refused = await api.tryPost('/api/key', { action: 'type', text: HARD_TEXT, method: 'keys' });
  expect(refused).toMatchObject(refusal(409, 'INPUT_FAILED', { sent: 0 }));
  const steps = [
    { do: 'type', text: HARD_TEXT },
    { do: 'select', label: 'Size', option: 'Large' },
    { do: 'click', label: 'Save' },
  ];
  await api.post('/api/act', { hwnd, steps: withLongTimeouts(steps) });
  expect((await api.window('Saved')).title).toContain(`Saved ${HARD_TEXT},Large`);
}

/** The receiver takes the title of our own page, which is private with no policy. */
export async function checkPrivateByDefault({ session, api }: CheckContext): Promise<void> {
  const page = await session.receiver({ title: 'Screen Control · 127.0.0.1:8745' });
  const screenshot = async (headers = {}) => Picture.decode(await api.get('/api/screenshot', { headers }));
  await api.post('/api/pause');
  const client = await until('the page', async () => (await screenshot({ 'X-Takeover': '1' })).findReceiver());
  await api.post('/api/resume');
  await expect.poll(async () => (await screenshot()).corners(client)).toEqual(Array(4).fill('black'));
  const click = { action: 'click', ...within(client, 20, 20) };
  expect(await api.tryPost('/api/mouse', click)).toMatchObject(refusal(403, 'PRIVATE_WINDOW'));
  expect(await api.tryPost('/api/key', { key: 'a' })).toMatchObject(refusal(403, 'PRIVATE_WINDOW'));
  expect(await api.windows()).toEqual([]);

  const form = await session.form();
  const steps = withLongTimeouts([{ do: 'type', label: 'Name', text: 'public' }]);
  await api.post('/api/act', { steps });
  await expect.poll(() => form.text).toBe('public');
  expect((await screenshot()).findReceiver()).toBeUndefined();
  expect((await page.settle()).input.filter((event) => event.startsWith('down'))).toEqual([]);
}

/** A data folder whose policy makes windows titled "Secret" private. */
export async function privatePolicy({ folder }: Session): Promise<string> {
  const dataDir = await mkdtemp(join(folder, 'data-'));
  await writeFile(join(dataDir, 'policy.json'), JSON.stringify({ private_windows: [{ title: 'Secret' }] }));
  return dataDir;
}
