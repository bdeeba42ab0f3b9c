/** Noticing that the screen changes, or has stopped changing, far more cheaply than by reading it. */

import { focusedId, listWindows } from '../../desktop/find-window.js';
import { listSurfaces } from '../../desktop/surfaces.js';
import type { WindowInfo } from '../../platform/types.js';
import { sleep } from '../../util/async.js';
import { clamp, type Rect, sameRect } from '../../util/geometry.js';
import type { Shot } from '../../vision/camera.js';
import { diffRasters } from '../../vision/diff.js';
import type { Raster } from '../../vision/raster.js';
import type { AgentContext } from '../context.js';
import { grab } from '../see/pixels.js';

/** A long wait looks less often, as each snapshot copies the window. */
const SNAPSHOT_GAP_MS = { least: 35, most: 125 };
/** A change no wider than this is a blinking caret. */
const CARET_WIDTH = 3;

export interface Snapshot {
  pixels: Shot<Raster>;
  /** Which windows and menus there are, and where. */
  layout: string;
}

export async function snapshot(context: AgentContext, window: WindowInfo | undefined): Promise<Snapshot> {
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
    if (differs(before, await snapshot(context, window))) return true;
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
