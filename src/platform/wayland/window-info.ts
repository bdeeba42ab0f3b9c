import { poll, sleep } from '../../util/async.js';
import type { Rect } from '../../util/geometry.js';
import { activityOf, awaitPages } from '../linux/activity.js';
import type { Outline, WindowId, WindowInfo, Windows } from '../types.js';

const FRAME_MS = 15;
/** A game never rests, so the wait must be short. */
const BUSY_MS = 500;

export interface WaylandWindows extends Windows {
  listsAll(): Promise<boolean>;
  outlines(): Promise<Outline[] | undefined>;
  /** True only when the program is known not to be reading its input. */
  isFrozen(id: WindowId): Promise<boolean>;
  /** False under XWayland. Left out where that cannot be told. */
  isNative?(id: WindowId): Promise<boolean>;
  /** What is drawn over a window and may be one of its menus. Left out where the desktop does not tell. */
  popupsOf?(id: WindowId): Promise<Rect[]>;
}

/** A top-level window of which nothing more is known yet. */
export function plainWindow(id: WindowId): WindowInfo {
  const unknown = { owner: null, title: '', className: '', pid: 0, rect: null, client: null, desktop: null };
  return { id, root: id, ...unknown, minimized: false, maximized: false, topmost: false };
}

export function outlineOf({ id, pid, owner, title, className }: WindowInfo, rect: Rect): Outline {
  return { id, pid, owner, title, className, rect, popup: false };
}

/** Only the compositor can ping a window, so this waits for the program to go back to sleep. */
export async function allowToCatchUp(pid: number | undefined, signal: AbortSignal): Promise<void> {
  await sleep(FRAME_MS, signal);
  if (!pid) return;
  await poll(async () => (await activityOf(pid))?.asleep ?? true, { timeoutMs: BUSY_MS, signal });
  await awaitPages(pid, BUSY_MS, signal);
}
