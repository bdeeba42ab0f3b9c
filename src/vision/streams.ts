import { ScreenControlError } from '../protocol/errors.js';
import { LIMITS } from '../protocol/limits.js';
import { ignore, sleep } from '../util/async.js';
import type { Area, Camera, LiveJpeg } from './camera.js';
import type { JpegOptions } from './kept-picture.js';

export interface StreamRequest extends JpegOptions {
  area: Area;
  fps: number;
}

/** One capture loop, shared by all who watch the same thing. */
class Feed {
  viewers = 0;
  latest: { number: number; jpeg: LiveJpeg } | undefined;
  failure: unknown;
  readonly waiters = new Set<() => void>();
  readonly stop = new AbortController();

  constructor(camera: Camera, request: StreamRequest) {
    this.run(camera, request).catch((error: unknown) => {
      this.failure = error;
      this.wake();
    });
  }

  private async run(camera: Camera, request: StreamRequest): Promise<void> {
    const { signal } = this.stop;
    for (let number = 1, due = performance.now(); ; number++) {
      this.latest = { number, jpeg: await camera.jpeg(request.area, request, signal) };
      this.wake();
      due = Math.max(due + 1000 / request.fps, performance.now());
      await sleep(due - performance.now(), signal);
    }
  }

  private wake(): void {
    for (const waiter of this.waiters) waiter();
  }
}

/** Live pictures. A slow viewer skips to the newest frame, and delays nobody. */
export class Streams {
  private readonly feeds = new Map<string, Feed>();

  constructor(
    private readonly camera: Camera,
    private readonly count = { viewers: 0 },
  ) {}

  get viewers(): number {
    return this.count.viewers;
  }

  /** Streams from another camera, which share the limit with these, and no picture. */
  through(camera: Camera): Streams {
    return new Streams(camera, this.count);
  }

  /** JPEGs until `signal` aborts, which also frees the viewer's place. */
  watch(request: StreamRequest, signal: AbortSignal): AsyncGenerator<LiveJpeg, never> {
    signal.throwIfAborted();
    if (this.count.viewers >= LIMITS.streams) {
      throw new ScreenControlError('RESOURCE_LIMIT', `${LIMITS.streams} streams are already open.`, {
        remediation: 'Close one, or poll /api/vision/frame.',
        forPerson: 'Close another page or program that is watching.',
      });
    }
    const key = JSON.stringify(request);
    const running = this.feeds.get(key);
    const feed = running && !running.failure ? running : new Feed(this.camera, request);
    this.feeds.set(key, feed);
    this.count.viewers++;
    feed.viewers++;
    signal.addEventListener('abort', () => this.leave(key, feed), { once: true });
    // The frame that a running feed holds may be older than the viewer's last input.
    return framesOf(feed, feed.latest?.number ?? 0, signal);
  }

  private leave(key: string, feed: Feed): void {
    this.count.viewers--;
    if (--feed.viewers > 0) return;
    feed.stop.abort();
    if (this.feeds.get(key) === feed) this.feeds.delete(key);
  }
}

async function* framesOf(feed: Feed, after: number, signal: AbortSignal): AsyncGenerator<LiveJpeg, never> {
  let seen = after;
  let wake: () => void = ignore;
  const waiter = (): void => wake();
  const leave = (): void => {
    feed.waiters.delete(waiter);
    wake();
  };
  feed.waiters.add(waiter);
  signal.addEventListener('abort', leave, { once: true });
  for (;;) {
    signal.throwIfAborted();
    if (feed.failure) throw feed.failure;
    if (feed.latest && feed.latest.number > seen) {
      seen = feed.latest.number;
      yield feed.latest.jpeg;
    } else {
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    }
  }
}
