/** Finds keys without knowing which of the person's layouts is active: Wayland tells that only to the focused window. */
import { isCharacter, type Key } from '../../keys.js';
import type { KeyPosition } from '../../types.js';
import { KEY_CODES } from '../evdev.js';
import type { Layout, SymbolPosition } from './xkb.js';

/** Codes from here up stand for a keysym, whose key and modifiers the compositor looks up in the active layout. */
export const KEYSYM_BASE = 2 ** 32;

const MODIFIERS_BY_LEVEL: Key[][] = [[], ['ShiftLeft']];
/** The compositor can press Shift or AltGr for a keysym, but not both. */
const HIGHEST_LEVEL = 2;

/** The keys that people move about with layout options. */
const MOVABLE_KEYSYMS: Record<Key, number> = {
  Backspace: 0xff08,
  Escape: 0xff1b,
  ControlLeft: 0xffe3,
  ControlRight: 0xffe4,
  CapsLock: 0xffe5,
  AltLeft: 0xffe9,
  MetaLeft: 0xffeb,
};

function asKey({ code, level }: SymbolPosition): KeyPosition | undefined {
  const modifiers = MODIFIERS_BY_LEVEL[level];
  return modifiers && { code, modifiers };
}

/** What types the character whichever layout is active. Undefined unless they all have it. */
function inEveryLayout(layouts: Layout[], character: string): KeyPosition | undefined {
  const places = layouts.map(({ byCharacter }) => byCharacter.get(character));
  const [first] = places;
  if (!first || !places.every((place) => place?.keysym === first.keysym && place.level <= HIGHEST_LEVEL))
    return undefined;
  const sameKey = places.every((place) => place?.code === first.code && place.level === first.level);
  return (sameKey ? asKey(first) : undefined) ?? { code: KEYSYM_BASE + first.keysym, modifiers: [] };
}

export function findKey(layouts: Layout[], key: Key, strict = false): KeyPosition | undefined {
  if (!isCharacter(key)) {
    const moved = layouts[0]?.byKeysym.get(MOVABLE_KEYSYMS[key] ?? -1);
    const code = moved?.level === 0 ? moved.code : KEY_CODES.get(key);
    return code === undefined ? undefined : { code, modifiers: [] };
  }
  const certain = inEveryLayout(layouts, key);
  if (certain || strict) return certain;
  // Programs match a shortcut such as Ctrl+C by its key's place when the active layout is not Latin.
  const place = layouts.map(({ byCharacter }) => byCharacter.get(key)).find(Boolean);
  if (place) return key <= '~' ? asKey(place) : undefined;
  const code = /[a-z]/.test(key) ? KEY_CODES.get(`Key${key.toUpperCase()}`) : undefined;
  return code === undefined ? undefined : { code, modifiers: [] };
}

/**
 * For where keysyms cannot be trusted: KDE looks them up in the first layout, whichever is active. With one layout,
 * a keysym stands only for a key that needs AltGr.
 */
export function withoutKeysym(layouts: Layout[], position: KeyPosition | undefined): KeyPosition | undefined {
  if (!position || position.code < KEYSYM_BASE) return position;
  const [layout, ...others] = layouts;
  const place = others.length === 0 && layout?.hasAltGr && layout.byKeysym.get(position.code - KEYSYM_BASE);
  return place && place.level === HIGHEST_LEVEL ? { code: place.code, modifiers: ['AltRight'] } : undefined;
}

/** The key that types the character exactly. Caps Lock inverts plain letters; what it does to others varies. */
export function findTypingKey(layouts: Layout[], character: string, capsLock: boolean): KeyPosition | undefined {
  const [lower, upper] = [character.toLowerCase(), character.toUpperCase()];
  if (!capsLock || lower === upper) return inEveryLayout(layouts, character);
  // Turkish pairs i with İ, and I with ı.
  const paired = layouts.every(({ byCharacter }) => byCharacter.get(lower)?.code === byCharacter.get(upper)?.code);
  return paired && character <= '~' ? inEveryLayout(layouts, character === lower ? upper : lower) : undefined;
}
