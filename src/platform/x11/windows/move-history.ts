/** Where windows have lately been. One can leave and come back between two reads, and only events tell of that. */

import { LRUCache } from 'lru-cache';
import { type Rect, sameRect, union } from '../../../util/geometry.js';
import type { Surface } from '../../types.js';
import { perConnection } from '../wire/connection.js';
import { watchRoot } from './watch.js';

const MOST_FRAMES = 1000;
const MOST_PLACES = 100;

type Places = NonNullable<Surface['left']>;

class MoveHistory {
  private readonly frames = new LRUCache<number, { rect: Rect; left: Places }>({ max: MOST_FRAMES });

  note(frame: number, rect: Rect): void {
    const known = this.frames.get(frame);
    if (known && sameRect(known.rect, rect)) return;
    const left = known ? [...known.left, { rect: known.rect, at: performance.now() }] : [];
    // The two oldest become one, so that no place is ever forgotten too soon.
    const [first, second] = left;
    if (first && second && left.length > MOST_PLACES) {
      left.splice(0, 2, { rect: union([first.rect, second.rect]), at: second.at });
    }
    this.frames.set(frame, { rect, left });
  }

  placesLeft(frame: number, rect: Rect): Places {
    if (!this.frames.get(frame)) this.note(frame, rect);
    return this.frames.get(frame)?.left ?? [];
  }
}

export const watchMoves = perConnection(async (x) => {
  const moves = new MoveHistory();
  x.on('ConfigureNotify', ({ wid, wid1, x: left, y: top, width, height, borderWidth }) => {
    const rect = { x: left, y: top, width: width + 2 * borderWidth, height: height + 2 * borderWidth };
    if (wid === x.root) moves.note(wid1, rect);
  });
  await watchRoot(x);
  return moves;
});
