/** Finds small drawings that a page's tree leaves out, such as an icon that is made by a style sheet alone. */
import { intersect, type Rect } from '../../util/geometry.js';
import type { Raster, Shot } from '../../vision/raster.js';

/** Strokes that fall in neighbouring cells of this many pixels are one drawing. */
const CELL = 3;
const LEAST_CONTRAST = 24;
const SIDE = { least: 12, most: 72 };
const [EMPTY, INKED, KNOWN] = [0, 1, 2];

interface Grid {
  cells: Uint8Array;
  columns: number;
  rows: number;
}

/** The pixels of a line that are looked at, and the bytes from one line to the next. */
interface Line {
  width: number;
  stride: number;
}

/** Each is a pixel's three bytes. */
function differs(a: number, b: number): boolean {
  return (
    Math.abs((a & 255) - (b & 255)) >= LEAST_CONTRAST ||
    Math.abs(((a >> 8) & 255) - ((b >> 8) & 255)) >= LEAST_CONTRAST ||
    Math.abs((a >> 16) - (b >> 16)) >= LEAST_CONTRAST
  );
}

/** Inks `cells` for the line of pixels at `start`, and `upright` only where they differ from those to their left. */
function inkLine(
  pixels: DataView,
  start: number,
  { width, stride }: Line,
  cells: Uint8Array,
  upright: Uint8Array,
): void {
  // A word that ends with the pixel never reaches past the picture.
  let left = pixels.getUint32(start - 1, true) >>> 8;
  for (let x = 1, at = start + 2; x < width; x++, at += 3) {
    const pixel = pixels.getUint32(at, true) >>> 8;
    const above = pixels.getUint32(at - stride, true) >>> 8;
    if (pixel !== left && differs(pixel, left)) cells[(x / CELL) | 0] = upright[(x / CELL) | 0] = INKED;
    else if (pixel !== above && differs(pixel, above)) cells[(x / CELL) | 0] = INKED;
    left = pixel;
  }
}

/** A cell is inked where a pixel differs from the one to its left or above it. */
function gridOf({ data, rect, width: wholeWidth }: Shot<Raster>, area: Rect): Grid {
  const { width, height } = area;
  const [columns, rows] = [Math.ceil(width / CELL), Math.ceil(height / CELL)];
  const cells = new Uint8Array(columns * rows);
  const upright = new Uint8Array(columns);
  const pixels = new DataView(data.buffer, data.byteOffset, data.length);
  const [stride, length] = [wholeWidth * 3, width * 3];
  const first = (area.y - rect.y) * stride + (area.x - rect.x) * 3;
  for (let y = 1; y < height; y++) {
    const start = first + y * stride;
    const row = Math.floor(y / CELL) * columns;
    // Most lines of a page are the same as the one above.
    if (y === 1 || data.compare(data, start - stride, start - stride + length, start, start + length) !== 0) {
      inkLine(pixels, start, { width, stride }, cells.subarray(row, row + columns), upright.fill(EMPTY));
    } else if (y % CELL === 0) cells.set(upright, row);
  }
  return { cells, columns, rows };
}

function markKnown({ cells, columns }: Grid, { x, y, width, height }: Rect): void {
  for (let row = Math.floor(y / CELL); row * CELL < y + height; row++) {
    cells.fill(KNOWN, row * columns + Math.floor(x / CELL), row * columns + Math.ceil((x + width) / CELL));
  }
}

/** Empties the inked cells that hang together with `start`. Undefined if they run on into something known, or out. */
function takeDrawing({ cells, columns, rows }: Grid, start: number): Rect | undefined {
  let [left, top, right, bottom, isWhole] = [columns, rows, 0, 0, true];
  cells[start] = EMPTY;
  for (const queue = [start]; queue.length > 0; ) {
    const at = queue.pop() as number;
    const [x, y] = [at % columns, Math.floor(at / columns)];
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
    if (x === 0 || y === 0 || x === columns - 1 || y === rows - 1) isWhole = false;
    for (const step of [-columns - 1, -columns, -columns + 1, -1, 1, columns - 1, columns, columns + 1]) {
      if (cells[at + step] === KNOWN) isWhole = false;
      if (cells[at + step] !== INKED) continue;
      cells[at + step] = EMPTY;
      queue.push(at + step);
    }
  }
  const rect = { x: left * CELL, y: top * CELL, width: (right - left + 1) * CELL, height: (bottom - top + 1) * CELL };
  return isWhole ? rect : undefined;
}

/** The places of drawings of an icon's size `within` an RGB picture that stand clear of all that is `known`. */
export function strayMarks(picture: Shot<Raster>, within: Rect, known: readonly Rect[]): Rect[] {
  const area = intersect(picture.rect, within);
  if (!area) return [];
  const { x, y } = area;
  const grid = gridOf(picture, area);
  for (const rect of known) {
    const part = intersect(rect, area);
    if (part) markKnown(grid, { ...part, x: part.x - x, y: part.y - y });
  }
  const found: Rect[] = [];
  for (let at = grid.cells.indexOf(INKED); at >= 0; at = grid.cells.indexOf(INKED, at)) {
    const rect = takeDrawing(grid, at);
    if (!rect || Math.min(rect.width, rect.height) < SIDE.least || Math.max(rect.width, rect.height) > SIDE.most)
      continue;
    if (!found.some((outer) => intersect(outer, rect))) found.push(rect);
  }
  const places = found.map((rect) => ({ ...rect, x: rect.x + x, y: rect.y + y }));
  // A frame around something known belongs to it.
  return places.filter((place) => !known.some((rect) => intersect(rect, place)));
}
