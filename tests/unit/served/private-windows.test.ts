import { writeFile } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import type { WindowInfo } from '../../../src/platform/types.js';
import { refusal } from '../../support/api.js';
import { MIDDLE, serveInMemory } from './fixtures.js';

const PRIVATE = refusal(403, 'PRIVATE_WINDOW');
const PERSON = { headers: { 'X-Takeover': '1' } };
const INSIDE = 'region=200,200,16,16';

/** A password prompt has the focus, and nothing else is open. */
async function withPrompt(policy?: object) {
  const server = await serveInMemory({}, policy);
  server.desktop.windows = [{ ...(server.desktop.windows[0] as WindowInfo), className: 'Pinentry' }];
  return server;
}

const isBlack = async (jpeg: Buffer) => (await sharp(jpeg).raw().toBuffer()).every((byte) => byte < 8);

/** Gives a function that tells whether the newest whole frame is black. */
function watch(stream: IncomingMessage) {
  let bytes = Buffer.alloc(0);
  stream.on('data', (chunk) => {
    bytes = Buffer.concat([bytes, chunk]);
  });
  onTestFinished(() => void stream.destroy());
  return () => {
    const end = bytes.lastIndexOf('\r\n--frame');
    return isBlack(bytes.subarray(bytes.lastIndexOf('\r\n\r\n', end) + 4, end));
  };
}

test('the person in control sees and answers a password prompt, which no agent sees meanwhile', async () => {
  const { api, desktop } = await withPrompt();
  const agents = watch(await api.open('GET', `/api/stream?${INSIDE}`));
  const persons = watch(await api.open('GET', `/api/stream?${INSIDE}`, undefined, PERSON));
  await expect.poll(persons).toBe(true);
  expect(await api.tryPost('/api/key', { key: 'a' }, PERSON)).toMatchObject(PRIVATE);

  await api.post('/api/pause');
  await expect.poll(persons).toBe(false);
  expect(await isBlack(await api.get(`/api/screenshot?${INSIDE}`, PERSON))).toBe(false);
  expect(await isBlack(await api.get(`/api/screenshot?${INSIDE}`))).toBe(true);
  await expect.poll(agents).toBe(true);
  expect(await api.windows()).toEqual([]);
  await api.post('/api/mouse', { action: 'click', ...MIDDLE }, PERSON);
  await api.post('/api/key', { action: 'type', text: 'secret\n' }, PERSON);
  expect(desktop.typed).toBe('secret\n');

  await api.post('/api/resume');
  await expect.poll(persons).toBe(true);
  expect(await api.tryPost('/api/key', { key: 'a' })).toMatchObject(PRIVATE);
});

test('what the owner has named is kept from the person in control too', async () => {
  const { api } = await withPrompt({ private_windows: { title: 'Window 1' } });
  await api.post('/api/pause');
  expect(await isBlack(await api.get(`/api/screenshot?${INSIDE}`, PERSON))).toBe(true);
  expect(await api.tryPost('/api/key', { key: 'a' }, PERSON)).toMatchObject(PRIVATE);
});

test('a running stream follows a change to the policy', async () => {
  const { api, dataDir } = await serveInMemory();
  const showsBlack = watch(await api.open('GET', `/api/stream?${INSIDE}`));
  await expect.poll(showsBlack).toBe(false);
  await writeFile(join(dataDir, 'policy.json'), '{"only_windows": []}');
  await expect.poll(showsBlack).toBe(true);
});

test('a held key is let go when a private window takes the focus', async () => {
  const { api, desktop } = await serveInMemory();
  Object.assign(desktop.windows[1] as WindowInfo, { className: 'Pinentry' });
  await api.post('/api/key', { action: 'down', key: 'w' });
  desktop.focused = 2;
  await expect.poll(() => desktop.events).toEqual(['down KeyW', 'up KeyW']);
});

test('only_windows also confines launching and virtual desktops', async () => {
  const { api, desktop } = await serveInMemory({}, { only_windows: { process: 'absent' } });
  for (const request of [{ app: 'absent2' }, { url: 'http://127.0.0.1/' }]) {
    expect(await api.tryPost('/api/launch', request)).toMatchObject(refusal(403, 'FORBIDDEN'));
  }
  expect((await api.tryPost('/api/launch', { app: 'absent' })).body.error).toContain('not found');
  expect(await api.tryPost('/api/desktop', { action: 'create' })).toMatchObject(PRIVATE);
  expect(desktop.events).toEqual([]);
});

test('the token is not shown to a browser that is sent to its address', async () => {
  const { api } = await serveInMemory();
  expect(await api.tryGet('/token', { headers: { 'Sec-Fetch-Mode': 'navigate' } })).toMatchObject(
    refusal(403, 'FORBIDDEN'),
  );
});
