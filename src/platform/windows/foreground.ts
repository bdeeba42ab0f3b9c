/** Windows lets a program take the foreground only if, roughly, it caused the last input. */
import { abortable, ignore, poll } from '../../util/async.js';
import type { Helper } from './helper/client.js';
import { chordEvents, mouseEvent, sendInput } from './input/send-input.js';
import type { Win32 } from './native/api.js';
import * as c from './native/constants.js';

const ARRIVAL_MS = 1000;
const RAISE = c.SWP_NOMOVE | c.SWP_NOSIZE | c.SWP_NOACTIVATE | c.SWP_ASYNCWINDOWPOS;

/** Tries ever stronger means until one works. The caller checks the outcome. */
export async function bringToFront(api: Win32, helper: Helper, hwnd: number, signal: AbortSignal): Promise<void> {
  const inFront = (): boolean => api.GetForegroundWindow() === hwnd;
  // No motion at all, then a key that means nothing. The usual tap on Alt would open a menu.
  const nudges = [[], [mouseEvent(0)], chordEvents([{ virtualKey: c.VK_NONAME, scanCode: 0 }])];
  for (const nudge of nudges) {
    if (inFront()) break;
    sendInput(api, nudge);
    if (api.SetForegroundWindow(hwnd)) await poll(inFront, { timeoutMs: ARRIVAL_MS, signal });
  }
  if (!inFront())
    await abortable(helper.run('forceForeground', [hwnd], { timeoutMs: ARRIVAL_MS }).catch(ignore), signal);
  api.SetWindowPos(hwnd, c.HWND_TOP, 0, 0, 0, 0, RAISE);
}
