import { expect } from 'vitest';
import { Region } from '../../../src/platform/x11/capture/regions.js';
import { drawnSince, screenRevision } from '../../../src/platform/x11/capture/revision.js';
import { u16, u32 } from '../../../src/platform/x11/wire/bytes.js';
import type { XConnection } from '../../../src/platform/x11/wire/connection.js';
import { COMPOSITE, XFIXES } from '../../../src/platform/x11/wire/extensions.js';
import { type Api, refusal } from '../../support/api.js';
import { forThisTest, test } from '../../support/fixtures.js';
import { Picture, RECEIVER_CORNERS } from '../../support/picture.js';
import { startServer } from '../../support/server.js';
import { until } from '../../support/wait.js';
import { connectTo, freeze, startBareServer } from './x-server.js';

const [CREATE_GC, CHANGE_GC, FILL_RECTANGLES, FOREGROUND, REDIRECT_WINDOW, SET_WINDOW_SHAPE] = [55, 56, 70, 4, 1, 21];

const capture = (api: Api, hwnd: number) => api.tryGet(`/api/window/capture?hwnd=${hwnd}&client=1`);
const corners = async (api: Api, hwnd: number) => (await Picture.decode((await capture(api, hwnd)).bytes)).corners();

/** A white popup over the whole screen. */
/** A window of one colour in the top-left corner, which no manager moves. */
async function showPatch(x: XConnection, backgroundPixel: number, width: number, height = width): Promise<number> {
  const id = x.newId();
  await x.call('CreateWindow', id, x.root, 0, 0, width, height, 0, 0, 0, 0, { overrideRedirect: 1, backgroundPixel });
  await x.call('MapWindow', id);
  return id;
}

async function coverScreen(desktop: { env: NodeJS.ProcessEnv }): Promise<void> {
  await showPatch(await connectTo(desktop), 0xffffff, 1280, 800);
}

test('a covered terminal is read by OCR, and again after its text changes', async ({ desktop, api }) => {
  const script = 'echo; echo " Invoice total"; read -r _; clear; echo; echo " Payment received"; read -r _';
  desktop.launch('xterm', [
    '-fa',
    'Monospace',
    '-fs',
    '16',
    '-geometry',
    '30x6',
    '-title',
    'Covered',
    '-e',
    'sh',
    '-c',
    script,
  ]);
  const { hwnd } = await api.window('Covered');
  await coverScreen(desktop);
  const shows = async (words: string) =>
    (await api.get(`/api/window/capture?hwnd=${hwnd}&client=1&ocr=1`)).text.includes(words);
  await until('the first text', () => shows('Invoice total'));
  await api.post('/api/window/post', { hwnd, action: 'key', key: 'enter', mode: 'background' });
  await until('the second text', () => shows('Payment received'));
  expect(await shows('Invoice')).toBe(false);
});

test('the first picture of a covered window is its own, also after a resize and partly off the screen', async ({
  desktop,
  api,
  receiver,
}) => {
  const { hwnd } = await api.window(receiver.title);
  await coverScreen(desktop);
  expect(await corners(api, hwnd)).toEqual(RECEIVER_CORNERS);
  await api.post('/api/window', { action: 'move', hwnd, x: 900, y: 500, width: 600, height: 500 });
  expect(await corners(api, hwnd)).toEqual(RECEIVER_CORNERS);
});

test('a frozen, covered window is an error and not a picture of its cover', async ({ desktop, api, receiver }) => {
  const { hwnd, pid } = await api.window(receiver.title);
  await coverScreen(desktop);
  const thaw = freeze(pid);
  expect(await capture(api, hwnd)).toMatchObject(refusal(409, 'CAPTURE_FAILED'));
  thaw();
  expect(await corners(api, hwnd)).toEqual(RECEIVER_CORNERS);
});

test("a covered window's holes do not show what lies beneath it", async ({ desktop, api }) => {
  const x = await connectTo(desktop);
  const fixes = await XFIXES.require(x);
  await showPatch(x, 0xff0000, 64);
  const [holed, leftHalf] = [await showPatch(x, 0x0000ff, 64), x.newId()];
  await fixes.send(Region.Create, u32(leftHalf), u16(0, 0, 32, 64));
  for (const kind of [Region.BOUNDING, Region.CLIP]) await fixes.send(SET_WINDOW_SHAPE, u32(holed, kind, 0, leftHalf));
  expect(await corners(api, holed)).toEqual(['blue', 'black', 'blue', 'black']);
  await showPatch(x, 0xffffff, 16);
  expect(await corners(api, holed)).toEqual(['blue', 'black', 'blue', 'black']);
});

