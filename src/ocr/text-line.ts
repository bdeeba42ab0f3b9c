import type { Rect } from '../util/geometry.js';
import { type GrayImage, resample } from './gray.js';

/** Where a line of text stands, in fractional pixels. */
export interface TextLine {
  left: number;
  right: number;
  /** Halfway between the baseline and the top of a capital. */
  middle: number;
  capHeight: number;
  /** How sure the line finder is, from 0 to 1. */
  score: number;
  /** It is a part of a line, and what stands beside it is hidden from the recogniser. */
  isCutOut?: boolean;
}

/** The side of a map's cell, in pixels. */
export const CELL = 4;

/** What the line finder's network says of each cell. */
export interface LineMaps {
  image: GrayImage;
  columns: number;
  rows: number;
  /** Whether the middle of a line passes here. */
  presence: Float32Array;
  /** From the cell's centre down to that middle, in cap heights. */
  offset: Float32Array;
  /** The logarithm of the cap height over `UNIT_CAP_HEIGHT`. */
  logSize: Float32Array;
}

const UNIT_CAP_HEIGHT = 12;
const PRESENT = 0.35;
const FAINT = { betweenLabels: 0.15, inSentence: 0.02 };
const SAME_SHADE = 30;
const LEAST_SCORE = 0.5;
const LEAST_CAP_HEIGHT = 4;
/** In cap heights. Narrower gaps are spaces between words. */
const JOINED_GAP = 0.7;
const WIDEST_SPACE = 5;
const LONGEST_LABEL = 12;

/** The rectangle around a line, with margins in cap heights. `above` and `below` count from the middle. */
export function areaOf(line: TextLine, margins: { beside: number; above: number; below: number }): Rect {
  return {
    x: line.left - margins.beside * line.capHeight,
    y: line.middle - margins.above * line.capHeight,
    width: line.right - line.left + 2 * margins.beside * line.capHeight,
    height: (margins.above + margins.below) * line.capHeight,
  };
}

export function scaled({ left, right, middle, capHeight, score }: TextLine, factor: number): TextLine {
  return { left: left * factor, right: right * factor, middle: middle * factor, capHeight: capHeight * factor, score };
}

function capHeightAt(maps: LineMaps, cell: number): number {
  return UNIT_CAP_HEIGHT * Math.exp(maps.logSize[cell] as number);
}

function middleAt(maps: LineMaps, cell: number): number {
  return (Math.floor(cell / maps.columns) + 0.5) * CELL + (maps.offset[cell] as number) * capHeightAt(maps, cell);
}

/** The cells that touch `seed` and point to the same middle, which keeps tightly set lines apart. */
function patchAround(maps: LineMaps, seed: number, taken: Uint8Array): number[] {
  const patch = [seed];
  taken[seed] = 1;
  for (const cell of patch) {
    const column = cell % maps.columns;
    const middle = middleAt(maps, cell);
    const reach = 0.35 * capHeightAt(maps, cell);
    const before = column > 0 ? cell - 1 : cell;
    const after = column < maps.columns - 1 ? cell + 1 : cell;
    for (const next of [cell - maps.columns, cell + maps.columns, before, after]) {
      if (taken[next] !== 0 || (maps.presence[next] as number) < PRESENT) continue;
      if (Math.abs(middleAt(maps, next) - middle) > reach) continue;
      taken[next] = 1;
      patch.push(next);
    }
  }
  return patch;
}

function lineOf(maps: LineMaps, patch: number[]): TextLine {
  const line = { left: Number.POSITIVE_INFINITY, right: 0, middle: 0, capHeight: 0, score: 0 };
  let total = 0;
  for (const cell of patch) {
    const presence = maps.presence[cell] as number;
    const x = (cell % maps.columns) * CELL;
    // A line that ends inside a cell covers only part of it.
    line.left = Math.min(line.left, x + (1 - presence) * CELL);
    line.right = Math.max(line.right, x + presence * CELL);
    line.middle += presence * middleAt(maps, cell);
    line.capHeight += presence * capHeightAt(maps, cell);
    line.score = Math.max(line.score, presence);
    total += presence;
  }
  return { ...line, middle: line.middle / total, capHeight: line.capHeight / total };
}

/** The median shade around the line at `x`. */
function backgroundAt({ image }: LineMaps, line: TextLine, x: number): number {
  const area = areaOf({ ...line, left: x, right: x }, { beside: 1, above: 0.8, below: 0.8 });
  const shades = resample(image, area, { width: Math.ceil(area.width), height: Math.ceil(area.height) }).sort();
  return shades[shades.length >> 1] as number;
}

/** Across a wide space the network is unsure, and between two labels it is sure that there is nothing. */
function isBridged(maps: LineMaps, line: TextLine, next: TextLine): boolean {
  const start = Math.floor(line.middle / CELL) * maps.columns;
  const gap = maps.presence.subarray(start + Math.floor(line.right / CELL), start + Math.ceil(next.left / CELL));
  const isSentence = Math.max(line.right - line.left, next.right - next.left) > LONGEST_LABEL * line.capHeight;
  if (gap.some((presence) => presence < (isSentence ? FAINT.inSentence : FAINT.betweenLabels))) return false;
  // A menu that opens over a sentence is not part of it.
  const before = backgroundAt(maps, line, line.right - line.capHeight);
  return Math.abs(before - backgroundAt(maps, next, next.left + next.capHeight)) < SAME_SHADE;
}

function continues(maps: LineMaps, line: TextLine, next: TextLine): boolean {
  const size = Math.max(line.capHeight, next.capHeight);
  if (Math.abs(line.middle - next.middle) > 0.35 * size) return false;
  if (size > 1.5 * Math.min(line.capHeight, next.capHeight)) return false;
  const gap = (next.left - line.right) / size;
  return gap < JOINED_GAP || (gap < WIDEST_SPACE && isBridged(maps, line, next));
}

function extend(line: TextLine, next: TextLine): void {
  const weightOf = ({ left, right, score }: TextLine): number => Math.max(1, right - left) * score;
  const share = weightOf(next) / (weightOf(line) + weightOf(next));
  line.middle += share * (next.middle - line.middle);
  line.capHeight += share * (next.capHeight - line.capHeight);
  line.right = Math.max(line.right, next.right);
  line.score = Math.max(line.score, next.score);
}

function joinPieces(maps: LineMaps, pieces: TextLine[]): TextLine[] {
  const lines: TextLine[] = [];
  let open: TextLine[] = [];
  for (const piece of pieces.sort((a, b) => a.left - b.left)) {
    const line = open.find((candidate) => continues(maps, candidate, piece));
    if (line) {
      extend(line, piece);
      continue;
    }
    open = open.filter(({ right, capHeight }) => piece.left - right < 1.5 * WIDEST_SPACE * capHeight);
    open.push(piece);
    lines.push(piece);
  }
  return lines;
}

export function traceLines(maps: LineMaps): TextLine[] {
  const taken = new Uint8Array(maps.presence.length);
  const pieces: TextLine[] = [];
  for (let cell = 0; cell < taken.length; cell++) {
    if ((maps.presence[cell] as number) < PRESENT || taken[cell]) continue;
    pieces.push(lineOf(maps, patchAround(maps, cell, taken)));
  }
  // Twice, because a piece that has grown into a sentence takes in more.
  return joinPieces(maps, joinPieces(maps, pieces)).filter(
    (line) => line.score > LEAST_SCORE && line.capHeight > LEAST_CAP_HEIGHT && line.right > line.left,
  );
}
