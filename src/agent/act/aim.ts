import { desktopPoint } from '../../desktop/pointer.js';
import { belongsTo, desktopRect, listSurfaces, surfaceAt, surfaceHit, uncoveredPart } from '../../desktop/surfaces.js';
import { move } from '../../input/mouse.js';
import type { Surface } from '../../platform/types.js';
import { isPopupOf } from '../../platform/window.js';
import { ScreenControlError } from '../../protocol/errors.js';
import { ignore } from '../../util/async.js';
import { centerOf, intersect, type Point, type Rect, sameRect } from '../../util/geometry.js';
import { quoted } from '../../util/quoted.js';
import { ancestorsOf, type Element, guessOf, is, isFoldedAway, isFromOcr, isInPopup } from '../see/element.js';
import type { Match, MatchOptions } from '../see/labels.js';
import { clearPart } from '../see/panes.js';
import type { Batch } from './batch.js';
import { enterWindowOf, findOnce, type Query, retryUntilUsable } from './find.js';
import { boxAroundDot, dialogOver, modalOver, nudge, reach, rivalAt } from './overlay.js';
import { reveal } from './reveal.js';
import { seeker } from './seek.js';
import { closePageSuggestions, closeSuggestions } from './suggestions.js';
import type { Target } from './target.js';
import { namingOf, timeoutOf } from './target.js';
import { covered, coveredByElement, disabled, unusable } from './target-errors.js';

const MOST_REVEALS = 3;
const MOST_NUDGES = 2;

export interface Aim {
  point: Point;
  /** Absent for a target given as a point. */
  element?: Element;
  rect?: Rect;
  /** Says what was taken, when the label was only a part of it or was misread. */
  detail?: string | undefined;
}

async function nameOfCover({ context }: Batch, { id, popup }: Surface): Promise<string> {
  const window = popup ? undefined : await context.backend.windows?.get(id).catch(ignore);
  return window ? `window ${id} ${quoted(window.title, 80)}` : 'a menu or tooltip';
}

/** The window or the popup that a click at `point` would hit in the element's place. `isHit` if the element was found there. */
async function surfaceOver(batch: Batch, element: Element, point: Point, isHit: boolean): Promise<Surface | undefined> {
  const { window, context } = batch;
  const top = await surfaceHit(context, point);
  if (!window || !top) return undefined;
  if (!belongsTo(window, top)) return top;
  if (!isPopupOf(window, top) || isInPopup(element) || isFromOcr(element)) return undefined;
  // A flyout is a window of its own, though its controls are in the main window's tree.
  if (isHit && context.backend.accessibility?.hitsPopups) return undefined;
  const isInOwnWindow = ancestorsOf(element).at(-1)?.id === (await batch.view('tree')).elements[0]?.id;
  const fitsPopup = element.rect && sameRect(intersect(top.rect, element.rect) ?? top.rect, element.rect);
  return isInOwnWindow && !(fitsPopup && element.role === 'option') ? top : undefined;
}

/** Undefined if it has gone by a harmless means. */
async function surfaceError(
  batch: Batch,
  element: Element,
  top: Surface,
  point: Point,
): Promise<ScreenControlError | undefined> {
  const { window, context } = batch;
  const cover = await nameOfCover(batch, top);
  if (!window || !isPopupOf(window, top)) return covered(context.refs, element, cover);
  if (await closeSuggestions(batch, top)) return undefined;
  // A tooltip goes once the pointer moves.
  await move(await batch.job(), point);
  return covered(context.refs, element, cover, 'Choose from it, or close it with the key esc.');
}

const isInDialog = (element: Element): boolean =>
  [element, ...ancestorsOf(element)].some(({ role }) => role === 'dialog');

async function dialogAt(batch: Batch, element: Element, point: Point): Promise<string | undefined> {
  if (isInPopup(element) || (await surfaceHit(batch.context, point))?.popup) return undefined;
  const { elements } = await batch.view('tree');
  const dialog = isFromOcr(element) ? modalOver(elements, point) : dialogOver(elements, element, point);
  return dialog && (dialog.name ? `dialog ${quoted(dialog.name)}` : 'a dialog');
}

export function matchDetail({ element, whole }: Match): string | undefined {
  if (whole) return undefined;
  return element.name
    ? `matched ${quoted(element.name, 80)}`
    : `matched a guess, ${quoted(guessOf(element) ?? '', 80)}`;
}

/** The part of a match that is on the screen, and not under a table's header or a row's own button. */
export async function shownPart(batch: Batch, { element, rect }: Match): Promise<Rect | undefined> {
  const box = boxAroundDot(element);
  if (box) return box;
  const part = rect && !is(element, 'offscreen') && intersect(rect, await desktopRect(batch.context));
  return part ? clearPart(element, part, (await batch.view('tree')).elements) : undefined;
}

