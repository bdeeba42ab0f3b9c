/** In seconds: from a key press to the longest batch. */
export const DURATION_BUCKETS = [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60];

/** What is read afresh at each scrape. */
export interface Levels {
  queued: number;
  isPaused: boolean;
  streams: number;
}

interface Sum {
  labels: Record<string, string>;
  count: number;
  total: number;
}

/** What has happened since the last scrape, summed so that it does not grow on a server that is never scraped. */
export class Backlog {
  private readonly sums = new Map<string, Sum>();

  /** Values are summed only with those of the same `bucket`. */
  add(labels: Sum['labels'], value = 0, bucket = 0): void {
    const key = JSON.stringify([labels, bucket]);
    const sum = this.sums.get(key) ?? { labels, count: 0, total: 0 };
    sum.count++;
    sum.total += value;
    this.sums.set(key, sum);
  }

  take(): Sum[] {
    const taken = [...this.sums.values()];
    this.sums.clear();
    return taken;
  }
}
