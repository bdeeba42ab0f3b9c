import type { Key } from '../keys.js';

interface PasteKeys {
  chord: Key[];
  /** The selections that the chord may paste. */
  selections: string[];
}

/** Ctrl+V is a control character to a terminal. */
const TERMINALS =
  /termin(al|ator|ology|us)|(^|\.)(foot|footclient|konsole|yakuake|alacritty|kitty|wezterm|ghostty|tilix|tilda|guake|sakura|roxterm|termite|hyper|tabby|rio|contour|blackbox|ptyxis|kgx|console|cool-retro-term|st|st-256color)$/i;
/** These have no key for the clipboard. Shift+Insert pastes the primary selection, unless set up otherwise. */
const OLD_TERMINALS = /^(u?xterm|koi8rxterm|u?rxvt.*|mlterm|eterm|aterm|putty|pterm)$/i;

/** By the window's class. */
export function pasteKeys(className: string): PasteKeys {
  if (OLD_TERMINALS.test(className)) return { chord: ['ShiftLeft', 'Insert'], selections: ['PRIMARY', 'CLIPBOARD'] };
  const chord: Key[] = TERMINALS.test(className) ? ['ControlLeft', 'ShiftLeft', 'v'] : ['ControlLeft', 'v'];
  return { chord, selections: ['CLIPBOARD'] };
}
