/** Selects and shows a range of an element's text. */
import { intersect, type Rect } from '../../../../util/geometry.js';
import type { RangeState, TextAction, TextRange } from '../../../document.js';
import type { Element } from '../element.js';
import type { StateSet } from '../roles.js';
import { isGtk } from '../toolkits.js';

const CLIPPING = /^(scroll-pane|document-)/;

/** Ours count UTF-16 units, as Qt's, Firefox's and LibreOffice's do. GTK's and Chromium's count characters. */
async function unitsOf(element: Element) {
  const [text = '', count] = await Promise.all([element.text(0, -1), element.textLength()]);
  const isSame = count === text.length;
  return {
    theirs: (offset: number): number => (isSame ? offset : [...text.slice(0, offset)].length),
    ours: (offset: number): number => (isSame ? offset : [...text].slice(0, offset).join('').length),
  };
}

/** A run of text takes no keys itself: the editor or the page that holds it does. */
async function holderOf(element: Element | undefined): Promise<{ element: Element; is: StateSet } | undefined> {
  if (!element) return undefined;
  const [is, kind] = await Promise.all([element.states(), element.role()]);
  const isField = is('focusable') && kind !== 'link' && (is('editable') || kind === 'entry' || kind === 'text');
  return isField || kind.startsWith('document-') ? { element, is } : holderOf(await element.parent());
}

async function select(element: Element, start: number, end: number): Promise<boolean> {
  const holder = await holderOf(element);
  if (holder && !holder.is('focused')) await holder.element.ask('Component', 'GrabFocus');
  // LibreOffice would add to a selection elsewhere, which this drops.
  const hasMoved = await element.setCaret(start);
  if (start === end) return hasMoved;
  const isAdded = await element.ask<boolean>('Text', 'AddSelection', [start, end]);
  return isAdded || (await element.ask<boolean>('Text', 'SetSelection', [0, start, end])) === true;
}

export async function performOnText(element: Element, action: TextAction): Promise<boolean> {
  const { theirs } = await unitsOf(element);
  const [start, end] = [theirs(action.start), theirs(action.end)];
  if (action.do === 'revealText') return (await element.scrollTextIntoView(start, end)) || element.scrollIntoView();
  return select(element, start, end);
}

async function selectionOf(element: Element): Promise<number[] | undefined> {
  const count = await element.ask<number>('Text', 'GetNSelections');
  const selection = count ? await element.ask<number[]>('Text', 'GetSelection', [0]) : undefined;
  if (selection && selection[0] !== selection[1]) return count === 1 ? selection.toSorted((a, b) => a - b) : undefined;
  const caret = (await element.property<number>('Text', 'CaretOffset')) ?? -1;
  return caret < 0 ? undefined : [caret, caret];
}

/** The element's own box, and those of the panes and pages round it. */
async function clipsOf(element: Element): Promise<(Rect | undefined)[]> {
  const clips = [await element.extents('window')];
  for (let each = await element.parent(); each; each = await each.parent()) {
    if (CLIPPING.test(await each.role())) clips.push(await each.extents('window'));
  }
  return clips;
}

async function isInView(element: Element, start: number, end: number): Promise<boolean> {
  const [is, place, clips, toolkit] = await Promise.all([
    element.states(),
    element.textExtents(start, end, 'window'),
    clipsOf(element),
    element.programRoot().toolkit(),
  ]);
  // GTK 4 says only of its windows that they show.
  if (!is('showing') && !(isGtk(toolkit) && is('visible'))) return false;
  return [place ?? clips[0], ...clips].reduce((shown, clip) => shown && clip && intersect(shown, clip)) !== undefined;
}

export async function inspectRange(element: Element, { start, end }: TextRange): Promise<RangeState> {
  const { theirs, ours } = await unitsOf(element);
  const [shows, selection, holder] = await Promise.all([
    isInView(element, theirs(start), theirs(end)),
    selectionOf(element),
    holderOf(element),
  ]);
  const [from = 0, to = 0] = selection ?? [];
  const hasFocus = holder?.is('editable') ? holder.is('focused') : undefined;
  return { isInView: shows, hasFocus, selection: selection && { start: ours(from), end: ours(to) } };
}
