import type { Backend, Clipboard, Keyboard, Pointer, SelectionName, WindowId, Windows } from '../platform/types.js';
import { ScreenControlError } from '../protocol/errors.js';
import { quote } from '../protocol/operation.js';
import { abortable, ignore } from '../util/async.js';
import type { PersonCheck } from './give-way.js';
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
  /** Whether `target` must keep the focus. If it is null, no window that can be named may take the focus. */
  guarded: boolean;
  /** What had the focus as an unguarded job began, if that was asked. */
  focusedAtStart?: WindowId | null | undefined;
  /** Absent for input that the person does not notice. */
  giveWay?: PersonCheck | undefined;
  /** The least time that a tap lasts, for programs that poll the devices once a frame. */
  tapMs: number;
  checkPoint?: Backend['checkPoint'];
  /** Throws if one of these may not be pasted. */
  checkPaste?: (selections: readonly SelectionName[]) => Promise<void>;
  /** Whether the pointer must be seen to arrive. Not in the background, nor in a game, which moves it back. */
  watchesPointer?: boolean;
  /** Called before a button goes down, for the audit log. */
  notePress?: () => Promise<void>;
}

export async function focusMismatch(
  windows: Windows,
  expected: WindowId | null,
  actual: WindowId | null,
): Promise<ScreenControlError> {
  const window = actual === null ? undefined : await windows.get(actual).catch(ignore);
  const holder = window ? `window ${window.id} ${quote(window.title)}` : 'no window that can be named';
  const wanted = expected === null ? 'the focus to stay where it was' : `window ${expected}`;
  return new ScreenControlError('FOCUS_MISMATCH', `Focus mismatch: expected ${wanted}, but ${holder} has the focus.`, {
    remediation: 'Look at the screen, deal with what took the focus, focus the window again, then send the rest.',
    details: window ? { focused: window.id } : {},
  });
}

export async function throwIfFocusLost({ signal, guarded, windows, target }: Job): Promise<void> {
  if (!guarded || !windows) return;
  const focused = await abortable(windows.focused(), signal);
  if (focused !== target) throw await focusMismatch(windows, target, focused);
}

/** The point between two events where a job stops: it was cancelled, has lost its window, or the person has acted. */
export async function throwIfInterrupted(job: Job): Promise<void> {
  job.signal.throwIfAborted();
  try {
    await throwIfFocusLost(job);
  } finally {
    // Asked last, so that the news is fresh. If the person's click moved the focus, this is the error that explains it.
    await job.giveWay?.throwIfPersonActed();
  }
}

/** For after a key. The key itself may move the focus, but if the person did, it may have gone to their window. */
export async function throwIfPersonTookFocus(job: Job): Promise<void> {
  const { giveWay, windows, signal } = job;
  const before = job.guarded ? job.target : job.focusedAtStart;
  if (!giveWay || !windows || before === undefined) return;
  if ((await abortable(windows.focused().catch(ignore), signal)) === before) return;
  await giveWay.throwIfPersonActed('The person took the focus as the key was sent. It may have gone to their window.');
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
