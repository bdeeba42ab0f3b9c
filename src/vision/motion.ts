import { LRUCache } from 'lru-cache';
import { invalidArgument } from '../protocol/errors.js';
import type { Camera, ScreenArea } from './camera.js';
import type { Diff } from './diff.js';
import { diffRasters, noChange } from './diff.js';
import type { Raster } from './raster.js';

const BASELINE_BYTES = 128 * 1024 * 1024;
const MOST_BASELINES = 1000;

/** What a caller's next diff is compared with. See `Preview.stamp`. */
type Baseline = Raster & { stamp: string | undefined };

export interface Comparison {
  area: ScreenArea;
  /** Each caller has baselines of its own. */
  callerId: string;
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
  async compare({ area, callerId, given, stores, isRelative }: Comparison): Promise<Diff | undefined> {
    const { camera, baselines } = this;
    const { rect, stamp, gray } = await camera.preview(area);
    const key = JSON.stringify([callerId, rect]);
    if (!given && stamp !== undefined && baselines.get(key)?.stamp === stamp) return noChange();
    const now = { ...(await gray()), stamp };
    const before = given ? requireSameSize(given, now) : baselines.get(key);
    if (stores || !before) baselines.set(key, now);
    if (!before) return undefined;
    const diff = diffRasters(before, now, isRelative ? { x: 0, y: 0 } : rect);
    camera.recycle(stores ? before : now);
    return diff;
  }
}
