/** The control that opens a drop-down list and shows its choice. Few trees tie it to its caption, or give it a value. */

import { abortable } from '../../../util/async.js';
import { centerOf, contains, type Point, type Rect } from '../../../util/geometry.js';
import { crop } from '../../../vision/raster.js';
import { ancestorsOf, CONTROLS, type Element, FIELDS, is, isFromOcr, isInside, isOrIsIn } from '../../see/element.js';
import { elementsOfOcr } from '../../see/ocr-text.js';
import { shows } from '../../see/panes.js';
import { grabWindow } from '../../see/pixels.js';
import type { Aim } from '../aim.js';
import type { Batch } from '../batch.js';
import { boxAroundDot, pageOf } from '../overlay.js';
import { controlOf } from './toggle.js';

/** How far from its right end a drop-down list has its arrow. The rest may be a text field. */
const ARROW_INSET = 10;
const FLUSH_PIXELS = 2;
const MOST_WRAPPERS = 2;
const REACH = { right: 250, below: 30, indent: 20, arrow: 6 };

export interface Opener {
  point: Point;
  /** Absent for a mere box or a point. */
  element?: Element | undefined;
  /** Where it shows its choice. Absent if it is not known to show one, as a menu does not. */
  face?: Rect | undefined;
  /** The words beside a mere box, as they stood when `face` was found. */
  caption?: Element | undefined;
  /** It is a field that offers its options as it is typed in. */
  suggests?: boolean;
}

/** How far right of `from` the other begins, on the same line. */
function gapTo(from: Rect, other: Rect): number {
  const { y } = centerOf(from);
  const gap = other.x - from.x - from.width;
  return y >= other.y && y < other.y + other.height && gap >= -4 ? gap : Infinity;
}

const isField = ({ role }: Element): boolean => FIELDS.has(role) || role === 'button' || role === 'tab';

function nextOnLine(caption: Rect, elements: readonly Element[]): Element | undefined {
  const beside = elements.filter(shows).filter(({ quiet, rect }) => !quiet && gapTo(caption, rect) <= REACH.right);
  return beside.sort((a, b) => a.rect.x - b.rect.x)[0];
}

/** The box just round some words, if it takes clicks. */
function clickableAround(words: Element): Element | undefined {
  return ancestorsOf(words)
    .slice(0, MOST_WRAPPERS)
    .find((each) => is(each, 'clickable'));
}

/** A page's home-made drop-down list beside its caption, for when no outline shows it, as when a bar hides a part. */
export function faceBeside({ element, rect }: Aim, elements: readonly Element[]): Element | undefined {
  if (element?.role !== 'text' || !rect || !pageOf(element) || clickableAround(element)) return undefined;
  const words = nextOnLine(rect, elements);
  const face = words?.role === 'text' ? clickableAround(words) : undefined;
  if (!face?.rect || !words?.rect || gapTo(rect, face.rect) > REACH.right) return undefined;
  // A home-made button fits its words, where a list has room for longer ones and for its arrow.
  return face.rect.width - words.rect.width > 2 * face.rect.height ? face : undefined;
}

function controlBeside(caption: Rect, elements: readonly Element[]): Element | undefined {
  const shown = elements.filter(shows).filter((each) => !each.quiet);
  const right = nextOnLine(caption, elements);
  if (right && isField(right)) return right;
  const bottom = caption.y + caption.height;
  const isBelow = ({ x, y }: Rect): boolean =>
    Math.abs(x - caption.x) <= REACH.indent && y >= bottom - 4 && y <= bottom + REACH.below;
  // With words of its own beside it, the caption is not that of a button on the next line, which a click would set off.
  return shown.find((each) => isField(each) && isBelow(each.rect) && !(right && each.role === 'button'));
}

/** The control that a caption stands for, where its own words open nothing. `box` is the outline beside it. */
export function controlFor(target: Aim, box: Rect | undefined, elements: readonly Element[]): Element | undefined {
  const { element, rect } = target;
  if (!element || !rect || isFromOcr(element) || CONTROLS.has(controlOf(element).role)) return undefined;
  const controls = elements.filter(shows).filter(isField);
  if (element.role === 'group') return controls.find((each) => isInside(each, element));
  if (!box) return controlBeside(rect, elements);
  // The gap between two wide lists looks like a box, with the real control at its start.
  const standsForBox = (each: Element & { rect: Rect }): boolean =>
    contains(box, centerOf(each.rect)) && (each.role === 'tab' || Math.abs(each.rect.x - box.x) <= FLUSH_PIXELS);
  return controls.find((each) => contains(each.rect, centerOf(box)) || standsForBox(each));
}

