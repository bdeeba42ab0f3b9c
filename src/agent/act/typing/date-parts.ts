/** A browser's date or time field is a row of spin buttons, which take their numbers one by one. */
import { invalidArgument } from '../../../protocol/errors.js';
import { type Element, isIn, isInside } from '../../see/element.js';
import { fold } from '../../see/fold.js';

const ISO_DATE = /^\d{4}-\d\d(-\d\d)?/;
const ISO_ORDER = ['year', 'month', 'day'];
const HALF_DAY = /^[ap]m$/i;

/** None if the element is no such field. */
export function partsOf(field: Element, elements: readonly Element[]): Element[] {
  const isPart = (each: Element): boolean => each.role === 'spinbutton' && isInside(each, field);
  const parts = field.role === 'textbox' ? elements.filter(isPart) : [];
  return parts.length > 1 ? parts : [];
}

export function isDatePart(element: Element): boolean {
  return element.role === 'spinbutton' && isIn(element, 'textbox');
}

/** An ISO date in the order of the field, which only the names of its parts tell. */
function inOrderOf(parts: Element[], pieces: string[], count: number): string[] {
  const places = parts.slice(0, count).map(({ name }) => ISO_ORDER.findIndex((each) => fold(name).startsWith(each)));
  return places.includes(-1) ? [] : [...places.map((place) => pieces[place] as string), ...pieces.slice(count)];
}

/** 15:30 for a field that shows 03:30 PM. */
function withHalfDay(parts: Element[], pieces: string[]): string[] {
  const at = parts.findIndex(({ name }) => fold(name).startsWith('hour'));
  const hour = Number(pieces[at]);
  if (!fold(parts.at(-1)?.name ?? '').startsWith('am/pm') || !(hour < 24)) return pieces;
  return [...pieces.with(at, String(hour % 12 || 12)), hour < 12 ? 'AM' : 'PM'];
}

/** What goes into each part. The text is as the field shows it, or an ISO date or a time of 24 hours. */
export function piecesFor(parts: Element[], text: string): string[] {
  const given: string[] = text.match(/\d+|[ap]m/gi) ?? [];
  const iso = ISO_DATE.exec(text.trim())?.[0];
  const ordered = iso ? inOrderOf(parts, given, iso.split('-').length) : given;
  const pieces = ordered.some((piece) => HALF_DAY.test(piece)) ? ordered : withHalfDay(parts, ordered);
  if (pieces.length === parts.length && !/\p{L}/u.test(text.replace(/[ap]m|(?<=\d)T(?=\d)/gi, ''))) return pieces;
  const names = parts.map(({ name }) => name).join(', ');
  throw invalidArgument('text', `must have a number for each part of the field, in its order: ${names}`);
}
