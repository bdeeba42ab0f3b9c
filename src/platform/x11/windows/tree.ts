/** Walks the window tree. A "client" is a program's top-level window; a "frame" is the root's child around it. */
import type { Point, Rect, Size } from '../../../util/geometry.js';
import type { XConnection } from '../wire/connection.js';
import { unlessGone } from '../wire/errors.js';
import { getNumbers } from '../wire/properties.js';
import { kept } from './kept.js';
import { watchWindow } from './watch.js';

const WINDOWS_AT_ONCE = 8;
const VIEWABLE = 2;
/** Window managers put a client at most this far inside its frame. */
const FRAME_DEPTH = 3;

export interface FrameAndClient {
  frame: number;
  client: number;
}

async function isManaged(x: XConnection, window: number): Promise<boolean> {
  return (await getNumbers(x, window, 'WM_STATE')).length > 0;
}

export async function isViewable(x: XConnection, window: number): Promise<boolean> {
  return (await x.call('GetWindowAttributes', window)).mapState === VIEWABLE;
}

/** The window that a window manager keeps in `frame`, if any. */
export async function clientWithin(x: XConnection, frame: number, depth = FRAME_DEPTH): Promise<number | undefined> {
  watchWindow(x, frame);
  const [managed, { children }] = await Promise.all([isManaged(x, frame), x.call('QueryTree', frame)]);
  if (managed) return frame;
  if (depth === 0) return undefined;
  const topmostIn = async (windows: number[]): Promise<number | undefined> => {
    const found = await Promise.all(windows.map((child) => clientWithin(x, child, depth - 1).catch(unlessGone)));
    return found.findLast(Boolean);
  };
  // It is nearly always the topmost child, and the decorations beneath it may be fifty windows.
  return (await topmostIn(children.slice(-1))) ?? topmostIn(children.slice(0, -1));
}

/** Follows the point down the tree, which is far less work than searching each frame. */
export async function surfaceAt(x: XConnection, point: Point): Promise<number | undefined> {
  const childOf = async (window: number): Promise<number> =>
    (await x.call('TranslateCoordinates', x.root, window, point.x, point.y)).child;
  const frame = await childOf(x.root);
  if (!frame) return undefined;
  for (let window = frame; window; ) {
    const [managed, child] = await Promise.all([isManaged(x, window), childOf(window)]);
    if (managed) return window;
    window = child;
  }
  // The point is on the decorations, or in a popup.
  return (await clientWithin(x, frame)) ?? frame;
}

/** The client and frame around any window but the root. With no window manager they are one window. */
export async function frameAndClientOf(x: XConnection, window: number): Promise<FrameAndClient> {
  let client: number | undefined;
  for (let current = window; ; ) {
    watchWindow(x, current);
    const [managed, { parent }] = await Promise.all([isManaged(x, current), x.call('QueryTree', current)]);
    if (managed) client = current;
    if (parent === x.root || parent === 0) return { frame: current, client: client ?? current };
    current = parent;
  }
}

/** Where the inside of a window lies on the desktop. */
export async function rectOf(x: XConnection, window: number): Promise<Rect> {
  const [{ width, height }, { destX, destY }] = await Promise.all([
    x.call('GetGeometry', window),
    x.call('TranslateCoordinates', window, x.root, 0, 0),
  ]);
  return { x: destX, y: destY, width, height };
}

export interface VisibleFrame {
  frame: number;
  /** With its border. */
  rect: Rect;
  /** Without it. */
  inside: Size;
  unmanaged: boolean;
}

/** The root's children that are drawn now, the topmost first. */
export function visibleFrames(x: XConnection): Promise<VisibleFrame[]> {
  return kept(x, 'frames', () => readFrames(x));
}

async function readFrames(x: XConnection): Promise<VisibleFrame[]> {
  const describe = async (frame: number): Promise<VisibleFrame | undefined> => {
    const { mapState, klass, overrideRedirect } = await x.call('GetWindowAttributes', frame);
    if (mapState !== VIEWABLE || klass !== 1) return undefined;
    const { xPos, yPos, width, height, borderWidth } = await x.call('GetGeometry', frame);
    const rect = { x: xPos, y: yPos, width: width + 2 * borderWidth, height: height + 2 * borderWidth };
    return { frame, rect, inside: { width, height }, unmanaged: overrideRedirect !== 0 };
  };
  const { children } = await x.call('QueryTree', x.root);
  return mapExisting(children.toReversed(), describe);
}

/** Maps all at once, and leaves out windows that vanish meanwhile or give undefined. */
export async function mapExisting<T, R>(items: T[], describe: (item: T) => Promise<R | undefined>): Promise<R[]> {
  const results: (R | undefined)[] = [];
  // The `x11` package looks through all requests in flight at each reply, so thousands at once take seconds.
  for (let start = 0; start < items.length; start += WINDOWS_AT_ONCE) {
    const batch = items.slice(start, start + WINDOWS_AT_ONCE);
    results.push(...(await Promise.all(batch.map((item) => describe(item).catch(unlessGone)))));
  }
  return results.filter((result) => result !== undefined);
}
