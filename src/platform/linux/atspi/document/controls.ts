/** How a control reads in running text: `[Ada]` for a field, `[x]` for a box that is ticked. */
import type { Passage } from '../../../document.js';
import { readValue } from '../describe.js';
import type { Element } from '../element.js';
import { roleOf, statesOf } from '../roles.js';
import { apart, type Reading, said } from './reading.js';

const TICKS: Record<string, string> = { checked: '[x]', unchecked: '[ ]', mixed: '[-]' };

export function field(value: Passage[]): Passage[] {
  return apart([...said('['), ...value, ...said(']')]);
}

export async function tickOf(element: Element, kind: string): Promise<string | undefined> {
  const states = statesOf(kind, roleOf(kind), await element.states());
  return states.map((state) => TICKS[state]).find(Boolean);
}

/** Chromium tells a list's choice only by marking its option. */
async function markedOption(combo: Element): Promise<string | undefined> {
  const [list] = await combo.children();
  return (await list?.selectedChild())?.name();
}

async function shownValue({ toolkit }: Reading, element: Element, kind: string): Promise<string | undefined> {
  const [ownName, is] = await Promise.all([element.name(), element.states()]);
  const value = await readValue({ element, kind, role: roleOf(kind), ownName, is, toolkit });
  return value ?? (kind === 'combo-box' ? markedOption(element) : undefined);
}

/** A caption that is an element of its own is read in its own place. */
async function toggle(element: Element, kind: string): Promise<Passage[]> {
  const [tick, name, labels] = await Promise.all([tickOf(element, kind), element.name(), element.labels()]);
  return apart(said([tick, labels.length === 0 && name].filter(Boolean).join(' ')));
}

/** Undefined for any other element, such as a field of plain text. */
export async function readControl(reading: Reading, element: Element, kind: string): Promise<Passage[] | undefined> {
  if (kind === 'password-text') return field(said('•••'));
  switch (roleOf(kind)) {
    case 'checkbox':
    case 'radio':
    case 'switch':
      return toggle(element, kind);
    case 'combobox':
    case 'spinbutton':
    case 'slider':
    case 'progressbar':
      return field(said(await shownValue(reading, element, kind)));
    case 'scrollbar':
      return [];
    default:
      return undefined;
  }
}
