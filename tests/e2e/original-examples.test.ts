/** Every example in the manual of the Python program that this one replaces, as its clients send it. */
import sharp from 'sharp';
import { expect } from 'vitest';
import { inputSoFar } from '../conformance/check.js';
import { MIDDLE, test } from '../support/fixtures.js';
import { Picture, RECEIVER_CORNERS } from '../support/picture.js';
import { until } from '../support/wait.js';

const describeImage = (image: Buffer) => sharp(image).metadata();

test('info, capabilities and the token', async ({ api }) => {
  const info = { ok: true, width: 1280, height: 800, ocr_available: true, failsafe: true, game_mode: false };
  expect(await api.get('/api/info')).toMatchObject({ ...info, monitor_count: 1, backend: 'linux', paused: false });
  expect(await api.get('/api/capabilities')).toMatchObject({
    ok: true,
    backend: 'linux',
    capabilities: { screen_capture: true, game_mode: true, ocr: 'optional' },
  });
  expect(await api.get('/api/monitors')).toMatchObject({
    count: 1,
    monitors: [{ id: 1, name: 'Monitor 1', left: 0, top: 0, width: 1280, height: 800, is_primary: true }],
  });
  const token = await api.get('/token', { headers: { 'x-auth-token': undefined } });
  expect(token).toEqual({ ok: true, token: api.token, type: 'session' });
  expect(api.token).toMatch(/^[0-9a-f]{48}$/);
});

test('screenshots and frames', async ({ api }) => {
  const jpeg = { format: 'jpeg', width: 1280, height: 800, hasAlpha: false };
  expect(await describeImage(await api.get('/api/screenshot'))).toMatchObject(jpeg);
  expect(await describeImage(await api.get('/api/screenshot?monitor=0'))).toMatchObject(jpeg);
  const region = await describeImage(await api.get('/api/screenshot?region=0,0,800,600'));
  expect(region).toMatchObject({ width: 800, height: 600 });

  const half = { width: 640, height: 400 };
  const frame = await api.get('/api/vision/frame?scale=0.5&gray=1&format=base64');
  expect(frame).toMatchObject({ ok: true, ...half });
  expect(await describeImage(Buffer.from(frame.b64, 'base64'))).toMatchObject({ ...half, channels: 1 });
  expect(await describeImage(await api.get('/api/vision/frame?scale=0.5&gray=1&quality=70'))).toMatchObject(half);
  // Quality is clamped, not refused.
  expect(await describeImage(await api.get('/api/vision/frame?quality=500'))).toMatchObject(jpeg);
});

test('the diff says where the screen changed', async ({ api, desktop }) => {
  const before = await api.get('/api/vision/frame?format=base64&quality=95');
  expect(await api.post('/api/vision/diff', { grab: 'gray' })).toMatchObject({
    changed: false,
    note: expect.any(String),
  });
  expect(await api.post('/api/vision/diff')).toMatchObject({ changed: false, changed_pct: 0, bbox: null, tiles: [] });

  await desktop.receiver({ title: 'Change', at: { x: 500, y: 300 } });
  const [left, top, right, bottom] = (await api.window('Change')).rect;
  const tile = { row: 3, col: 4, pct: 100, center: [720, 465] };
  await expect.poll(async () => (await api.post('/api/vision/diff')).tiles).toContainEqual(tile);
  for (const body of [{}, { b64_prev: before.b64 }]) {
    const diff = await api.post('/api/vision/diff', body);
    expect(diff).toMatchObject({ changed: true, bbox: [left, top, right - 1, bottom - 1] });
    expect(diff.changed_pct).toBeCloseTo(12.5, 0);
  }
});

test('the mouse', async ({ api, receiver }) => {
  await api.post('/api/mouse', { action: 'click', ...MIDDLE, button: 'left' });
  await api.post('/api/mouse', { action: 'click', button: 'right', ...MIDDLE });
  await api.post('/api/mouse', { action: 'scroll', clicks: -3 });
  await api.post('/api/mouse', { action: 'down', button: 'left' });
  await api.post('/api/mouse', { action: 'move', x: 700, y: 450, duration: 0.15 });
  await api.post('/api/mouse', { action: 'up', button: 'left' });
  await until('the last release', () => receiver.of('button').length === 6);
  const [left, right] = ['left', 'right'].map((button) => [`down mouse:${button}`, `up mouse:${button}`]);
  expect(receiver.input).toEqual([left, right, Array(3).fill('wheel 0,-1'), left].flat());
  expect(await api.get('/api/cursor')).toMatchObject({ x: 700, y: 450 });
});

test('the keyboard', async ({ api, receiver }) => {
  await api.post('/api/key', { action: 'press', key: 'enter' });
  await api.post('/api/key', { action: 'hotkey', keys: ['ctrl', 'c'] });
  await api.post('/api/key', { action: 'press', key: '1' });
  await api.post('/api/key', { action: 'press', key: 'e' });
  await api.post('/api/key', { action: 'type', text: 'Merhaba dünya' });
  const input = await inputSoFar(api, receiver);
  expect(input.slice(0, 6)).toEqual(['down Enter', 'up Enter', 'down Control', 'down c', 'up c', 'up Control']);
  expect(receiver.text).toBe('\n1eMerhaba dünya');
});

