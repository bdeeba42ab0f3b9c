/** Selects and shows a range of an element's text. */

import { intersect } from '../../../../util/geometry.js';
import type { TreeLimits } from '../../../accessibility.js';
import type { RangeState, TextAction, TextRange } from '../../../document.js';
import type { Element } from '../element.js';
import type { StateSet } from '../roles.js';
import { isChromium, isGtk4 } from '../toolkits.js';
import { renewPlaces, TEXT_DOCUMENT } from './stale-places.js';

const CLIPPING = /^(scroll-pane|document-)/;

/** Early GTK 4 does not take -1 for the end. */
export async function allTextOf(element: Element): Promise<string | undefined> {
  const length = await element.textLength();
  return length === undefined ? undefined : length === 0 ? '' : element.text(0, length);
}

type Units = Record<'theirs' | 'ours', (offset: number) => number>;

/** Ours count UTF-16 units, as Qt's, Firefox's and LibreOffice's do. GTK's and Chromium's count characters. */
async function unitsOf(element: Element): Promise<Units> {
  const [text = '', count] = await Promise.all([allTextOf(element), element.textLength()]);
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
  const hasMoved = await element.setCaret(start);
  if (start === end) {
    // LibreOffice takes the selection that it had along with the caret.
    await element.ask('Text', 'SetSelection', [0, start, end]);
    return hasMoved;
  }
  const isAdded = await element.ask<boolean>('Text', 'AddSelection', [start, end]);
  return isAdded || (await element.ask<boolean>('Text', 'SetSelection', [0, start, end])) === true;
}

export async function performOnText(element: Element, action: TextAction): Promise<boolean> {
  const { theirs } = await unitsOf(element);
  const [start, end] = [theirs(action.start), theirs(action.end)];
  if (action.do === 'revealText') return (await element.scrollTextIntoView(start, end)) || element.scrollIntoView();
  return select(element, start, end);
}

async function selectionOf(element: Element, wanted: number[], units: Units, toolkit: string) {
  const count = await element.ask<number>('Text', 'GetNSelections');
  const told = count ? await element.ask<number[]>('Text', 'GetSelection', [0]) : undefined;
  const caret = (await element.property<number>('Text', 'CaretOffset')) ?? -1;
  if (!told || told[0] === told[1]) return caret < 0 ? undefined : [caret, caret];
  if (count !== 1) return undefined;
  const ends = told.toSorted((a, b) => a - b);
  if (!isChromium(toolkit) || (ends[1] === caret && ends.join() === wanted.join())) return ends;
  // Chromium turns a selection's offsets into characters twice over, which loses one for each emoji before them.
  return ends.map((end, side) => (units.theirs(wanted[side] ?? 0) === end ? (wanted[side] ?? 0) : units.ours(end)));
}

/** The panes and pages round an element. */
async function clipsOf(element: Element): Promise<{ clip: Element; kind: string }[]> {
  const clips = [];
  for (let clip = await element.parent(); clip; clip = await clip.parent()) {
    const kind = await clip.role();
    if (CLIPPING.test(kind)) clips.push({ clip, kind });
  }
  return clips;
}

async function isInView(
  element: Element,
  [start = 0, end = 0]: number[],
  toolkit: string,
  mayScroll: TreeLimits['mayScroll'],
): Promise<boolean> {
  const clips = await clipsOf(element);
  const document = clips.find(({ kind }) => kind === TEXT_DOCUMENT)?.clip;
  if (document && (await mayScroll?.())) await renewPlaces(document);
  const [is, place, own, ...outer] = await Promise.all([
    element.states(),
    element.textExtents(start, end, 'window'),
    element.extents('window'),
    ...clips.map(({ clip }) => clip.extents('window')),
  ]);
  // GTK 4 says only of its windows that they show.
  if (!own || own.width <= 1 || !is(isGtk4(toolkit) || document ? 'visible' : 'showing')) return false;
  return [own, ...outer].reduce((shown, clip) => shown && clip && intersect(shown, clip), place ?? own) !== undefined;
}

export async function inspectRange(
  element: Element,
  { start, end }: TextRange,
  mayScroll: TreeLimits['mayScroll'],
): Promise<RangeState> {
  const [units, toolkit] = await Promise.all([unitsOf(element), element.programRoot().toolkit()]);
  const range = [start, end].map(units.theirs);
  const [shows, selection, holder] = await Promise.all([
    isInView(element, range, toolkit, mayScroll),
    selectionOf(element, range, units, toolkit),
    holderOf(element),
  ]);
  const [from = 0, to = 0] = selection?.map(units.ours) ?? [];
  const hasFocus = holder?.is('editable') ? holder.is('focused') : undefined;
  return { isInView: shows, hasFocus, selection: selection && { start: from, end: to } };
}
