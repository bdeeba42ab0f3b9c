import type { Pixels, Screen, WindowId, Windows } from '../../platform/types.js';
import { ignore } from '../../util/async.js';
import { intersect, type Rect, union } from '../../util/geometry.js';
import { blacken, copyPixels, pastePixels } from '../../vision/pixels.js';
import type { JudgedOutline, PrivateWindows } from './private-windows.js';
import type { Refusals } from './refusals.js';

const ATTEMPTS = 3;
/** Longer than any capture, since a slow one still needs what a quick one is done with. */
const REMEMBER_MS = 60_000;
/** The screen lags behind the list of windows: a compositor fades them out, and programs repaint late. */
const LINGER_MS = 500;
const CAPTURE_MS = 2000;

const placesOf = (outlines: JudgedOutline[]): string => JSON.stringify(outlines.map(({ id, rect }) => [id, rect]));
const privateOf = (outlines: JudgedOutline[]): JudgedOutline[] => outlines.filter(({ reason }) => reason);

/** The screen with private windows blacked out. */
export class MaskedScreen {
  /** Where private surfaces have lately been, by id and place. */
  private readonly recentPlaces = new Map<string, { id: WindowId; rect: Rect; at: number }>();
  private newestRevision = 0;
  /** A picture of this revision or an earlier one may have black parts. */
  private maskedRevision = -1;

  constructor(
    private readonly screen: Screen,
    private readonly privateWindows: PrivateWindows,
    private readonly refuse: Refusals,
    private readonly windows: Pick<Windows, 'capture'> | undefined,
  ) {}

  /** A window can become private with nothing drawn, so a picture is reused only while there is nothing to hide. */
  async revision(): Promise<number | undefined> {
    if (!this.screen.revision || this.privateWindows.rules.isStrict) return undefined;
    const since = performance.now() - LINGER_MS;
    const [revision, outlines] = await Promise.all([this.screen.revision(), this.readOutlines()]);
    this.newestRevision = Math.max(this.newestRevision, revision ?? 0);
    return outlines && this.isClear(since) ? revision : undefined;
  }

  /** A mask goes with nothing drawn, so a picture that may have one is taken anew as a whole. */
  drawnSince(revision: number): Rect | undefined {
    return revision > this.maskedRevision ? this.screen.drawnSince?.(revision) : undefined;
  }

  /** Nearly always nothing is private. Copying the pixels would cost as much as taking them, so the result is dropped if it is. */
  async grab<T>(rect: Rect, use: (pixels: Pixels) => T): Promise<T> {
    const since = performance.now() - LINGER_MS;
    // A Wayland compositor is slow to answer, and its pictures are older than any answer that it could give beforehand.
    if (this.privateWindows.knowsSurfaces && this.isClear(since)) await this.readOutlines();
    if (this.isClear(since)) {
      const result = await this.screen.grab(rect, use);
      if (!(await this.readOutlines())) await this.refuse.anyShowing();
      if (this.isClear(since)) return result;
    }
    this.maskedRevision = this.newestRevision;
    return this.grabMasked(rect, use, since);
  }

  /** The windows are read before and after. If one moved between the two, what is private may be anywhere in the picture. */
  private async grabMasked<T>(rect: Rect, use: (pixels: Pixels) => T, since: number): Promise<T> {
    let before = await this.readOutlines();
    for (let attempt = 1; before; attempt++) {
      const pixels = await this.screen.grab(rect, copyPixels);
      const after = await this.readOutlines();
      const wasStill = after && this.layoutOf(before) === this.layoutOf(after);
      if (wasStill) await this.mask(pixels, after, since);
      else if (attempt === ATTEMPTS) pixels.data.fill(0);
      if (wasStill || attempt === ATTEMPTS) return use(pixels);
      before = after;
    }
    await this.refuse.anyShowing();
    const result = await this.screen.grab(rect, use);
    await this.refuse.anyShowing();
    return result;
  }

  private isClear(since: number): boolean {
    return !this.privateWindows.rules.isStrict && this.trails(since).size === 0;
  }

  /** Where windows have no pixels of their own, the places of those that cover a private one matter too. */
  private layoutOf(outlines: JudgedOutline[]): string {
    return placesOf(this.privateWindows.knowsSurfaces ? privateOf(outlines) : outlines);
  }

  private async readOutlines(): Promise<JudgedOutline[] | undefined> {
    const outlines = await this.privateWindows.outlines();
    const now = performance.now();
    for (const { id, rect: place, left = [] } of privateOf(outlines ?? [])) {
      for (const { rect, at } of [...left, { rect: place, at: now }]) {
        const key = JSON.stringify([id, rect]);
        this.recentPlaces.set(key, { id, rect, at: Math.max(at, this.recentPlaces.get(key)?.at ?? at) });
      }
    }
    return outlines;
  }

  /** For each private surface, the area that it has swept. */
  private trails(since: number): Map<WindowId, Rect> {
    const trails = new Map<WindowId, Rect>();
    for (const [key, { id, rect, at }] of this.recentPlaces) {
      if (at >= since) trails.set(id, union([rect, trails.get(id) ?? rect]));
      else if (at < since - REMEMBER_MS) this.recentPlaces.delete(key);
    }
    return trails;
  }

  /**
   * Paints from the bottom up. A window that lies over a private one may be translucent or have a shadow, so it is
   * put back from its own pixels, and stays black where there are none. Wayland has only the screen's to give, so there it
   * is put back only over a window that `holdsNoSecret`.
   */
  private async mask(pixels: Pixels, outlines: JudgedOutline[], since: number): Promise<void> {
    const { knowsSurfaces, rules } = this.privateWindows;
    const trails = this.trails(since);
    const original = knowsSurfaces ? undefined : copyPixels(pixels);
    // Panels have no outline there.
    const black = original && rules.confines ? [pixels.rect] : [];
    for (const rect of black) blacken(pixels, rect);
    const secret: Rect[] = [];
    for (const outline of outlines.toReversed()) {
      const { id, rect, mayBeClear } = outline;
      const trail = trails.get(id);
      const shown = intersect(trail ?? rect, pixels.rect);
      if (!shown) continue;
      if (trail) {
        blacken(pixels, shown);
        black.push(shown);
        if (original && !this.holdsNoSecret(outline)) secret.push(shown);
      } else if (!mayBeClear && black.some((each) => intersect(each, shown))) {
        if (original) pastePixels(original, pixels, shown);
        else await this.repaint(pixels, id, shown, black);
      }
    }
    for (const [id, trail] of trails) if (!outlines.some((each) => each.id === id)) blacken(pixels, trail);
    for (const rect of secret) blacken(pixels, rect);
  }

  /** Our own page, and what `only_windows` leaves out, usually lie beneath the very window that an agent works in. */
  private holdsNoSecret({ reason, title }: JudgedOutline): boolean {
    return reason === 'unlisted' || (reason === 'default' && this.privateWindows.rules.isPrivateTitle(title));
  }

  /** Black first, or a window without pixels would show what was put back from those below it. */
  private async repaint(pixels: Pixels, id: WindowId, shown: Rect, black: Rect[]): Promise<void> {
    const parts = black.flatMap((each) => intersect(each, shown) ?? []);
    for (const part of parts) blacken(pixels, part);
    const own = await this.windows
      ?.capture(id, 'frame', copyPixels, AbortSignal.timeout(CAPTURE_MS), null)
      .catch(ignore);
    if (own) for (const part of parts) pastePixels(own, pixels, part);
  }
}
