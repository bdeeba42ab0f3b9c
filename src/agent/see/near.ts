/** Narrows the elements that fit a label to those in the same row, group or dialog as some text. */
import type { Role } from '../../platform/accessibility.js';
import { centerOf, contains } from '../../util/geometry.js';
import { ancestorsOf, CONTROLS, type Element, FIELDS, isFoldedAway, isFromOcr, isOrIsIn, TOGGLES } from './element.js';
import { type Match, placesOfText, standingAlone } from './labels.js';
import { besideText, isCounterpart, isLevel, isPlaced, type Placed, sharesColumn } from './near-place.js';

export const ROWS: ReadonlySet<Role> = new Set(['row', 'listitem', 'treeitem', 'option']);
/** What is in one of these has nothing to do with what is outside it. */
const ENCLOSURES = new Set<Role>([...ROWS, 'dialog', 'alert', 'document', 'menu']);
const GRIDS = new Set<Role>(['table', 'tree']);
const MOST_TRIED_TEXTS = 6;
const LONGEST_TEXT = 60;

const lineOf = (element: Element): Element[] => [element, ...ancestorsOf(element)];

/** The child of `holder` that the element is, or is in. */
const branchOf = (element: Element, holder: Element | undefined): Element | undefined =>
  lineOf(element).find(({ parent }) => parent === holder);

/** What a reader tells one row from another by, as opposed to the commands that every row has. */
export function isWording({ role, name, parent }: Element): boolean {
  const isCommand = [role, parent?.role].some((each) => each === 'button' || each === 'menuitem');
  return name !== '' && !isCommand && (['text', 'heading', 'cell', 'link'].includes(role) || TOGGLES.has(role));
}

/** Whether the candidate is in a row or a card of its own, beside the one that holds the anchor. */
function isInOtherRow({ element }: Match, anchor: Element, holder: Element, texts: Element[]): boolean {
  const [own, other] = [branchOf(anchor, holder), branchOf(element, holder)];
  if (!own || !other || own.role !== other.role || own === anchor || other === element) return false;
  if (own.rect && other.rect && isLevel(own.rect, other.rect) && own.role === 'cell') return false;
  const depth = ancestorsOf(anchor).length;
  const isLike = (text: Element): boolean => isCounterpart(text, anchor) && ancestorsOf(text).length === depth;
  return texts.some((text) => isOrIsIn(text, other) && !isOrIsIn(text, element) && isLike(text));
}

/** The smallest thing that holds both the anchor and a candidate. Null if its row or dialog ends before that. */
function holderOf(anchor: Element, candidates: Match[]): Element | null | undefined {
  for (const holder of lineOf(anchor)) {
    if (candidates.some(({ element }) => lineOf(element).includes(holder))) return holder;
    // What OCR read is in no holder, though it may be drawn in one.
    if (ENCLOSURES.has(holder.role)) return candidates.some(({ element }) => isFromOcr(element)) ? undefined : null;
  }
  return undefined;
}

function byPlace(anchor: Match, candidates: Match[], texts: Element[], isTable: boolean): Match[] {
  if (!isPlaced(anchor)) return [];
  const isOwn = (text: Element): boolean => candidates.some(({ element }) => isOrIsIn(text, element));
  const around = texts.filter((text) => !isOwn(text)).map((element) => ({ element, rect: element.rect }));
  return besideText<Match & Placed>(anchor, candidates.filter(isPlaced), around.filter(isPlaced), isTable);
}

/** A card among others: its neighbours have their own candidates, and it has one. */
function isCard(holder: Element, inside: Match[], all: Match[], texts: Element[], anchor: Element): boolean {
  const depth = inside[0] && ancestorsOf(inside[0].element).length;
  const isCousin = (match: Match): boolean =>
    !inside.includes(match) &&
    ancestorsOf(match.element).length === depth &&
    branchOf(match.element, holder.parent)?.role === holder.role;
  const shape = ({ name }: Element): string => name.replace(/\d+/g, '0');
  const hasTwin = texts.some((text) => text !== anchor && text.name !== anchor.name && shape(text) === shape(anchor));
  return inside.length === 1 && !hasTwin && all.some(isCousin);
}

function withAnchor(anchor: Match, candidates: Match[], elements: readonly Element[]): Match[] {
  const { element: text } = anchor;
  const holder = isFromOcr(text) ? undefined : holderOf(text, candidates);
  if (holder === null) return [];
  const isIn = (element: Element): boolean => !holder || lineOf(element).includes(holder);
  const texts = elements.filter((each) => isWording(each) && isIn(each));
  if (!holder) return byPlace(anchor, candidates, texts, false);
  const inside = candidates.filter(({ element }) => isIn(element));
  // A row of a tree holds the rows under it too.
  const own = inside.filter(({ element }) => {
    const between = lineOf(element).slice(0, lineOf(element).indexOf(holder));
    return !between.some(({ role }) => ENCLOSURES.has(role));
  });
  const isTitle = holder === text || text.role === 'heading';
  if (holder === text || ROWS.has(holder.role)) return own.length > 0 || !isTitle ? own : inside;
  if (GRIDS.has(holder.role)) return byPlace(anchor, own, texts, true);
  if (isCard(holder, inside, candidates, texts, text)) return inside;
  const free = (isTitle ? inside : own).filter((match) => !isInOtherRow(match, text, holder, texts));
  const placed = byPlace(anchor, free, texts, false);
  if (placed.length > 0) return placed;
  const hasRows = texts.some((other) => other !== text && isCounterpart(other, text));
  const isDialog = holder.role === 'dialog' || holder.role === 'alert';
  const isGroup = holder.role === 'group' && anchor.rect !== null && !hasRows;
  // A dialog's message is about its buttons, wherever they are.
  return (isDialog && free.length === 1 && candidates.length > 1) || isGroup ? free : [];
}

