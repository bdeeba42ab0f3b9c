/** Where the last part of each long text ended, so that the next one can follow on from it. */
import { LRUCache } from 'lru-cache';
import type { RowStart } from '../../platform/document.js';

const MOST_TEXTS = 4;
const KEPT_MS = 600_000;

export interface Bookmark {
  /** The part's `more`. */
  offset: number;
  /** All the text up to there. It is compared and counted, and never given again. */
  given: string;
  /** The end of `given`, which must be found again just before the next part. */
  leadIn: string;
  /** The row that `leadIn` begins with, if a reading may start there. */
  from: RowStart | undefined;
}

/** By window and element. */
export type Bookmarks = LRUCache<string, Bookmark>;

export function createBookmarks(): Bookmarks {
  return new LRUCache({ max: MOST_TEXTS, ttl: KEPT_MS, ttlAutopurge: true });
}
