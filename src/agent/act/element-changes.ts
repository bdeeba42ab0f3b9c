/** What differs between two views of a window, in few lines. */
import type { Role } from '../../platform/accessibility.js';
import type { Change } from '../../protocol/operations/agent.js';
import { intersect, sameRect } from '../../util/geometry.js';
import { quoted } from '../../util/quoted.js';
import {
  compactCost,
  compactLines,
  elementLines,
  isInView,
  isListed,
  LEAST_IN_GRID,
  mostUseful,
  partNote,
} from '../listing.js';
import { ancestorsOf, type Element, focusedElement, is, isFromOcr, isInPopup } from '../see/element.js';
import { isInToolbar } from '../see/frame.js';
import type { Refs } from '../see/refs.js';
import { isSheetCell, rowsOf, selectedRange } from '../see/sheet.js';
import type { View } from '../see/view-types.js';
import { elementLine } from '../text.js';
import { newOrder } from './new-order.js';

const MOST_ELEMENTS = 60;
/** Past this many, the elements that went are only counted. */
const MOST_REMOVED = 4;
const MOST_ASIDE = 12;
const MOST_SHEET_ROWS = 10;
/** For all the elements that were there before, and new paragraphs. One command can change every paragraph or row in view. */
const CHANGED_CHARACTERS = 1200;
/** Of a long value, only the part that differs is told, with some of what is around it. */
const EXCERPT = { from: 200, around: 30, most: 120 };

export const SIGNS = { added: '+', removed: '-', changed: '~' } as const;

export interface Changes {
  changes: Change[];
  lines: string[];
}

/** Losing the focus is not news, as gaining it is told. Nor is a tool that comes and goes with the selection. */
function hasChanged(before: Element, after: Element): boolean {
  const unsaid = [
    'focused',
    isSheetCell(after) && 'selected',
    isSheetCell(after) && 'editable',
    isInToolbar(after) && 'disabled',
  ];
  const facts = ({ role, name, hint, pictured, value, states, frame }: Element): string =>
    JSON.stringify([
      // The window's title tells of a tab's, and an icon's colour follows the pointer.
      frame ? '' : name,
      role === 'combobox' ? pictured : hint,
      value,
      states.filter((state) => !unsaid.includes(state)),
    ]);
  return facts(before) !== facts(after) || (is(after, 'focused') && !is(before, 'focused'));
}

/** One that only pixels show seems new whenever it moves. */
function isDrawing(element: Element): boolean {
  return isFromOcr(element) && element.name === '';
}

/** Programs make their toolbars anew, with the same tools in the same places. */
function isRemade(before: Element, after: Element): boolean {
  const isSamePlace = !!before.rect && !!after.rect && sameRect(before.rect, after.rect);
  return isSamePlace && before.role === after.role && before.name === after.name && isInToolbar(after);
}

function excerptOf(before: string, after: string): string {
  const [old, now] = [[...before], [...after]];
  const differing = now.findIndex((character, index) => character !== old[index]);
  const same = differing < 0 ? now.length : differing;
  const start = Math.max(0, same - EXCERPT.around);
  return (start > 0 ? `(${start} more)…` : '') + quoted(now.slice(start).join(''), EXCERPT.most);
}

function changedLine(refs: Refs, before: Element, after: Element): string {
  const { value = '', states = [], ...seen } = refs.show(after);
  const isLong = after.role === 'textbox' && value.length > EXCERPT.from && before.value && before.value !== value;
  if (!isLong) return elementLine(refs.show(after));
  return [elementLine({ ...seen, box: null }), `=${excerptOf(before.value ?? '', value)}`, ...states].join(' ');
}

/** What a reading did not reach, or a menu hid from OCR, may well be there still. */
function goneFrom(before: View | undefined, after: View): Element[] {
  if (!before || after.truncated) return [];
  const present = new Set(after.elements.filter(isInView).map(({ id }) => id));
  const menus = after.elements.flatMap((each) => (each.role === 'menu' && !is(each, 'offscreen') && each.rect) || []);
  const isCovered = (element: Element): boolean =>
    isFromOcr(element) &&
    [...menus, ...(after.covered ?? [])].some((menu) => element.rect && intersect(menu, element.rect));
  return before.elements.filter(
    (element) => isListed(element) && !present.has(element.id) && !isCovered(element) && !isDrawing(element),
  );
}

/** A side bar fills itself anew for whatever is selected in the document, where the work is going on. */
function sideBarNews(added: readonly Element[], after: View): Element[] {
  const isWithin = (element: Element, ...roles: Role[]): boolean =>
    [element, ...ancestorsOf(element)].some(({ role }) => roles.includes(role));
  const focus = focusedElement(after.elements);
  if (!focus || !isWithin(focus, 'document')) return [];
  const aside = added.filter(
    (each) => !isFromOcr(each) && !isInPopup(each) && !isWithin(each, 'document', 'dialog', 'alert', 'status'),
  );
  return aside.length > MOST_ASIDE ? aside : [];
}