/** The places that show the text, with those that show nothing else ahead of those that have it among other words. */
export function anchorsOf(elements: readonly Element[], text: string): Match[] {
  const places = placesOfText(
    elements.filter((each) => !isFoldedAway(each) && each.role !== 'window' && each.role !== 'document'),
    text,
  );
  // A row is often named after all that it holds.
  const holders = new Set(places.flatMap(({ element }) => ancestorsOf(element)));
  return places.filter(({ element, whole }) => !holders.has(element) || (whole && !CONTROLS.has(element.role)));
}

/** In the candidates' own order. More than one means that the text does not tell them apart. */
export function nearText(candidates: Match[], text: string, elements: readonly Element[]): Match[] {
  const anchors = anchorsOf(elements, text);
  // "Ann" is not Ann Lee's row where Ann has one, even if hers has no such element.
  const isInRow = ({ element }: Match): boolean =>
    lineOf(element).some(({ role }) => ROWS.has(role) || role === 'cell') || element.role !== 'heading';
  const wholes = standingAlone(anchors.filter(({ whole }) => whole));
  for (const tier of wholes.some(isInRow) ? [wholes] : [wholes, anchors]) {
    const sets = tier.map((anchor) => withAnchor(anchor, candidates, elements)).filter((set) => set.length > 0);
    // A text that also heads the whole list says no less for that.
    const isWider = (set: Match[]): boolean =>
      sets.some((other) => other.length < set.length && other.every((match) => set.includes(match)));
    const found = new Set(sets.filter((set) => !isWider(set)).flat());
    if (found.size > 0) return candidates.filter((match) => found.has(match));
  }
  return [];
}

/** What is in the header's column and the text's row: the control in that cell, or else the cell. */
export function underHeader(header: Match, text: string, elements: readonly Element[]): Match[] {
  const table = ancestorsOf(header.element).find(({ role }) => GRIDS.has(role));
  const column = header.rect;
  if (!table || !column) return [];
  const inColumn = elements
    .filter((each) => each.rect && sharesColumn(each.rect, column) && ancestorsOf(each).includes(table))
    .map((element) => ({ element, rect: element.rect, whole: true }));
  const isCell = ({ element, rect }: Match): boolean =>
    element.role === 'cell' &&
    element.parent?.role !== 'cell' &&
    contains(column, { ...column, x: centerOf(rect ?? column).x });
  return nearText(inColumn.filter(isCell), text, elements).flatMap((cell) => {
    const controls = inColumn.filter(
      ({ element }) => (FIELDS.has(element.role) || TOGGLES.has(element.role)) && isOrIsIn(element, cell.element),
    );
    return controls.length > 0 ? controls : [cell];
  });
}

/** A text that, given as `near`, picks this candidate and no other. */
export function tellingText(match: Match, candidates: Match[], elements: readonly Element[]): string | undefined {
  const line = lineOf(match.element);
  const rivals = candidates.filter((other) => other !== match).flatMap(({ element }) => lineOf(element));
  const own = line.findLast((holder) => !rivals.includes(holder));
  const gap = ({ rect }: Element): number => {
    if (!rect || !match.rect) return Number.MAX_SAFE_INTEGER;
    // The first text of a line is more often its subject than the last.
    return isLevel(rect, match.rect)
      ? rect.x / 10_000
      : Math.abs(rect.y - match.rect.y) + Math.abs(rect.x - match.rect.x) / 10;
  };
  const isUsable = (each: Element): boolean =>
    each.name !== '' && each.name !== match.element.name && (isWording(each) || line.includes(each));
  const usable = elements.filter(isUsable);
  const inOwn = usable.filter((each) => own && isOrIsIn(each, own) && each.name.length <= LONGEST_TEXT);
  const around = usable.filter((each) => !line.includes(each)).toSorted((a, b) => gap(a) - gap(b));
  const tried = [...inOwn.filter(isWording), ...inOwn]
    .slice(0, MOST_TRIED_TEXTS)
    .concat(around.slice(0, MOST_TRIED_TEXTS));
  const start = ({ name }: Element): string =>
    name.length <= LONGEST_TEXT ? name : name.slice(0, LONGEST_TEXT).replace(/\s+\S*$/, '');
  return [...new Set(tried.map(start))].find((text) => {
    const [only, another] = nearText(candidates, text, elements);
    return only === match && !another;
  });
}
