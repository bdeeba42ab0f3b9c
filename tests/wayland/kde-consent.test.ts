import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ignore } from '../../src/util/async.js';
import { type Api, refusal } from '../support/api.js';
import { forThisTest } from '../support/fixtures.js';
import { startServer } from '../support/server.js';
import { until } from '../support/wait.js';
import { kdeTest } from './support/fixtures.js';
import { KdeDialog } from './support/kde-dialog.js';
import type { Session } from './support/session.js';

const PRESS = { action: 'press', key: 'a' };
const because = (words: string) => refusal(403, 'PERMISSION_REQUIRED', { error: expect.stringContaining(words) });

const test = kdeTest({ asks: true }).extend<{ dialog: KdeDialog }>({
  dialog: async ({ compositor, session, skip }, use) => {
    skip(compositor.plasma === 5, 'Plasma 5 shows no dialog here');
    const dialog = await KdeDialog.watch(session);
    await use(dialog);
    await dialog.close();
  },
});

const serve = ({ env }: Session, dataDir?: string) => forThisTest(startServer({ env, dataDir }));
const dataFolder = ({ folder }: Session): Promise<string> => mkdtemp(join(folder, 'data-'));

/** A request waits only so long for the person, who may be slow on a loaded machine. */
async function answer(api: Api, dialog: KdeDialog, button: 'Share' | 'Cancel') {
  const answered = until('the answer', async () => {
    const reply = await api.tryGet('/api/screenshot');
    return !reply.body?.error.includes('no answer yet') && reply;
  });
  return (await Promise.all([answered, dialog.press(button)]))[0];
}

test('asking about the desktop shows no dialog, and a refusal is not asked again', async ({ session, dialog }) => {
  const { api } = await serve(session);
  await api.get('/api/monitors');
  expect((await api.get('/api/capabilities')).limits.platform).toContain('consent at the first use: press Share');
  expect(await api.windows()).toEqual([]);

  expect(await answer(api, dialog, 'Cancel')).toMatchObject(because('refused'));
  expect(await api.tryPost('/api/key', PRESS)).toMatchObject(because('refused'));
  expect(await api.windows()).toEqual([]);
});

test('a server cannot answer its own dialog, and takes it down as it ends', async ({ session, dialog }) => {
  const other = await serve(session);
  const { api, close } = await serve(session);
  api.tryGet('/api/screenshot').catch(ignore);
  const { hwnd } = await api.window('Remote control requested');
  await until('the dialog', () => dialog.isOpen());
  const reply = await api.tryPost('/api/act', { hwnd, steps: [{ do: 'click', label: 'Share' }] });
  expect(reply).toMatchObject(because('no answer yet'));
  expect(reply.body.remediation).toBe('Ask the person at the desk to press Share, then retry.');
  expect(await dialog.isOpen()).toBe(true);
  await close();
  await expect.poll(() => other.api.windows()).toEqual([]);
});

test('a yes outlasts a restart, a crash and a change of scale', async ({ compositor, session, dialog }) => {
  const dataDir = await dataFolder(session);
  const first = await serve(session, dataDir);
  expect((await answer(first.api, dialog, 'Share')).status).toBe(200);
  await first.close();
  const second = await serve(session, dataDir);
  await second.api.get('/api/screenshot');
  await second.crash();

  const { api } = await serve(session, dataDir);
  const receiver = await session.receiver({ title: 'Receiver' });
  await api.post('/api/key', PRESS);
  await compositor.arrange(['0.scale.1.25']);
  await api.post('/api/key', PRESS);
  await expect.poll(() => receiver.text).toBe('aa');
});

test('a yes that was withdrawn is not remembered', async ({ compositor, session, dialog }) => {
  const dataDir = await dataFolder(session);
  const first = await serve(session, dataDir);
  await answer(first.api, dialog, 'Share');
  await compositor.stopSharing(first);
  await expect.poll(() => first.api.tryGet('/api/screenshot')).toMatchObject(because('stopped the sharing'));
  expect(await first.api.tryPost('/api/key', PRESS)).toMatchObject(because('stopped the sharing'));
  await first.close();
  expect(await answer((await serve(session, dataDir)).api, dialog, 'Cancel')).toMatchObject(because('refused'));
});
