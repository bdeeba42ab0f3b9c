/** Names an element by what it says and what it stands beside, so that it is found again whatever its ref and place. */
import type { Role } from '../../platform/accessibility.js';
import { matchesIn, type Query } from '../act/find.js';
import { ancestorsOf, type Element, FIELDS, isFromOcr, TYPABLE } from '../see/element.js';
import { isWording, ROWS, tellingText } from '../see/near.js';
import { isLevel, sharesColumn } from '../see/near-place.js';
import { rowDataOf } from '../see/row-data.js';
import type { View } from '../see/view-types.js';

export type DurableTarget = Pick<Query, 'label' | 'role' | 'near'>;

export interface TargetUse {
  /** Its text is what the step reads, and so may be another next time. */
  isRead?: boolean;
  /** The end of a drag has no field for one. */
  takesRole: boolean;
}

const LONGEST_LABEL = 200;
const MOST_NEIGHBOURS = 4;
const TEXTS: Role[] = ['text', 'heading', 'cell', 'link', 'status', 'alert'];

/** Never its value, nor what its pixels seem to show, which another theme would change. */
function labelsOf(element: Element, { isRead }: TargetUse): string[] {
  const { name, alias, caption, hint, value, role } = element;
  // A sheet's cell is named after its address.
  const isAddress = role === 'cell' && value !== undefined;
  const isContent = name === value || (isRead && TEXTS.includes(role) && !isAddress);
  const own = !isContent && name;
  // Many toolkits name a drop-down list after its choice.
  const labels = role === 'combobox' && caption ? [caption, own] : [own, alias, caption, hint];
  return labels.filter((each): each is string => !!each && each.trim() !== '' && each.length <= LONGEST_LABEL);
}

/** The words that lead it on its line, or stand just above it, as a caption does. */
function textsBefore(element: Element, { elements }: View): string[] {
  const { rect } = element;
  if (!rect) return [];
  const gap = ({ rect: other }: Element): number => {
    if (!other) return Number.POSITIVE_INFINITY;
    if (isLevel(other, rect)) return other.x < rect.x ? (rect.x - other.x) / 10_000 : Number.POSITIVE_INFINITY;
    const above = rect.y - other.y - other.height;
    return other.y < rect.y && above < 2 * other.height ? 1 + Math.abs(other.x - rect.x) : Number.POSITIVE_INFINITY;
  };
  const texts = elements.filter((each) => each !== element && isWording(each) && Number.isFinite(gap(each)));
  const nearest = texts.toSorted((a, b) => gap(a) - gap(b)).slice(0, MOST_NEIGHBOURS);
  return nearest.map(({ name }) => name).filter((name) => name !== element.name && name.length <= LONGEST_LABEL);
}

/** Of a message such as "Order 1042 was saved", the words beside its number, the longest run first. */
function fixedWords({ name }: Element): string[] {
  const runs = name.split(/\S*\d\S*/).map((run) => run.trim());
  const wordy = runs.filter((run) => /\p{L}{3}/u.test(run) && run.length <= LONGEST_LABEL);
  return runs.length > 1 ? wordy.sort((a, b) => b.length - a.length) : [];
}

function headersOver({ rect }: Element, { elements }: View): string[] {
  const isOver = (each: Element): boolean => !!rect && !!each.rect && sharesColumn(each.rect, rect);
  return elements.filter((each) => each.role === 'columnheader' && each.name && isOver(each)).map(({ name }) => name);
}

function* byLabel(element: Element, view: View, label: string, role: Role | undefined): Generator<DurableTarget> {
  const row = rowDataOf(element)?.title;
  const isInRow = ancestorsOf(element).some((each) => ROWS.has(each.role) || each.role === 'cell');
  const rivals = matchesIn(view, { label, role });
  // A row's button may be the only one today. Without its row, it would fit whichever row is there next time.
  const needsRow = isInRow && (rivals.length > 1 || !FIELDS.has(element.role));
  if (row && row !== label && needsRow) yield { label, role, near: row };
  yield { label, role };
  const own = rivals.find((match) => match.element === element);
  const near = own && tellingText(own, rivals, view.elements);
  if (near) yield { label, role, near };
}

/** The surest first. */
function* candidatesFor(element: Element, view: View, use: TargetUse): Generator<DurableTarget> {
  // OCR knows no roles.
  const role = use.takesRole && !isFromOcr(element) ? element.role : undefined;
  for (const label of labelsOf(element, use)) yield* byLabel(element, view, label, role);
  const row = rowDataOf(element)?.title;
  if (row && row !== element.name) {
    for (const label of headersOver(element, view)) yield { label, role, near: row };
    if (role) yield { role, near: row };
  }
  if (use.isRead) for (const label of fixedWords(element)) yield { label, role };
  if (role) for (const near of textsBefore(element, view)) yield { role, near };
  // A message may tell of a value, which saving then turns into a blank.
  if (use.isRead && /^\D{2,100} \D{2,100}$/.test(element.name)) yield { label: element.name, role };
  if (role && TYPABLE.has(role) && !row) yield { role };
}

/** Undefined if only its place or its order tells the element from others. */
export function durableTarget(element: Element, view: View, use: TargetUse): DurableTarget | undefined {
  for (const target of candidatesFor(element, view, use)) {
    const [only, another] = matchesIn(view, target);
    if (only?.element === element && (only.whole || use.isRead) && !another) return target;
  }
  return undefined;
}