test('a window that is minimised, on another desktop or gone has no stale picture', async ({ api, receiver }) => {
  const { hwnd } = await api.window(receiver.title);
  const failure = (words: string) => refusal(409, 'CAPTURE_FAILED', { error: expect.stringContaining(words) });
  await api.post('/api/window', { action: 'minimize', hwnd });
  await until('the window to be hidden', async () => (await capture(api, hwnd)).status !== 200);
  expect(await capture(api, hwnd)).toMatchObject(failure('minimised'));
  await api.post('/api/window', { action: 'focus', hwnd });

  const { created } = await api.post('/api/desktop', { action: 'create' });
  await api.post('/api/desktop', { action: 'switch', number: created });
  await until('the window to be hidden', async () => (await capture(api, hwnd)).status !== 200);
  expect(await capture(api, hwnd)).toMatchObject(failure('another desktop'));
  await api.post('/api/desktop', { action: 'switch', number: 1 });

  await receiver.close();
  await until('the window to go', async () => (await api.windows()).length === 0);
  expect((await capture(api, hwnd)).body).toMatchObject({ ok: false, code: 'WINDOW_NOT_FOUND' });
});

test('a screenshot shows what was drawn just before it, by whatever means, also to callers at once', async ({
  desktop,
  api,
}) => {
  const x = await connectTo(desktop);
  const seen = async () =>
    (await Picture.decode((await api.tryGet('/api/screenshot?region=0,0,16,16')).bytes)).colourAt({ x: 8, y: 8 });
  const expectColour = async (name: string) =>
    expect(await Promise.all([seen(), seen(), seen()])).toEqual([name, name, name]);
  const colours = Array.from({ length: 10 }, () => Object.entries({ red: 0xff0000, blue: 0x0000ff })).flat();
  const below = await showPatch(x, 0xffff00, 64);
  for (const [name, pixel] of colours) {
    const above = await showPatch(x, pixel, 32);
    await expectColour(name);
    await x.call('DestroyWindow', above);
    await expectColour('yellow');
  }

  // A window with memory of its own reaches the screen only in a second step.
  await (await COMPOSITE.require(x)).send(REDIRECT_WINDOW, u32(below, 0));
  const brush = x.newId();
  await x.send('CreateGC', CREATE_GC, 0, [u32(brush, below, 0)]);
  for (const [name, pixel] of colours) {
    await x.send('ChangeGC', CHANGE_GC, 0, [u32(brush, FOREGROUND, pixel)]);
    await x.send('PolyFillRectangle', FILL_RECTANGLES, 0, [u32(below, brush), u16(0, 0, 64, 64)]);
    await expectColour(name);
  }
});

test('a diff and a whole screenshot see each change, and none between them', async ({ folder }) => {
  const server = await startBareServer(folder);
  const { api } = await forThisTest(startServer({ env: server.env }));
  const x = await connectTo(server);
  const diff = () => api.post('/api/vision/diff', { grab: 'gray' });
  await diff();
  for (const [name, backgroundPixel] of Object.entries({ red: 0xff0000, blue: 0x0000ff, yellow: 0xffff00 })) {
    expect(await diff()).toMatchObject({ changed: false, changed_pct: 0, bbox: null, tiles: [] });
    await showPatch(x, backgroundPixel, 64);
    expect((await Picture.decode(await api.get('/api/screenshot'))).colourAt({ x: 8, y: 8 })).toBe(name);
    expect(await api.post('/api/vision/diff')).toMatchObject({ changed: true, bbox: [0, 0, 63, 63] });
    expect(await diff()).toMatchObject({ changed: true, bbox: [0, 0, 63, 63] });
  }
});

test('the revision of a virtual screen stands still until something is drawn, and tells where', async ({ folder }) => {
  const server = await startBareServer(folder);
  const x = await connectTo(server);
  const first = await screenRevision(x);
  expect([typeof first, await screenRevision(x)]).toEqual(['number', first]);
  const revisions = [first];
  for (const [width, height] of [
    [60, 10],
    [20, 40],
  ] as const) {
    await showPatch(x, 0xff0000, width, height);
    revisions.push(await screenRevision(x));
  }
  expect(revisions.map((revision) => drawnSince(revision as number))).toEqual([
    { x: 0, y: 0, width: 60, height: 40 },
    { x: 0, y: 0, width: 20, height: 40 },
    undefined,
  ]);
});
