/** The loops of pixels.wat, which the build assembles. Rows are copied through their memory one at a time. */
import { readFileSync } from 'node:fs';

interface Loops {
  memory: { buffer: ArrayBuffer };
  toRgb(from: number, to: number, pixels: number): void;
  toGray(from: number, to: number, pixels: number): void;
  fromRgb(from: number, to: number, pixels: number): void;
  tallyChanges(before: number, after: number, tally: number, pixels: number, threshold: number): number;
}

/** TypeScript has these types only together with the browser's. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: Loops };
};

/** Each row has room for 65,536 pixels of four bytes, and more. */
const [TALLY, FIRST_ROW, SECOND_ROW] = [0, 130 * 1024, 516 * 1024];
/** How far past the end of a row a loop may go. */
const OVERRUN = 16;
/** Few enough to stay in the processor's first cache. */
const PIXELS_AT_ONCE = 4096;

const assembled = readFileSync(new URL('../../dist/util/pixels.wasm', import.meta.url));
const loops = new WebAssembly.Instance(new WebAssembly.Module(assembled)).exports;
const memory = new Uint8Array(loops.memory.buffer);

/** A plain view is made much faster than `Buffer.subarray` makes one. */
function view(bytes: Uint8Array, start: number, length: number): Uint8Array {
  return new Uint8Array(bytes.buffer, bytes.byteOffset + start, length);
}

/** Gives a function that converts the row of `pixels` four-byte pixels at a byte offset. It is good until the next call. */
export function rowConverter(source: Uint8Array, pixels: number, channels: 1 | 3): (from: number) => Uint8Array {
  const convert = channels === 3 ? loops.toRgb : loops.toGray;
  const converted = view(memory, SECOND_ROW, pixels * channels);
  return (from) => {
    memory.set(view(source, from, pixels * 4), FIRST_ROW);
    convert(FIRST_ROW, SECOND_ROW, pixels);
    return converted;
  };
}

/** Packed red, green and blue to packed grey. */
export function rgbToGray(rgb: Uint8Array): Buffer {
  const gray = Buffer.allocUnsafeSlow(rgb.length / 3);
  for (let start = 0; start < gray.length; start += PIXELS_AT_ONCE) {
    const pixels = Math.min(PIXELS_AT_ONCE, gray.length - start);
    memory.set(view(rgb, start * 3, pixels * 3), FIRST_ROW);
    loops.fromRgb(FIRST_ROW, SECOND_ROW, pixels);
    loops.toGray(SECOND_ROW, FIRST_ROW, pixels);
    gray.set(view(memory, FIRST_ROW, pixels), start);
  }
  return gray;
}

/** A column's count is kept in one byte. */
export const MOST_TALLIED_ROWS = 255;

export interface Tally {
  /** How many pixels changed in each column. It is good until the next tally. */
  columns: Uint8Array;
  /** The rows in which any did, in order. */
  rows: number[];
}

/** Finds the pixels that differ by more than `threshold` in some rows of two grey pictures. `bottom` is left out. */
export function tallyChanges(
  before: Uint8Array,
  after: Uint8Array,
  { width, top, bottom }: { width: number; top: number; bottom: number },
  threshold: number,
): Tally {
  for (const row of [FIRST_ROW, SECOND_ROW]) memory.fill(0, row + width, row + width + OVERRUN);
  const tally: Tally = { columns: view(memory, TALLY, width).fill(0), rows: [] };
  for (let y = top; y < bottom; y++) {
    memory.set(view(before, y * width, width), FIRST_ROW);
    memory.set(view(after, y * width, width), SECOND_ROW);
    if (loops.tallyChanges(FIRST_ROW, SECOND_ROW, TALLY, width, threshold)) tally.rows.push(y);
  }
  return tally;
}
