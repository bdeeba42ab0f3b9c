import { ScreenControlError } from '../../../protocol/errors.js';
import { Proc } from '../../linux/proc.js';
import type { Display } from '../display.js';
import type { XConnection } from '../wire/connection.js';
import { listSurfaces } from './describe.js';
import { keyboardIsGrabbed } from './focus.js';

const LOCKERS = /screensaver|screenlocker|^(i3|s|a|x|xtr|xsecure)lock|^light-locker/;

async function lockingProgram(x: XConnection): Promise<string | undefined> {
  const popups = (await listSurfaces(x)).filter(({ popup }) => popup);
  const processes = await Promise.all(popups.map(({ pid }) => new Proc().process(pid)));
  return processes.find((each) => each && LOCKERS.test(each.name))?.name;
}

/** X has no notion of a lock: a locker grabs the keyboard, and would take text for a password. */
export async function refuseIfLocked(display: Display): Promise<void> {
  const x = await display.connect();
  if (!(await keyboardIsGrabbed(x))) return;
  const locker = (await lockingProgram(x)) ?? ((await display.shell.isLocked()) && 'the desktop');
  if (!locker) return;
  throw new ScreenControlError('SESSION_LOCKED', `The screen is locked by ${locker}. Nothing was sent.`, {
    remediation: 'Ask the person at the desk to unlock it.',
    forPerson: 'It must be unlocked at that computer.',
  });
}
