/** The view of each window that a reply last told of. */
import { LRUCache } from 'lru-cache';
import type { WindowId } from '../../platform/types.js';
import type { Refs } from './refs.js';
import type { View } from './view-types.js';

const MOST_WINDOWS = 8;

/** They last as long as the refs that were given for them. */
const viewsByRefs = new WeakMap<Refs, LRUCache<WindowId, View>>();

export function noteSeen(refs: Refs, view: View): void {
  const views = viewsByRefs.get(refs) ?? new LRUCache({ max: MOST_WINDOWS });
  viewsByRefs.set(refs, views);
  if (view.window) views.set(view.window.id, view);
}

export function lastSeen(refs: Refs, window: WindowId): View | undefined {
  return viewsByRefs.get(refs)?.get(window);
}
