import type { Pixels } from '../platform/types.js';
import { ignore } from '../util/async.js';
import type { Rect } from '../util/geometry.js';
import { eachStrip, encodeStrip, quickestStrips, sourceOf, stripsOf } from './codec.js';
import type { Jpeg } from './fit.js';
import { joinStrips, stripHeight, type Whole } from './jpeg-strips.js';
import { type Raster, type Strip, toRaster, updateRaster } from './raster.js';

/** Starting a strip costs as much as encoding half this many pixels, so smaller ones would save little. */
const STRIP_PIXELS = 200_000;
/** After this many pictures in a row in which every strip changed, as in a film or a game, none is expected to stay. */
const RESTLESS_FROM = 2;

function layoutOf({ rect: lent }: Pixels, { x, y, width, height }: Rect): string {
  return String([width, height, lent.x - x, lent.y - y, lent.width, lent.height]);
}

/** Pixels and their JPEG in strips, of which only those whose pixels have changed are encoded again. */
export class KeptStrips {
  readonly raster: Raster;
  private readonly layout: string;
  /** A 1 for each row of the raster that has changed since it was encoded. */
  private readonly changed: Uint8Array;
  private encoded = { rows: 0, jpegs: [] as Buffer[] };
  private wholeChanges = 0;
  /** The first strip that changed last time. Typing, a clock or a progress bar changes the same one again. */
  private likeliest: Strip | undefined;
  private begun: (Strip & { jpeg: Promise<Buffer> }) | undefined;

  constructor(
    pixels: Pixels,
    rect: Rect,
    private readonly whole: Whole,
    private readonly quality: number,
    private readonly count = Math.ceil((whole.width * whole.height) / STRIP_PIXELS),
  ) {
    this.raster = toRaster(pixels, whole.channels, rect);
    this.layout = layoutOf(pixels, rect);
    this.changed = new Uint8Array(rect.height).fill(1);
  }

  get bytes(): number {
    return this.encoded.jpegs.reduce((sum, { length }) => sum + length, this.raster.data.length);
  }

  get hasChanged(): boolean {
    return this.changed.includes(1);
  }

  /** False, with nothing taken over, if the picture now has another shape. */
  update(pixels: Pixels, rect: Rect): boolean {
    if (layoutOf(pixels, rect) !== this.layout) return false;
    const { raster, whole, likeliest } = this;
    const compare = (rows: Strip): void => this.patch(pixels, rect, rows);
    const first = likeliest ? sourceOf(likeliest, raster, whole) : { top: 0, bottom: 0 };
    compare(first);
    // It is encoded while the rest is compared.
    this.begun = likeliest && this.isOutdated(likeliest) ? { ...likeliest, jpeg: this.jpegOf(likeliest) } : undefined;
    this.begun?.jpeg.catch(ignore);
    compare({ top: 0, bottom: first.top });
    compare({ top: first.bottom, bottom: raster.height });
    return true;
  }

  /** Takes over what the pixels have of these rows. They may be of any part of `rect`, the place of the whole. */
  patch(pixels: Pixels, rect: Rect, rows: Strip = { top: 0, bottom: rect.height }): void {
    for (const y of updateRaster(this.raster, pixels, rect, rows)) this.changed[y] = 1;
  }

  async encode(): Promise<Jpeg> {
    const { whole, begun } = this;
    this.begun = undefined;
    const rows = this.chooseRows();
    const jpegs = rows === this.encoded.rows ? this.encoded.jpegs : [];
    const due = stripsOf(whole, rows).filter((strip, index) => !jpegs[index] || this.isOutdated(strip));
    const fresh = await eachStrip(due, (strip) =>
      begun?.top === strip.top && begun.bottom === strip.bottom ? begun.jpeg : this.jpegOf(strip),
    );
    for (const [index, { top }] of due.entries()) jpegs[top / rows] = fresh[index] as Buffer;
    this.encoded = { rows, jpegs };
    this.likeliest = due[0];
    this.changed.fill(0);
    return { width: whole.width, height: whole.height, bytes: joinStrips(jpegs, whole, rows) };
  }

  private jpegOf(strip: Strip): Promise<Buffer> {
    return encodeStrip(this.raster, this.whole, this.quality, strip);
  }

  /** All strips of a JPEG have one height. Many are best for the next small change, and few for this whole one. */
  private chooseRows(): number {
    const { whole } = this;
    const rows = stripHeight(whole, this.count);
    const isWhole = stripsOf(whole, rows).every((strip) => this.isOutdated(strip));
    this.wholeChanges = isWhole ? this.wholeChanges + 1 : 0;
    return this.wholeChanges > RESTLESS_FROM ? stripHeight(whole, quickestStrips(whole)) : rows;
  }

  private isOutdated(strip: Strip): boolean {
    const { top, bottom } = sourceOf(strip, this.raster, this.whole);
    return this.changed.subarray(top, bottom).includes(1);
  }
}
