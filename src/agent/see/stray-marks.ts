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

/** A cell is inked where a pixel differs from the one to its left or above it. */
function gridOf({ data, width, height }: Raster): Grid {
  const [columns, rows] = [Math.ceil(width / CELL), Math.ceil(height / CELL)];
  const cells = new Uint8Array(columns * rows);
  const differs = (a: number, b: number): boolean =>
    Math.abs((data[a] as number) - (data[b] as number)) >= LEAST_CONTRAST ||
    Math.abs((data[a + 2] as number) - (data[b + 2] as number)) >= LEAST_CONTRAST ||
    Math.abs((data[a + 1] as number) - (data[b + 1] as number)) >= LEAST_CONTRAST;
  for (let y = 1; y < height; y++) {
    const row = Math.floor(y / CELL) * columns;
    for (let x = 1, at = (y * width + 1) * 3; x < width; x++, at += 3) {
      if (differs(at, at - 3) || differs(at, at - width * 3)) cells[row + Math.floor(x / CELL)] = INKED;
    }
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

/** The places of drawings of an icon's size that stand clear of all that is `known`. The picture is RGB. */
export function strayMarks(picture: Shot<Raster>, known: readonly Rect[]): Rect[] {
  const { x, y } = picture.rect;
  const grid = gridOf(picture);
  for (const rect of known) {
    const part = intersect(rect, picture.rect);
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
