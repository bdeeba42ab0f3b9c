import { ScreenControlError } from '../../protocol/errors.js';

/** For what this compositor gives no program a way to do. */
export function notOffered(what: string, remediation: string): ScreenControlError {
  return new ScreenControlError('BACKEND_UNAVAILABLE', `This Wayland desktop lets no program ${what}.`, {
    remediation,
  });
}

export function cannotCapture(why: string): ScreenControlError {
  return new ScreenControlError(
    'CAPTURE_FAILED',
    `On Wayland only a window in plain view can be captured, and ${why}.`,
    {
      remediation: 'Bring the window to the front and retry, or take a screenshot.',
      forPerson: 'Bring the window to the front, or watch a monitor.',
    },
  );
}

export function notResponding(): ScreenControlError {
  return new ScreenControlError('INPUT_FAILED', 'The program is not responding.', {
    remediation: 'Wait for it to recover, and check what arrived before sending the rest.',
  });
}

export function screenLocked(): ScreenControlError {
  return new ScreenControlError('SESSION_LOCKED', 'The screen is locked.', {
    remediation: 'Ask the person at the desk to unlock it.',
    forPerson: 'It must be unlocked at that computer.',
  });
}
