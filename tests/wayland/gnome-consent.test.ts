import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { type Api, refusal } from '../support/api.js';
import { forThisTest } from '../support/fixtures.js';
import { startServer } from '../support/server.js';
import { until } from '../support/wait.js';
import { checkPixelsAgree, HARD_TEXT, privatePolicy } from './support/checks.js';
import { gnomeTest as test } from './support/fixtures.js';

const PRESS = { action: 'press', key: 'a' };
const because = (words: string) => refusal(403, 'PERMISSION_REQUIRED', { error: expect.stringContaining(words) });

/** A request waits only so long for the person, who may be slow on a loaded machine. */
function answered(api: Api) {
  return until('the answer', async () => {
    const reply = await api.tryGet('/api/screenshot');
    return !reply.body?.error.includes('no answer yet') && reply;
  });
}

test('asking about the desktop shows no dialog, and a refusal is not asked again', async ({ compositor, session }) => {
  const { api } = await forThisTest(startServer({ env: session.env }));
  await api.get('/api/info');
  await api.windows();
  await api.post('/api/launch', { app: 'true' });
  expect((await api.get('/api/trace')).entries.at(-1)).toMatchObject({ action: 'launch', outcome: 'ok' });
  expect((await api.get('/api/capabilities')).limits.platform).toContain('asks for consent');
  expect(await compositor.person.seesDialog()).toBe(false);

  const [reply] = await Promise.all([answered(api), compositor.person.answer('refuse')]);
  expect(reply).toMatchObject(because('refused'));
  expect(await api.tryPost('/api/key', PRESS)).toMatchObject(because('refused'));
  expect(await api.tryGet('/api/clipboard')).toMatchObject(because('refused'));
  expect((await api.get('/api/capabilities')).capabilities).toMatchObject({ screen_capture: false, clipboard: false });
  expect(await compositor.person.seesDialog()).toBe(false);
});

test('sharing only the screen allows pictures, and no input, clipboard or closing', async ({ compositor, session }) => {
  const { api } = await forThisTest(startServer({ env: session.env }));
  const [reply] = await Promise.all([answered(api), compositor.person.answer('view only')]);
  expect(reply.status).toBe(200);
  await session.receiver({ title: 'Receiver' });
  const { hwnd } = await api.window('Receiver');
  const viewOnly = because('not the keyboard and mouse');
  expect(await api.tryPost('/api/key', PRESS)).toMatchObject(viewOnly);
  expect(await api.tryGet('/api/clipboard')).toMatchObject(viewOnly);
  expect(await api.tryPost('/api/window', { hwnd, action: 'close' })).toMatchObject(viewOnly);
  const { capabilities } = await api.get('/api/capabilities');
  expect(capabilities).toMatchObject({ screen_capture: true, keyboard_control: false, mouse_control: false });
});

test('stopping the sharing ends pictures and input, and lifts what was held', async ({ compositor, session }) => {
  const { api } = await forThisTest(compositor.allowedServer());
  const receiver = await session.receiver({ title: 'Receiver' });
  await api.post('/api/key', { action: 'down', key: 'ctrl' });
  await until('Ctrl to go down', () => receiver.input.includes('down Control'));
  await compositor.person.stopSharing();
  await expect.poll(() => api.tryGet('/api/screenshot')).toMatchObject(because('stopped the sharing'));
  expect(await api.tryPost('/api/key', PRESS)).toMatchObject(because('stopped the sharing'));
  await expect.poll(() => receiver.input).toContain('up Control');
  await api.post('/api/release_all');
  expect(await api.get('/api/held')).toMatchObject({ keys: [] });
});

test('a paste works when nothing has ever been copied', async ({ compositor, session }) => {
  const { api } = await forThisTest(compositor.allowedServer());
  const form = await session.form();
  await api.post('/api/key', { action: 'type', text: HARD_TEXT, method: 'paste' });
  await expect.poll(() => form.text).toBe(HARD_TEXT);
  expect(await api.get('/api/clipboard')).toMatchObject({ text: '' });
});

test('a restarted server is let in unasked where the portal remembers', async ({ compositor, session }) => {
  const dataDir = await mkdtemp(join(session.folder, 'data-'));
  await (await compositor.allowedServer(dataDir)).close();
  const remembers = await compositor.remembersConsent();
  for (let start = 0; start < 2; start++) {
    const server = await forThisTest(startServer({ env: session.env, dataDir }));
    const [reply] = await Promise.all([answered(server.api), remembers || compositor.person.answer('allow')]);
    expect(reply.status).toBe(200);
    const receiver = await session.receiver({ title: 'Receiver' });
    await server.api.post('/api/key', PRESS);
    await expect.poll(() => receiver.text).toBe('a');
    await server.api.post('/api/clipboard', { text: 'shared' });
    await Promise.all([receiver.close(), server.close()]);
  }
});

test('a clipboard that the person kept back is neither read nor written', async ({ compositor, session, skip }) => {
  skip(!(await compositor.offersClipboardChoice()), 'this dialog has no switch for the clipboard');
  const { api } = await forThisTest(startServer({ env: session.env }));
  await Promise.all([answered(api), compositor.person.answer('allow but for the clipboard')]);
  expect(await api.tryGet('/api/clipboard')).toMatchObject(because('not shared its clipboard'));
  expect(await api.tryPost('/api/clipboard', { text: 'no' })).toMatchObject(because('not shared its clipboard'));
});

test("after a crash of GNOME's part of the portal, a key that is answered arrives", async ({ compositor, session }) => {
  const { api } = await forThisTest(compositor.allowedServer());
  const receiver = await session.receiver({ title: 'Receiver' });
  await compositor.crashPortal();
  await until('the key to be taken', async () => (await compositor.allowing(api.tryPost('/api/key', PRESS))).body.ok);
  await expect.poll(() => receiver.text).toBe('a');
});

test('a private window that has no accessibility tree does not pass unchecked', async ({ compositor, session }) => {
  const { api } = await forThisTest(compositor.allowedServer(await privatePolicy(session)));
  const receiver = await session.receiver({ title: 'Receiver' });
  await expect.poll(async () => (await api.tryGet('/api/screenshot')).status).toBe(200);
  session.launchForTest('foot', ['--title', 'Secret']);
  await until('the terminal to take the focus', () => !receiver.focused);
  expect(await api.tryGet('/api/screenshot')).toMatchObject(refusal(403, 'PRIVATE_WINDOW'));
  expect(await api.tryPost('/api/key', PRESS)).toMatchObject(refusal(403, 'PRIVATE_WINDOW'));
});

// The scale is set first, as GNOME ends a session when it changes how it scales.
test('pictures, windows and the pointer agree at a fractional scale', async ({ compositor, session }) => {
  await compositor.set('mutter', 'experimental-features', "['scale-monitor-framebuffer']");
  await until('the scale to be allowed', () =>
    compositor.person.setScale(1.25).then(
      () => true,
      () => false,
    ),
  );
  const { api } = await forThisTest(compositor.allowedServer());
  await checkPixelsAgree({ session, api }, 1.25);
});
