/** Puts the caret in the field that a step is about to type into. */

import { invalidArgument, type ScreenControlError } from '../../../protocol/errors.js';
import type { Point, Rect } from '../../../util/geometry.js';
import { centerOf, contains } from '../../../util/geometry.js';
import type { Element } from '../../see/element.js';
import { focusedElement, is, isFromOcr, isOrIsIn, TYPABLE } from '../../see/element.js';
import type { Aim } from '../aim.js';
import type { Batch } from '../batch.js';
import { isTall } from '../caption.js';
import { readBack } from '../find.js';
import { clickAt } from '../mouse.js';
import { press } from '../press.js';
import type { Target } from '../target.js';
import { notConfirmed, unusable } from '../target-errors.js';
import { takesNoText, takesText } from './key-receiver.js';
import { isParagraph, rivalsOf } from './text-read-back.js';

const FOCUS_MS = 3000;
const QUICK_FOCUS_MS = 1000;
const PLACE_FOCUS_MS = 2000;
/** These may take text that no tree shows. */
const SURFACES = ['canvas', 'document', 'group', 'window'];

function shortcuts({ context }: Batch): { selectAll: string; toEnd: string } {
  return context.host.os === 'macos'
    ? { selectAll: 'cmd+a', toEnd: 'cmd+down' }
    : { selectAll: 'ctrl+a', toEnd: 'ctrl+end' };
}

export async function focusedNow(batch: Batch): Promise<Element | undefined> {
  return focusedElement((await batch.view('tree')).elements);
}

function noText({ context }: Batch, element: Element, why: string): ScreenControlError {
  return unusable(context.refs, element, why, 'Name a field that can be edited.');
}

/** Before any click, which would set the element off. */
export function requireTakesText(batch: Batch, element: Element): void {
  if (takesNoText(element) || element.role === 'menuitem') throw noText(batch, element, 'takes no text');
}

/** The keys for this would reach to the ends of the whole document. */
export function selectIn(batch: Batch, paragraph: Element, start: number, end: number): Promise<boolean> {
  return batch.context.isBackground
    ? Promise.resolve(false)
    : batch.perform(paragraph, { do: 'selectText', start, end });
}

/** Selects a paragraph's own text, or deletes it if nothing will overwrite it. */
export async function clearParagraph(batch: Batch, paragraph: Element, text: string): Promise<void> {
  if (!paragraph.value) return;
  if (!(await selectIn(batch, paragraph, 0, paragraph.value.length))) {
    throw unusable(batch.context.refs, paragraph, 'cannot be selected by itself', 'Use select_text, then type.');
  }
  if (text === '') await press(batch, 'backspace');
}

export async function caretToEnd(batch: Batch, field: Element): Promise<void> {
  if (field.value === '' || field.role === 'terminal') return;
  const end = field.value?.length ?? 0;
  if (isParagraph(field) && (await selectIn(batch, field, end, end))) return;
  await pressToEnd(batch, field);
}

/** Windows does not tell whether a field wraps its text, and each kind may ignore the other's key. */
export async function pressToEnd(batch: Batch, field: Element): Promise<void> {
  const mayWrap = batch.context.host.os === 'windows' && field.role === 'textbox';
  if (is(field, 'multiline') || mayWrap) await press(batch, shortcuts(batch).toEnd);
  if (!is(field, 'multiline')) await press(batch, 'end');
}

/** Empties a field, or selects its text if `text` will overwrite that. */
export async function clearField(batch: Batch, field: Element | undefined, text: string): Promise<void> {
  if (field?.value === '') return;
  if (field?.role === 'terminal') throw invalidArgument('replace', 'has no meaning in a terminal');
  const { context, window } = batch;
  if (window && (await context.backend.windows?.lacksSelectAll?.(window.id))) {
    // Nor does a paste replace the selection there.
    for (const keys of ['ctrl+home', 'ctrl+shift+end', 'backspace']) await press(batch, keys);
    return;
  }
  // Typing replaces a cell as it is, and selecting all would take the whole sheet.
  if (field?.role !== 'cell') await press(batch, shortcuts(batch).selectAll);
  const overwrites = field && is(field, 'multiline') ? text !== '' : /^[^\r\n\t]/.test(text);
  if (!overwrites) await press(batch, 'backspace');
}

/** A spin button's arrows are at the right, or above and below, and in a narrow one they reach its middle. */
function clearOfArrows({ role, rect }: Element, point: Point): Point {
  if (role !== 'spinbutton' || !rect || !contains(rect, point)) return point;
  return { ...point, x: rect.x + Math.round(rect.width / 4) };
}

