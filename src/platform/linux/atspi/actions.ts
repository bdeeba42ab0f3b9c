/** Each of our actions in AT-SPI's terms, which every toolkit reads in its own way. */

import type { NodeAction } from '../../accessibility.js';
import { connectDirectly } from './bus.js';
import { Element } from './element.js';
import { scrollPanesTo } from './scroll-panes.js';
import { isBrowser, isChromium, isFirefox, isGtk, isQt } from './toolkits.js';

/** The names that toolkits give to what a click does. Those that open a list or a menu are left out. */
const PRESSES = 'click press Press jump check uncheck toggle Toggle select switch doDefault clickAncestor'.split(' ');
const FIELD_KINDS = ['text', 'entry', 'password-text', 'spin-button'];
/** In pixels. Anything taller may not fit in its pane. */
const TALLEST_HOLDER = 400;

interface Subject {
  element: Element;
  toolkit: string;
  signal: AbortSignal;
}

async function press({ element, signal }: Subject): Promise<boolean> {
  const kind = await element.role();
  // An open menu or list grabs the keyboard.
  if (kind === 'menu' || kind === 'combo-box' || (await element.actions()).includes('ShowMenu')) return false;
  // To activate a field or a cell is to press Enter in it.
  const activates = !FIELD_KINDS.includes(kind) && kind !== 'table-cell';
  return element.perform(activates ? [...PRESSES, 'activate'] : PRESSES, signal);
}

async function selectInParent({ element, signal }: Subject, parent: Element, adds: boolean): Promise<boolean> {
  const [index, is] = await Promise.all([element.indexInParent(), parent.states()]);
  const row = (await element.role()) === 'table-cell' ? await parent.rowOf(index) : undefined;
  signal.throwIfAborted();
  if (!adds && (row !== undefined || is('multiselectable'))) await parent.clearSelection();
  return row === undefined ? parent.selectChild(index) : parent.selectRow(row);
}

async function select(subject: Subject, adds = false): Promise<boolean> {
  const { element, toolkit } = subject;
  const parent = await element.parent();
  if (!parent) return false;
  const isInCombo = (await (await parent.parent())?.role()) === 'combo-box';
  // These only mark the option in the closed list, and leave the choice as it was.
  if (isInCombo && (isQt(toolkit) || isFirefox(toolkit))) return false;
  if (isInCombo || isBrowser(toolkit)) return press(subject);
  return (await selectInParent(subject, parent, adds)) || (isQt(toolkit) && press(subject));
}

/** Only for a row of a GTK tree, whose one action does both. */
async function expand({ element, signal }: Subject, opens: boolean): Promise<boolean> {
  const is = await element.states();
  return is('expandable') && is('expanded') !== opens && element.perform(['expand or contract'], signal);
}

/** With GrabFocus, GTK and the browsers bring their window to the front. */
function focus({ element, toolkit, signal }: Subject, isInFront = false): Promise<boolean> {
  if (isInFront && isGtk(toolkit)) return element.grabFocus();
  return element.perform(isBrowser(toolkit) ? ['activate'] : ['SetFocus'], signal);
}

async function write({ element, toolkit, signal }: Subject, text: string, replaces: boolean): Promise<boolean> {
  // Chromium cannot, and Firefox agrees and does nothing.
  if (isBrowser(toolkit)) return false;
  const end = replaces ? 0 : await element.textLength();
  if (end === undefined) return false;
  signal.throwIfAborted();
  const length = isQt(toolkit) ? text.length : Buffer.byteLength(text);
  if (!(await (replaces ? element.setText(text) : element.insertText(end, text, length)))) return false;
  // Keys that follow must go on from there, as after typing.
  await element.setCaret((await element.textLength()) ?? 0);
  return true;
}

async function reveal({ element, toolkit, signal }: Subject): Promise<boolean> {
  // For a piece of text, Chromium shows only the corner of what holds it, which may be padding.
  const holder = isChromium(toolkit) && (await element.role()) === 'static' ? await element.parent() : undefined;
  const height = (await holder?.extents('window'))?.height;
  if (holder && height && height <= TALLEST_HOLDER && (await holder.scrollIntoView())) return true;
  return (await element.scrollIntoView()) || ((isGtk(toolkit) || isQt(toolkit)) && scrollPanesTo(element, signal));
}

async function dispatch(subject: Subject, action: NodeAction): Promise<boolean> {
  const { element, toolkit, signal } = subject;
  signal.throwIfAborted();
  switch (action.do) {
    case 'reveal':
      return reveal(subject);
    case 'press':
      return press(subject);
    case 'select':
      return select(subject, action.adds);
    case 'expand':
    case 'collapse':
      return expand(subject, action.do === 'expand');
    case 'focus':
      return focus(subject, action.isInFront);
    case 'confirm':
      return isGtk(toolkit) && element.perform(['activate'], signal);
    case 'setText':
    case 'appendText':
      return write(subject, action.text, action.do === 'setText');
    case 'setNumber':
      return element.setNumber(action.number);
    default:
      return false;
  }
}

/**
 * A GTK 3 program that opens a modal dialog over a request serves that connection no more until the dialog closes. So
 * each action has a connection of its own, and the tree can still be read.
 */
export async function perform(element: Element, action: NodeAction, signal: AbortSignal): Promise<boolean> {
  const root = element.programRoot();
  const toolkit = await root.toolkit();
  const direct = isBrowser(toolkit) ? undefined : await connectDirectly(root);
  try {
    return await dispatch(
      { element: direct ? new Element(direct, element.reference) : element, toolkit, signal },
      action,
    );
  } finally {
    direct?.close();
  }
}
