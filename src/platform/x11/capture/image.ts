import { ScreenControlError } from '../../../protocol/errors.js';
import { Mutex } from '../../../util/async.js';
import type { Rect, Size } from '../../../util/geometry.js';
import type { Pixels } from '../../types.js';
import { aligned } from '../wire/bytes.js';
import { perConnection, type XConnection } from '../wire/connection.js';
import { sharedMemory } from './shared-memory.js';

const Z_PIXMAP = 2;
const ALL_PLANES = 0xffffffff;

/** The bits of blue, green and red in a pixel, from the lowest up, at depths other than the usual 24 and 32. */
const CHANNEL_BITS: Record<number, number[]> = { 15: [5, 5, 5], 16: [5, 6, 5], 30: [10, 10, 10] };

export type Image = Pick<Pixels, 'data' | 'stride'>;

export function captureFailed(message: string, remediation: string): ScreenControlError {
  return new ScreenControlError('CAPTURE_FAILED', message, { remediation });
}

function toBgrx(data: Buffer, { width, height }: Size, depth: number, bitsPerPixel: number | undefined): Image {
  const stride = width * 4;
  if ((depth === 24 || depth === 32) && bitsPerPixel === 32) return { data: data.subarray(0, stride * height), stride };
  const channels = CHANNEL_BITS[depth];
  if (!channels || !bitsPerPixel) {
    throw captureFailed(`A colour depth of ${depth} bits cannot be captured.`, 'Run the X server at depth 24.');
  }
  const bytes = bitsPerPixel / 8;
  const converted = Buffer.alloc(stride * height);
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      let pixel = data.readUIntLE(row * aligned(width * bytes) + column * bytes, bytes);
      let target = row * stride + column * 4;
      for (const bits of channels) {
        const brightest = (1 << bits) - 1;
        converted[target++] = Math.round(((pixel & brightest) * 255) / brightest);
        pixel >>>= bits;
      }
    }
  }
  return { data: converted, stride };
}

const turns = perConnection(async () => new Mutex());

/** Reads part of a window or pixmap, through shared memory where it can. The image is lent for the call to `use`. */
export async function readImage<T>(x: XConnection, drawable: number, area: Rect, use: (image: Image) => T): Promise<T> {
  const place = [drawable, area.x, area.y, area.width, area.height, ALL_PLANES] as const;
  const read = async (): Promise<{ depth: number; data: Buffer }> => {
    const segment = await (await sharedMemory(x))?.reserve(area.width * area.height * 4);
    if (!segment) return x.call('GetImage', Z_PIXMAP, ...place);
    const { depth } = await x.track<{ depth: number }>('GetImage', (done) =>
      segment.getImage(...place, Z_PIXMAP, 0, done),
    );
    return { depth, data: segment.buffer };
  };
  return (await turns(x)).run(async () => {
    const { depth, data } = await read();
    return use(toBgrx(data, area, depth, x.setup.format[depth]?.bits_per_pixel));
  });
}

/** The next picture makes it anew. */
export async function releaseSharedMemory(x: XConnection): Promise<void> {
  await (await turns(x)).run(async () => (await sharedMemory(x))?.release());
}
