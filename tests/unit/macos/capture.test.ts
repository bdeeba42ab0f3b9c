import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { expect } from 'vitest';
import type { Pixels } from '../../../src/platform/types.js';
import { fakeTool, LONG_WAIT, listed, RETINA, signal, startMac, tempFolder, test } from './stand-in/mac.js';

/** A `screencapture` with a picture for each target argument. A pixel's red and green are its x and y in the picture. */
async function fakeCapture(pictures: Record<string, [width: number, height: number, blue: number]>) {
  const folder = tempFolder();
  for (const [target, [width, height, blue]] of Object.entries(pictures)) {
    const rgba = Array.from({ length: width * height }, (_, at) => [at % width, Math.floor(at / width), blue, 255]);
    await sharp(Buffer.from(rgba.flat()), { raw: { width, height, channels: 4 } }).toFile(
      join(folder, `${target}.png`),
    );
  }
  const screencapture = fakeTool(`
    mkdir '${folder}/busy' || exit 9
    echo "$@" >> '${folder}/calls'
    for argument; do target=$file; file=$argument; done
    cp "${folder}/$target.png" "$file"
    rmdir '${folder}/busy'`);
  return { tools: { screencapture }, calls: () => readFileSync(join(folder, 'calls'), 'utf8').trim().split('\n') };
}

function rgbAt({ data, stride }: Pixels, x: number, y: number): number[] {
  const start = y * stride + x * 4;
  return [...data.subarray(start, start + 3)].reverse();
}

const keep = (pixels: Pixels): Pixels => pixels;
const CORNER = { x: 0, y: 0, width: 20, height: 20 };

test('a region at odd pixels is cut exactly from whole points, and no file is left', async () => {
  const { tools, calls } = await fakeCapture({ '-R5,10,11,6': [22, 12, 200] });
  const pixels = await startMac({}, { tools }).screen.grab({ x: 11, y: 21, width: 20, height: 10 }, keep);
  expect(rgbAt(pixels, 0, 0)).toEqual([1, 1, 200]);
  expect(rgbAt(pixels, 19, 9)).toEqual([20, 10, 200]);
  expect(calls()).toEqual([expect.stringMatching(/^-x -tpng -R5,10,11,6 \//)]);
  expect(existsSync(dirname(calls()[0]?.split(' ').at(-1) ?? ''))).toBe(false);
});

test('displays of two scales make one picture, with black between', async () => {
  const { tools } = await fakeCapture({ '-R0,0,5,10': [10, 20, 200], '-R-10,5,10,10': [10, 10, 100] });
  const displays = [RETINA, { x: -1920, y: 5, width: 1920, height: 1080, scale: 1 }];
  const pixels = await startMac({ displays }, { tools }).screen.grab({ ...CORNER, x: -10 }, keep);
  expect(rgbAt(pixels, 9, 9)).toEqual([0, 0, 0]);
  expect(rgbAt(pixels, 9, 19)).toEqual([9, 9, 100]);
  expect(rgbAt(pixels, 19, 19)).toEqual([9, 19, 200]);
});

test('a picture at another resolution is scaled, and one of another shape is refused', async () => {
  const { tools } = await fakeCapture({ '-R0,0,10,10': [10, 10, 200], '-R0,0,20,10': [40, 40, 200] });
  const { screen } = startMac({}, { tools });
  expect(rgbAt(await screen.grab(CORNER, keep), 19, 19)).toEqual([9, 9, 200]);
  await expect(screen.grab({ ...CORNER, width: 40 }, keep)).rejects.toMatchObject({ code: 'CAPTURE_FAILED' });
});

test('captures never run at the same time', async () => {
  const { tools, calls } = await fakeCapture({ '-R0,0,10,10': [20, 20, 200] });
  const { screen } = startMac({}, { tools });
  await Promise.all(Array.from({ length: 6 }, () => screen.grab(CORNER, keep)));
  expect(calls()).toHaveLength(6);
});

test('without permission a valid picture of the wallpaper is not passed off as the screen', async () => {
  const { tools } = await fakeCapture({ '-R0,0,10,10': [20, 20, 200] });
  const windows = [
    listed(1, 88, [0, 0, 1280, 24], { kCGWindowName: 'Menubar', kCGWindowLayer: 24 }),
    listed(2, 300, [0, 24, 400, 300], { kCGWindowName: 'A window of the app that started us' }),
  ];
  const { screen } = startMac({ mayCapture: false, windows }, { tools });
  await expect(screen.grab(CORNER, keep)).rejects.toMatchObject({
    code: 'PERMISSION_REQUIRED',
    message: 'macOS has not given Claude the Screen Recording permission.',
  });
});

test.each([false, true])('capture works if the permission check wrongly says no (missing: %s)', async (incomplete) => {
  const { tools } = await fakeCapture({ '-R0,0,10,10': [20, 20, 200] });
  const windows = [listed(2, 500, [0, 24, 400, 300], { kCGWindowName: 'notes.txt' })];
  const { screen } = startMac({ mayCapture: false, windows }, { tools, incomplete });
  expect(rgbAt(await screen.grab(CORNER, keep), 3, 4)).toEqual([3, 4, 200]);
});

test.each([
  ['echo could not create image >&2; exit 1', 'could not create image'],
  ['exit 0', 'no usable picture'],
])('a tool that does `%s` is a named failure', async (script, message) => {
  const { screen } = startMac({}, { tools: { screencapture: fakeTool(script) } });
  await expect(screen.grab(CORNER, keep)).rejects.toMatchObject({
    code: 'CAPTURE_FAILED',
    message: expect.stringContaining(message),
  });
});

test("a window's picture has its size in pixels, out to the last corner", async () => {
  const { tools, calls } = await fakeCapture({ '-l7': [60, 40, 200] });
  const { windows } = startMac({ windows: [listed(7, 500, [100, 50, 30, 20])] }, { tools });
  const pixels = await windows.capture(7, 'frame', keep, signal);
  expect(pixels.rect).toEqual({ x: 200, y: 100, width: 60, height: 40 });
  expect(rgbAt(pixels, 59, 39)).toEqual([59, 39, 200]);
  expect(calls()[0]).toContain('-o -a -l7');
});

test('a capture that hangs can be cancelled', async () => {
  const started = join(tempFolder(), 'started');
  const tools = { screencapture: fakeTool(`touch '${started}'; exec sleep 600`) };
  const { windows } = startMac({ windows: [listed(7, 500, [100, 50, 30, 20])] }, { tools });
  const stop = new AbortController();
  const capture = windows.capture(7, 'frame', keep, stop.signal);
  await expect.poll(() => existsSync(started), LONG_WAIT).toBe(true);
  stop.abort(new Error('stopped'));
  await expect(capture).rejects.toThrow('stopped');
});
