/** Noticing that the screen changes, or has stopped changing, far more cheaply than by reading it. */

import { focusedId, listWindows } from '../../desktop/find-window.js';
import { isOfProgram, listSurfaces } from '../../desktop/surfaces.js';
import type { WindowInfo } from '../../platform/types.js';
import { hasCode } from '../../protocol/errors.js';
import { sleep } from '../../util/async.js';
import { clamp, type Rect, sameRect } from '../../util/geometry.js';
import { diffRasters } from '../../vision/diff.js';
import type { Raster, Shot } from '../../vision/raster.js';
import type { AgentContext } from '../context.js';
import { grab, grabWindow } from '../see/pixels.js';
import { readView } from '../see/view.js';
import type { View } from '../see/view-types.js';

/** A long wait looks less often, as each snapshot copies the window. */
const SNAPSHOT_GAP_MS = { least: 35, most: 125 };
/** A change no wider than this is a blinking caret. */
const CARET_WIDTH = 3;
const NOT_PICTURED = ['CAPTURE_FAILED', 'BACKEND_UNAVAILABLE', 'WINDOW_NOT_FOUND'] as const;

export interface Snapshot {
  pixels: Shot<Raster>;
  /** Which windows and menus there are, and where. */
  layout: string;
}

const NO_PIXELS: Shot<Raster> = {
  rect: { x: 0, y: 0, width: 1, height: 1 },
  width: 1,
  height: 1,
  channels: 1,
  data: Buffer.alloc(1),
};

/** All that a tree tells, apart from where the focus is. */
export function digestOf({ elements }: View): string {
  return JSON.stringify(
    elements.map(({ id, name, value, states, rect }) => [
      id,
      name,
      value,
      states.filter((each) => each !== 'focused'),
      rect,
    ]),
  );
}

/** Undefined where the platform keeps none for a window that is covered. */
async function ownPixels(context: AgentContext, window: WindowInfo): Promise<Shot<Raster> | undefined> {
  if (!window.rect) return undefined;
  return grabWindow(context, window, 1).catch((error) => {
    if (NOT_PICTURED.some((code) => hasCode(error, code))) return undefined;
    throw error;
  });
}

/** Nothing that the person does on the rest of the screen is in it. Without pixels, the tree stands for them. */
async function ownSnapshot(context: AgentContext, window: WindowInfo | undefined): Promise<Snapshot> {
  const own = (await listWindows(context)).filter((each) => window && isOfProgram(each, window));
  const now = own.find(({ id }) => id === window?.id);
  const pixels = now && (await ownPixels(context, now));
  const tree = now && !pixels ? digestOf(await readView(context, now, 'tree')) : '';
  const places = own.map(({ id, rect }) => JSON.stringify([id, rect])).sort();
  return { pixels: pixels ?? NO_PIXELS, layout: places.join() + tree };
}

export async function snapshot(context: AgentContext, window: WindowInfo | undefined): Promise<Snapshot> {
  if (context.isBackground) return ownSnapshot(context, window);
  const [pixels, surfaces, focused] = await Promise.all([
    grab(context, window?.rect, 1),
    listSurfaces(context),
    focusedId(context),
  ]);
  const places = (surfaces ?? (await listWindows(context))).map(({ id, rect }) => [id, rect]);
  return { pixels, layout: JSON.stringify([focused, places]) };
}

/** The rectangle around all the pixels that differ. */
export function changedArea({ pixels: before }: Snapshot, { pixels: after }: Snapshot): Rect | undefined {
  if (!sameRect(before.rect, after.rect)) return after.rect;
  const { bbox } = diffRasters(before, after, after.rect);
  if (!bbox) return undefined;
  const [x = 0, y = 0, right = 0, bottom = 0] = bbox;
  return { x, y, width: right - x + 1, height: bottom - y + 1 };
}

export function differs(before: Snapshot, after: Snapshot): boolean {
  return before.layout !== after.layout || (changedArea(before, after)?.width ?? 0) > CARET_WIDTH;
}

/** False if `window` and the layout still look as in `before` when the time is up. */
export async function awaitChange(
  context: AgentContext,
  window: WindowInfo | undefined,
  before: Snapshot,
  timeoutMs: number,
): Promise<boolean> {
  const deadline = performance.now() + timeoutMs;
  const gap = clamp(timeoutMs / 8, SNAPSHOT_GAP_MS.least, SNAPSHOT_GAP_MS.most);
  do {
    await sleep(clamp(deadline - performance.now(), 0, gap), context.signal);
    const now = await snapshot(context, window);
    const hasChanged = differs(before, now);
    if (now.pixels !== NO_PIXELS) context.camera.recycle(now.pixels);
    if (hasChanged) return true;
  } while (performance.now() < deadline);
  return false;
}

/** True once nothing has changed for `quietMs`. False if something still does after `timeoutMs`. */
export async function awaitQuiet(
  context: AgentContext,
  window: WindowInfo | undefined,
  quietMs: number,
  timeoutMs: number,
): Promise<boolean> {
  const deadline = performance.now() + timeoutMs;
  while (await awaitChange(context, window, await snapshot(context, window), quietMs)) {
    if (performance.now() >= deadline) return false;
  }
  return true;
}
