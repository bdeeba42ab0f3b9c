/** Puts the caret in the field that a step is about to type into. */

import type { Point, Rect } from '../../util/geometry.js';
import { centerOf, contains } from '../../util/geometry.js';
import type { Element } from '../see/element.js';
import { focusedElement, is, isFromOcr, isOrIsIn, TYPABLE } from '../see/element.js';
import type { Aim } from './aim.js';
import type { Batch } from './batch.js';
import { isTall } from './caption.js';
import { readBack } from './find.js';
import { clickAt } from './mouse.js';
import { press } from './press.js';
import type { Target } from './target.js';
import { notConfirmed, unusable } from './target-errors.js';

const FOCUS_MS = 3000;
/** Roles that a click would set off, and that take no text. */
const COMMANDS = ['button', 'checkbox', 'radio', 'switch', 'link', 'menuitem', 'tab'];

export function shortcuts({ context }: Batch): { selectAll: string; toEnd: string } {
  return context.host.os === 'macos'
    ? { selectAll: 'cmd+a', toEnd: 'cmd+down' }
    : { selectAll: 'ctrl+a', toEnd: 'ctrl+end' };
}

export async function focusedNow(batch: Batch): Promise<Element | undefined> {
  return focusedElement((await batch.view('tree')).elements);
}

export function requireTakesText({ context }: Batch, element: Element): void {
  if (!COMMANDS.includes(element.role) && !is(element, 'readonly')) return;
  throw unusable(context.refs, element, 'takes no text', 'Name a field that can be edited, or each part of a date.');
}

export async function caretToEnd(batch: Batch, field: Element): Promise<void> {
  if (field.value === '' || field.role === 'terminal') return;
  await press(batch, is(field, 'multiline') ? shortcuts(batch).toEnd : 'end');
}

/** Clicks a field unless it has the focus. Gives what now takes the keys, which may be a part of it. */
async function focusField(batch: Batch, field: Element, point: Point): Promise<Element | undefined> {
  const before = await focusedNow(batch);
  if (before && isOrIsIn(before, field)) return before;
  await clickAt(batch, point);
  const hasFocus = (now: Element): boolean => is(now, 'focused');
  // A combo box hands the focus on to the text field inside it.
  const { isRight, now } = await readBack(batch, field, hasFocus, field.role === 'combobox' ? 0 : FOCUS_MS);
  if (isRight) return now;
  const after = await focusedNow(batch);
  // A tree that shows no focus at all proves nothing.
  if (!after || isOrIsIn(after, field)) return after ?? field;
  throw notConfirmed('The field did not take the focus when it was clicked, so nothing was typed.');
}

/** Clicks what is not known to be a field. If the caret stays in a field elsewhere, the text would go there. */
async function focusPlace(batch: Batch, point: Point, { x }: Target): Promise<void> {
  const before = await focusedNow(batch);
  await clickAt(batch, point, { isGivenPoint: x !== undefined });
  if (!before?.rect || !TYPABLE.has(before.role) || contains(before.rect, point)) return;
  const { isRight, now } = await readBack(batch, before, (each) => !is(each, 'focused'), FOCUS_MS);
  if (now && !isRight) throw notConfirmed('The click left the focus in another field, so nothing was typed.');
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
  if (!element || !TYPABLE.has(element.role)) {
    await focusPlace(batch, box ? centerOf(box) : point, step);
    if (!element || !isFromOcr(element) || step.replace) return undefined;
    // A tall box may hold one line or many, and each kind has its own key.
    if (box && isTall(box, target)) await press(batch, shortcuts(batch).toEnd);
    await press(batch, 'end');
    return undefined;
  }
  const field = await focusField(batch, element, point);
  if (field && !step.replace) await caretToEnd(batch, field);
  return field;
}
