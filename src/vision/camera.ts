import { LRUCache } from 'lru-cache';
import { requireDevice } from '../platform/require.js';
import type { Backend, Pixels, WindowId, WindowInfo } from '../platform/types.js';
import { isSameWindow } from '../platform/window.js';
import { invalidArgument, windowNotFound } from '../protocol/errors.js';
import type { Region } from '../protocol/fields.js';
import { areaOf, boxOf, clamp, intersect, type Rect, union } from '../util/geometry.js';
import { type Cover, covered } from './covers.js';
import type { Jpeg } from './fit.js';
import type { TakenOn } from './frames.js';
import { type Capture, type CaptureDrawn, type JpegOptions, KeptPicture } from './kept-picture.js';
import { layersAbove, paintLayers, reachesBeyond } from './layers.js';
import { copyPixels } from './pixels.js';
import { type Raster, type Shot, toRaster } from './raster.js';

const CACHE_BYTES = 64 * 1024 * 1024;
const CACHE_IDLE_MS = 30_000;
const MOST_DRAWN_SHARE = 1 / 4;

interface ScreenArea {
  monitor?: number | undefined;
  /** Overrides `monitor`. */
  region?: Region | undefined;
}

interface WindowArea {
  hwnd: WindowId;
  client?: boolean;
}

/** A window as a person sees it: with those parts of its menus and dialogs that lie over it. */
interface WatchedArea {
  watched: Pick<WindowInfo, 'id' | 'instance'>;
}

export type Area = ScreenArea | WindowArea | WatchedArea;

export interface LiveJpeg extends Shot<Jpeg>, TakenOn {
  /** A menu or dialog of the watched window reaches beyond the picture. */
  isCutOff?: boolean | undefined;
}

export interface Preview {
  /** The same for two previews of one place. */
  place: unknown;
  /** Two pictures with one stamp are the same. Undefined where the desktop cannot tell. */
  stamp: string | undefined;
  gray(): Promise<Shot<Raster>>;
}

/** A picture about to be taken. */
interface View extends TakenOn {
  /** The same for two views of one place. */
  place: unknown;
  isCutOff?: boolean;
  capture: Capture;
  captureDrawn?: CaptureDrawn | undefined;
}

/** Takes pictures of monitors, regions and windows. */
export class Camera {
  private readonly recent = new LRUCache<string, KeptPicture>({
    maxSize: CACHE_BYTES,
    // A picture larger than the whole cache is still kept, alone.
    sizeCalculation: ({ bytes }) => clamp(bytes, CACHE_BYTES / 64, CACHE_BYTES),
  });
  private readonly spares = new Map<1 | 3, Buffer>();
  private readonly forget = setTimeout(() => this.freeMemory(), CACHE_IDLE_MS).unref();

  constructor(
    private readonly backend: Backend,
    private readonly covers: () => Promise<Cover[]> = async () => [],
  ) {}

  /** A gray one is only compared and never shown, so it has no covers, under which it would miss a change. */
  async raster(area: Area, channels: 1 | 3, signal: AbortSignal): Promise<Shot<Raster>> {
    const view = await (channels === 1 ? this.aim(area, signal) : this.aimCovered(area, signal));
    return view.capture((pixels, rect) => ({ ...this.convert(pixels, channels, rect), rect }));
  }

  /** For a caller that may already have this picture. */
  async preview(area: Area, signal: AbortSignal): Promise<Preview> {
    const [revision, { place, capture }] = await Promise.all([this.revisionOf(area), this.aim(area, signal)]);
    return {
      place,
      stamp: revision === undefined ? undefined : JSON.stringify([revision, place]),
      gray: () => capture((pixels, rect) => ({ ...this.convert(pixels, 1, rect), rect })),
    };
  }

  /** Takes back a raster that nobody will read again, to fill it next time. Fresh memory costs as much as filling it. */
  recycle({ channels, data }: Raster): void {
    this.spares.set(channels, data);
    this.forget.refresh();
  }

  freeMemory(): void {
    this.recent.clear();
    this.spares.clear();
  }

