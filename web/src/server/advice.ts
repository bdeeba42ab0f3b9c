/** The server words its errors for an agent, in routes and fields. A person has this page's buttons instead. */
import type { ErrorBody, ErrorCode } from '../../../src/protocol/errors.js';

export interface Advice {
  message: string;
  next: string | undefined;
}

/** For the codes whose next step is always the same. */
const BY_CODE: Partial<Record<ErrorCode, Partial<Advice>>> = {
  BACKGROUND_UNSUPPORTED: { next: 'Focus the window, and send to the focused window.' },
  CANCELLED: { next: 'Part of the input may have arrived. Check the picture before you repeat it.' },
  EXPECTATION_FAILED: { next: 'Check in the Windows panel which window you mean.' },
  FAILSAFE: {
    message: "The desktop's pointer is in the top-left corner, which stops all input.",
    next: "Move it out of the corner with that computer's own mouse.",
  },
  FOCUS_MISMATCH: {
    message: 'Another window has the focus, so the input was stopped.',
    next: 'Watch the monitor to see which, and deal with it first.',
  },
  FORBIDDEN: { next: 'Sign in with what `screen-control token` prints on that computer.' },
  GAME_MODE_OFF: { next: 'Focus the game, then press Start game mode.' },
  NOT_FOUND: { next: 'Choose one that is still listed.' },
  PAUSED: { message: 'Input is paused.', next: 'Press Take control.' },
  PRIVATE_WINDOW: { next: 'Take control to see it, unless private_windows in policy.json names it.' },
  PROCESS_PROTECTED: { next: "Close the program's window instead." },
  TARGET_ELEVATED: { next: 'Do this at that computer, or start the program without administrator rights.' },
  UNAUTHORIZED: { next: 'Sign in with what `screen-control token` prints on that computer.' },
  WINDOW_NOT_FOUND: { message: 'That window has closed.', next: 'Choose another in the Windows panel.' },
};

/** Where neither the error nor its code has a step for a person, the server's own suits anyone, and may name the fix. */
export function adviceOn({ code, error, remediation, for_person }: ErrorBody): Advice {
  const known = BY_CODE[code];
  return { message: known?.message ?? error, next: for_person ?? known?.next ?? remediation };
}
