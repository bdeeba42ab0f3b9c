/** Puts audit entries into words for a person. */
import type { OperationName } from '../../protocol/index.js';
import type { AuditEntry } from '../../protocol/operations/access.js';
import type { TraceEntry } from '../../protocol/operations/trace.js';
import { shorten } from '../../util/shorten.js';
import { reasonOf } from './reasons.js';

const LIVE_INPUT = /^(type|press|hotkey|key(Down|Up)|button(Down|Up)|click|drag|scroll|post[A-Z]\w+)$/;
/** The command line has the same token as a local agent, but these are not an agent's tools. */
const OWNERS_ACTIONS = /^(pause|resume|shutdown|createKey|revokeKey|mcpConfig)$/;

/** What was done, and what was tried. An operation that is not here is shown by its name. */
const ACTION_PHRASES: Partial<Record<OperationName, [done: string, tried: string]>> = {
  look: ['looked', 'look'],
  computer: ['used the computer tool', 'use the computer tool'],
  act: ['ran steps', 'run steps'],
  routines: ['listed the routines', 'list the routines'],
  routine: ['read a routine', 'read a routine'],
  saveRoutine: ['saved a routine', 'save a routine'],
  removeRoutine: ['removed a routine', 'remove a routine'],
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
  topmostWindow: ['kept a window on top', 'keep a window on top'],
  untopmostWindow: ['stopped keeping a window on top', 'stop keeping a window on top'],
  shutdown: ['stopped the server', 'stop the server'],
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

export const shortName = (name: string): string => shorten(name, 120);
export const shortMessage = (message: string): string => shorten(message, 400);

/** Marks that turn the direction of text are left out, as they could reorder the words around it. */
export function inQuotes(text: string): string {
  return `“${shortName(text).replace(/\p{Bidi_Control}/gu, '')}”`;
}

/** The person's own keys and clicks. */
export function isLiveInput({ takeover, outcome, action }: AuditEntry): boolean {
  return takeover === true && outcome === 'ok' && LIVE_INPUT.test(action);
}

/** A key is always called one, so that no name can pass for the person or the local agent. */
function whoOf({ caller, takeover, action }: AuditEntry): string {
  if (takeover) return 'You';
  if (caller === 'session') return OWNERS_ACTIONS.test(action) ? 'Local client' : 'Local agent';
  if (caller === 'unknown') return 'Unknown caller';
  return caller === 'server' ? 'Server' : `Key ${inQuotes(caller)}`;
}

function whatOf({ caller, action, outcome }: AuditEntry): string {
  if (caller === 'server') return INTERVENTIONS[action] ?? action;
  const [done, tried] = ACTION_PHRASES[action as OperationName] ?? [`called ${action}`, `call ${action}`];
  return outcome === 'ok' ? done : `tried to ${tried}`;
}

export function whileRunning(action: string): string {
  return `has begun to ${ACTION_PHRASES[action as OperationName]?.[1] ?? action}`;
}

function particularsOf({ routine, detail, points = [], count }: AuditEntry): string {
  const place = points.length <= 2 && points.map((point) => point.join(', ')).join(' → ');
  const repeats = count && `${count} more ${count === 1 ? 'time' : 'times'}`;
  return [routine && `routine ${inQuotes(routine)}`, detail, place && `at ${place}`, repeats]
    .filter(Boolean)
    .join(' · ');
}

export function inWords(entry: AuditEntry): TraceEntry {
  const who = whoOf(entry);
  if (isLiveInput(entry)) return { ...entry, who, what: 'used the mouse and keyboard' };
  return {
    ...entry,
    who,
    what: whatOf(entry),
    particulars: particularsOf(entry),
    reason: entry.code && reasonOf(entry.code),
  };
}
