import { availableParallelism } from 'node:os';
import type { Sharp } from 'sharp';
import { invalidArgument, messageOf, ScreenControlError } from '../protocol/errors.js';
import { LIMITS } from '../protocol/limits.js';
import { Mutex } from '../util/async.js';
import type { Size } from '../util/geometry.js';
import { joinStrips, stripHeight } from './jpeg-strips.js';
import type { Raster } from './raster.js';

type SharpModule = typeof import('sharp').default;

/** Node's pool has four threads, and one is left for the files that input reads. */
const STRIPS = Math.min(3, availableParallelism());
/** Below this, starting a second encoder costs what it saves. */
const STRIPS_FROM_PIXELS = 500_000;

let loading: Promise<SharpModule> | undefined;

/** Loaded on first use, so that a native library that will not load costs the pictures and nothing else. */
export function loadSharp(): Promise<SharpModule> {
  loading ??= import('sharp').then(
    ({ default: sharp }) => {
      // No picture comes twice, so libvips' cache would only hold memory.
      sharp.cache(false);
      return sharp;
    },
    (error: unknown) => {
      throw new ScreenControlError('BACKEND_UNAVAILABLE', `The image library did not load: ${messageOf(error)}`, {
        remediation: 'Install again with the Node.js that runs the server, then run `screen-control doctor`.',
      });
    },
  );
  return loading;
}

async function pipeline({ data, width, height, channels }: Raster, size: Size): Promise<Sharp> {
  let image = (await loadSharp())(data, { raw: { width, height, channels }, limitInputPixels: false });
  if (size.width !== width || size.height !== height) image = image.resize(size.width, size.height, { fit: 'fill' });
  return channels === 1 ? image.toColourspace('b-w') : image;
}

async function encodeWhole(raster: Raster, size: Size, quality: number): Promise<Buffer> {
  // Optimised Huffman tables save 3% of the bytes and nearly triple the time.
  return (await pipeline(raster, size)).jpeg({ quality: Math.round(quality), optimiseCoding: false }).toBuffer();
}

export async function encodeJpeg(raster: Raster, size: Size, quality: number, strips = STRIPS): Promise<Buffer> {
  const { width, height, channels, data } = raster;
  const isPlain = channels === 3 && size.width === width && size.height === height;
  if (!isPlain || strips < 2 || width * height < STRIPS_FROM_PIXELS) return encodeWhole(raster, size, quality);
  const rows = stripHeight(raster, strips);
  const parts = Array.from({ length: Math.ceil(height / rows) }, (_, index) => {
    const part = data.subarray(index * rows * width * 3, (index + 1) * rows * width * 3);
    const strip = { width, height: part.length / width / 3, channels, data: part };
    return encodeWhole(strip, strip, quality);
  });
  return joinStrips(await Promise.all(parts), raster, rows);
}

export async function encodePng(raster: Raster): Promise<Buffer> {
  return (await pipeline(raster, raster)).png({ compressionLevel: 3 }).toBuffer();
}

const SIGNATURES = [Buffer.from('89504e470d0a1a0a', 'hex'), Buffer.from('ffd8ff', 'hex')];

/** One at a time, so that memory is bounded however many clients send large pictures. */
const decoder = new Mutex();

/** Reads a caller's PNG or JPEG, in base64 or a data URL, as RGB on white. `field` names it in errors. */
export async function decodePicture(base64: string, field: string): Promise<Raster> {
  const bytes = Buffer.from(base64.replace(/^\s*data:[^,]{0,100},/, ''), 'base64');
  if (!SIGNATURES.some((signature) => bytes.subarray(0, signature.length).equals(signature))) {
    throw invalidArgument(field, 'is not a PNG or JPEG in base64');
  }
  const sharp = await loadSharp();
  const refuseAsDamaged = (error: unknown): never => {
    throw invalidArgument(field, `is damaged (${messageOf(error)})`);
  };
  // Reads the header alone.
  const { width, height } = await sharp(bytes, { limitInputPixels: false }).metadata().catch(refuseAsDamaged);
  if (width * height > LIMITS.pixels) throw invalidArgument(field, `has more than ${LIMITS.pixels} pixels`);
  const image = sharp(bytes, { limitInputPixels: LIMITS.pixels, autoOrient: true });
  const rgb = image.flatten({ background: 'white' }).toColourspace('srgb').raw({ depth: 'uchar' });
  const { data, info } = await decoder.run(() => rgb.toBuffer({ resolveWithObject: true })).catch(refuseAsDamaged);
  return { width: info.width, height: info.height, channels: 3, data };
}
