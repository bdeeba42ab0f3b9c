import type { Key } from '../platform/keys.js';
import type { PersonListener } from '../platform/types.js';
import { modifierOf } from './key-names.js';

export interface HotkeyHandlers {
  onEscape(): void;
  onPauseChord(): void;
}

/** Follows the person's own keys for Esc and Ctrl+Alt+Shift+P. */
export function hotkeyListener({ onEscape, onPauseChord }: HotkeyHandlers): PersonListener['key'] {
  const down = new Set<Key>();
  return (key, isDown) => {
    const isRepeat = down.has(key);
    if (isDown) down.add(key);
    else down.delete(key);
    if (isDown && key === 'Escape') onEscape();
    if (!isDown || isRepeat || key !== 'KeyP') return;
    const modifiers = new Set([...down].map(modifierOf));
    if (['ctrl', 'alt', 'shift'].every((modifier) => modifiers.has(modifier))) onPauseChord();
  };
}
