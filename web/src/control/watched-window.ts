/** Makes sure that input goes to what the person sees. */
import type { Rect } from '../geometry.js';
import { ApiError } from '../server/api.js';
import { refreshWindows } from '../server/state.js';
import { shownArea, watchedWindow } from '../view/source.js';
import type { Send } from './queue.js';

/** A watched window is shown even while covered, so input for it must not reach whatever is in front. */
export function expectedWindow(): { expect_hwnd?: number } {
  return { expect_hwnd: watchedWindow() };
}

export async function raiseWatchedWindow(send: Send): Promise<void> {
  const watched = watchedWindow();
  if (watched === undefined) return;
  const isInFront = (await refreshWindows())?.some(({ hwnd, focused }) => hwnd === watched && focused);
  if (isInFront) return;
  await send('focusWindow', { hwnd: watched });
  await refreshWindows();
}

/** The part of the desktop that the picture shows now, brought to the front. */
export async function raiseShownArea(send: Send): Promise<Rect> {
  await raiseWatchedWindow(send);
  const area = shownArea();
  if (area) return area;
  throw new ApiError('STALE_TARGET', 'The place of what you are watching is unknown.', 'Watch a monitor instead.');
}