/** Those whose only news is that they are disabled, if they are many, as behind a dialog. */
function onlyDisabled(news: readonly Element[], old: ReadonlyMap<string, Element>): Element[] {
  const disabled = news.filter((element) => {
    const was = old.get(element.id);
    const enabled = { ...element, states: element.states.filter((state) => state !== 'disabled') };
    return was !== undefined && !hasChanged(was, enabled);
  });
  return disabled.length > MOST_REMOVED ? disabled : [];
}

/** The first rows of a sheet that have news, each whole, since a gap in a grid means an empty cell. */
function sheetNews(news: readonly Element[], after: View): { cells: Element[]; more: number } {
  const changed = news.filter(isSheetCell);
  const rows = [...rowsOf(changed).keys()];
  if (changed.length < LEAST_IN_GRID) return { cells: changed, more: 0 };
  const all = rowsOf(after.elements.filter((each) => isSheetCell(each) && isListed(each)));
  const cells = rows.slice(0, MOST_SHEET_ROWS).flatMap((row) => all.get(row) ?? []);
  return { cells, more: Math.max(0, rows.length - MOST_SHEET_ROWS) };
}

/** With no earlier view, all that the window holds. */
export function elementChanges(refs: Refs, before: View | undefined, after: View): Changes {
  const old = new Map(before?.elements.filter(isListed).map((element) => [element.id, element]));
  const known = new Set(before?.elements.map(({ id }) => id));
  // What has only just come may not have been drawn yet.
  const isTold = (each: Element): boolean => isListed(each) || (!!before && !!each.isBlank && !known.has(each.id));
  const news = after.elements.filter(isTold).filter((element) => {
    const was = old.get(element.id) ?? [...old.values()].find((each) => isRemade(each, element));
    if (before && isDrawing(element)) return false;
    return !was || hasChanged(was, element);
  });
  const gone = goneFrom(before, after).filter((was) => !after.elements.some((each) => isRemade(was, each)));
  const signOf = ({ id }: Element): string => (before ? `${old.has(id) ? SIGNS.changed : SIGNS.added} ` : '');
  const describe = (element: Element): string => {
    const was = old.get(element.id);
    return signOf(element) + (was ? changedLine(refs, was, element) : elementLine(refs.show(element)));
  };

  const sheet = sheetNews(news, after);
  const disabled = onlyDisabled(news, old);
  const others = news.filter((element) => !isSheetCell(element) && !disabled.includes(element));
  let characters = 0;
  const added = before ? others.filter(({ id }) => !old.has(id)) : [];
  const aside = sideBarNews(added, after);
  const fitting = mostUseful(
    others.filter((element) => !aside.includes(element)),
    MOST_ELEMENTS,
    compactCost,
  ).filter((element) => {
    const isParagraph = !!before && (element.value?.length ?? 0) > EXCERPT.from;
    if (!(old.has(element.id) || isParagraph) || is(element, 'focused') || element.role === 'terminal') return true;
    characters += describe(element).length;
    return characters <= CHANGED_CHARACTERS;
  });
  const told = new Set([...fitting, ...sheet.cells]);
  const shown = after.elements.filter((element) => told.has(element));
  const removed = gone.slice(0, MOST_ELEMENTS);
  const changes = [
    ...shown
      .filter((element) => news.includes(element))
      .map((element): Change => ({ change: old.has(element.id) ? 'changed' : 'added', element: refs.show(element) })),
    ...removed.map((element): Change => ({ change: 'removed', element: refs.show(element) })),
  ];

  const selected = selectedRange(after.elements);
  // Every look at a sheet has said that it is read only where it shows.
  const isKnownPart = before && after.elements.some(isSheetCell);
  const lines = [
    ...compactLines(shown, (element) => refs.show(element), describe, signOf),
    ...elementLines(
      gone.length > MOST_REMOVED ? [] : gone,
      (each) => `${SIGNS.removed} ${elementLine(refs.show(each))}`,
    ),
    before && newOrder(before, after),
    sheet.more > 0 && `and ${sheet.more} more rows in view`,
    selected !== selectedRange(before?.elements ?? []) && selected && `selected in view: ${selected}`,
    others.length > fitting.length && `and ${others.length - fitting.length} more: look to see them`,
    disabled.length > 0 && `~ ${disabled.length} elements disabled`,
    gone.length > MOST_REMOVED && `- ${gone.length} elements`,
    after.truncated && !isKnownPart && partNote(after),
  ];
  return { changes, lines: lines.filter((line) => typeof line === 'string').map((line) => `  ${line}`) };
}
