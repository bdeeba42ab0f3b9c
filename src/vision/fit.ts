import { invalidArgument } from '../protocol/errors.js';
import { LIMITS } from '../protocol/limits.js';
import type { Size } from '../util/geometry.js';
import { encodeJpeg } from './codec.js';
import type { Raster } from './raster.js';

/** Past these, a vision model's API shrinks the picture unasked, and the model's coordinates drift. */
const MODEL_LIMITS = { side: 1568, patches: 1568, patchPixels: 28 };
/** In base64 with its JSON around it, this stays under the 1 MB that MCP clients allow a result. */
const MOST_BYTES = 700_000;

export interface Jpeg extends Size {
  bytes: Buffer;
}

/** Sizes round down, as the original's do. */
export function scaledSize({ width, height }: Size, scale: number): Size {
  const size = { width: Math.max(1, Math.floor(width * scale)), height: Math.max(1, Math.floor(height * scale)) };
  if (scale > 1 && size.width * size.height > LIMITS.pixels) {
    throw invalidArgument('scale', `would make a picture of more than ${LIMITS.pixels} pixels`);
  }
  return size;
}

/** The largest size of the same shape, and no larger than `size`, that vision models take as it is. */
export function modelSize(size: Size): Size {
  const { side, patches, patchPixels } = MODEL_LIMITS;
  const longest = Math.max(size.width, size.height);
  for (let edge = Math.min(longest, side); ; edge--) {
    const width = Math.max(1, Math.round((size.width * edge) / longest));
    const height = Math.max(1, Math.round((size.height * edge) / longest));
    if (Math.ceil(width / patchPixels) * Math.ceil(height / patchPixels) <= patches) return { width, height };
  }
}

/** Gives up quality, then size, until a JPEG of `raster` that has this `quality` is small enough for MCP clients. */
export async function shrinkForClients(jpeg: Jpeg, raster: Raster, quality: number): Promise<Jpeg> {
  if (jpeg.bytes.length <= MOST_BYTES) return jpeg;
  const size = scaledSize(jpeg, quality <= 40 ? 0.75 : 1);
  return encodeForClients(raster, size, Math.min(quality, Math.max(40, quality - 20)));
}

export async function encodeForClients(raster: Raster, size: Size, quality: number): Promise<Jpeg> {
  return shrinkForClients({ ...size, bytes: await encodeJpeg(raster, size, quality) }, raster, quality);
}