/** The middle of a target or, with another window over that, of its largest part that shows. */
async function pointIn({ context, window }: Batch, rect: Rect): Promise<Point> {
  const surfaces = await listSurfaces(context);
  const middle = centerOf(rect);
  const top = surfaceAt(surfaces, middle);
  if (!window || !surfaces || !top || belongsTo(window, top)) return middle;
  return centerOf(uncoveredPart(rect, window, surfaces) ?? rect);
}

/** Where the platform hides places, the tree cannot be aimed at, and what OCR read stands in. */
export function isAimable(element: Element, { among }: Query = {}): boolean {
  return (element.rect !== null || is(element, 'offscreen')) && (among?.(element) ?? !isFoldedAway(element));
}

/** Waits until the element is present, enabled and uncovered, and scrolls it into view. */
export async function aimAtElement(batch: Batch, query: Query, timeoutMs: number): Promise<Aim> {
  const { refs } = batch.context;
  if (query.ref) await enterWindowOf(batch, query.ref);
  const among = (each: Element): boolean => isAimable(each, query);

  const seek = query.among ? undefined : seeker(batch, query);
  let [reveals, nudges, hasClosed] = [0, 0, false];
  let revealed: string | undefined;
  const attempt = async (count: number): Promise<Aim | Element | ScreenControlError> => {
    await batch.job();
    const match = await findOnce(batch, { ...query, among, seek, revealed }, count);
    if (match instanceof ScreenControlError) return match;
    const { element } = match;
    if (is(element, 'disabled') && !query.isPointedAt) return disabled(refs, element);
    const rect = await shownPart(batch, match);
    if (!rect) return element;
    const middle = await pointIn(batch, rect);
    const reached = await reach(batch, element, rect, middle);
    if (reached === 'clipped') return element;
    if (reached === 'moved') return unusable(refs, element, 'keeps moving', 'Wait until it is still.');
    if ('cover' in reached && reached.isDoubtful && reveals === 0) return element;
    const { point, isSure } = 'cover' in reached ? { point: middle, isSure: false } : reached;
    const top = await surfaceOver(batch, element, point, isSure);
    if (top) {
      const error = hasClosed
        ? covered(refs, element, await nameOfCover(batch, top))
        : await surfaceError(batch, element, top, point);
      hasClosed ||= !error;
      return error ?? attempt(count);
    }
    const isTold = isSure || ('cover' in reached && !isInDialog(reached.cover));
    const dialog = isTold ? undefined : await dialogAt(batch, element, point);
    if (dialog) return covered(refs, element, dialog);
    // Scrolling into view stops at the page's edge, which is where its fixed bars are.
    const over = 'cover' in reached ? reached.cover : reveals > 0 && (await rivalAt(batch, element, point));
    if (over && nudges++ < MOST_NUDGES && (await nudge(batch, element, over, point))) return attempt(count);
    if ('cover' in reached && !hasClosed && (await closePageSuggestions(batch, reached.cover))) {
      hasClosed = true;
      return attempt(count);
    }
    if ('cover' in reached) return coveredByElement(refs, element, reached.cover, point);
    return { point, element, rect, detail: matchDetail(match) };
  };

  for (; ; reveals++) {
    const found = await retryUntilUsable(batch, timeoutMs, attempt);
    if ('point' in found) return found;
    revealed = found.id;
    if (reveals === MOST_REVEALS || !(await reveal(batch, found))) {
      throw unusable(refs, found, 'has no place on the screen', 'Open the menu, tab or section that holds it.');
    }
  }
}

export async function coveredPoint(batch: Batch, top: Surface): Promise<ScreenControlError> {
  const problem = `That point is on ${await nameOfCover(batch, top)}, not on window ${batch.window?.id}.`;
  return new ScreenControlError('TARGET_NOT_FOUND', problem, {
    remediation: 'Close or move what covers it. To click any window, use a picture of the screen and name no window.',
  });
}

/** A point in a picture of one window, or in a batch that named its window, must not land on another. */
async function aimAtPoint(batch: Batch, { x = 0, y = 0, frame }: Target): Promise<Aim> {
  const { context } = batch;
  const hwnd = context.frames.windowOf(frame as string);
  const shown = hwnd === undefined || hwnd === batch.window?.id ? undefined : await context.backend.windows?.get(hwnd);
  if (shown) batch.enter(shown);
  await batch.job();
  const point = await desktopPoint(context, { x, y }, frame);
  const { window } = batch;
  const top = await surfaceHit(context, point);
  if (!top || (window && belongsTo(window, top))) return { point };
  if (window && (batch.isPinned || hwnd !== undefined)) throw await coveredPoint(batch, top);
  return { point };
}

export function aim(batch: Batch, step: Target, use: MatchOptions = {}): Promise<Aim> {
  if (step.x !== undefined) return aimAtPoint(batch, step);
  return aimAtElement(batch, { ...namingOf(step), ...use }, timeoutOf(step));
}
