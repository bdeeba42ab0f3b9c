import { ignore, Mutex } from '../../../util/async.js';
import { centerOf, contains, intersect, type Rect, sameRect } from '../../../util/geometry.js';
import type { Pixels } from '../../types.js';
import { describeWindow, outerRectOf } from '../windows/describe.js';
import { keptSinceReply } from '../windows/kept.js';
import {
  type FrameAndClient,
  frameAndClientOf,
  isViewable,
  rectOf,
  type VisibleFrame,
  visibleFrames,
} from '../windows/tree.js';
import { perConnection, type XConnection } from '../wire/connection.js';
import { unlessRefused } from '../wire/errors.js';
import { captureFailed, type Image, readImage } from './image.js';
import { namePixmap, Redirection } from './off-screen.js';
import { blackenHoles } from './shape.js';

const ATTEMPTS = 3;

const redirections = perConnection(async () => ({ turns: new Mutex(), byFrame: new Map<number, Redirection>() }));

/** What lies over `rect`, a part of `frame`. Undefined unless all of that is on the screen. */
export async function framesOver(x: XConnection, frame: number, rect: Rect): Promise<VisibleFrame[] | undefined> {
  const [stack, desktop] = await Promise.all([visibleFrames(x), rectOf(x, x.root)]);
  const level = stack.findIndex((layer) => layer.frame === frame);
  const onScreen = intersect(rect, desktop);
  if (level < 0 || !onScreen || !sameRect(onScreen, rect)) return undefined;
  return stack.slice(0, level).filter((above) => intersect(above.rect, rect));
}

async function isUncovered(x: XConnection, frame: number, rect: Rect): Promise<boolean> {
  return (await framesOver(x, frame, rect))?.length === 0;
}

/** Its frame, and whether it shows but has its middle under another. */
async function placeInStack(x: XConnection, client: number): Promise<{ frame: number; isBuried: boolean }> {
  const { frame } = await frameAndClientOf(x, client);
  const [shows, stack, rect] = await Promise.all([isViewable(x, client), visibleFrames(x), rectOf(x, frame)]);
  return { frame, isBuried: shows && stack.find((layer) => contains(layer.rect, centerOf(rect)))?.frame !== frame };
}

async function notShown(x: XConnection, id: number): Promise<Error> {
  const { minimized } = await describeWindow(x, id);
  return captureFailed(
    `Window ${id} is ${minimized ? 'minimised' : 'hidden or on another desktop'}, and X11 keeps no picture of it.`,
    'Focus the window first.',
  );
}

/** A copy, since it is checked after it was read. Undefined if the window shrank or was hidden meanwhile. */
function copyImage(x: XConnection, drawable: number, area: Rect): Promise<Image | undefined> {
  return readImage(x, drawable, area, ({ data, stride }) => ({ data: Buffer.from(data), stride })).catch(unlessRefused);
}

async function readOwnMemory(x: XConnection, frame: number, area: Rect): Promise<Image | undefined> {
  const { borderWidth } = await x.call('GetGeometry', frame);
  const pixmap = await namePixmap(x, frame);
  if (pixmap === undefined) return undefined;
  try {
    const image = await copyImage(x, pixmap, { ...area, x: area.x + borderWidth, y: area.y + borderWidth });
    return image && (await blackenHoles(x, frame, area, image).catch(unlessRefused));
  } finally {
    await x.call('FreePixmap', pixmap).then(() => x.freeId(pixmap), ignore);
  }
}

/** The pixels of `rect`, or undefined if things changed so that they cannot be trusted. */
async function readFrame(
  x: XConnection,
  toplevel: FrameAndClient,
  rect: Rect,
  signal: AbortSignal,
): Promise<Image | undefined> {
  const { frame } = toplevel;
  const origin = await rectOf(x, frame);
  const area = { ...rect, x: rect.x - origin.x, y: rect.y - origin.y };
  const { byFrame } = await redirections(x);
  for (const [known, { active }] of byFrame) if (!active) byFrame.delete(known);

  let redirection = byFrame.get(frame)?.keep();
  if (!redirection) {
    const composited = await readOwnMemory(x, frame, area);
    if (composited) return composited;
    if (await isUncovered(x, frame, rect)) {
      const image = await copyImage(x, frame, area);
      return (await isUncovered(x, frame, rect)) ? image : undefined;
    }
    redirection = await Redirection.start(x, toplevel, signal);
    byFrame.set(frame, redirection);
  }
  const image = await readOwnMemory(x, frame, area);
  return redirection.active ? image : undefined;
}

/**
 * X tells a program that its window is covered, and a browser then stops work on its page. One with memory of its own
 * never counts as covered. True if it had to be given some. The caller has only just found `client`.
 */
export async function keepDrawing(x: XConnection, client: number, signal: AbortSignal): Promise<boolean> {
  const { frame, isBuried } = await keptSinceReply(x, `stack ${client}`, () => placeInStack(x, client));
  const known = (await redirections(x)).byFrame.get(frame);
  if (known?.active) {
    known.keep();
    return false;
  }
  if (!isBuried) return false;
  await captureWindow(x, client, 'client', ignore, signal);
  return true;
}

export async function captureWindow<T>(
  x: XConnection,
  id: number,
  area: 'frame' | 'client',
  use: (pixels: Pixels) => T,
  signal: AbortSignal,
): Promise<T> {
  const { turns } = await redirections(x);
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    signal.throwIfAborted();
    if (!(await isViewable(x, id))) throw await notShown(x, id);
    const toplevel = await frameAndClientOf(x, id);
    const { client, frame } = toplevel;
    const wanted = area === 'frame' && id === client ? await outerRectOf(x, toplevel) : await rectOf(x, id);
    // A child may be larger than the window that shows it.
    const rect = intersect(wanted, await rectOf(x, frame));
    if (!rect) throw await notShown(x, id);
    const image = await turns.run(() => readFrame(x, toplevel, rect, signal));
    if (image) return use({ rect, ...image });
  }
  throw captureFailed(`Window ${id} kept changing while it was captured.`, 'Retry once it is still.');
}
