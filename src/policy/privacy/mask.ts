import type { Pixels, Screen, WindowId, Windows } from '../../platform/types.js';
import { ignore } from '../../util/async.js';
import { intersect, type Rect, union } from '../../util/geometry.js';
import type { CheckedSurface, PrivateWindows } from './private-windows.js';

const ATTEMPTS = 3;
/** Longer than any capture, since a slow one still needs what a quick one is done with. */
const REMEMBER_MS = 60_000;
/** The screen lags behind the list of windows: a compositor fades them out, and programs repaint late. */
const LINGER_MS = 500;
const CAPTURE_MS = 2000;

/** Calls `use` with each row that `rect` shares with the picture, as a range of its bytes. */
function eachRow(
  { rect: whole, stride }: Pixels,
  rect: Rect,
  use: (start: number, end: number, y: number) => void,
): void {
  const part = intersect(whole, rect);
  for (let row = 0; part && row < part.height; row++) {
    const start = (part.y - whole.y + row) * stride + (part.x - whole.x) * 4;
    use(start, start + part.width * 4, part.y + row);
  }
}

function blacken(pixels: Pixels, rect: Rect): void {
  eachRow(pixels, rect, (start, end) => pixels.data.fill(0, start, end));
}

function paste(source: Pixels, target: Pixels, rect: Rect): void {
  const shared = intersect(source.rect, target.rect);
  const part = shared && intersect(shared, rect);
  if (!part) return;
  eachRow(source, part, (start, end, y) =>
    source.data.copy(target.data, (y - target.rect.y) * target.stride + (part.x - target.rect.x) * 4, start, end),
  );
}

const copyOf = (pixels: Pixels): Pixels => ({
  ...pixels,
  data: Buffer.from(pixels.data.subarray(0, pixels.stride * pixels.rect.height)),
});

const placesOf = (surfaces: CheckedSurface[]): string =>
  JSON.stringify(surfaces.filter(({ isPrivate }) => isPrivate).map(({ id, rect }) => [id, rect]));

/** The screen with private windows blacked out. */
export class MaskedScreen {
  /** Where private surfaces have lately been, by id and place. */
  private readonly recentPlaces = new Map<string, { id: WindowId; rect: Rect; at: number }>();

  constructor(
    private readonly screen: Screen,
    private readonly privateWindows: PrivateWindows,
    private readonly capture: Windows['capture'] | undefined,
  ) {}

  /** The windows are read before and after. If a private one moved between the two, it may be anywhere in the picture. */
  async grab<T>(rect: Rect, use: (pixels: Pixels) => T): Promise<T> {
    if (!this.privateWindows.knowsPlaces) return this.grabUnlessAnyShows(rect, use);
    const since = performance.now() - LINGER_MS;
    let before = await this.readSurfaces();
    for (let attempt = 1; ; attempt++) {
      const pixels = await this.screen.grab(rect, copyOf);
      const after = await this.readSurfaces();
      const wasStill = placesOf(before) === placesOf(after);
      if (wasStill) await this.mask(pixels, after, since);
      else if (attempt === ATTEMPTS) pixels.data.fill(0);
      if (wasStill || attempt === ATTEMPTS) return use(pixels);
      before = after;
    }
  }

  private async grabUnlessAnyShows<T>(rect: Rect, use: (pixels: Pixels) => T): Promise<T> {
    await this.privateWindows.refuseIfAnyShows();
    const pixels = await this.screen.grab(rect, copyOf);
    await this.privateWindows.refuseIfAnyShows();
    return use(pixels);
  }

  private async readSurfaces(): Promise<CheckedSurface[]> {
    const surfaces = await this.privateWindows.surfaces();
    const now = performance.now();
    for (const { id, rect: place, left = [] } of surfaces.filter(({ isPrivate }) => isPrivate)) {
      for (const { rect, at } of [...left, { rect: place, at: now }]) {
        const key = JSON.stringify([id, rect]);
        this.recentPlaces.set(key, { id, rect, at: Math.max(at, this.recentPlaces.get(key)?.at ?? at) });
      }
    }
    return surfaces;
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
   * put back from its own pixels, not the screen's, and stays black where there are none.
   */
  private async mask(pixels: Pixels, surfaces: CheckedSurface[], since: number): Promise<void> {
    const trails = this.trails(since);
    const black: Rect[] = [];
    for (const { id, rect } of surfaces.toReversed()) {
      const trail = trails.get(id);
      trails.delete(id);
      const shown = intersect(trail ?? rect, pixels.rect);
      if (!shown) continue;
      if (trail) {
        blacken(pixels, shown);
        black.push(shown);
      } else if (black.some((each) => intersect(each, shown))) {
        await this.repaint(pixels, id, shown, black);
      }
    }
    for (const gone of trails.values()) blacken(pixels, gone);
  }

  /** Black first, or a window without pixels would show what was put back from those below it. */
  private async repaint(pixels: Pixels, id: WindowId, shown: Rect, black: Rect[]): Promise<void> {
    const parts = black.flatMap((each) => intersect(each, shown) ?? []);
    for (const part of parts) blacken(pixels, part);
    const own = await this.capture?.(id, 'frame', copyOf, AbortSignal.timeout(CAPTURE_MS)).catch(ignore);
    if (own) for (const part of parts) paste(own, pixels, part);
  }
}
