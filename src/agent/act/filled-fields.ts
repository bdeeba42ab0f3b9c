/** The fields that a batch has typed in, and whether its command has since taken their text away, as a form's does. */
import type { Role } from '../../platform/accessibility.js';
import type { WindowId, WindowInfo } from '../../platform/types.js';
import type { ReplyOf } from '../../protocol/index.js';
import type { AnyStep } from '../../protocol/operations/agent.js';
import { closest, type Element, focusedElement, is, TOGGLES, TYPABLE } from '../see/element.js';
import { holdsText } from '../see/labels.js';
import type { View } from '../see/view-types.js';

/** Enough to tell one value from another, and little to keep. */
const VALUE_CHARACTERS = 200;

type FieldState = Pick<Element, 'id' | 'name' | 'states'> & { value: string };

export interface FilledField {
  hwnd: WindowId | undefined;
  before: FieldState;
  /** The start of what was typed. */
  text: string;
}

/** What is open, and what the fields of one window hold. */
export interface FormReading {
  open: WindowId[];
  hwnd: WindowId | undefined;
  /** Undefined if its tree told nothing. */
  fields: FieldState[] | undefined;
  /** Whether a dialog within the window has the focus. A page's hides the form under it from the tree. */
  isCovered: boolean;
}

export type Fate = 'kept' | 'emptied' | 'gone';

export type FormFate = NonNullable<ReplyOf<'act'>['form']>;

function stateOf({ id, name, caption = '', states, value = '' }: Element): FieldState {
  return { id, name: (name !== value && name) || caption, states, value: value.slice(0, VALUE_CHARACTERS).trim() };
}

export function formReading({ window, elements }: View, open: readonly WindowInfo[]): FormReading {
  const fields = elements.filter(({ role }) => TYPABLE.has(role)).map(stateOf);
  const focused = focusedElement(elements);
  return {
    open: open.map(({ id }) => id),
    hwnd: window?.id,
    fields: elements.length > 0 ? fields : undefined,
    isCovered: !!focused && !!closest(focused, 'dialog')?.parent,
  };
}

/** A field may lay out what was typed: in capitals, with separators, or without a part that goes without saying. */
function mayShow(value: string, text: string): boolean {
  const [shown = '', typed = ''] = [value, text].map((each) => each.toLowerCase().replace(/[^\p{L}\p{N}]/gu, ''));
  // A default of 0 or 1 is a part of many numbers.
  if (/^\d+$/.test(shown + typed) && Number(value) !== Number(text)) return shown.includes(typed);
  return shown.includes(typed) || (shown !== '' && typed.includes(shown));
}

/** A list of tags takes the text out of its field, and shows it beside that. */
export function showsAsTag(text: string, elements: readonly Element[]): boolean {
  return elements.some((each) => !TYPABLE.has(each.role) && holdsText(each, text));
}

/** A form that refuses its input may be built anew with the same values, so a field that has gone is sought by name. */
export function fateOf({ hwnd, before, text }: FilledField, now: FormReading): Fate {
  if (hwnd !== undefined && !now.open.includes(hwnd)) return 'gone';
  if (hwnd !== now.hwnd || !now.fields) return 'kept';
  const same = now.fields.filter(({ id }) => id === before.id);
  const likes = same.length > 0 ? same : now.fields.filter(({ name }) => name === before.name);
  if (likes.length === 0) return now.isCovered ? 'kept' : 'gone';
  const isReset = ({ value }: FieldState): boolean => value === '' || (value === before.value && !mayShow(value, text));
  return likes.every(isReset) ? 'emptied' : 'kept';
}

/** One field is enough, since many forms keep a date or a customer for the next entry. */
export function fateOfForm(filled: readonly FilledField[], now: FormReading): FormFate {
  const isClosed = ({ hwnd }: FilledField): boolean => hwnd !== undefined && !now.open.includes(hwnd);
  const fates = filled.map((each) => fateOf(each, now));
  if (fates.includes('emptied') || filled.some(isClosed)) return 'cleared';
  return fates.includes('gone') ? 'gone' : 'kept';
}

/** Whether it may send a form off, or take it away. A choice, or a move to a field, is a part of filling one in. */
export function givesCommand({ do: kind, text, role, keys }: AnyStep): boolean {
  if (kind === 'click') return !TYPABLE.has(role as Role) && !TOGGLES.has(role as Role);
  if (kind === 'key') return !/^(shift[+,](left)?)?tab$/i.test(String(keys));
  return kind === 'menu' || kind === 'close' || (kind === 'type' && /[\r\n]$/.test(String(text)));
}

export class FilledFields {
  /** Those that were filled in one go, with no command between them. */
  latest: FilledField[] = [];
  /** Whether a command has followed them. */
  areSent = false;
  /** As they were before the running step typed in them. */
  ofStep: Element[] = [];
  /** Called before text goes into a field, and may refuse that. */
  check: ((field: Element) => void) | undefined;

  /** Call it before `text` goes into the field. */
  note(field: Element, text: string): void {
    this.check?.(field);
    this.ofStep.push(field);
    const [start = ''] = text.trimStart().split(/[\n\t]/);
    if (start === '') return;
    if (this.areSent) this.latest = [];
    this.areSent = false;
    // A form that refuses its input empties the password too.
    if (!TYPABLE.has(field.role) || field.role === 'terminal' || field.value === undefined || is(field, 'password'))
      return;
    this.latest.push({ hwnd: field.hwnd, before: stateOf(field), text: start.slice(0, VALUE_CHARACTERS).trim() });
  }

  noteEnd(step: AnyStep, target: Element | undefined): void {
    this.areSent ||= givesCommand({ ...step, role: target?.role }) && this.latest.length > 0;
    this.ofStep = [];
  }
}