/** The button that some toolkits put beside a text field in place of a combo box. */
function arrowOf(field: Rect, elements: readonly Element[]): Rect | undefined {
  const isArrow = ({ role, name, rect }: Element & { rect: Rect }): boolean =>
    role === 'button' && !name && gapTo(field, rect) <= REACH.arrow;
  return elements.filter(shows).find(isArrow)?.rect;
}

export function openerOf(
  { element: aimed, rect, point }: Aim,
  box: Rect | undefined,
  elements: readonly Element[],
): Opener {
  if (box) return { point: centerOf(box), face: box, caption: aimed };
  if (!aimed || !rect || isFromOcr(aimed)) return { point };
  const element = aimed.role === 'textbox' && aimed.parent?.role === 'combobox' ? aimed.parent : controlOf(aimed);
  const face = (element === aimed ? rect : element.rect) ?? rect;
  if (element.role === 'menuitem') return { point, element };
  if (element.role === 'combobox' && is(element, 'editable') && pageOf(element))
    return { point, element, face, suggests: true };
  if (element.role === 'combobox') return { point: { ...point, x: face.x + face.width - ARROW_INSET }, element, face };
  const arrow = element.role === 'textbox' ? arrowOf(face, elements) : undefined;
  if (arrow) return { point: centerOf(arrow), element, face };
  // To ask for suggestions replaces the field's text.
  const isKept = is(element, 'readonly') || is(element, 'multiline') || is(element, 'password');
  return { point, element, face, suggests: element.role === 'textbox' && !isKept };
}

/** The page may scroll to show an option, and a mere box moves with its caption. Undefined if that has left the view. */
export function faceNow({ face, caption }: Opener, elements: readonly Element[]): Rect | undefined {
  const now = elements.find(({ id }) => id === caption?.id);
  if (!face || !caption?.rect || !now) return face;
  if (!shows(now)) return undefined;
  return { ...face, x: face.x + now.rect.x - caption.rect.x, y: face.y + now.rect.y - caption.rect.y };
}

/** What the tree says that the opener shows. None if it does not tell. `options` may lie over it. */
export function wordsOn(opener: Opener, elements: readonly Element[], options: ReadonlySet<string>): string[] {
  const { element } = opener;
  const face = faceNow(opener, elements);
  const now = elements.find(({ id }) => id === element?.id);
  if (now?.value) return [now.value];
  // It may have moved, and a page makes its words anew for each choice.
  const holder = element?.role === 'text' ? elements.find(({ id }) => id === element.parent?.id) : now;
  const place = (now && now.role !== 'text' ? (boxAroundDot(now) ?? now.rect) : face) ?? face;
  const isOn = (each: Element & { rect: Rect }): boolean =>
    (!!now && now.role !== 'combobox' && isOrIsIn(each, now)) ||
    (!!place &&
      contains(place, { ...centerOf(each.rect), x: each.rect.x + 1 }) &&
      each.rect.height <= place.height + 2) ||
    (!!holder && !now && each.parent === holder && !!place && contains(each.rect, centerOf(place)));
  const parts = elements.filter(shows).filter((each) => !options.has(each.id) && isOn(each));
  const words = parts.map((each) => (FIELDS.has(each.role) ? (each.value ?? '') : each.name)).filter(Boolean);
  return words.length === 0 && now?.value === '' ? [''] : words;
}

/** What OCR reads in a part of the window or of its popups, whatever the tree has there. */
export async function readArea({ context, window }: Batch, area: Rect): Promise<Element[]> {
  const part = crop(await grabWindow(context, window), area);
  const items = part ? await abortable(context.ocr.read(part, context.signal), context.signal).catch(() => []) : [];
  context.signal.throwIfAborted();
  return elementsOfOcr(items, part?.rect ?? area, window);
}
