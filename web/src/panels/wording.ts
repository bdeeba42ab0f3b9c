/** Puts audit entries into words. */
import { type AuditEntry, isLiveInput } from '../server/activity.js';
import type { OperationName } from '../server/api.js';
import { shorten } from '../ui/format.js';

/** What was done, and what was tried. An operation that is not here is shown by its name. */
const ACTION_PHRASES: Partial<Record<OperationName, [done: string, tried: string]>> = {
  look: ['looked', 'look'],
  act: ['ran steps', 'run steps'],
  move: ['moved the pointer', 'move the pointer'],
  click: ['clicked', 'click'],
  scroll: ['scrolled', 'scroll'],
  drag: ['dragged', 'drag'],
  buttonDown: ['held a button', 'hold a button'],
  buttonUp: ['released a button', 'release a button'],
  press: ['pressed a key', 'press a key'],
  hotkey: ['pressed keys', 'press keys'],
  keyDown: ['held a key', 'hold a key'],
  keyUp: ['released a key', 'release a key'],
  type: ['typed', 'type'],
  postType: ['typed into a window', 'type into a window'],
  postKey: ['sent a key to a window', 'send a key to a window'],
  postHotkey: ['sent keys to a window', 'send keys to a window'],
  postClick: ['clicked in a window', 'click in a window'],
  postScroll: ['scrolled in a window', 'scroll in a window'],
  postDrag: ['dragged in a window', 'drag in a window'],
  readClipboard: ['read the clipboard', 'read the clipboard'],
  writeClipboard: ['set the clipboard', 'set the clipboard'],
  screenshot: ['took a screenshot', 'take a screenshot'],
  frame: ['took a screenshot', 'take a screenshot'],
  stream: ['watched the screen', 'watch the screen'],
  captureWindow: ['captured a window', 'capture a window'],
  ocr: ['read the text on screen', 'read the text on screen'],
  diff: ['checked for motion', 'check for motion'],
  windows: ['listed the windows', 'list the windows'],
  waitForWindow: ['waited for a window', 'wait for a window'],
  focusWindow: ['focused a window', 'focus a window'],
  moveWindow: ['moved a window', 'move a window'],
  maximizeWindow: ['maximised a window', 'maximise a window'],
  minimizeWindow: ['minimised a window', 'minimise a window'],
  restoreWindow: ['restored a window', 'restore a window'],
  closeWindow: ['asked a window to close', 'close a window'],
  killProcess: ['killed a program', 'kill a program'],
  launch: ['launched', 'launch'],
  switchDesktop: ['switched desktop', 'switch desktop'],
  createDesktop: ['added a desktop', 'add a desktop'],
  gameStart: ['started game mode', 'start game mode'],
  gameMove: ['turned the camera', 'turn the camera'],
  gameStop: ['ended game mode', 'end game mode'],
  releaseAll: ['released everything', 'release everything'],
  pause: ['paused the agent', 'pause the agent'],
  resume: ['resumed the agent', 'resume the agent'],
  createKey: ['created a key', 'create a key'],
  revokeKey: ['revoked a key', 'revoke a key'],
};

const INTERVENTIONS: Record<string, string> = {
  failsafe: 'stopped input: the pointer is in the corner',
  watchdog: 'released input that was held too long',
  escape: 'ended game mode: Esc was pressed',
  focus_change: 'ended game mode: the focus moved',
  pause_key: 'paused the agent: the pause keys were pressed',
  resume_key: 'resumed the agent: the pause keys were pressed',
};

export function describeAction(entry: AuditEntry): string {
  if (isLiveInput(entry)) return 'used the mouse and keyboard';
  if (entry.caller === 'server') return INTERVENTIONS[entry.action] ?? entry.action;
  const [done, tried] = ACTION_PHRASES[entry.action as OperationName] ?? [
    `called ${entry.action}`,
    `call ${entry.action}`,
  ];
  return entry.outcome === 'ok' ? done : `tried to ${tried}`;
}

export function describeDetails(entry: AuditEntry, windowTitle: string | undefined): string {
  if (isLiveInput(entry)) return '';
  const { detail, points = [], count } = entry;
  const place = points.length <= 2 && points.map((point) => point.join(', ')).join(' → ');
  return [detail, place && `at ${place}`, count && `${count} more times`, windowTitle && shorten(windowTitle, 32)]
    .filter(Boolean)
    .join(' · ');
}
