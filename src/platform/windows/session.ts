/** Whether there is a desktop to see and drive right now. */
import koffi from 'koffi';
import { ScreenControlError } from '../../protocol/errors.js';
import type { Point } from '../../util/geometry.js';
import type { Win32 } from './native/api.js';
import * as c from './native/constants.js';
import type { Out } from './native/signatures.js';
import { USEROBJECTFLAGS, WTSINFOEXW } from './native/structs.js';

const KEEP_REMOTE_DESKTOP_OPEN = 'Connect to this machine with Remote Desktop, and do not minimise its window.';

const inactive = (message: string, remediation: string): ScreenControlError =>
  new ScreenControlError('SESSION_INACTIVE', message, { remediation });
const locked = (message: string, remediation: string, forPerson: string): ScreenControlError =>
  new ScreenControlError('SESSION_LOCKED', message, { remediation, forPerson });

/** Unlike the other problems, this one does not end with time. */
export function serviceProblem(api: Win32): ScreenControlError | undefined {
  const station = { dwFlags: 0 };
  const size = koffi.sizeof(USEROBJECTFLAGS);
  const known = api.GetUserObjectInformationW(api.GetProcessWindowStation(), c.UOI_FLAGS, station, size, null);
  if (!known || station.dwFlags & c.WSF_VISIBLE) return undefined;
  return inactive(
    'The server runs as a service or over SSH, where Windows gives it no desktop.',
    'Start it from the signed-in desktop, or from a scheduled task set to "Run only when user is logged on".',
  );
}

/** The lock screen's picture lies on the user's own desktop, so only the session's record gives it away. */
function stateProblem(api: Win32): ScreenControlError | undefined {
  const address: Out = [0];
  if (!api.WTSQuerySessionInformationW(0, c.WTS_CURRENT_SESSION, c.WTSSessionInfoEx, address, [0])) return undefined;
  const { SessionState, SessionFlags } = koffi.decode(api.view(address[0], koffi.sizeof(WTSINFOEXW)), WTSINFOEXW).Data;
  api.WTSFreeMemory(address[0]);
  if (SessionState !== c.WTSActive) {
    return inactive('This Windows session is disconnected.', `Sign in again. ${KEEP_REMOTE_DESKTOP_OPEN}`);
  }
  if (SessionFlags !== c.WTS_SESSIONSTATE_LOCK) return undefined;
  return locked(
    'Windows is locked.',
    'Ask the person at the desk to unlock it, then retry.',
    'It must be unlocked at that computer.',
  );
}

/** Why the pointer cannot be read. Asked only then, because OpenInputDesktop alone raises false alarms. */
function desktopProblem(api: Win32): ScreenControlError {
  const desktop = api.OpenInputDesktop(0, 0, c.DESKTOP_READOBJECTS);
  if (desktop) {
    api.CloseDesktop(desktop);
    const remediation = `End the screen saver, if one is running. ${KEEP_REMOTE_DESKTOP_OPEN}`;
    return inactive('The desktop is not being shown, so it takes no input.', remediation);
  }
  const remote = api.GetSystemMetrics(c.SM_REMOTESESSION) ? ` ${KEEP_REMOTE_DESKTOP_OPEN}` : '';
  return locked(
    'Windows is showing a secure screen, such as a User Account Control prompt, which programs cannot see or drive.',
    `Ask the person at the desk to answer it, then retry.${remote}`,
    `It must be answered at that computer.${remote}`,
  );
}

export function cursorPosition(api: Win32): Point | undefined {
  const point = { x: 0, y: 0 };
  return api.GetCursorPos(point) ? point : undefined;
}

/** Throws the named error unless the desktop is ours. Gives the pointer's position, which is read on the way. */
export function requireDesktop(api: Win32): Point {
  const problem = serviceProblem(api) ?? stateProblem(api);
  if (problem) throw problem;
  const position = cursorPosition(api);
  if (!position) throw desktopProblem(api);
  return position;
}
