/**
 * Reading one window takes seven round trips, and a step reads it dozens of times. So a reading is kept until an event
 * tells that any window has changed. Events and replies share one stream, so after a reply no event of an earlier
 * change is still on its way, and what is still kept is true.
 */
import { perConnection, type XConnection } from '../wire/connection.js';
import { hiddenWindow } from '../wire/properties.js';
import { watchRoot } from './watch.js';

const CHANGES = [
  'CreateNotify',
  'MapNotify',
  'UnmapNotify',
  'DestroyNotify',
  'ReparentNotify',
  'CirculateNotify',
  'GravityNotify',
] as const;

const readingsOf = perConnection(async (x) => {
  const [ownWindow, lastInput] = await Promise.all([hiddenWindow(x), x.atom('_NET_WM_USER_TIME'), watchRoot(x)]);
  const readings = new Map<string, Promise<unknown>>();
  for (const name of CHANGES) x.on(name, () => readings.clear());
  // Our own is resized after every click, and programs note the time of every key.
  x.on('ConfigureNotify', ({ wid1 }) => wid1 !== ownWindow && readings.clear());
  x.on('PropertyNotify', ({ atom }) => atom !== lastInput && readings.clear());
  return readings;
});

/**
 * For a caller that has only just had a reply. All callers share the result, so none may change it.
 * `read` may ask about the root, its children's places, and windows that it has first given to `watchWindow`.
 * Undefined is not kept, as it may be of a window that is yet to be made.
 */
export async function keptSinceReply<T>(x: XConnection, key: string, read: () => Promise<T>): Promise<T> {
  const readings = await readingsOf(x);
  const known = readings.get(key) as Promise<T> | undefined;
  if (known) return known;
  const reading = read();
  const forget = (): boolean => readings.delete(key);
  readings.set(key, reading);
  reading.then((value) => value === undefined && forget(), forget);
  return reading;
}

/** What `read` would give now, mostly for one round trip. See `keptSinceReply`. */
export async function kept<T>(x: XConnection, key: string, read: () => Promise<T>): Promise<T> {
  await x.sync();
  return keptSinceReply(x, key, read);
}
