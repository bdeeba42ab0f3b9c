import koffi from 'koffi';
import { codeOf, XKB_OFFSET } from '../evdev.js';

const XKB_TEXT_FORMAT = 1;
const NO_DEFAULT_INCLUDES = 1;
/** X11 programs cannot be sent higher ones. */
const LAST_KEYCODE = 255;
const ALT_GR = 0xfe03;

/** Where a layout has a symbol. `level` is 0 for the bare key, 1 with Shift and 2 with AltGr. */
export interface SymbolPosition {
  code: number;
  level: number;
  keysym: number;
}

/** One of the layouts between which the person switches. Each symbol is at the first key that has it. */
export interface Layout {
  byCharacter: Map<string, SymbolPosition>;
  byKeysym: Map<number, SymbolPosition>;
  /** The right Alt key chooses level 2. */
  hasAltGr?: boolean;
}

function load() {
  const library = koffi.load('libxkbcommon.so.0');
  return {
    context: library.func('void *xkb_context_new(int)')(NO_DEFAULT_INCLUDES),
    compile: library.func('void *xkb_keymap_new_from_string(void *, const char *, int, int)'),
    release: library.func('void xkb_keymap_unref(void *)'),
    layoutCount: library.func('uint32 xkb_keymap_num_layouts(void *)'),
    levelCount: library.func('uint32 xkb_keymap_num_levels_for_key(void *, uint32, uint32)'),
    symbols: library.func('int xkb_keymap_key_get_syms_by_level(void *, uint32, uint32, uint32, _Out_ void **)'),
    codePoint: library.func('uint32 xkb_keysym_to_utf32(uint32)'),
  };
}

let loaded: ReturnType<typeof load> | undefined;

/** Those of the number pad depend on Num Lock. */
function isKeypad(keysym: number): boolean {
  return keysym >= 0xff80 && keysym <= 0xffbd;
}

/** Reads a keymap as the compositor sends it to every program. */
export function layoutsOf(text: string): Layout[] {
  loaded ??= load();
  const xkb = loaded;
  const keymap = xkb.compile(xkb.context, text, XKB_TEXT_FORMAT, 0);
  if (!keymap) throw new Error("libxkbcommon could not read the desktop's keymap");

  const read = (index: number): Layout => {
    const layout: Layout = { byCharacter: new Map(), byKeysym: new Map() };
    // Backwards, so that the first key and the lowest level win.
    for (let keycode = LAST_KEYCODE; keycode > XKB_OFFSET; keycode--) {
      for (let level = xkb.levelCount(keymap, keycode, index) - 1; level >= 0; level--) {
        const symbols = [null];
        if (xkb.symbols(keymap, keycode, index, level, symbols) !== 1) continue;
        const place = { code: keycode - XKB_OFFSET, level, keysym: koffi.decode.uint32(symbols[0]) };
        if (place.keysym === ALT_GR && place.code === codeOf('AltRight') && level === 0) layout.hasAltGr = true;
        layout.byKeysym.set(place.keysym, place);
        const codePoint = isKeypad(place.keysym) ? 0 : xkb.codePoint(place.keysym);
        if (codePoint) layout.byCharacter.set(String.fromCodePoint(codePoint), place);
      }
    }
    return layout;
  };
  const layouts = Array.from({ length: xkb.layoutCount(keymap) }, (_, index) => read(index));
  xkb.release(keymap);
  return layouts;
}
