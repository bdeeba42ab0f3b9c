import type { Backend, Clipboard, Keyboard, Pointer, WindowId, Windows } from '../platform/types.js';
import { ScreenControlError } from '../protocol/errors.js';
import { quote } from '../protocol/operation.js';
import { abortable, ignore } from '../util/async.js';
import type { HeldInput, Owner } from './held.js';
import type { KeyGuard } from './key-guard.js';

/** All that one input request works with. Chords, clicks and typing take one, and so serve every path alike. */
export interface Job {
  keyboard: Keyboard;
  pointer: Pointer;
  held: HeldInput;
  policy: KeyGuard;
  windows: Windows | undefined;
  /** Absent for background input, where a paste cannot be aimed. */
  clipboard: Clipboard | undefined;
  signal: AbortSignal;
  owner: Owner;
  /** The window that the input is meant for. Null means whichever has the focus. */
  target: WindowId | null;
  /** Whether `target` must keep the focus. */
  guarded: boolean;
  /** The least time that a tap lasts, for programs that poll the devices once a frame. */
  tapMs: number;
  checkPoint?: Backend['checkPoint'];
  /** Whether the pointer must be seen to arrive. Not in the background, nor in a game, which moves it back. */
  watchesPointer?: boolean;
  /** Called before a button goes down, for the audit log. */
  notePress?: () => Promise<void>;
}

export async function focusMismatch(
  windows: Windows,
  expected: WindowId,
  actual: WindowId | null,
): Promise<ScreenControlError> {
  const window = actual === null ? undefined : await windows.get(actual).catch(ignore);
  const holder = window ? `window ${window.id} ${quote(window.title)}` : 'no window that can be named';
  return new ScreenControlError(
    'FOCUS_MISMATCH',
    `Focus mismatch: expected window ${expected}, but ${holder} has the focus.`,
    {
      remediation: 'Look at the screen, deal with what took the focus, focus the window again, then send the rest.',
      details: window ? { focused: window.id } : {},
    },
  );
}

/** The point between two events where a job stops if it was cancelled or has lost its window. */
export async function throwIfInterrupted({ signal, guarded, windows, target }: Job): Promise<void> {
  signal.throwIfAborted();
  if (!guarded || !windows || target === null) return;
  const focused = await abortable(windows.focused(), signal);
  if (focused !== target) throw await focusMismatch(windows, target, focused);
}

export async function receiverOf({ target, windows }: Job): Promise<WindowId | null> {
  return target ?? (await windows?.focused().catch(ignore)) ?? null;
}

/** Lets the receiver handle what was sent, so that little is in flight when a stop or a popup comes. */
export async function catchUp(job: Job): Promise<void> {
  const { windows, signal } = job;
  const receiver = await abortable(receiverOf(job), signal);
  // A window that the input itself closed has nothing left to handle.
  if (windows && receiver !== null) await abortable(windows.catchUp(receiver, signal), signal).catch(ignore);
  signal.throwIfAborted();
}
