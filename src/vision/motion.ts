import { LRUCache } from 'lru-cache';
import { invalidArgument } from '../protocol/errors.js';
import type { Area, Camera } from './camera.js';
import type { Diff } from './diff.js';
import { diffRasters, noChange } from './diff.js';
import type { Raster } from './raster.js';

const BASELINE_BYTES = 128 * 1024 * 1024;
const MOST_BASELINES = 1000;

/** What a caller's next diff is compared with. See `Preview.stamp`. */
type Baseline = Raster & { stamp: string | undefined };

export interface Comparison {
  area: Area;
  /** Whose baseline it is. Nobody else's comparison replaces it. */
  owner: string;
  /** A grey picture to compare with, in place of the baseline. */
  given: Raster | undefined;
  /** Whether this frame becomes the baseline. */
  stores: boolean;
  /** Whether places count from the area's corner, and not from the desktop's. */
  isRelative: boolean;
}

function requireSameSize(given: Raster, now: Raster): Raster {
  if (given.width === now.width && given.height === now.height) return given;
  const problem = `is ${given.width}x${given.height}, but the area compared is ${now.width}x${now.height}`;
  throw invalidArgument('b64_prev', problem, 'Send a picture of the same area, at scale 1.');
}

/** Tells what has changed in an area since a stored frame of it, the baseline. */
export class MotionDetector {
  private readonly baselines = new LRUCache<string, Baseline>({
    max: MOST_BASELINES,
    maxSize: BASELINE_BYTES,
    sizeCalculation: ({ data }) => data.length,
  });

  constructor(private readonly camera: Camera) {}

  /** Undefined if there was nothing to compare with. This frame is then stored. */
  async compare(
    { area, owner, given, stores, isRelative }: Comparison,
    signal: AbortSignal,
  ): Promise<Diff | undefined> {
    const { camera, baselines } = this;
    const { place, stamp, gray } = await camera.preview(area, signal);
    const key = JSON.stringify([owner, place]);
    if (!given && stamp !== undefined && baselines.get(key)?.stamp === stamp) return noChange();
    const now = { ...(await gray()), stamp };
    const before = given ? requireSameSize(given, now) : baselines.get(key);
    // A window may have changed its size since it was aimed at.
    const isComparable = before?.width === now.width && before.height === now.height;
    if (stores || !isComparable) baselines.set(key, now);
    if (!isComparable) return undefined;
    const diff = diffRasters(before, now, isRelative ? { x: 0, y: 0 } : now.rect);
    camera.recycle(stores ? before : now);
    return diff;
  }
}
