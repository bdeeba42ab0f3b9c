/** Finds keys under the keyboard layout of the window that will get them. Each thread has its own layout. */
import { isCharacter, type Key } from '../../keys.js';
import type { KeyPosition } from '../../types.js';
import { contentOf, focusIn, threadOf } from '../hwnd.js';
import type { Win32 } from '../native/api.js';
import * as c from '../native/constants.js';
import { FUNCTIONAL, POSITIONAL } from './key-table.js';

export interface NativeKey {
  virtualKey: number;
  /** With 0xE0 in the high byte for an extended key. */
  scanCode: number;
}

interface LocatedKey extends NativeKey {
  modifiers: Key[];
}

/** By the shift state that VkKeyScanEx gives. It reports AltGr as Ctrl with Alt, which programs take for a shortcut. */
const MODIFIERS: Record<number, Key[]> = { 0: [], 1: ['ShiftLeft'], 6: ['AltRight'], 7: ['AltRight', 'ShiftLeft'] };
/** A flag of ToUnicodeEx, without which a dead key would be left pending. It has no name in the headers. */
const KEEP_KEYBOARD_STATE = 0x4;
export const KEY_DOWN = 0x80;

export const isExtended = (scanCode: number): boolean => scanCode > 0xff;

/** A key's `code` is its virtual key in the low byte, under its scan code. */
export function positionOf(key: LocatedKey | undefined): KeyPosition | undefined {
  return key && { code: (key.scanCode << 8) | key.virtualKey, modifiers: key.modifiers };
}

export const fromCode = (code: number): NativeKey => ({ virtualKey: code & 0xff, scanCode: code >> 8 });

function namedKey(key: Key): NativeKey | undefined {
  const row = Object.hasOwn(FUNCTIONAL, key) ? FUNCTIONAL[key] : undefined;
  return row && { virtualKey: row[1], scanCode: row[2] };
}

export class Layout {
  private readonly handle: number;

  constructor(
    private readonly api: Win32,
    hwnd: number,
  ) {
    const content = contentOf(api, hwnd);
    // A console window does not tell its layout, so ours stands in.
    this.handle = api.GetKeyboardLayout(threadOf(api, focusIn(api, content) || content)) || api.GetKeyboardLayout(0);
  }

  locate(key: Key, strict: boolean): LocatedKey | undefined {
    if (isCharacter(key)) return this.keyThatTypes(key, strict) ?? (strict ? undefined : this.latinKey(key));
    const scanCode = POSITIONAL.get(key);
    const found = scanCode ? { virtualKey: this.virtualKeyAt(scanCode), scanCode } : namedKey(key);
    return found?.virtualKey ? { ...found, modifiers: [] } : undefined;
  }

  virtualKeyAt(scanCode: number): number {
    return this.api.MapVirtualKeyExW(scanCode, c.MAPVK_VSC_TO_VK_EX, this.handle);
  }

  private located(virtualKey: number, modifiers: Key[]): LocatedKey {
    return { virtualKey, scanCode: this.api.MapVirtualKeyExW(virtualKey, c.MAPVK_VK_TO_VSC, this.handle), modifiers };
  }

  private keyThatTypes(character: string, strict: boolean): LocatedKey | undefined {
    if (character.length > 1) return undefined;
    const answer = this.api.VkKeyScanExW(character.charCodeAt(0), this.handle);
    const modifiers = MODIFIERS[answer >> 8];
    if (!modifiers) return undefined;
    const key = this.located(answer & 0xff, modifiers);
    return !strict || this.typedBy(key) === character ? key : undefined;
  }

  /** Empty for a dead key, which VkKeyScanEx offers although it types nothing by itself. */
  private typedBy({ virtualKey, scanCode, modifiers }: LocatedKey): string {
    const state = Buffer.alloc(256);
    if (modifiers.includes('ShiftLeft')) state[c.VK_SHIFT] = KEY_DOWN;
    if (modifiers.includes('AltRight')) state.fill(KEY_DOWN, c.VK_CONTROL, c.VK_MENU + 1);
    const text = Buffer.alloc(16);
    const length = this.api.ToUnicodeEx(virtualKey, scanCode, state, text, 8, KEEP_KEYBOARD_STATE, this.handle);
    return text.toString('utf16le', 0, Math.max(length, 0) * 2);
  }

  /** Every layout has virtual keys named for the Latin letters and digits, and shortcuts go by those. */
  private latinKey(character: string): LocatedKey | undefined {
    if (!/^[A-Za-z0-9]$/.test(character)) return undefined;
    return this.located(character.toUpperCase().charCodeAt(0), /[A-Z]/.test(character) ? ['ShiftLeft'] : []);
  }
}
