import type { Pixels } from '../platform/types.js';
import { Mutex } from '../util/async.js';
import type { Rect } from '../util/geometry.js';
import { type Jpeg, modelSize, scaledSize, shrinkForClients } from './fit.js';
import { KeptStrips } from './kept-strips.js';
import type { Shot } from './raster.js';

export interface JpegOptions {
  scale?: number | undefined;
  gray?: boolean;
  quality: number;
  /** Keep within what vision models and MCP clients accept. A given `scale` still sets the size. */
  fit?: boolean;
}

/** Lends pixels for a picture of `rect`. See `Screen.grab`. */
export type Capture = <T>(use: (pixels: Pixels, rect: Rect) => T) => Promise<T>;

/** A copy of all that may have changed since a revision. Undefined if that is unknown, or too much to be worth a copy. */
export type CaptureDrawn = (since: number) => Promise<Pixels | undefined>;

interface Taken {
  strips: KeptStrips;
  rect: Rect;
}

/**
 * The last JPEG of one place, with what it was made from. It is given again only if nothing was drawn since, and a
 * part of it only if that part's pixels are the same. So it is never stale.
 */
export class KeptPicture {
  /** One picture at a time, so that its pixels do not change while they are encoded. */
  private readonly turns = new Mutex();
  private strips: KeptStrips | undefined;
  private last: { revision: number | undefined; jpeg: Shot<Jpeg> } | undefined;

  constructor(private readonly options: JpegOptions) {}

  get bytes(): number {
    return (this.strips?.bytes ?? 0) + (this.last?.jpeg.bytes.length ?? 0);
  }

  async take(revision: number | undefined, capture: Capture, captureDrawn?: CaptureDrawn): Promise<Shot<Jpeg>> {
    return this.at(revision) ?? this.turns.run(() => this.at(revision) ?? this.renew(revision, capture, captureDrawn));
  }

  private at(revision: number | undefined): Shot<Jpeg> | undefined {
    return revision !== undefined && this.last?.revision === revision ? this.last.jpeg : undefined;
  }

  /** Nothing is kept meanwhile, so neither a failure nor a capture that lends pixels late can spoil the next picture. */
  private async renew(revision: number | undefined, capture: Capture, drawn?: CaptureDrawn): Promise<Shot<Jpeg>> {
    const { strips: before, last } = this;
    this.strips = undefined;
    const patched = before && drawn && revision !== undefined ? await this.patch(before, drawn) : undefined;
    const { strips, rect } = patched ?? (await this.takeWhole(before, capture));
    const jpeg = { ...(last && !strips.hasChanged ? last.jpeg : await this.encode(strips)), rect };
    this.strips = strips;
    this.last = { revision, jpeg };
    return jpeg;
  }

  private async patch(strips: KeptStrips, captureDrawn: CaptureDrawn): Promise<Taken | undefined> {
    if (this.last?.revision === undefined) return undefined;
    const { rect } = this.last.jpeg;
    const pixels = await captureDrawn(this.last.revision);
    if (pixels) strips.patch(pixels, rect);
    return pixels && { strips, rect };
  }

  private takeWhole(before: KeptStrips | undefined, capture: Capture): Promise<Taken> {
    let unused = before;
    return capture((pixels, rect) => {
      // A capture may drop the pixels that it lent and lend others, so no two lendings share a raster.
      const strips = unused?.update(pixels, rect) ? unused : this.stripsOf(pixels, rect);
      unused = undefined;
      return { strips, rect };
    });
  }

  private stripsOf(pixels: Pixels, rect: Rect): KeptStrips {
    const { scale, gray, quality, fit } = this.options;
    const size = fit && scale === undefined ? modelSize(rect) : scaledSize(rect, scale ?? 1);
    return new KeptStrips(pixels, rect, { ...size, channels: gray ? 1 : 3 }, quality);
  }

  private async encode(strips: KeptStrips): Promise<Jpeg> {
    const jpeg = await strips.encode();
    return this.options.fit ? shrinkForClients(jpeg, strips.raster, this.options.quality) : jpeg;
  }
}
