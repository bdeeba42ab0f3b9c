/** Text from the elements of a view, where the platform has no better way to a document. */
import { centerOf } from '../../util/geometry.js';
import {
  ancestorsOf,
  closest,
  type Element,
  FIELDS,
  is,
  isFoldedAway,
  isFromOcr,
  isInSentence,
  isInside,
  tickStateOf,
} from '../see/element.js';

const BARS = ['menubar', 'toolbar'];
const TICKS: Record<string, string> = { checked: '[x]', unchecked: '[ ]', mixed: '[-]' };

const isCell = ({ role }: Element): boolean => role === 'cell' || role === 'columnheader';

function wordsOf(element: Element): string {
  const { role, name, value, quiet } = element;
  const tick = TICKS[tickStateOf(element) ?? ''];
  if (tick) return `${tick} ${name}`;
  if (is(element, 'password')) return `${name} [•••]`.trim();
  if (FIELDS.has(role) && value !== undefined) return `${name} [${value}]`.trim();
  return value ?? (quiet ? '' : name);
}

function rowOf(element: Element): Element | undefined {
  return closest(element, 'row');
}

function shareLine(last: Element, next: Element): boolean {
  if (rowOf(last) || rowOf(next)) return rowOf(last) === rowOf(next);
  if (!last.rect || !next.rect) return false;
  const { y } = centerOf(next.rect);
  return next.rect.x > last.rect.x && y >= last.rect.y && y < last.rect.y + last.rect.height;
}

function separator(last: Element | undefined, next: Element): string {
  if (!last) return '';
  if (!shareLine(last, next)) return '\n';
  return isCell(next) || isCell(last) || isFromOcr(next) ? '\t' : ' ';
}

/** All that is under `root`, or with none all of the window but its bars. Empty cells keep their place. */
export function textOfElements(all: readonly Element[], root: Element | undefined): string {
  const inside = all.filter((each) =>
    root ? isInside(each, root) : !ancestorsOf(each).some(({ role }) => BARS.includes(role)),
  );
  const told = inside.filter((each) => !each.quiet && !isFoldedAway(each) && !isInSentence(each));
  const holders = new Set(told.flatMap(ancestorsOf));
  const isSaidByParts = (each: Element): boolean => holders.has(each) && ['row', 'table', 'list'].includes(each.role);
  const kept = new Set(told.filter((each) => !isSaidByParts(each) && wordsOf(each) !== ''));
  const parts = inside.filter((each) => kept.has(each) || (isCell(each) && !holders.has(each)));
  return parts.map((part, index) => separator(parts[index - 1], part) + wordsOf(part)).join('');
}
