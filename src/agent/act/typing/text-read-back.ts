/** Reads a field back after text was put into it. */
import { ancestorsOf, type Element, focusedElement, is } from '../../see/element.js';
import type { Batch } from '../batch.js';
import { readBack } from '../find.js';
import type { StepOutcome } from '../outcome.js';
import { pageOf } from '../overlay.js';
import { press } from '../press.js';
import { notConfirmed } from '../target-errors.js';
import { differsOnlyInStyle, isLaidOut, withoutSeparators } from './laid-out.js';
import { addedTo, holdsCompleted, holdsInserted, holdsOnly, isPartOf, plain } from './typed-text.js';

/** Trees give only the start of a longer text. */
const MOST_READABLE = 90_000;
/** How long a wrong value must stay as it is to be final. A program may be slow to show the first character. */
const REST_MS = { changed: 900, unchanged: 2500 };
const LAID_OUT = 'as the field lays it out';
const NO_PASSWORD = 'a password cannot be read back';

/** Text that is meant for a field. */
export interface Entry {
  /** As it was before. */
  field: Element;
  text: string;
  replace: boolean;
  /** The step has moved the caret to the field's end, so the text belongs nowhere else. */
  appends?: boolean | undefined;
}

export function whyUnreadable(field: Element | undefined): string | undefined {
  if (field && is(field, 'password')) return NO_PASSWORD;
  const isEditable = field && (field.role === 'textbox' || field.role === 'spinbutton') && !is(field, 'readonly');
  const isCombo = field?.role === 'combobox' && !is(field, 'readonly') && (is(field, 'editable') || field.value === '');
  return (isEditable || isCombo) && (field.value?.length ?? Infinity) < MOST_READABLE ? undefined : 'not read back';
}

/** A word processor has a field for each paragraph, so keys such as Ctrl+A reach beyond it. */
export function isParagraph(field: Element): boolean {
  return (
    field.role === 'textbox' && ancestorsOf(field).some((each) => each.role === 'document' && is(each, 'editable'))
  );
}

/** What the field was to keep. A browser may tell of a last line feed that is not there, until more text comes. */
export function oldTextOf({ field, replace }: Entry, value: string): string {
  const before = replace ? '' : (field.value ?? '');
  return addedTo(before, value) === undefined ? before.replace(/\n$/, '') : before;
}

/** What has come into the field. Undefined if what it held before has changed. */
export function arrivedIn(entry: Entry, value: string): string | undefined {
  return addedTo(oldTextOf(entry, value), value);
}

/** Whether text that was to follow the old has come into the middle of that, or in its place. */
function isMisplaced({ field, text, replace, appends }: Entry, value: string): boolean {
  const before = field.value ?? '';
  if (!appends || replace || field.role !== 'textbox' || withoutSeparators(before) === '') return false;
  const isInside = holdsInserted(before, value, text) || addedTo(before, value) !== undefined;
  return isInside && !isLaidOut(value, before + text, false) && !plain(value).startsWith(plain(before).trimEnd());
}

/** The outcome if the field holds the text with that value, exactly or as it lays it out. */
export function outcomeOf(entry: Entry, value = ''): StepOutcome | undefined {
  const { field, text, replace } = entry;
  const before = replace ? '' : (field.value ?? '');
  if (isMisplaced(entry, value)) return undefined;
  if (replace ? holdsOnly(value, text) : holdsInserted(before, value, text)) return { outcome: 'confirmed' };
  if (is(field, 'multiline')) {
    const isWhole = [value, value.replace(/\n$/, '')].some((each) => holdsOnly(each, oldTextOf(entry, value) + text));
    if (isWhole && (replace || value !== before)) return { outcome: 'confirmed' };
    const arrived = arrivedIn(entry, value);
    const isStyled = arrived !== undefined && differsOnlyInStyle(arrived, text);
    return isStyled ? { outcome: 'confirmed', value: arrived, detail: LAID_OUT } : undefined;
  }
  if (!replace && value === before) return undefined;
  const fits = (start: string): boolean => isLaidOut(value, start + text, field.role === 'spinbutton');
  const isBlankMask = text === '' && /_/.test(value) && withoutSeparators(value) === '';
  const isHeld = isBlankMask || fits(before) || (/\d|_/.test(before) && fits(withoutSeparators(before)));
  return isHeld || (withoutSeparators(before) === '' && value.includes(before.trim()) && fits(''))
    ? { outcome: 'confirmed', value, detail: LAID_OUT }
    : undefined;
}

/** The field once it is as wanted, or has come to rest as it is. */
export async function readUntil(
  batch: Batch,
  field: Element,
  isWanted: (now: Element) => boolean,
): Promise<Element | undefined> {
  let last = { value: field.value, deadline: performance.now() + REST_MS.unchanged };
  const isFinal = (now: Element): boolean => {
    if (now.value !== last.value) last = { value: now.value, deadline: performance.now() + REST_MS.changed };
    return isWanted(now) || performance.now() >= last.deadline;
  };
  return (await readBack(batch, field, isFinal)).now;
}

