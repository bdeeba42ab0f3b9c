import { ignore } from '../../../util/async.js';
import type { Role } from '../../accessibility.js';
import { progressText } from '../../progress.js';
import type { Element } from './element.js';
import type { StateSet } from './roles.js';
import { isBrowser, isFirefox, isGtk4, isQt, mayEchoPassword } from './toolkits.js';

const MAX_TEXT = 100_000;
const MAX_NESTING = 4;
/** Stands in a text for a child element, such as a line of a rich text editor. */
export const EMBEDDED = '\uFFFC';

const FIELDS = new Set<Role>([
  'textbox',
  'combobox',
  'listbox',
  'slider',
  'spinbutton',
  'table',
  'tree',
  'progressbar',
]);
export const CONTROLS = new Set<Role>([...FIELDS, 'button', 'checkbox', 'radio', 'switch', 'link', 'tab', 'menuitem']);
const TEXT_KINDS = new Set([
  'label',
  'static',
  'paragraph',
  'heading',
  'section',
  'caption',
  'table-cell',
  'list-item',
]);

export interface ElementFacts {
  element: Element;
  /** AT-SPI's own name for the role. */
  kind: string;
  role: Role;
  ownName: string;
  is: StateSet;
  toolkit: string;
}

/** The end of a terminal's text, and the start of any other. */
export async function textOf(element: Element, part: 'start' | 'end' = 'start'): Promise<string | undefined> {
  const length = await element.textLength();
  if (!length) return length === 0 ? '' : undefined;
  const start = part === 'end' ? Math.max(0, length - MAX_TEXT) : 0;
  return element.text(start, Math.min(length, start + MAX_TEXT));
}

/** A field's text with that of its embedded elements, each block on a line of its own. */
async function wholeText(element: Element, depth = 0): Promise<string | undefined> {
  const text = await textOf(element);
  if (!text?.includes(EMBEDDED) || depth === MAX_NESTING) return text;
  const read = async (child: Element): Promise<string[]> => {
    const kind = await child.role();
    if (kind === 'static') return [];
    if (kind === 'spin-button') return [(await spinValue(child)) ?? ''];
    const inner = kind === 'password-text' ? '' : ((await wholeText(child, depth + 1)) ?? '');
    return [kind === 'section' || kind === 'paragraph' ? `\n${inner.replace(/\n$/, '')}` : inner];
  };
  const parts = (await Promise.all((await element.children()).map(read))).flat();
  const whole = text.replaceAll(EMBEDDED, () => parts.shift() ?? '');
  return text.startsWith(EMBEDDED) ? whole.replace(/^\n/, '') : whole;
}

async function labelOf(element: Element, toolkit: string): Promise<string> {
  // The label of an item in a GTK 4 menu has text, but no name.
  const wordsOf = async (label: Element) =>
    (await label.name().catch(ignore)) || (isGtk4(toolkit) ? textOf(label) : undefined);
  const names = await Promise.all((await element.labels()).map(wordsOf));
  return names.join(' ').trim();
}

/** Without markup, and without the shortcut or the further lines that follow. */
function firstLine(tooltip: string): string {
  const plain = tooltip.startsWith('<') ? tooltip.replace(/<[^<>]*>/g, '') : tooltip;
  return plain.trim().split(/\n| {2}/)[0] ?? '';
}

/** The part of a tooltip that names a tool, without the explanation or the shortcut after it. */
export function tooltipName(tooltip: string): string {
  return firstLine(tooltip).split(/ \((?=Ctrl\+|Alt\+)|(?<=^.{4,30}): /)[0] ?? '';
}

/** What a control with no caption shows as a hint: its placeholder or its tooltip. */
async function hintOf(element: Element): Promise<string> {
  const [attributes, description] = await Promise.all([element.attributes(), element.description()]);
  return attributes?.['placeholder-text'] || attributes?.placeholder || firstLine(description ?? '');
}

export async function nameOf({ element, kind, role, ownName, toolkit }: ElementFacts): Promise<string> {
  // Firefox names a label after the value of the field inside it too.
  if (isFirefox(toolkit) && ownName) return ownName;
  // GTK and Qt name a combo box after its present choice, so a field's label comes first.
  if (FIELDS.has(role)) return (await labelOf(element, toolkit)) || ownName || hintOf(element);
  if (ownName) return ownName;
  if (CONTROLS.has(role)) return (await labelOf(element, toolkit)) || hintOf(element);
  // A browser's text gets nodes of its own. Other toolkits give it only as the text of its parent.
  if (!TEXT_KINDS.has(kind) || isBrowser(toolkit)) return '';
  if (mayEchoPassword(kind, toolkit)) return '';
  return (await textOf(element))?.replaceAll(EMBEDDED, '').trim() ?? '';
}

async function choiceOf(element: Element): Promise<string | undefined> {
  const chosen = await element.selectedChild();
  return (chosen ? await chosen.name().catch(ignore) : (await textOf(element))?.replaceAll(EMBEDDED, '')) || undefined;
}

/** Chromium gives the parts of a date no text, only an attribute, which is a bare 0 while they are empty. */
async function spinValue(element: Element): Promise<string | undefined> {
  const [text, attributes] = await Promise.all([textOf(element), element.attributes()]);
  const told = attributes?.valuetext === '0' ? '' : (attributes?.valuetext ?? '');
  // The text of its number field can stay as it was before the last keys.
  if (text === '' || (told !== '' && attributes?.['text-input-type'] === 'number')) return told;
  return text ?? (await element.number())?.toString();
}

async function progressOf(element: Element): Promise<string | undefined> {
  const [now, least = 0, most = 0] = await Promise.all([
    element.number(),
    element.number('MinimumValue'),
    element.number('MaximumValue'),
  ]);
  if (now === undefined || most <= least) return now?.toString();
  return progressText(now, least, most);
}

export async function readValue(facts: ElementFacts): Promise<string | undefined> {
  const { element, kind, role, ownName, is, toolkit } = facts;
  if (kind === 'password-text') return undefined;
  switch (role) {
    case 'textbox':
      return wholeText(element);
    case 'terminal':
      return (await textOf(element, 'end'))?.trimEnd();
    case 'combobox':
      // Qt tells the choice only as the name. What is marked in its list need not be that.
      if (isQt(toolkit) && !is('editable')) return ownName || undefined;
      return (is('editable') ? await wholeText(element) : undefined) ?? choiceOf(element);
    case 'spinbutton':
      return spinValue(element);
    case 'slider':
      return (await element.number())?.toString();
    case 'progressbar':
      return progressOf(element);
    case 'cell': {
      // A spreadsheet names a cell after its address.
      if (!ownName) return undefined;
      const whole = isBrowser(toolkit) ? (await element.text(0, -1))?.slice(0, MAX_TEXT) : await textOf(element);
      const text = whole?.replaceAll(EMBEDDED, '');
      return text && text !== ownName ? text : undefined;
    }
    default:
      return undefined;
  }
}