test('OCR of the screen, a region and a window', async ({ api, receiver }) => {
  const { hwnd } = await api.window(receiver.title);
  const inPlace = (value: number) => expect.closeTo(value, -1.5);
  const item = expect.objectContaining({
    text: 'Hello World',
    x: inPlace(801),
    y: inPlace(543),
    confidence: expect.any(Number),
  });
  const whole = await api.post('/api/ocr');
  expect(whole).toMatchObject({
    lines: expect.arrayContaining(['Hello World']),
    items: expect.arrayContaining([item]),
  });
  expect(whole.text).toBe(whole.lines.join('\n'));
  expect((await api.post('/api/ocr', { region: [700, 480, 200, 120] })).items).toEqual([item]);
  expect(await api.post('/api/ocr', { region: [0, 0, 800, 100] })).toMatchObject({ text: '', lines: [], items: [] });
  expect((await api.get(`/api/window/capture?hwnd=${hwnd}&ocr=1`)).text).toContain('Hello World');
});

test('listing, capturing and closing a window', async ({ api, receiver }) => {
  const [window] = await api.windows();
  const listed = { title: 'Receiver', process: 'python3', pid: receiver.child.pid, focused: true, desktop: 1 };
  expect(window).toMatchObject({ ...listed, rect: [500, 300, expect.any(Number), expect.any(Number)] });
  const { hwnd } = await api.window('Receiver');
  await api.post('/api/window', { hwnd, action: 'focus' });
  expect(await api.get(`/api/window/input-mode?hwnd=${hwnd}`)).toMatchObject({ hwnd, mode: 'focused' });
  expect(await api.get(`/api/window/children?hwnd=${hwnd}`)).toMatchObject({ children: expect.any(Array) });

  const png = await api.get(`/api/window/capture?hwnd=${hwnd}`);
  expect(await describeImage(png)).toMatchObject({ format: 'png', hasAlpha: false });
  const picture = await Picture.decode(png);
  expect(picture.corners(picture.findReceiver())).toEqual(RECEIVER_CORNERS);

  const closed = await api.post('/api/window', { action: 'close', hwnd, expect_title: 'Receiver' });
  expect(closed).toMatchObject({ ok: true, closed: expect.any(Boolean), title: 'Receiver' });
  await until('it to close', () => receiver.ended);
});

test('typing into a background window', async ({ api, desktop, receiver }) => {
  const { hwnd } = await api.window(receiver.title);
  const front = await desktop.receiver({ title: 'Front', at: { x: 20, y: 20 } });
  expect(await api.get(`/api/window/input-mode?hwnd=${hwnd}`)).toMatchObject({ mode: 'postmessage' });
  const reply = await api.post('/api/window/post', { hwnd, action: 'type', text: 'Hello from background!' });
  expect(reply).toMatchObject({ chars: 22, mode: 'background' });
  await expect.poll(() => receiver.text).toBe('Hello from background!');
  expect((await front.settle()).input).toEqual([]);
});

test('virtual desktops', async ({ api }) => {
  expect(await api.post('/api/desktop', { action: 'switch', number: 2 })).toMatchObject({ switched: 2 });
  const { desktops } = await api.get('/api/desktops');
  await api.post('/api/desktop', { action: 'switch', number: 1 });
  expect(desktops).toEqual([1, 2, 3, 4].map((number) => ({ number, name: expect.any(String), current: number === 2 })));
});

test('game mode, held input and release_all', async ({ api, receiver, person }) => {
  const started = await api.post('/api/game', { action: 'start', sensitivity: 12 });
  expect(started).toMatchObject({
    center: [expect.any(Number), expect.any(Number)],
    sensitivity: 12,
    note: expect.any(String),
  });
  await api.post('/api/game', { action: 'move', dx: 50, dy: 0 });
  await api.post('/api/game', { action: 'move', dx: 0, dy: 30 });
  await api.post('/api/key', { action: 'down', key: 'w' });
  await api.post('/api/key', { action: 'down', key: 'shift' });
  await api.post('/api/mouse', { action: 'down', button: 'left' });
  expect(await api.post('/api/game', { action: 'heartbeat' })).toMatchObject({ game_mode: true });
  expect(await api.get('/api/held')).toMatchObject({
    ...{ keys: ['shift', 'w'], buttons: ['left'], game_mode: true },
    ...{ idle_seconds: expect.any(Number), watchdog_count: 0, last_watchdog: null },
  });
  expect(await person.down()).toHaveLength(3);
  await api.post('/api/key', { action: 'up', key: 'w' });
  await expect.poll(() => receiver.input).toContain('up w');

  const released = await api.post('/api/release_all');
  expect(released).toMatchObject({ released: expect.arrayContaining(['shift', 'mouse:left']), game_stopped: true });
  expect(await person.down()).toEqual([]);
  expect(await api.post('/api/release_all')).toEqual({ ok: true, released: [] });
  expect(await api.post('/api/game', { action: 'stop' })).toMatchObject({ released: [] });
});

test('the MCP port answers a liveness probe, and the API describes itself', async ({ api, server }) => {
  const health = await fetch(new URL('/health', server.mcp_url));
  expect(await health.json()).toEqual({ ok: true, service: 'screen-control-mcp' });
  const { openapi, paths } = await api.get('/api/openapi.json');
  expect(openapi).toEqual(expect.stringMatching(/^3\./));
  expect(Object.keys(paths)).toEqual(
    expect.arrayContaining(['/api/mouse', '/api/stream', '/api/window/post', '/api/pause']),
  );
});
