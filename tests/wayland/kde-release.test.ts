import { expect } from 'vitest';
import { locate, within } from '../conformance/check.js';
import { type Api, refusal } from '../support/api.js';
import { forThisTest } from '../support/fixtures.js';
import type { Receiver } from '../support/receiver.js';
import type { TestServer } from '../support/server.js';
import { kdeTest } from './support/fixtures.js';
import type { Kde } from './support/kde.js';

const test = kdeTest();
const STUCK = refusal(403, 'PERMISSION_REQUIRED', { error: expect.stringContaining('still be down') });
const NOT_ALLOWED = refusal(403, 'PERMISSION_REQUIRED');

async function holdCtrl({ session }: Kde, api: Api): Promise<Receiver> {
  const receiver = await session.receiver({ title: 'Receiver' });
  await api.post('/api/key', { action: 'down', key: 'ctrl' });
  await expect.poll(() => receiver.input).toEqual(['down Control']);
  return receiver;
}

async function stopSharing(kde: Kde, server: TestServer): Promise<void> {
  await kde.stopSharing(server);
  await expect.poll(() => server.api.tryGet('/api/screenshot')).toMatchObject(NOT_ALLOWED);
}

test('a key that Plasma 6 lifts as the only sharing ends is reported as let go', async ({ compositor, skip }) => {
  skip(compositor.plasma === 5, 'Plasma 5 lifts none');
  const server = await forThisTest(compositor.allowedServer());
  const receiver = await holdCtrl(compositor, server.api);
  await stopSharing(compositor, server);
  await expect.poll(() => receiver.input).toEqual(['down Control', 'up Control']);
  await server.api.post('/api/release_all');
  expect(await server.api.get('/api/held')).toMatchObject({ keys: [] });
});

test('nothing stays down after a crash, though another program has remote control', async ({ compositor }) => {
  await forThisTest(compositor.allowedServer());
  const { api, crash } = await forThisTest(compositor.allowedServer());
  const receiver = await holdCtrl(compositor, api);
  await api.post('/api/mouse', { action: 'down', ...within(await locate(api), 50, 50) });
  await expect.poll(() => receiver.input).toContain('down mouse:left');
  await crash();
  await expect.poll(() => receiver.input.slice(2)).toEqual(['up mouse:left', 'up Control']);
});

// These two come last, as they leave something down.
test('a button that is down as the sharing ends is not reported as let go', async ({ compositor, session }) => {
  const server = await forThisTest(compositor.allowedServer());
  const receiver = await session.receiver({ title: 'Receiver' });
  await server.api.post('/api/mouse', { action: 'down', ...within(await locate(server.api), 50, 50) });
  await expect.poll(() => receiver.input).toEqual(['down mouse:left']);
  await stopSharing(compositor, server);
  expect((await receiver.settle()).input).toEqual(['down mouse:left']);
  expect(await server.api.tryPost('/api/release_all')).toMatchObject(STUCK);
});

test('a key that stays down as the sharing ends is not reported as let go', async ({ compositor }) => {
  await forThisTest(compositor.allowedServer());
  const server = await forThisTest(compositor.allowedServer());
  const { api } = server;
  const receiver = await holdCtrl(compositor, api);
  const { hwnd } = await api.window('Receiver');
  await stopSharing(compositor, server);
  expect((await receiver.settle()).input).toEqual(['down Control']);
  expect(await api.tryPost('/api/release_all')).toMatchObject(STUCK);
  expect(await api.get('/api/held')).toMatchObject({ keys: ['ctrl'] });
  expect(await api.tryPost('/api/window', { hwnd, action: 'close' })).toMatchObject(NOT_ALLOWED);
});
