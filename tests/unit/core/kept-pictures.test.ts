import fc from 'fast-check';
import sharp from 'sharp';
import { expect, test, vi } from 'vitest';
import type { Backend, Pixels } from '../../../src/platform/types.js';
import type { Rect } from '../../../src/util/geometry.js';
import { Camera } from '../../../src/vision/camera.js';
import { encodeJpeg } from '../../../src/vision/codec.js';
import type { Cover } from '../../../src/vision/covers.js';
import { scaledSize } from '../../../src/vision/fit.js';
import { type Capture, KeptPicture } from '../../../src/vision/kept-picture.js';
import { KeptStrips } from '../../../src/vision/kept-strips.js';
import { blacken, copyPixels, pastePixels } from '../../../src/vision/pixels.js';
import { toRaster } from '../../../src/vision/raster.js';

const SEED = { seed: 20_270_101 };
/** Three strips. */
const SCREEN = { x: 0, y: 0, width: 800, height: 720 };
const WORD = { x: 300, y: 300, width: 60, height: 20 };
const QUALITY = 80;
const never = new AbortController().signal;

function noise(rect: Rect, seed: number): Pixels {
  const words = new Uint32Array(rect.width * rect.height);
  for (let at = 0, state = seed; at < words.length; at++) {
    state = Math.imul(state ^ (state >>> 15), 1_664_525) + 1_013_904_223;
    words[at] = state;
  }
  return { rect, stride: rect.width * 4, data: Buffer.from(words.buffer) };
}

function withNoise(pixels: Pixels, rect: Rect, seed: number): Pixels {
  const copy = copyPixels(pixels);
  pastePixels(noise(rect, seed), copy, rect);
  return copy;
}

async function decodeAlike(...jpegs: [Buffer, Buffer]): Promise<boolean> {
  const [first, second] = await Promise.all(jpegs.map((jpeg) => sharp(jpeg).raw().toBuffer()));
  return (first as Buffer).equals(second as Buffer);
}

async function expectToShow(picture: Promise<{ bytes: Buffer }>, pixels: Pixels): Promise<void> {
  const fresh = await encodeJpeg(toRaster(pixels, 3), pixels.rect, QUALITY, 1);
  expect(await decodeAlike((await picture).bytes, fresh)).toBe(true);
}

/** Like a masked screen, it drops all but the last. */
function lending(...frames: Pixels[]): Capture {
  return async (use) => frames.map((pixels) => use(pixels, pixels.rect)).at(-1) as ReturnType<typeof use>;
}

const PAGE = noise(SCREEN, 1);

test('a picture of reused strips decodes as a fresh one, at any size, scale and quality', async () => {
  const between = (min: number, max: number) => fc.noBias(fc.integer({ min, max }));
  // A band of the height given, in hundredths of the picture. Most are one row, which a strip most easily misses.
  const edit = fc.record({ top: between(0, 999), height: fc.constantFrom(0, 0, 0, 10, 100), seed: fc.nat() });
  const cases = fc.record({
    width: between(20, 70),
    height: between(100, 420),
    scale: fc.oneof(fc.constant(100), between(10, 200)),
    channels: fc.constantFrom(1 as const, 3 as const),
    quality: between(20, 100),
    edits: fc.array(edit, { minLength: 5, maxLength: 5 }),
  });
  const property = fc.asyncProperty(cases, async ({ width, height, scale, channels, quality, edits }) => {
    const rect = { x: -7, y: 3, width, height };
    const size = scaledSize(rect, scale / 100);
    let pixels = noise(rect, width);
    const kept = new KeptStrips(pixels, rect, { ...size, channels }, quality, 5);
    await kept.encode();
    for (const { top, height: part, seed } of edits) {
      const y = rect.y + (part === 100 ? 0 : Math.floor((top * height) / 1000));
      pixels = withNoise(pixels, { ...rect, y, height: Math.ceil((height * part) / 100) || 1 }, seed);
      kept.update(pixels, rect);
      const fresh = await encodeJpeg(toRaster(pixels, channels), size, quality, 1);
      expect(await decodeAlike((await kept.encode()).bytes, fresh)).toBe(true);
    }
  });
  await fc.assert(property, { ...SEED, numRuns: 25 });
});

