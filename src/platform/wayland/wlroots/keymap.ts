/** The layout of our virtual keyboard: a US one, whose AltGr levels hold whatever else a text needs. */
import type { KeyPosition } from '../../types.js';
import { codeOf, KEY_CODES } from '../evdev.js';

/** XKB's name for the row, its first evdev code, and its characters without and with Shift. */
const ROWS = [
  ['AE', 2, '1234567890-=', '!@#$%^&*()_+'],
  ['AD', 16, 'qwertyuiop[]', 'QWERTYUIOP{}'],
  ['AC', 30, "asdfghjkl;'", 'ASDFGHJKL:"'],
  ['AB', 44, 'zxcvbnm,./', 'ZXCVBNM<>?'],
] as const;

/** Only keys that print are used for other characters: Chromium drops those that come from any other. */
const KEYS = ROWS.flatMap(([row, first, plain, shifted]) =>
  [...plain].map((character, index) => ({
    name: row + String(index + 1).padStart(2, '0'),
    code: first + index,
    levels: [character, shifted.charAt(index)],
  })),
);

const OTHER_KEYS = [
  { code: codeOf('Backquote'), levels: ['`', '~'] },
  { code: codeOf('Backslash'), levels: ['\\', '|'] },
  { code: codeOf('Space'), levels: [' '] },
];

export const US_POSITIONS: ReadonlyMap<string, KeyPosition> = new Map(
  [...KEYS, ...OTHER_KEYS].flatMap(({ code, levels }) =>
    levels.map((character, level) => [character, { code, modifiers: level ? ['ShiftLeft'] : [] }] as const),
  ),
);

export const MAX_EXTRAS = KEYS.length * 2;

const SHIFT = 0x01;
export const CAPS_LOCK = 0x02;
export const NUM_LOCK = 0x10;
const LEVEL_THREE = 0x80;

function masks(byKey: Record<string, number>): ReadonlyMap<number, number> {
  return new Map([...KEY_CODES].map(([key, code]) => [code, byKey[key.replace(/Left|Right/, '')] ?? 0]));
}

/** By evdev code. */
export const HELD_MASKS = masks({ Shift: SHIFT, Control: 0x04, Alt: 0x08, Meta: 0x40 });
export const LOCK_MASKS = masks({ CapsLock: CAPS_LOCK, NumLock: NUM_LOCK });

export interface Stroke {
  code: number;
  mask: number;
}

/** Undefined if the character is neither on a US keyboard nor among the keymap's `extras`. */
export function strokeOf(character: string, extras: string[]): Stroke | undefined {
  const position = US_POSITIONS.get(character);
  if (position) return { code: position.code, mask: position.modifiers.length > 0 ? SHIFT : 0 };
  const index = extras.indexOf(character);
  const key = KEYS[index >> 1];
  return key && { code: key.code, mask: LEVEL_THREE | (index % 2 === 1 ? SHIFT : 0) };
}

function keysym(character: string | undefined): string {
  return character ? `U${character.codePointAt(0)?.toString(16).padStart(4, '0')}` : 'NoSymbol';
}

/** As XKB text, for the compositor to compile. */
export function keymapWith(extras: string[]): string {
  const printing = KEYS.map(({ name, levels }, index) => {
    const symbols = [...levels, extras[index * 2], extras[index * 2 + 1]].map(keysym);
    const type = /[a-z]/.test(levels[0] ?? '') ? 'FOUR_LEVEL_SEMIALPHABETIC' : 'FOUR_LEVEL';
    return `key <${name}> { type = "${type}", [ ${symbols.join(', ')} ] };`;
  });
  // The usual layout makes these media and launch keys.
  const high = Array.from({ length: 12 }, (_, index) => `key <FK${13 + index}> { [ F${13 + index} ] };`);
  return `xkb_keymap {
    xkb_keycodes { include "evdev" };
    xkb_types { include "complete" };
    xkb_compatibility { include "complete" };
    xkb_symbols { include "pc+us+inet(evdev)" ${[...printing, ...high].join('\n')} };
  };`;
}
