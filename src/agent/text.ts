/** The compact form that a model reads. */
import type { SeenElement, SeenWindow } from '../protocol/operations/agent.js';
import { quoted } from '../util/quoted.js';

const NAME_CHARACTERS = 300;
const VALUE_CHARACTERS = 300;
const TERMINAL_CHARACTERS = 2000;
const ROW_ROLES = ['cell', 'columnheader', 'text'];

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

export function elementLine({ ref, role, name, value, states = [], box }: SeenElement, withBox = false): string {
  const shown = (text: string): string =>
    role === 'terminal' ? quoted(text, TERMINAL_CHARACTERS, 'end') : quoted(text, VALUE_CHARACTERS);
  return line(
    ref,
    role,
    name && quoted(name, NAME_CHARACTERS),
    value !== undefined && `=${shown(value)}`,
    ...states,
    // Only its place tells one nameless control from the next.
    (withBox || (!name && value === undefined)) && box && `@${place(box)}`,
  );
}

function continuesRow(last: SeenElement | undefined, next: SeenElement): boolean {
  if (!last?.box || !next.box || last.role !== next.role || !ROW_ROLES.includes(next.role)) return false;
  const [lastX = 0, lastY = 0, , lastHeight = 0] = last.box;
  const [x = 0, y = 0, , height = 0] = next.box;
  return x > lastX && y + height / 2 > lastY && y + height / 2 < lastY + lastHeight;
}

/** A line for each element, but one for all the cells or texts of a row, so that a table reads as one. */
export function elementLines(elements: readonly SeenElement[], describe: (each: SeenElement) => string): string[] {
  const rows: string[][] = [];
  for (const [index, element] of elements.entries()) {
    if (!continuesRow(elements[index - 1], element)) rows.push([]);
    rows.at(-1)?.push(describe(element));
  }
  return rows.map((row) => row.join(' | '));
}

export function pictureLine(picture: { frame: string; width: number; height: number; shows: number[] }): string {
  return `image frame=${picture.frame} ${picture.width}x${picture.height} shows ${place(picture.shows)}`;
}
