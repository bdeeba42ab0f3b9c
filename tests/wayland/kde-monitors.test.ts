import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { expectNear } from '../conformance/check.js';
import { forThisTest } from '../support/fixtures.js';
import { Picture, RECEIVER_CORNERS } from '../support/picture.js';
import { startServer } from '../support/server.js';
import { until } from '../support/wait.js';
import * as checks from './support/checks.js';
import { kdeTest } from './support/fixtures.js';

const test = kdeTest({
  flags: ['--output-count', '2', '--scale', '2', '--width', '640', '--height', '480'],
  monitors: ['0.scale.2', '1.scale.2', '1.position.640,0'],
});

/** A window that is put on a monitor must show in that one's picture, and get a click aimed by the picture. */
async function checkEachMonitor({ session, api }: checks.CheckContext): Promise<void> {
  const receiver = await session.receiver({ title: 'Receiver' });
  const { hwnd } = await api.window('Receiver');
  for (const { id, left, scale } of (await api.get('/api/monitors')).monitors) {
    await api.post('/api/window', { hwnd, action: 'move', x: left + 100, y: 100 });
    const client = await until(`it to show on monitor ${id}`, async () => {
      const picture = await Picture.decode(await api.get(`/api/screenshot?monitor=${id}&quality=95`));
      const found = picture.findReceiver();
      return (
        found && Math.abs(found.x - 100) < 10 && picture.corners(found).join() === RECEIVER_CORNERS.join() && found
      );
    });
    receiver.clear();
    await api.post('/api/mouse', { action: 'click', x: left + client.x + 40 * scale, y: client.y + 20 * scale });
    // GTK draws at the next whole scale, and reports in those pixels.
    expectNear(await until('the click', () => receiver.of('button')[0]), {
      x: 40 * Math.ceil(scale),
      y: 20 * Math.ceil(scale),
    });
  }
}

// First, while nothing else has KWin draw.
test('a picture comes though the first frame of a still screen is lost', async ({ session }) => {
  // The key only gets the consent. A picture of it would use up the first frame.
  const { api } = await forThisTest(startServer({ env: session.env, args: ['--no-trace-pictures'] }));
  await api.post('/api/key', { action: 'press', key: 'shift' });
  await writeFile(join(session.folder, 'drop-frames'), '');
  const picture = api.tryGet('/api/screenshot');
  await until('a frame to be lost', () => existsSync(join(session.folder, 'dropped')));
  await rm(join(session.folder, 'drop-frames'));
  expect((await picture).status).toBe(200);
});

test('pictures, windows and the pointer agree at 200%', ({ session, api }) =>
  checks.checkPixelsAgree({ session, api }, 2));

test('each of two like monitors shows its own picture and takes its own clicks', ({ session, api }) =>
  checkEachMonitor({ session, api }));

test('a click lands just across the edge between them, also from a corner', async ({ session, api }) => {
  const receiver = await session.receiver({ title: 'Receiver' });
  const { hwnd } = await api.window('Receiver');
  await api.post('/api/window', { hwnd, action: 'move', x: 1280, y: 0 });
  const client = await until('it to show on the second monitor', async () =>
    (await Picture.decode(await api.get('/api/screenshot?monitor=2&quality=95'))).findReceiver(),
  );
  for (const y of [400, 4]) {
    receiver.clear();
    await api.post('/api/mouse', { action: 'move', x: 1270, y });
    await api.post('/api/mouse', { action: 'click', x: 1280 + client.x + 20, y: client.y + 20 });
    expectNear(await until('the click', () => receiver.of('button')[0]), { x: 20, y: 20 });
  }
});

test('pictures and clicks agree after the monitors change places and scale while they are shared', async ({
  compositor,
  session,
  api,
}) => {
  await compositor.arrange(['0.scale.1.25', '1.scale.1.25', '0.position.1024,0', '1.position.0,0']);
  await expect
    .poll(async () => (await api.get('/api/monitors')).monitors)
    .toMatchObject([{ scale: 1.25 }, { scale: 1.25 }]);
  await checkEachMonitor({ session, api });
});

test('pictures and clicks agree on monitors of different scales', async ({ compositor, session, api }) => {
  await compositor.arrange(['0.scale.1', '1.scale.2', '0.position.0,0', '1.position.1280,0']);
  await expect.poll(async () => (await api.get('/api/monitors')).monitors).toMatchObject([{ scale: 1 }, { scale: 2 }]);
  await checkEachMonitor({ session, api });
});
