import type { Rect } from '../../../util/geometry.js';

function packed(values: number[], size: 2 | 4): Buffer {
  const bytes = Buffer.allocUnsafe(values.length * size);
  for (let at = 0; at < bytes.length; at++) bytes[at] = (values[Math.floor(at / size)] as number) >>> (8 * (at % size));
  return bytes;
}

/** Fields of a request, in the little-endian order that the connection speaks. Negative values wrap. */
export const u8 = (...values: number[]): Buffer => Buffer.from(values);
export const u16 = (...values: number[]): Buffer => packed(values, 2);
export const u32 = (...values: number[]): Buffer => packed(values, 4);
export const pad = (length: number): Buffer => Buffer.alloc(length);

/** `length`, rounded up to the four bytes that everything on the wire is aligned to. */
export const aligned = (length: number): number => (length + 3) & ~3;

export function readU32s(data: Buffer): number[] {
  return Array.from({ length: data.length >> 2 }, (_, index) => data.readUInt32LE(index * 4));
}

const REPLY_HEADER_BYTES = 32;
const RECTANGLE_BYTES = 8;

/** The rectangles that follow a reply's header. */
export function readRects(reply: Buffer): Rect[] {
  const list = reply.subarray(REPLY_HEADER_BYTES);
  return Array.from({ length: list.length / RECTANGLE_BYTES }, (_, index) => {
    const bytes = list.subarray(index * RECTANGLE_BYTES);
    return {
      x: bytes.readInt16LE(0),
      y: bytes.readInt16LE(2),
      width: bytes.readUInt16LE(4),
      height: bytes.readUInt16LE(6),
    };
  });
}
