/**
 * Passes on the keyboard. Characters go as text, once the browser has applied AltGr, dead keys and input methods,
 * so the two computers' layouts need not agree. Other keys and shortcuts go by name. So does Ctrl+V, as the page
 * cannot know which of the two computers' clipboards was copied to last.
 */
import { inform } from '../notices.js';
import { held, sharesDesktop } from '../server/state.js';
import { finishGesture } from './gestures.js';
import { modifiersOf } from './modifiers.js';
import { hasQueuedInput, merging, perform } from './queue.js';
import { aimKeys } from './watched-window.js';

const NOT_SENT = /^(Shift|Control|Alt|AltGraph|Meta|OS|Fn|CapsLock|NumLock|Dead|Compose|Process|Unidentified)$/;

/** The keys that are down in game mode. */
const downInGame = new Set<string>();

function maySend(): boolean {
  finishGesture();
  if (!sharesDesktop()) return true;
  inform('This page is on the desktop that it shows. Type in the program itself, or use the Keyboard panel.');
  return false;
}

const typeMerged = merging<string>(
  (earlier, later) => earlier + later,
  async (send, text) => send('type', { text, ...(await aimKeys(send)) }),
  'key',
);

export function typeText(text: string): void {
  if (text && maySend()) typeMerged(text);
}

export function pressChord(keys: string[]): void {
  if (maySend()) perform(async (send) => send('hotkey', { keys, ...(await aimKeys(send)) }), 'key');
}

function isText(event: KeyboardEvent): boolean {
  if ([...event.key].length !== 1 || event.metaKey) return false;
  // Windows also takes Ctrl+Alt for AltGr, and a Mac's Option makes characters.
  const makesCharacters = event.altKey && (event.ctrlKey || navigator.userAgent.includes('Mac'));
  if (event.getModifierState('AltGraph') || (makesCharacters && !/^[a-z0-9]$/i.test(event.key))) return true;
  return !event.ctrlKey && !event.altKey;
}

/** On a Cyrillic or Greek layout, Ctrl+C is still the key in the place of C. */
function nameOf({ key, code }: KeyboardEvent): string {
  if (key.length > 1) return key;
  return /^[\x21-\x7e]$/.test(key) ? key.toLowerCase() : code;
}

/** A game reads places on the keyboard, and for how long they are down. */
function holdInGame(event: KeyboardEvent): void {
  event.preventDefault();
  if (event.repeat || !maySend()) return;
  downInGame.add(event.code);
  perform((send) => send('keyDown', { key: event.code }), 'key');
}

function pressUnlessText(event: KeyboardEvent): void {
  if (event.isComposing || NOT_SENT.test(event.key) || isText(event)) return;
  event.preventDefault();
  // Repeats that piled up would go on after the key was let go.
  if (!(event.repeat && hasQueuedInput())) pressChord([...modifiersOf(event), nameOf(event)]);
}

export function onKeyDown(event: KeyboardEvent): void {
  if (held.value?.game_mode) holdInGame(event);
  else pressUnlessText(event);
}

export function onKeyUp({ code }: { code: string }): void {
  if (downInGame.delete(code)) perform((send) => send('keyUp', { key: code }), 'key');
}

/** Their releases would go to whatever has the focus now. */
export function onKeyboardLost(): void {
  for (const code of downInGame) onKeyUp({ code });
}
