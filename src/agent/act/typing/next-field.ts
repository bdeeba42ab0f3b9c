/**
 * The quick way from one field of a form to the next. A click has to wait until nothing moves, or it might land on
 * something else. To ask the program for the focus needs no such wait, as it names the field and not a place.
 */
import { belongsTo, listSurfaces, surfaceAt } from '../../../desktop/surfaces.js';
import { isPopupOf } from '../../../platform/window.js';
import { ignore } from '../../../util/async.js';
import { centerOf, type Point, type Rect } from '../../../util/geometry.js';
import { type Element, is, TYPABLE } from '../../see/element.js';
import { readElement, readView } from '../../see/view.js';
import type { View } from '../../see/view-types.js';
import { isAimable, shownPart } from '../aim.js';
import type { Batch } from '../batch.js';
import { findOnce, readBack } from '../find.js';
import { isHiddenInput, isInOpen, pageOf } from '../overlay.js';
import { hasTarget, namingOf, type Target } from '../target.js';
import { partsOf } from './date-parts.js';
import { focusedNow, standsInFor } from './focus-field.js';
import { isParagraph, whyUnreadable } from './text-read-back.js';
import { hasInertBreaks } from './value-breaks.js';

const FOCUS_MS = 500;

/** Enter or Tab may send the form off, which must wait until all its fields have been read again. */
export function isPlainEntry(step: Target & { text?: string | undefined; method?: string | undefined }): boolean {
  const isText = step.text !== undefined && /^[^\r\n\t]+$/.test(step.text) && !hasInertBreaks(step.text);
  return isText && step.method !== 'physical' && hasTarget(step) && step.x === undefined;
}

export function isPlainField(field: Element): boolean {
  const isOrdinary = !isParagraph(field) && !isHiddenInput(field) && partsOf(field, field.reading ?? []).length === 0;
  return field.role === 'textbox' && isOrdinary && !is(field, 'disabled') && !whyUnreadable(field);
}

/** A ref in a page needs only its own element read again, since the page itself tells what lies over it. */
async function viewFor(batch: Batch, { ref }: Target, last: Element): Promise<View | undefined> {
  const { context, window } = batch;
  const wanted = ref === undefined ? undefined : context.refs.find(ref);
  const known = last.reading?.find(({ id }) => id === wanted?.id);
  if (!window || !known || !pageOf(known) || wanted?.row) return readView(context, window, 'tree');
  const now = await readElement(context, window, known);
  const elements = last.reading?.map((each) => (each === known ? now : each)).filter((each) => each !== undefined);
  return elements && { window, elements, depth: 'tree', truncated: false };
}

/** An open list of suggestions might take the keys. */
async function isBare({ context, window }: Batch, point: Point): Promise<boolean> {
  const surfaces = await listSurfaces(context, point);
  const top = surfaceAt(surfaces, point);
  return !!window && !!top && belongsTo(window, top) && !surfaces?.some((each) => isPopupOf(window, each));
}

/** The step's field, if it is a plain one beside `last` that a click would reach. */
async function findClearField(batch: Batch, step: Target, last: Element): Promise<Element | undefined> {
  // It chooses among the same elements as a click would, or a label and its `nth` would mean another field here.
  const prefers = ({ role }: Element): boolean => TYPABLE.has(role);
  const match = await findOnce(batch, { ...namingOf(step), prefers, among: isAimable }, 0).catch(ignore);
  if (!match || !('element' in match) || !match.whole) return undefined;
  const field = match.element;
  const isNew = field.id !== last.id && !batch.fieldRun.hurried.some((each) => each.field.id === field.id);
  const rect =
    isNew && isPlainField(field) && pageOf(field)?.id === pageOf(last)?.id && (await shownPart(batch, match));
  if (!rect) return undefined;
  const checks = await Promise.all([isBare(batch, centerOf(rect)), isInOpen(batch, field, rect)]);
  return checks.every(Boolean) ? field : undefined;
}

/** Gives what has the focus afterwards, if that is the field or stands in for it. */
async function awaitFocus(batch: Batch, field: Element): Promise<Element | undefined> {
  const { isRight, now } = await readBack(batch, field, (each) => is(each, 'focused'), FOCUS_MS);
  if (isRight) return now;
  const focused = await focusedNow(batch);
  const isThere = focused && (focused.id === field.id || standsInFor(focused, field, centerOf(field.rect as Rect)));
  return isThere ? focused : undefined;
}

/** Undefined if anything is out of the ordinary. The field is then to be aimed at and clicked like any other target. */
export async function focusNextField(batch: Batch, step: Target): Promise<Element | undefined> {
  const { context, window, fieldRun } = batch;
  const last = fieldRun.last?.acts === batch.acts ? fieldRun.last.field : undefined;
  if (!window || last?.hwnd !== window.id || !context.backend.accessibility?.nodeAt) return undefined;
  if (fieldRun.needsClicks.has(window.id)) return undefined;
  await batch.job();
  const view = await viewFor(batch, step, last);
  if (!view) return undefined;
  let before: Element | undefined;
  const asked = await batch.withView(view, async () => {
    const field = await findClearField(batch, step, last);
    if (!field) return undefined;
    // The request may raise the window, and so take the focus back from one that has come during the reading.
    [before] = await Promise.all([readElement(context, window, last), batch.job()]);
    if (await batch.perform(field, { do: 'focus', isInFront: true })) return field;
    fieldRun.needsClicks.add(window.id);
    return undefined;
  });
  if (!asked) batch.found.clear();
  const focused = asked && (await awaitFocus(batch, asked));
  if (asked) fieldRun.noteLeft(before, await readElement(context, window, last));
  return focused;
}

/** Throws if a field that was filled in a hurry has not kept its text. One whose window has gone cannot be told of. */
export async function endFieldRun(batch: Batch): Promise<void> {
  const { context, fieldRun } = batch;
  const window = batch.visited.findLast(({ id }) => id === fieldRun.hurried[0]?.field.hwnd);
  if (!window) return;
  const reading = window.id === batch.window?.id ? batch.view('tree') : readView(context, window, 'tree');
  const view = await reading.catch(ignore);
  context.signal.throwIfAborted();
  fieldRun.end(view?.elements ?? []);
}