/** Whether a spin button has another number. It may drop its unit or its separators as it takes the focus. */
function hasStepped(before: Element, after: Element): boolean {
  const digitsOf = ({ value = '' }: Element): string => value.replace(/[.,]0+\b|\D/g, '').replace(/^0+/, '');
  return before.role === 'spinbutton' && after.id === before.id && digitsOf(before) !== digitsOf(after);
}

/** Clicks a field unless it has the focus. Gives what now takes the keys, which may be a part of it. */
export async function focusField(batch: Batch, field: Element, point: Point): Promise<Element | undefined> {
  const before = await focusedNow(batch);
  const hasRivals = rivalsOf(field).length > 0;
  if (before && isOrIsIn(before, field) && !hasRivals) return before;
  await clickAt(batch, clearOfArrows(field, point));
  if (hasRivals) return { ...field, reading: [] };
  const hasFocus = (now: Element): boolean => is(now, 'focused');
  // A combo box hands the focus on to the text field inside it, and a field that claimed it before has a rival.
  if (field.role !== 'combobox' && !hasFocus(field)) {
    const { isRight, now } = await readBack(batch, field, hasFocus, QUICK_FOCUS_MS);
    if (isRight) return now;
  }
  let after: Element | undefined;
  const isThere = await batch.until(FOCUS_MS, async () => {
    after = await focusedNow(batch);
    // A tree that shows no focus at all proves nothing.
    return !after || isOrIsIn(after, field) || standsInFor(after, field, point) || undefined;
  });
  if (isThere) return after ?? field;
  throw notConfirmed('The field did not take the focus when it was clicked, so nothing was typed.');
}

/** Some fields put another in their place when they are clicked. */
export function standsInFor(focused: Element, field: Element, point: Point): boolean {
  return takesText(focused) && focused.id !== field.id && !!focused.rect && contains(focused.rect, point);
}

/** Whether text for what was clicked at `point` belongs in `focused`. */
function isMeant(focused: Element, before: Element | undefined, clicked: Element | undefined, point: Point): boolean {
  const isThere = !!focused.rect && contains(focused.rect, point);
  if (takesText(focused)) return isThere || focused.id !== before?.id;
  if (!clicked || isFromOcr(clicked) || SURFACES.includes(clicked.role)) return true;
  // Typing opens the editor of a grid's cell.
  return focused.role === 'cell' && isOrIsIn(clicked, focused);
}

/** Clicks what is not known to be a field, such as a caption or a cell. Gives what then has the focus. */
async function focusPlace(batch: Batch, { element }: Aim, point: Point, { x }: Target): Promise<Element | undefined> {
  const before = await focusedNow(batch);
  await clickAt(batch, point, { isGivenPoint: x !== undefined });
  const isDescribed = !!element && !isFromOcr(element) && !SURFACES.includes(element.role);
  // Where places are hidden, the field that keeps the focus may be the one that was clicked.
  if (!isDescribed && !(before?.rect && takesText(before))) return undefined;
  let focused: Element | undefined;
  const isThere = await batch.until(PLACE_FOCUS_MS, async () => {
    focused = await focusedNow(batch);
    return (focused ? isMeant(focused, before, element, point) : !before || !isDescribed) || undefined;
  });
  if (isThere) return focused && (takesText(focused) || isDescribed) ? focused : undefined;
  if (element && isDescribed) throw noText(batch, element, 'took no text when it was clicked, so nothing was typed');
  throw notConfirmed('The click left the focus in another field, so nothing was typed.');
}

/** Puts the caret in the step's target, at the end of its text unless a point says where. `box` is a caption's field. */
export async function enterTarget(
  batch: Batch,
  step: Target & { replace: boolean },
  target: Aim,
  box: Rect | undefined,
): Promise<Element | undefined> {
  const { element, point } = target;
  if (element) requireTakesText(batch, element);
  const field =
    element && TYPABLE.has(element.role)
      ? await focusField(batch, element, point)
      : await focusPlace(batch, target, box ? centerOf(box) : point, step);
  if (!element || step.replace) return field;
  if (field && hasStepped(element, field)) {
    throw notConfirmed('The click changed the number, so nothing was typed.', field.value).with({
      remediation: 'Type the whole number with replace.',
    });
  }
  if (field && TYPABLE.has(field.role)) await caretToEnd(batch, field);
  else if (isFromOcr(element)) {
    // A tall box may hold one line or many, and each kind has its own key.
    if (box && isTall(box, target)) await press(batch, shortcuts(batch).toEnd);
    await press(batch, 'end');
  }
  return field;
}
