/** What cannot be done in the background, and why. */
import { listWindows, nameWindows } from '../../desktop/find-window.js';
import { modifierOf, parseChord } from '../../input/key-names.js';
import type { BackgroundKind, WindowInfo } from '../../platform/types.js';
import { ScreenControlError } from '../../protocol/errors.js';
import type { AgentContext } from '../context.js';

const IN_FRONT = "Send that step without background, which takes the person's focus and pointer.";
const KINDS: Record<BackgroundKind, string> = {
  text: 'keys',
  key: 'keys',
  chord: 'shortcuts',
  click: 'clicks',
  scroll: 'turns of the wheel',
  drag: 'drags',
};

export function notInBackground(why: string, remediation = IN_FRONT): ScreenControlError {
  return new ScreenControlError('BACKGROUND_UNSUPPORTED', `Not possible in the background: ${why}.`, { remediation });
}

export function notTaken({ id }: WindowInfo, kind: BackgroundKind | undefined): ScreenControlError {
  return notInBackground(`window ${id} takes no ${kind ? KINDS[kind] : 'such input'} unless it is in front`);
}

export function requireWindowToWorkIn(window: WindowInfo | undefined): WindowInfo {
  if (!window) throw notInBackground('the step has no window to work in', 'Give hwnd, title or a ref.');
  // Its program need not keep its tree up to date, so nothing could be read back.
  if (window.minimized) throw notInBackground(`window ${window.id} is minimised`);
  return window;
}

/** A tree's actions and background keys go round a modal dialog, which a person could not. */
export async function blockedError(context: AgentContext, window: WindowInfo): Promise<ScreenControlError | undefined> {
  if (!(await context.backend.accessibility?.isBlocked?.(window, context.signal))) return undefined;
  const dialogs = (await listWindows(context)).filter(({ owner }) => owner === window.id);
  const which = dialogs.length > 0 ? `: ${nameWindows(dialogs)}` : '';
  return new ScreenControlError('TARGET_NOT_FOUND', `Window ${window.id} is behind a modal dialog${which}.`, {
    remediation: 'Answer the dialog first.',
  });
}

/** Some chords work on what the whole desktop shares, whichever window they are sent to. */
export function whyNotChord(names: string | string[], { host }: AgentContext): string | undefined {
  const keys = parseChord(names);
  const has = (...wanted: string[]): boolean =>
    keys.some((key) => wanted.includes(modifierOf(key) ?? key.replace(/^Key/, '').toLowerCase()));
  const command = host.os === 'macos' ? 'win' : 'ctrl';
  if ((has(command) && has('c', 'x', 'insert')) || (has('shift') && has('delete'))) {
    return "that chord would replace what is on the person's clipboard";
  }
  const isDesktops = (has('win') && command !== 'win') || (has('alt') && has('ctrl', 'tab', 'escape', 'space'));
  return isDesktops
    ? 'that chord is for the desktop, which would act on the window that the person is using'
    : undefined;
}
