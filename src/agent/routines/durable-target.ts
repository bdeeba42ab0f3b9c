/** Names an element by what it says and what it stands beside, so that it is found again whatever its ref and place. */
import { matchesIn, type Query } from '../act/find.js';
import { CONTROLS, type Element, FIELDS, isFromOcr } from '../see/element.js';
import { isWording, tellingText } from '../see/near.js';
import { isLevel } from '../see/near-place.js';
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

/** Never its value, nor what its pixels seem to show, which another theme would change. */
function labelsOf({ name, alias, caption, hint, value, role }: Element, { isRead }: TargetUse): string[] {
  const showsContent =
    (isRead && ['text', 'heading', 'cell', 'link', 'status', 'alert'].includes(role)) || name === value;
  // Many toolkits name a drop-down list after its choice.
  const labels = role === 'combobox' && caption ? [caption, name] : [!showsContent && name, alias, caption, hint];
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

function* candidatesFor(element: Element, view: View, use: TargetUse): Generator<DurableTarget> {
  // OCR knows no roles, and a text's role tells little.
  const role = use.takesRole && !isFromOcr(element) ? element.role : undefined;
  const labels = labelsOf(element, use);
  const row = rowDataOf(element)?.title;
  for (const label of labels) {
    // A row's button may be the only one today. Without its row, it would fit whichever row is there next time.
    if (row && !labels.includes(row) && !FIELDS.has(element.role)) yield { label, role, near: row };
    yield { label, role };
    const rivals = matchesIn(view, { label, role });
    const own = rivals.find((match) => match.element === element);
    const near = own && tellingText(own, rivals, view.elements);
    if (near) yield { label, role, near };
  }
  if (!role) return;
  const isInRow = row && row !== element.name && (CONTROLS.has(role) || use.isRead);
  for (const near of [...(isInRow ? [row] : []), ...textsBefore(element, view)]) yield { role, near };
}

/** Undefined if only its place or its order tells the element from others. */
export function durableTarget(element: Element, view: View, use: TargetUse): DurableTarget | undefined {
  for (const target of candidatesFor(element, view, use)) {
    const [only, another] = matchesIn(view, target);
    if (only?.element === element && only.whole && !another) return target;
  }
  return undefined;
}
