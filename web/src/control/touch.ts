/** One finger clicks and drags on the desktop, and two move the picture. */
import { cancelGesture, gesturePointer } from './gestures.js';
import type { PointerHandlers } from './pointer.js';

const fingers = new Map<number, PointerEvent>();
let isPanning = false;

export const touchPointer: PointerHandlers = {
  press(event) {
    // A primary finger is the only one down, whatever releases were missed.
    if (event.isPrimary) fingers.clear();
    fingers.set(event.pointerId, event);
    isPanning = fingers.size > 1;
    if (isPanning) cancelGesture();
    else gesturePointer.press(event);
  },
  move(event) {
    const last = fingers.get(event.pointerId);
    if (!last) return;
    fingers.set(event.pointerId, event);
    if (!isPanning) return;
    const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
    (event.target as Element).closest('.scroller')?.scrollBy(-right / fingers.size, -down / fingers.size);
  },
  release(event) {
    fingers.delete(event.pointerId);
    if (!isPanning) gesturePointer.release(event);
  },
};
