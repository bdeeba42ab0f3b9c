import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Rect } from '../util/geometry.js';
import { cut, type GrayImage, quarterSize } from './gray.js';
import type { Checkpoint, Network } from './network.js';
import { CELL, type LineMaps, scaled, type TextLine, traceLines } from './text-line.js';

const TILE = { width: 448, height: 192 };
/** Pixels of context around a tile. */
const TILE_MARGIN = 32;
const TILE_PIXELS = (TILE.width + 2 * TILE_MARGIN) * (TILE.height + 2 * TILE_MARGIN);
/** The network halves its input four times. */
const SIZE_STEP = 16;
/** In pixels. The network sees too little around a larger letter. */
const LARGE_CAP_HEIGHT = 34;
/** In shades of grey, across two pixels. */
const LEAST_EDGE = 10;
/** A line's band reaches this many pixels past its edges. */
const SLACK = 4;
const ENTRY_BYTES = 300;
const CACHE_BYTES = 32 * 2 ** 20;

const roundUp = (value: number, step: number): number => Math.ceil(value / step) * step;

/** The first upright edge met on the way from `from` to `to`, which is given if there is none. */
function nextEdge(data: Uint8Array, from: number, to: number): number {
  const step = Math.sign(to - from);
  let at = from;
  while (at !== to && Math.abs((data[at + 1] as number) - (data[at - 1] as number)) < LEAST_EDGE) at += step;
  return at;
}

/** The part of a tile that has upright edges, as all text does, with its margin. Undefined if there is none. */
function partWithEdges({ width, height, data }: GrayImage): Rect | undefined {
  let [left, right, top, bottom] = [width, 0, height, 0];
  for (let y = TILE_MARGIN; y < height - TILE_MARGIN; y += 2) {
    const row = y * width;
    const first = nextEdge(data, row + TILE_MARGIN, row + width - TILE_MARGIN) - row;
    if (first === width - TILE_MARGIN) continue;
    left = Math.min(left, first);
    right = nextEdge(data, row + width - TILE_MARGIN - 1, row + Math.max(first, right)) - row;
    top = Math.min(top, y);
    bottom = y;
  }
  if (left > right) return undefined;
  const from = (edge: number): number => Math.max(0, roundUp(edge - SLACK + 1, SIZE_STEP) - SIZE_STEP - TILE_MARGIN);
  const to = (edge: number, size: number): number => Math.min(size, roundUp(edge + SLACK, SIZE_STEP) + TILE_MARGIN);
  const [x, y] = [from(left), from(top)];
  return { x, y, width: to(right, width) - x, height: to(bottom, height) - y };
}

interface TileMaps {
  /** In the tile's pixels. */
  part: Rect;
  data: Float32Array;
}

const NOTHING: TileMaps = { part: { x: 0, y: 0, width: 0, height: 0 }, data: new Float32Array() };

/** Runs the network tile by tile, so that memory stays small and an unchanged tile costs only its hash. */
export class LineFinder {
  private readonly tiles = new LRUCache<string, TileMaps>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ data }) => data.byteLength + ENTRY_BYTES,
  });
  /** Filled for each tile, since fresh memory of this size costs more than filling it. */
  private readonly room = {
    tile: new Uint8Array(TILE_PIXELS),
    part: new Uint8Array(TILE_PIXELS),
    input: new Float32Array(TILE_PIXELS),
  };

  constructor(private readonly network: Network) {}

  async find(image: GrayImage, checkpoint: Checkpoint): Promise<TextLine[]> {
    const [columns, rows] = [Math.ceil(image.width / CELL), Math.ceil(image.height / CELL)];
    const plane = (): Float32Array => new Float32Array(columns * rows);
    const maps = { image, columns, rows, presence: plane(), offset: plane(), logSize: plane() };
    for (let y = 0; y < image.height; y += TILE.height) {
      for (let x = 0; x < image.width; x += TILE.width) {
        const width = Math.min(TILE.width, roundUp(image.width - x, SIZE_STEP)) + 2 * TILE_MARGIN;
        const height = Math.min(TILE.height, roundUp(image.height - y, SIZE_STEP)) + 2 * TILE_MARGIN;
        const tile = cut(image, { x: x - TILE_MARGIN, y: y - TILE_MARGIN, width, height }, this.room.tile);
        const { part, data } = await this.mapsOf(tile, checkpoint);
        paste(data, { ...part, x: x - TILE_MARGIN + part.x, y: y - TILE_MARGIN + part.y }, maps);
      }
    }
    return traceLines(maps);
  }

  /** Very large text, found in a smaller copy of the picture. */
  async findLarge(image: GrayImage, checkpoint: Checkpoint): Promise<TextLine[]> {
    const lines = await this.find(quarterSize(image), checkpoint);
    return lines
      .map((line) => scaled(line, 4))
      .filter((line) => line.capHeight >= LARGE_CAP_HEIGHT && line.score > 0.8);
  }

  private async mapsOf(tile: GrayImage, checkpoint: Checkpoint): Promise<TileMaps> {
    const key = createHash('sha1').update(`${tile.width}:`).update(tile.data).digest('base64');
    const known = this.tiles.get(key);
    if (known) return known;
    await checkpoint();
    const part = partWithEdges(tile);
    const maps = part ? { part, data: await this.run(cut(tile, part, this.room.part)) } : NOTHING;
    this.tiles.set(key, maps);
    return maps;
  }

  private async run({ width, height, data }: GrayImage): Promise<Float32Array> {
    const pixels = this.room.input.subarray(0, data.length);
    pixels.set(data);
    return (await this.network({ data: pixels, dims: [1, 1, height, width] })).data;
  }
}

/** Copies the maps of the tile at `area`, without its margin, into those of the whole picture. */
function paste(tileMaps: Float32Array, area: Rect, maps: LineMaps): void {
  const margin = TILE_MARGIN / CELL;
  const [tileColumns, tileRows] = [area.width / CELL, area.height / CELL];
  const [left, top] = [area.x / CELL + margin, area.y / CELL + margin];
  const columns = Math.min(tileColumns - 2 * margin, maps.columns - left);
  const rows = Math.min(tileRows - 2 * margin, maps.rows - top);
  for (const [index, plane] of [maps.presence, maps.offset, maps.logSize].entries()) {
    for (let row = 0; row < rows; row++) {
      const start = (index * tileRows + margin + row) * tileColumns + margin;
      plane.set(tileMaps.subarray(start, start + columns), (top + row) * maps.columns + left);
    }
  }
}
