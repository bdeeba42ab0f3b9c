import { LRUCache } from 'lru-cache';
import { clamp, type Point, type Rect } from '../util/geometry.js';
import type { Glyph } from './ctc.js';
import { cut, type GrayImage } from './gray.js';
import type { Verdict } from './scripts/routing.js';
import { areaOf, type TextLine } from './text-line.js';

const CACHE_BYTES = 32 * 2 ** 20;
/** Roughly what a glyph and an entry take on the heap. */
const [GLYPH_BYTES, ENTRY_BYTES] = [80, 600];
/** Around a line, enough to cover every pixel that any recogniser is shown. */
const RECOGNISER_MARGINS = { beside: 0.7, above: 0.95, below: 0.95 };
/** The same in other scripts, whose marks stand further above and below. */
const SCRIPT_MARGINS = { beside: 1.5, above: 1.5, below: 1.6 };

export interface Reading {
  line: TextLine;
  /** From left to right. */
  glyphs: Glyph[];
  /** Set when the line is not the first recogniser's. */
  verdict?: Verdict;
  /** What was read, where that is more than the line that was found. */
  extent?: TextLine;
  /** It was read in a picture that had another script. */
  hadCompany?: boolean;
}

interface Entry extends Reading {
  anchor: Point;
  area: Rect;
  pixels: Uint8Array;
}

/** Row `y` of the line, without the background at its ends, and where that starts. */
function slice(image: GrayImage, line: TextLine, y: number): { key: string; anchor: Point } {
  const { x, width } = areaOf(line, { ...RECOGNISER_MARGINS, beside: 0.4 });
  const start = clamp(y, 0, image.height - 1) * image.width;
  const row = Buffer.from(image.data.buffer, image.data.byteOffset + start, image.width);
  let from = clamp(Math.floor(x), 0, image.width - 1);
  let to = clamp(Math.ceil(x + width), from, image.width - 1);
  while (from < to && row[from + 1] === row[from]) from++;
  while (to > from && row[to - 1] === row[to]) to--;
  return { key: row.toString('latin1', from, to), anchor: { x: from, y } };
}

function moved({ line, glyphs, verdict, extent, hadCompany = false }: Reading, dx: number, dy: number): Reading {
  const shifted = (old: TextLine): TextLine => {
    return { ...old, left: old.left + dx, right: old.right + dx, middle: old.middle + dy };
  };
  return {
    line: shifted(line),
    glyphs: glyphs.map((glyph) => ({ ...glyph, x: glyph.x + dx })),
    hadCompany,
    ...(verdict && { verdict }),
    ...(extent && { extent: shifted(extent) }),
  };
}

function sameExtent(a: TextLine, b: TextLine): boolean {
  return Math.max(Math.abs(a.left - b.left), Math.abs(a.right - b.right)) < RECOGNISER_MARGINS.beside * a.capHeight;
}

/**
 * Remembers what lines said, wherever they move. A scrolled line is found a pixel or two off, so one row of its
 * pixels is the key, and a reading is reused only if every pixel that it came from is the same.
 */
export class ReadingCache {
  private readonly entries = new LRUCache<string, Entry>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ pixels, glyphs }) => pixels.length + glyphs.length * GLYPH_BYTES + ENTRY_BYTES,
  });

  get(image: GrayImage, line: TextLine): Reading | undefined {
    for (const shift of [0, -1, 1]) {
      const { key, anchor } = slice(image, line, Math.floor(line.middle) + shift);
      const entry = this.entries.get(key);
      if (!entry) continue;
      const [dx, dy] = [anchor.x - entry.anchor.x, anchor.y - entry.anchor.y];
      const reading = moved(entry, dx, dy);
      if (!sameExtent(reading.line, line)) continue;
      const now = cut(image, { ...entry.area, x: entry.area.x + dx, y: entry.area.y + dy });
      if (Buffer.compare(now.data, entry.pixels) === 0) return reading;
    }
    return undefined;
  }

  set(image: GrayImage, reading: Reading): void {
    const { key, anchor } = slice(image, reading.line, Math.floor(reading.line.middle));
    // A flat row says nothing of where the line is.
    if (key === '') return;
    const { line, extent } = reading;
    const { x, y, width, height } = extent ? areaOf(extent, SCRIPT_MARGINS) : areaOf(line, RECOGNISER_MARGINS);
    const area = { x: Math.floor(x), y: Math.floor(y), width: Math.ceil(width) + 1, height: Math.ceil(height) + 1 };
    this.entries.set(key, { ...reading, anchor, area, pixels: cut(image, area).data });
  }
}
