import type { Point } from '../util/geometry.js';
import { MOST_TALLIED_ROWS, type Tally, tallyChanges } from '../util/pixel-loops.js';
import type { Raster } from './raster.js';

/** The original's figures, which its clients have tuned their own thresholds to. */
const THRESHOLD = 12;
const COLUMNS = 8;
const ROWS = 6;
const LEAST_TILE_PERCENT = 1;

export interface Diff {
  changed: boolean;
  changed_pct: number;
  bbox: number[] | null;
  tiles: { row: number; col: number; pct: number; center: number[] }[];
}

export function noChange(): Diff {
  return { changed: false, changed_pct: 0, bbox: null, tiles: [] };
}

interface Changes {
  /** Changed pixels in each tile, row by row. */
  perTile: Uint32Array;
  total: number;
  min: Point;
  max: Point;
}

/** Adds a band of the picture that lies within one row of tiles. */
function addTally(changes: Changes, { columns, rows }: Tally, row: number, tileWidth: number): void {
  if (rows.length === 0) return;
  const { perTile, min, max } = changes;
  min.y = Math.min(min.y, rows[0] as number);
  max.y = rows.at(-1) as number;
  min.x = Math.min(min.x, columns.findIndex(Boolean));
  max.x = Math.max(max.x, columns.findLastIndex(Boolean));
  for (let column = 0, left = 0; left < columns.length; column++, left += tileWidth) {
    const right = Math.min(columns.length, left + tileWidth);
    let count = 0;
    for (let x = left; x < right; x++) count += columns[x] as number;
    changes.total += count;
    // Tile sizes round down, so a few pixels at the right and bottom belong to no tile.
    if (row < ROWS && column < COLUMNS) (perTile[row * COLUMNS + column] as number) += count;
  }
}

function countChanges(before: Raster, after: Raster, tileWidth: number, tileHeight: number): Changes {
  const { width, height } = after;
  const perTile = new Uint32Array(COLUMNS * ROWS);
  const changes = { perTile, total: 0, min: { x: width, y: height }, max: { x: -1, y: -1 } };
  for (let top = 0; top < height; ) {
    const row = Math.floor(top / tileHeight);
    const bottom = Math.min(height, (row + 1) * tileHeight, top + MOST_TALLIED_ROWS);
    addTally(changes, tallyChanges(before.data, after.data, { width, top, bottom }, THRESHOLD), row, tileWidth);
    top = bottom;
  }
  return changes;
}

const percent = (part: number, whole: number, digits: number): number => Number(((100 * part) / whole).toFixed(digits));

/** Compares two grey rasters of one size. `origin` is added to every coordinate in the result. */
export function diffRasters(before: Raster, after: Raster, origin: Point): Diff {
  const tileWidth = Math.max(1, Math.floor(after.width / COLUMNS));
  const tileHeight = Math.max(1, Math.floor(after.height / ROWS));
  const { perTile, total, min, max } = countChanges(before, after, tileWidth, tileHeight);
  const tiles = [...perTile].flatMap((count, index) => {
    if (count * 100 < LEAST_TILE_PERCENT * tileWidth * tileHeight) return [];
    const [row, col] = [Math.floor(index / COLUMNS), index % COLUMNS];
    const center = [origin.x + col * tileWidth + (tileWidth >> 1), origin.y + row * tileHeight + (tileHeight >> 1)];
    return [{ row, col, pct: percent(count, tileWidth * tileHeight, 1), center }];
  });
  return {
    changed: tiles.length > 0,
    changed_pct: percent(total, after.width * after.height, 2),
    bbox: total > 0 ? [origin.x + min.x, origin.y + min.y, origin.x + max.x, origin.y + max.y] : null,
    tiles,
  };
}
