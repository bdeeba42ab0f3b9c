import { availableParallelism } from 'node:os';
import type { Sharp } from 'sharp';
import { invalidArgument, messageOf, ScreenControlError } from '../protocol/errors.js';
import { LIMITS } from '../protocol/limits.js';
import { Mutex } from '../util/async.js';
import type { Size } from '../util/geometry.js';
import { joinStrips, stripHeight } from './jpeg-strips.js';
import type { Raster, Strip } from './raster.js';

type SharpModule = typeof import('sharp').default;

/** Node's pool has four threads, and one is left for the files that input reads. */
const ENCODERS = 3;
/** Below this, starting a second encoder costs what it saves. */
const STRIPS_FROM_PIXELS = 500_000;
/** In rows of the smaller picture: Lanczos reaches three, and the rest is for rounding and a first, coarse shrink. */
const RESIZE_REACH = 6;

let loading: Promise<SharpModule> | undefined;
let loaded: SharpModule | undefined;

/** Loaded on first use, so that a native library that will not load costs the pictures and nothing else. */
export function loadSharp(): Promise<SharpModule> {
  loading ??= import('sharp').then(
    ({ default: sharp }) => {
      // No picture comes twice, so libvips' cache would only hold memory.
      sharp.cache(false);
      loaded = sharp;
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

function pipeline(sharp: SharpModule, { data, width, height, channels }: Raster, size: Size): Sharp {
  let image = sharp(data, { raw: { width, height, channels }, limitInputPixels: false });
  if (size.width !== width || size.height !== height) image = image.resize(size.width, size.height, { fit: 'fill' });
  return channels === 1 ? image.toColourspace('b-w') : image;
}

export function stripsOf({ height }: Size, rows: number): Strip[] {
  const strip = (index: number): Strip => ({ top: index * rows, bottom: Math.min(height, (index + 1) * rows) });
  return Array.from({ length: Math.ceil(height / rows) }, (_, index) => strip(index));
}

/** The rows of the raster that a strip of its picture depends on, and perhaps a few more. */
export function sourceOf({ top, bottom }: Strip, raster: Size, size: Size): Strip {
  if (size.height === raster.height) return { top, bottom };
  const ratio = raster.height / size.height;
  const reach = RESIZE_REACH * Math.max(1, ratio);
  return {
    top: Math.max(0, Math.floor(top * ratio - reach)),
    bottom: Math.min(raster.height, Math.ceil(bottom * ratio + reach)),
  };
}

/** libvips works out only the rows that are asked for, and gives them the pixels that they have in the whole. */
function stripPipeline(sharp: SharpModule, raster: Raster, size: Size, { top, bottom }: Strip): Sharp {
  const { width, channels, data } = raster;
  const height = bottom - top;
  if (height === size.height) return pipeline(sharp, raster, size);
  if (size.width !== width || size.height !== raster.height)
    return pipeline(sharp, raster, size).extract({ left: 0, top, width: size.width, height });
  const part = { width, height, channels, data: data.subarray(top * width * channels, bottom * width * channels) };
  return pipeline(sharp, part, part);
}

/** A JPEG of one strip, where the whole has `size`. Another core begins on it at once, while the caller goes on. */
export async function encodeStrip(raster: Raster, size: Size, quality: number, strip: Strip): Promise<Buffer> {
  const image = stripPipeline(loaded ?? (await loadSharp()), raster, size, strip);
  // Optimised Huffman tables save 3% of the bytes and nearly triple the time. Strips could not share them either.
  return image.jpeg({ quality: Math.round(quality), optimiseCoding: false }).toBuffer();
}

/** Runs `encode` for each strip, a few at a time. */
export function eachStrip(strips: Strip[], encode: (strip: Strip) => Promise<Buffer>): Promise<Buffer[]> {
  const encoders = Array.from({ length: ENCODERS }, () => new Mutex());
  return Promise.all(strips.map((strip, index) => (encoders[index % ENCODERS] as Mutex).run(() => encode(strip))));
}

/** The number of strips in which a whole picture is made soonest. */
export function quickestStrips({ width, height }: Size): number {
  return width * height < STRIPS_FROM_PIXELS ? 1 : Math.min(ENCODERS, availableParallelism());
}

export async function encodeJpeg(
  raster: Raster,
  size: Size,
  quality: number,
  count = quickestStrips(size),
): Promise<Buffer> {
  const whole = { ...size, channels: raster.channels };
  const rows = stripHeight(whole, count);
  const jpegs = await eachStrip(stripsOf(size, rows), (strip) => encodeStrip(raster, size, quality, strip));
  return joinStrips(jpegs, whole, rows);
}

export async function encodePng(raster: Raster): Promise<Buffer> {
  return pipeline(await loadSharp(), raster, raster)
    .png({ compressionLevel: 3 })
    .toBuffer();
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
