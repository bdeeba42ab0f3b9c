/** Makes sure that input goes to what the person sees. A watched window is shown even while it is covered. */
import { contains, fromBox, pointAt, type Rect, type Spot } from '../geometry.js';
import { ApiError, type ReplyOf } from '../server/api.js';
import type { WindowRef } from '../server/state.js';
import { shownArea, watchedWindow } from '../view/source.js';
import type { Send } from './queue.js';

/** Fields that stop input if another window takes the focus. */
export interface Guard {
  expect_hwnd?: number;
}

/** Brings the window to the front, unless it or a dialog of it is there. */
async function raise(send: Send, window: WindowRef): Promise<ReplyOf<'windowFront'>> {
  const { hwnd } = window;
  const front = await send('windowFront', { hwnd }, window);
  if (front.focused !== null) return front;
  await send('focusWindow', { hwnd: front.top }, front.top === hwnd ? window : undefined);
  return send('windowFront', { hwnd }, window);
}

export async function aimKeys(send: Send): Promise<Guard> {
  const window = watchedWindow();
  return window ? { expect_hwnd: (await raise(send, window)).focused ?? window.hwnd } : {};
}

function requireArea(area: Rect | null | undefined): Rect {
  if (area) return area;
  throw new ApiError('STALE_TARGET', 'The place of what you are watching is unknown.', 'Watch a monitor instead.');
}

/** `area` is the part of the desktop that the picture shows now. */
export async function aimPointer(send: Send, spot: Spot): Promise<{ area: Rect; guard: Guard }> {
  const window = watchedWindow();
  if (!window) return { area: requireArea(shownArea()), guard: {} };
  const { box, above, focused } = await raise(send, window);
  const area = requireArea(box && fromBox(box));
  const hit = above.find((layer) => contains(fromBox(layer.box), pointAt(spot, area)));
  if (hit && !hit.own) {
    throw new ApiError('STALE_TARGET', 'Another window stays above that place.', 'Watch the monitor to see it.');
  }
  // A click beside the dialog that has the focus is meant to move the focus.
  const movesFocus = focused !== null && focused !== (hit?.dialog ?? window.hwnd);
  return { area, guard: movesFocus ? {} : { expect_hwnd: focused ?? window.hwnd } };
}
