/** X servers that die, stall, change or lack things. None has a window manager. */
import { randomInt } from 'node:crypto';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { newCookie, writeAuthority } from '../../../src/sandbox/desktop/x-server.js';
import { poll } from '../../../src/util/async.js';
import { type Api, refusal } from '../../support/api.js';
import { forThisTest, test } from '../../support/fixtures.js';
import { Picture, RECEIVER_CORNERS } from '../../support/picture.js';
import { openGtkReceiver } from '../../support/receiver.js';
import { startServer } from '../../support/server.js';
import { until } from '../../support/wait.js';
import { type BareServer, freeze, startBareServer } from './x-server.js';

const PERSON = fileURLToPath(new URL('../../support/person.py', import.meta.url));

const serve = async ({ env }: Pick<BareServer, 'env'>): Promise<Api> => (await forThisTest(startServer({ env }))).api;
const screenshot = async (api: Api, query = ''): Promise<Picture> =>
  Picture.decode(await api.get(`/api/screenshot${query}`));
const openReceiver = ({ env }: BareServer, title = 'Receiver', at = { x: 20, y: 20 }) =>
  forThisTest(openGtkReceiver(env, { title, at }));

async function expectReceiverShown(api: Api, monitor = 1, offset = 0): Promise<void> {
  const [left, top, right, bottom] = (await api.window('Receiver')).rect;
  const rect = { x: left - offset, y: top, width: right - left, height: bottom - top };
  const corners = async () => (await screenshot(api, `?monitor=${monitor}`)).corners(rect);
  await until('the receiver in a screenshot', async () => (await corners()).join() === RECEIVER_CORNERS.join());
}

test('when the X server dies, requests fail by name, and all works once it is back', async ({ folder }) => {
  // Far above the lowest free number, which another test's Xvfb would take while ours is down.
  const startHigh = () => startBareServer(folder, [], `:${randomInt(1000, 30_000)}`);
  const first = await startHigh().catch(startHigh);
  const api = await serve(first);
  const receiver = await openReceiver(first);
  await api.post('/api/window', { action: 'focus', hwnd: (await api.window('Receiver')).hwnd });
  const typing = api.tryPost('/api/key', { action: 'type', text: '你好'.repeat(1000), interval: 0.02 });
  await until('the first characters', () => receiver.text.length > 0);
  await first.xvfb.stop();
  expect(await typing).toMatchObject(refusal(501, 'BACKEND_UNAVAILABLE'));
  expect(await api.tryGet('/api/screenshot')).toMatchObject(refusal(501, 'BACKEND_UNAVAILABLE'));
  expect((await api.get('/api/capabilities')).capabilities).toMatchObject({ screen_capture: false });

  const second = await startBareServer(folder, [], first.env.DISPLAY);
  const again = await openReceiver(second);
  await api.post('/api/window', { action: 'focus', hwnd: (await api.window('Receiver')).hwnd });
  await api.post('/api/key', { action: 'type', text: 'Back 你好' });
  expect((await again.settle()).text).toBe('Back 你好');
  await expectReceiverShown(api);
  await until('a physical key to be heard again', async () => {
    await api.post('/api/game', { action: 'start' });
    await second.launch('/usr/bin/python3', [PERSON, 'keys', '+Escape', '-Escape']).ended;
    return poll(async () => !(await api.get('/api/held')).game_mode, { timeoutMs: 1000 });
  });
});

test('a stopped X server gives a timeout, and is used again once it runs', async ({ folder }) => {
  const display = await startBareServer(folder);
  const api = await serve(display);
  await screenshot(api);
  const thaw = freeze(display.xvfb.pid);
  const replies = await Promise.all([api.tryGet('/api/screenshot'), api.tryGet('/api/windows')]);
  thaw();
  for (const reply of replies) expect(reply).toMatchObject(refusal(504, 'OPERATION_TIMEOUT'));
  expect(await screenshot(api)).toMatchObject({ width: 800, height: 600 });
});

test('a wrong cookie is named as the cause', async ({ folder }) => {
  const { env } = await startBareServer(folder);
  await writeAuthority(join(folder, 'wrong'), newCookie());
  const api = await serve({ env: { ...env, XAUTHORITY: join(folder, 'wrong') } });
  const error = expect.stringContaining('MIT-MAGIC-COOKIE');
  expect(await api.tryGet('/api/screenshot')).toMatchObject(refusal(501, 'BACKEND_UNAVAILABLE', { error }));
});

test('two monitors, and then a smaller screen, are followed', async ({ folder }) => {
  const display = await startBareServer(folder);
  const xrandr = (args: string) => display.launch('xrandr', args.split(' ')).ended;
  const api = await serve(display);
  const receiver = await openReceiver(display, 'Receiver', { x: 310, y: 20 });
  await xrandr('--setmonitor left 300/80x600/160+0+0 screen');
  await xrandr('--setmonitor *right 500/130x600/160+300+0 none');
  expect((await api.get('/api/monitors')).monitors).toMatchObject([
    { id: 1, left: 300, width: 500, is_primary: true },
    { id: 2, left: 0, width: 300, is_primary: false },
  ]);
  await expectReceiverShown(api, 1, 300);
  await api.post('/api/mouse', { action: 'click', x: 350, y: 70 });
  expect((await receiver.settle()).of('button')[0]).toMatchObject({ x: 40, y: 50 });

  await xrandr('--delmonitor left --delmonitor right');
  await xrandr('--output screen --off --fb 640x480');
  expect(await screenshot(api)).toMatchObject({ width: 640, height: 480 });
  expect(await api.tryPost('/api/mouse', { x: 700, y: 100 })).toMatchObject(refusal(400, 'INVALID_ARGUMENT'));
});

test('pictures are right at 16 bits, with no shared memory and no RandR', async ({ folder }) => {
  const display = await startBareServer(folder, '-screen 0 801x600x16 -extension MIT-SHM -extension RANDR'.split(' '));
  const api = await serve(display);
  await openReceiver(display);
  await expectReceiverShown(api);
});

test('with no window manager, windows are focused, moved and closed, and the rest is refused', async ({ folder }) => {
  const display = await startBareServer(folder);
  const api = await serve(display);
  const [receiver, other] = [await openReceiver(display), await openReceiver(display, 'Other')];
  const { hwnd, pid } = await api.window('Receiver');
  expect(pid).toBe(receiver.child.pid);
  await api.post('/api/window', { action: 'move', hwnd, x: 100, y: 50, width: 500, height: 400 });
  await api.post('/api/window', { action: 'focus', hwnd });
  await api.post('/api/key', { action: 'type', text: 'hello', expect_hwnd: hwnd });
  expect(await api.window('Receiver')).toMatchObject({ rect: [100, 50, 600, 450], focused: true });
  expect([(await receiver.settle()).text, (await other.settle()).text]).toEqual(['hello', '']);

  expect(await api.tryPost('/api/window', { action: 'maximize', hwnd })).toMatchObject(
    refusal(409, 'OPERATION_FAILED'),
  );
  expect(await api.tryGet('/api/desktops')).toMatchObject(refusal(503, 'DESKTOPS_UNAVAILABLE'));
  await api.post('/api/window', { action: 'close', hwnd });
  await until('the receiver to end', () => receiver.ended);
});
