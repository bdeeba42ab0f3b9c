/**
 * One JPEG from horizontal strips that were encoded apart: on several cores, or at different times. A restart marker
 * resets the decoder just as a new file would, so the strips' data can be joined as it is, provided their tables are the same.
 */
import type { Size } from '../util/geometry.js';

/** The side of the blocks of a colour JPEG with halved chroma. A grey one's are half that. */
const BLOCK = 16;
const MOST_BLOCKS_BETWEEN_RESTARTS = 0xffff;
const Marker = { frame: 0xc0, restart: 0xd0, end: 0xd9, scan: 0xda, restartInterval: 0xdd } as const;

/** The picture that the strips make up. */
export interface Whole extends Size {
  channels: 1 | 3;
}

function blocksIn({ width, channels }: Whole, rows: number): number {
  const side = channels === 1 ? BLOCK / 2 : BLOCK;
  return Math.ceil(width / side) * (rows / side);
}

/** The height of each strip but the last, for about `count` strips. */
export function stripHeight(whole: Whole, count: number): number {
  const mostRows = Math.floor(MOST_BLOCKS_BETWEEN_RESTARTS / blocksIn(whole, BLOCK));
  return Math.min(mostRows, Math.ceil(whole.height / BLOCK / count)) * BLOCK;
}

function segmentEnd(jpeg: Buffer, start: number): number {
  return start + 2 + jpeg.readUInt16BE(start + 2);
}

function findSegment(jpeg: Buffer, marker: number): number {
  let at = 2;
  while (jpeg[at + 1] !== marker) at = segmentEnd(jpeg, at);
  return at;
}

export function joinStrips(strips: Buffer[], whole: Whole, rowsInStrip: number): Buffer {
  const first = strips[0] as Buffer;
  if (strips.length === 1) return first;
  const scan = findSegment(first, Marker.scan);
  const interval = Buffer.of(0xff, Marker.restartInterval, 0, 4, 0, 0);
  interval.writeUInt16BE(blocksIn(whole, rowsInStrip), 4);
  const data = strips.flatMap((strip, index) => [
    strip.subarray(segmentEnd(strip, findSegment(strip, Marker.scan)), -2),
    Buffer.of(0xff, index === strips.length - 1 ? Marker.end : Marker.restart + (index % 8)),
  ]);
  const jpeg = Buffer.concat([
    first.subarray(0, scan),
    interval,
    first.subarray(scan, segmentEnd(first, scan)),
    ...data,
  ]);
  jpeg.writeUInt16BE(whole.height, findSegment(jpeg, Marker.frame) + 5);
  return jpeg;
}
