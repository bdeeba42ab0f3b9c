/** Asks for events about windows. A connection has one mask for each window, so all parts of the backend ask here. */
import { perConnection, type XConnection } from '../wire/connection.js';
import { EventMask } from '../wire/library.js';

/** Its properties, its place, and its children's places. */
export const WINDOW_CHANGES = EventMask.PropertyChange | EventMask.StructureNotify | EventMask.SubstructureNotify;

/** Qt sends its answer to a ping to those who watch the root itself, and others to those who watch its children. */
export const watchRoot = perConnection((x) => x.call('ChangeWindowAttributes', x.root, { eventMask: WINDOW_CHANGES }));

const watched = new WeakMap<XConnection, Set<number>>();

function watchedOn(x: XConnection): Set<number> {
  const known = watched.get(x);
  if (known) return known;
  const windows = new Set<number>();
  x.on('DestroyNotify', ({ wid }) => windows.delete(wid));
  watched.set(x, windows);
  return windows;
}

/** Asks for `WINDOW_CHANGES`, with effect before any later request. Our own windows keep the mask they were made with. */
export function watchWindow(x: XConnection, window: number): void {
  const windows = watchedOn(x);
  if (windows.has(window) || x.isOwn(window)) return;
  windows.add(window);
  x.call('ChangeWindowAttributes', window, { eventMask: WINDOW_CHANGES }).catch(() => windows.delete(window));
}