  async jpeg(area: Area, options: JpegOptions, signal: AbortSignal): Promise<LiveJpeg> {
    const [revision, view] = await Promise.all([this.revisionOf(area), this.aimCovered(area, signal)]);
    const key = JSON.stringify([view.place, options.scale, options.gray, options.quality, options.fit]);
    const kept = this.recent.get(key) ?? new KeptPicture(options);
    this.forget.refresh();
    if (!this.recent.has(key)) this.recent.set(key, kept);
    const jpeg = await kept.take(revision, view.capture, view.captureDrawn);
    // The cache weighs an entry only as it comes in.
    this.recent.delete(key);
    this.recent.set(key, kept);
    return { ...jpeg, isCutOff: view.isCutOff, screens: view.screens };
  }

  /** It is read before the pixels, so whatever is drawn in between counts as a later change. */
  private async revisionOf(area: Area): Promise<number | undefined> {
    return 'hwnd' in area || 'watched' in area ? undefined : this.backend.screen.revision?.();
  }

  private convert(pixels: Pixels, channels: 1 | 3, rect: Rect): Raster {
    const raster = toRaster(pixels, channels, rect, this.spares.get(channels));
    this.spares.delete(channels);
    return raster;
  }

  private async aimCovered(area: Area, signal: AbortSignal): Promise<View> {
    const [view, all] = await Promise.all([this.aim(area, signal), this.covers()]);
    const covers = all.filter(({ window }) => !('hwnd' in area) || window === area.hwnd);
    if (covers.length === 0) return view;
    const capture: Capture = (use) => view.capture((pixels, rect) => use(covered(pixels, covers), rect));
    return { ...view, place: [view.place, covers], capture, captureDrawn: undefined };
  }

  private async aim(area: Area, signal: AbortSignal): Promise<View> {
    if ('watched' in area) return this.aimAtWatched(area, signal);
    if (!('hwnd' in area)) return this.aimAtScreen(area);
    const windows = requireDevice(this.backend, 'windows');
    const part = area.client ? 'client' : 'frame';
    return {
      place: [area.hwnd, part],
      capture: (use) => windows.capture(area.hwnd, part, (pixels) => use(pixels, pixels.rect), signal),
    };
  }

  private async aimAtWatched({ watched }: WatchedArea, signal: AbortSignal): Promise<View> {
    const { backend } = this;
    const windows = requireDevice(backend, 'windows');
    const window = await windows.get(watched.id);
    if (!window || !isSameWindow(watched, window)) throw windowNotFound(watched.id);
    const layers = (await layersAbove(backend, window)).filter(({ kind }) => kind !== 'foreign');
    return {
      place: [window.id, window.instance, window.rect?.width, window.rect?.height],
      isCutOff: window.rect !== null && reachesBeyond(layers, window.rect),
      async capture(use) {
        if (layers.length === 0) return windows.capture(window.id, 'frame', (own) => use(own, own.rect), signal);
        const pixels = await windows.capture(window.id, 'frame', copyPixels, signal);
        await paintLayers(backend, layers, pixels, signal);
        return use(pixels, pixels.rect);
      },
    };
  }

  private async aimAtScreen(area: ScreenArea): Promise<View> {
    const { screen } = this.backend;
    const screens = (await screen.monitors()).map(({ rect }) => rect);
    const rect = rectOf(area, screens);
    const shown = intersect(rect, union(screens)) as Rect;
    return {
      place: [rect, shown],
      screens,
      capture: (use) => screen.grab(shown, (pixels) => use(pixels, rect)),
      async captureDrawn(since) {
        const drawn = screen.drawnSince?.(since);
        const part = drawn && intersect(drawn, shown);
        return part && areaOf(part) <= areaOf(shown) * MOST_DRAWN_SHARE ? screen.grab(part, copyPixels) : undefined;
      },
    };
  }
}

export function describeScreens(screens: readonly Rect[]): string {
  return `Monitors, as x,y,width,height: ${screens.map(boxOf).join('; ')}.`;
}

/** A region may hang over the desktop's edge. It keeps its size, so that coordinates in the picture stay true. */
function rectOf({ monitor = 1, region }: ScreenArea, screens: Rect[]): Rect {
  if (region) {
    const [x, y, width, height] = region;
    const rect = { x, y, width, height };
    if (screens.some((screen) => intersect(screen, rect))) return rect;
    throw invalidArgument('region', 'lies on no monitor', describeScreens(screens));
  }
  const rect = monitor === 0 ? union(screens) : screens[monitor - 1];
  if (rect) return rect;
  throw invalidArgument('monitor', `there is no monitor ${monitor}`, `Use 1 to ${screens.length}, or 0 for all.`);
}