test('a small change is encoded alone, also after a film, and no change is not encoded', async () => {
  const encoder = vi.spyOn(sharp.prototype, 'jpeg');
  const kept = new KeptPicture({ quality: QUALITY });
  const stripsFor = async (pixels: Pixels): Promise<number> => {
    encoder.mockClear();
    const picture = kept.take(undefined, lending(pixels));
    const count = await picture.then(() => encoder.mock.calls.length);
    await expectToShow(picture, pixels);
    return count;
  };
  for (const frame of [noise(SCREEN, 2), noise(SCREEN, 3), PAGE]) await stripsFor(frame);
  await stripsFor(withNoise(PAGE, WORD, 1));
  expect([await stripsFor(PAGE), await stripsFor(PAGE)]).toEqual([1, 0]);
});

test('pixels that a capture dropped, or lent before it failed, are in no picture', async () => {
  const kept = new KeptPicture({ quality: QUALITY });
  const secret = withNoise(PAGE, WORD, 1);
  await kept.take(undefined, lending(PAGE));
  await expectToShow(kept.take(undefined, lending(secret, PAGE)), PAGE);
  const refused: Capture = (use) => lending(secret)(use).then(() => Promise.reject(new Error('private')));
  await expect(kept.take(undefined, refused)).rejects.toThrow('private');
  await expectToShow(kept.take(undefined, lending(PAGE)), PAGE);
});

test('pictures that are asked for at once each show their own capture, also as a window changes size', async () => {
  const kept = new KeptPicture({ quality: QUALITY });
  const frames = [PAGE, withNoise(PAGE, WORD, 1), noise({ ...SCREEN, width: 720, height: 800 }, 1), PAGE];
  await Promise.all(frames.map((pixels) => expectToShow(kept.take(undefined, lending(pixels)), pixels)));
});

test('a cover holds from the next picture, though nothing was drawn, and while other strips change', async () => {
  let [shown, revision, covers] = [PAGE, 1, [] as Cover[]];
  const screen: Backend['screen'] = {
    monitors: async () => [{ rect: SCREEN, primary: true, scale: 1 }],
    revision: async () => revision,
    grab: async (_rect, use) => use(shown),
  };
  const camera = new Camera({ screen } as Backend, async () => covers);
  const shoot = () => camera.jpeg({}, { quality: QUALITY }, never);
  await shoot();
  covers = [{ window: 1, rect: WORD }];
  for (const seed of [1, 2]) {
    const expected = copyPixels(shown);
    blacken(expected, WORD);
    await expectToShow(shoot(), expected);
    [shown, revision] = [withNoise(PAGE, { ...WORD, y: 0 }, seed), revision + 1];
  }
});

test('where the screen tells what was drawn, only that is taken, and the picture is still true', async () => {
  let [shown, revision] = [PAGE, 1];
  const grabbed: Rect[] = [];
  const screen: Backend['screen'] = {
    monitors: async () => [{ rect: SCREEN, primary: true, scale: 1 }],
    revision: async () => revision,
    drawnSince: (since) => (since === 1 ? WORD : undefined),
    async grab(rect, use) {
      const part = noise(rect, 0);
      pastePixels(shown, part, rect);
      grabbed.push(rect);
      return use(part);
    },
  };
  const camera = new Camera({ screen } as Backend);
  for (const place of [WORD, { ...WORD, y: 0 }, WORD]) {
    await expectToShow(camera.jpeg({}, { quality: QUALITY }, never), shown);
    [shown, revision] = [withNoise(shown, place, revision), revision + 1];
  }
  expect(grabbed).toEqual([SCREEN, WORD, SCREEN]);
});