/** Text goes on in a word processor's next paragraphs, and in the next boxes of a code that has one for each digit. */
async function readSpread(batch: Batch, { field, text }: Entry): Promise<string | undefined> {
  const { elements } = await batch.view('tree');
  const fields = elements.filter(({ role }) => role === 'textbox');
  const start = fields.findIndex(({ id }) => id === field.id);
  if (start < 0) return undefined;
  const valuesOf = (part: Element[]): string[] => part.map(({ value = '' }) => value);
  if (!isParagraph(field)) {
    const values = valuesOf(fields.slice(start, start + text.length));
    return values.every((value) => value.length === 1) ? values.join('') : undefined;
  }
  const run = fields.slice(start, fields.indexOf(focusedElement(elements) as Element) + 1);
  return run.length > 1 && run.every(({ parent }) => parent === run[0]?.parent) ? valuesOf(run).join('\n') : undefined;
}

/** `done` is absent if the field does not hold the text. */
export interface Reading {
  done?: StepOutcome | undefined;
  now: Element;
}

/** The other paragraphs that claimed the focus with it, as each box of a slide goes on doing once it has had it. */
export function rivalsOf(field: Element): Element[] {
  const isRival = (each: Element): boolean => each.id !== field.id && is(each, 'focused') && isParagraph(each);
  return isParagraph(field) ? (field.reading ?? []).filter(isRival) : [];
}

export async function readEntry(batch: Batch, given: Entry): Promise<Reading> {
  // A text that happens to hold a secret reads back blanked.
  const entry = {
    ...given,
    text: batch.context.secrets.blank(given.text, given.replace ? given.field.node : undefined),
  };
  for (const rival of rivalsOf(entry.field)) {
    const { isRight } = await readBack(batch, rival, ({ value }) => value !== rival.value, 0);
    if (isRight) return readField(batch, { ...entry, field: rival });
  }
  return readField(batch, entry);
}

async function readField(batch: Batch, entry: Entry): Promise<Reading> {
  const { field, text, replace } = entry;
  const isWanted = ({ value }: Element): boolean => outcomeOf(entry, value) !== undefined;
  const isCompleted = (now: Element): boolean =>
    (replace || field.value === '') && !is(field, 'multiline') && holdsCompleted(now.value ?? '', text);
  const isLeft = (now: Element): boolean => isParagraph(field) && !is(now, 'focused') && /[\n\t]/.test(text);
  // The old text may begin like the new one, and be told of for a while yet. It counts only once it has stayed.
  const isNewlyCompleted = (now: Element): boolean => isCompleted(now) && now.value !== field.value;
  const isOver = (now: Element): boolean =>
    isWanted(now) || isNewlyCompleted(now) || is(now, 'password') || isLeft(now);
  let now = await readUntil(batch, field, isOver);
  // A field may show that it is a password only once it holds text, and its value is then never reported.
  if (now && is(now, 'password')) return { now, done: { outcome: 'sent', detail: NO_PASSWORD } };
  if (now && isCompleted(now) && !(isWanted(now) && !/\p{L}/u.test(text))) {
    // The suggestion is selected, and Enter would take it along.
    await press(batch, 'backspace');
    now = await readUntil(batch, now, isWanted);
  }
  if (!now) return { now: field, done: { outcome: 'sent', detail: 'the field has gone, so not read back' } };
  if (!replace && now.value === field.value && now.value?.includes(text)) {
    // It may have been typed over itself.
    return { now, done: { outcome: 'no_change', detail: 'the field is as it was, and holds this text' } };
  }
  if (isWanted(now) || is(now, 'focused')) return { now, done: outcomeOf(entry, now.value) };
  const spread = await readSpread(batch, entry);
  if (spread !== undefined) return { now: { ...now, value: spread }, done: outcomeOf(entry, spread) };
  const done: StepOutcome = { outcome: 'sent', detail: 'the focus left the field, so not read back' };
  return isLeft(now) ? { now, done } : { now };
}

/** A page's terminal, or its list of tags, takes the keys out of its field and shows them as text of its own. */
export async function handedOn(batch: Batch, { field, text }: Entry, now: Element): Promise<StepOutcome | undefined> {
  if (!field.reading || !pageOf(field) || text.trim() === '' || !text.endsWith(now.value ?? '')) return undefined;
  const countIn = (elements: readonly Element[]): number =>
    elements.filter((each) => each.role === 'text' && !!pageOf(each) && each.name.endsWith(text.trim())).length;
  const hasCome = countIn((await batch.view('tree')).elements) > countIn(field.reading);
  return hasCome ? { outcome: 'sent', detail: 'the page shows the text outside the field' } : undefined;
}

/** The outcome of a reading, which is thrown if it is a failure. */
export function judge(entry: Entry, { done, now: { value = '' } }: Reading): StepOutcome {
  if (done) return done;
  const { field, text } = entry;
  if (value === field.value) throw notConfirmed('The field is as it was: it did not take the text.', value);
  if (isMisplaced(entry, value)) throw notConfirmed('The text did not go to the end of the field.', value);
  const arrived = arrivedIn(entry, value);
  const shown = is(field, 'multiline') ? (arrived ?? value) : value;
  if (arrived !== undefined && isPartOf(arrived, text)) {
    throw notConfirmed('The field took only a part of the text.', shown);
  }
  const error = notConfirmed('The field does not hold what was typed.', shown);
  if (!is(field, 'multiline')) throw error;
  throw error.with({ remediation: 'If it corrects what is keyed, take that text out and use method:"paste".' });
}

export async function confirmText(batch: Batch, entry: Entry): Promise<StepOutcome> {
  return judge(entry, await readEntry(batch, entry));
}
