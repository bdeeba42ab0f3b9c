/**
 * Sends a click or a drag only once it is complete. That is for a page on the desktop that it shows, where the pointer
 * must not move under the person's hand, for macOS, which has to be told that two clicks are a double click, and for a
 * finger, which a second may join to move the picture.
 */
import { pointAt, type Spot, spotOf } from '../geometry.js';
import { modifiersOf } from './modifiers.js';
import { BUTTONS, holdKeys, type PointerHandlers, releaseKeys } from './pointer.js';
import { perform } from './queue.js';
import { aimPointer } from './watched-window.js';

const DRAG_PIXELS = { mouse: 5, finger: 12 };
const DOUBLE_CLICK_MS = 300;

interface Gesture {
  start: PointerEvent;
  from: Spot;
  /** Set for a drag. */
  to?: Spot;
  clicks: number;
}

let gesture: Gesture | undefined;
let timer: number | undefined;

function isNear(a: PointerEvent, b: PointerEvent): boolean {
  return (
    Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) <
    DRAG_PIXELS[a.pointerType === 'touch' ? 'finger' : 'mouse']
  );
}

/** Sends a click that is waiting for a second, so that later input cannot overtake it. */
export function finishGesture(): void {
  clearTimeout(timer);
  if (!gesture || (gesture.clicks === 0 && !gesture.to)) return;
  const { start, from, to, clicks } = gesture;
  gesture = undefined;
  perform(async (send) => {
    const { area, guard } = await aimPointer(send, from);
    const { x, y } = pointAt(from, area);
    const common = { button: BUTTONS[start.button], ...guard };
    await holdKeys(send, modifiersOf(start), guard);
    if (to) await send('drag', { ...common, x1: x, y1: y, ...pointAt(to, area) });
    else await send('click', { ...common, x, y, clicks });
    await releaseKeys(send, modifiersOf(start));
  });
}

/** Forgets a press that has not been let go. */
export function cancelGesture(): void {
  finishGesture();
  gesture = undefined;
}

export const gesturePointer: PointerHandlers = {
  press(event) {
    clearTimeout(timer);
    if (gesture?.start.button === event.button && isNear(gesture.start, event)) return;
    finishGesture();
    gesture = { start: event, from: spotOf(event), clicks: 0 };
  },
  move() {},
  release(event) {
    if (!gesture) return;
    if (isNear(gesture.start, event)) gesture.clicks++;
    else gesture.to = spotOf(event);
    timer = setTimeout(finishGesture, gesture.to ? 0 : DOUBLE_CLICK_MS);
  },
};
