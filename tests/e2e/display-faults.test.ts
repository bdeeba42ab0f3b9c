import { randomInt } from 'node:crypto';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { newCookie, writeAuthority, xvfbArguments } from '../../src/sandbox/desktop/x-server.js';
import { DependentProcess } from '../../src/util/dependent-process.js';
import type { Size } from '../../src/util/geometry.js';
import { refusal } from '../support/api.js';
import { forThisTest, test } from '../support/fixtures.js';
import { Picture } from '../support/picture.js';
import { commandLine, descendants } from '../support/processes.js';
import { NO_DESKTOP, startServer } from '../support/server.js';
import { LONG_TYPING } from '../support/typing.js';
import { until } from '../support/wait.js';

test('the server fails cleanly while the display is away, and works when it returns', async ({ folder }) => {
  // A low number would be taken by another test as soon as it fell free.
  const env = { ...NO_DESKTOP, DISPLAY: `:${randomInt(2000, 20_000)}`, XAUTHORITY: join(folder, 'Xauthority') };
  await writeAuthority(env.XAUTHORITY, newCookie(), env.DISPLAY.slice(1));
  const startDisplay = async (size: Size): Promise<DependentProcess> => {
    const xvfb = new DependentProcess('Xvfb', xvfbArguments(size, env.XAUTHORITY, env.DISPLAY), { env });
    onTestFinished(() => xvfb.stop());
    await xvfb.firstLine();
    return xvfb;
  };
  const { api } = await forThisTest(startServer({ env }));
  const unavailable = refusal(501, 'BACKEND_UNAVAILABLE', { remediation: expect.any(String) });
  expect(await api.tryGet('/api/screenshot')).toMatchObject(unavailable);
  expect((await api.get('/api/capabilities')).capabilities).toMatchObject({ screen_capture: false });

  const first = await startDisplay({ width: 640, height: 480 });
  await api.post('/api/key', { action: 'down', key: 'shift' });
  const typing = api.tryPost('/api/key', LONG_TYPING);
  const stream = (await api.open('GET', '/api/stream')).resume();
  onTestFinished(() => void stream.destroy());
  // Typing lifts it. One that was still down could not be released while the display is away.
  await expect.poll(() => api.get('/api/held')).toMatchObject({ keys: [] });
  await first.stop();
  expect(await typing).toMatchObject(unavailable);
  expect(await api.tryGet('/api/windows')).toMatchObject(unavailable);
  await api.post('/api/release_all');

  await startDisplay({ width: 800, height: 600 });
  expect(await Picture.decode(await api.get('/api/screenshot'))).toMatchObject({ width: 800, height: 600 });
  await api.post('/api/mouse', { x: 700, y: 500 });
  expect(await api.get('/api/held')).toMatchObject({ keys: [] });
});

test('a change of resolution is followed', async ({ api, desktop, needs }) => {
  await needs('xrandr');
  const size = async (): Promise<number> => (await Picture.decode(await api.get('/api/screenshot'))).width;
  expect(await size()).toBe(1280);
  await desktop.run('xrandr', '--newmode small 0 800 800 800 800 600 600 600 600'.split(' '));
  await desktop.run('xrandr', ['--addmode', 'screen', 'small']);
  await desktop.run('xrandr', ['--output', 'screen', '--mode', 'small']);
  expect(await size()).toBe(800);
  expect(await api.tryPost('/api/mouse', { x: 900, y: 100 })).toMatchObject(refusal(400, 'INVALID_ARGUMENT'));
  await desktop.run('xrandr', ['--output', 'screen', '--mode', '1280x800']);
  expect(await size()).toBe(1280);
});

test('OCR works again after its process has crashed', async ({ api, server, receiver }) => {
  const read = () => api.tryPost('/api/ocr', { region: [700, 480, 200, 120] });
  await receiver.settle();
  await expect.poll(async () => (await read()).body.text).toBe('Hello World');
  const engine = await until('OCR', () => descendants(server.pid).find((pid) => commandLine(pid).includes('/ocr/')));
  process.kill(engine, 'SIGSTOP');
  const interrupted = api.tryPost('/api/ocr');
  await api.post('/api/release_all');
  process.kill(engine, 'SIGKILL');
  // The request either met the dying process, or came late enough to start a new one.
  expect([undefined, 'OPERATION_FAILED']).toContain((await interrupted).body.code);
  expect((await read()).body.text).toBe('Hello World');
});

test('under Wayland, X is not used, and the capabilities explain the limit', async ({ desktop }) => {
  const { api } = await forThisTest(startServer({ env: { ...desktop.env, XDG_SESSION_TYPE: 'wayland' } }));
  const { capabilities, limits } = await api.get('/api/capabilities');
  expect(capabilities.screen_capture).toBe(false);
  expect(JSON.stringify(limits)).toMatch(/wayland/i);
  expect(await api.tryGet('/api/screenshot')).toMatchObject({ status: 501, body: { ok: false } });
});
