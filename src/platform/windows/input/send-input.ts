import koffi from 'koffi';
import type { Win32 } from '../native/api.js';
import * as c from '../native/constants.js';
import { INPUT } from '../native/structs.js';
import { lastFailure } from '../native/values.js';
import { requireDesktop } from '../session.js';
import { isExtended, type NativeKey } from './layout.js';

/** Rides on each event that we send, so that it is never taken for the person's own. The letters "SCTL". */
export const OUR_MARK = 0x5343544c;

type InputEvent = { type: number; u: object };

export function mouseEvent(dwFlags: number, { dx = 0, dy = 0, mouseData = 0 } = {}): InputEvent {
  return { type: c.INPUT_MOUSE, u: { mi: { dx, dy, mouseData, dwFlags, time: 0, dwExtraInfo: OUR_MARK } } };
}

function keyboardEvent(wVk: number, wScan: number, flags: number, down: boolean): InputEvent {
  const dwFlags = flags | (down ? 0 : c.KEYEVENTF_KEYUP);
  return { type: c.INPUT_KEYBOARD, u: { ki: { wVk, wScan, dwFlags, time: 0, dwExtraInfo: OUR_MARK } } };
}

/** Both codes always go along. `byPlace` has Windows work out the virtual key, as it does for a real keyboard. */
export function keyEvent({ virtualKey, scanCode }: NativeKey, down: boolean, byPlace = false): InputEvent {
  const flags = (isExtended(scanCode) ? c.KEYEVENTF_EXTENDEDKEY : 0) | (byPlace ? c.KEYEVENTF_SCANCODE : 0);
  return keyboardEvent(virtualKey, scanCode & 0xff, flags, down);
}

/** Presses the keys in order and releases them in reverse. Sent in one call, it cannot leave one down. */
export function chordEvents(keys: NativeKey[]): InputEvent[] {
  return [...keys.map((key) => keyEvent(key, true)), ...keys.toReversed().map((key) => keyEvent(key, false))];
}

/** A press and a release for each UTF-16 unit, which no layout, dead key or Caps Lock can change. */
export function textEvents(text: string): InputEvent[] {
  return text
    .split('')
    .flatMap((unit) => [true, false].map((down) => keyboardEvent(0, unit.charCodeAt(0), c.KEYEVENTF_UNICODE, down)));
}

/** Not on a pool thread, where a release could wait behind a picture being encoded. */
export function sendInput(api: Win32, events: InputEvent[]): void {
  if (events.length === 0) return;
  const taken = api.SendInput(events.length, events, koffi.sizeof(INPUT));
  if (taken === events.length) return;
  const what = `Windows took ${taken} of ${events.length} input events`;
  const error = lastFailure(api, 'INPUT_FAILED', what, 'Another program may be blocking input. Look, then retry.');
  // The session's own error, where there is one, says more.
  requireDesktop(api);
  throw error;
}
