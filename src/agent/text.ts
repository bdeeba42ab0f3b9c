/** The compact form that a model reads. */
import type { SeenElement, SeenWindow } from '../protocol/operations/agent.js';
import { quoted } from '../util/quoted.js';

const NAME_CHARACTERS = 300;
const VALUE_CHARACTERS = 300;
const TERMINAL_CHARACTERS = 2000;
const PROSE_CHARACTERS = 1000;

export const PRIVATE_IN_FRONT = 'a private window has the focus: focus another, or ask the person to deal with it';

function place([x, y, width, height]: number[]): string {
  return `${x},${y} ${width}x${height}`;
}

function line(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(' ');
}

export function windowLine({ hwnd, title, box, focused, minimized }: SeenWindow): string {
  const where = minimized ? 'minimized' : box && place(box);
  return line(`window ${hwnd}`, quoted(title, NAME_CHARACTERS), where, focused && 'focused');
}

export function elementLine({ ref, role, name, guess, value, states = [], box }: SeenElement, withBox = false): string {
  const shown = (text: string): string =>
    role === 'terminal' ? quoted(text, TERMINAL_CHARACTERS, 'end') : quoted(text, VALUE_CHARACTERS);
  return line(
    ref,
    role,
    name && quoted(name, role === 'text' ? PROSE_CHARACTERS : NAME_CHARACTERS),
    guess && `maybe ${quoted(guess, 80)}`,
    value !== undefined && `=${shown(value)}`,
    ...states,
    // Only its place tells one nameless control from the next.
    (withBox || (!name && value === undefined)) && box && `@${place(box)}`,
  );
}

export function pictureLine(picture: { frame: string; width: number; height: number; shows: number[] }): string {
  return `image frame=${picture.frame} ${picture.width}x${picture.height} shows ${place(picture.shows)}`;
}
