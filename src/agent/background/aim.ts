/** Finds a step's target in a window that may be covered, and refuses what a person could not reach. */
import { desktopPoint } from '../../desktop/pointer.js';
import { ScreenControlError } from '../../protocol/errors.js';
import { areaOf, centerOf, contains, type Point } from '../../util/geometry.js';
import { matchDetail } from '../act/aim.js';
import type { Batch } from '../act/batch.js';
import { findOnce, type Query, retryUntilUsable } from '../act/find.js';
import { dialogOver, modalOver, pageOf, type Reach, reach } from '../act/overlay.js';
import { reveal } from '../act/reveal.js';
import { seeker } from '../act/seek.js';
import { namingOf, type Target, timeoutOf } from '../act/target.js';
import { covered, disabled, unusable } from '../act/target-errors.js';
import { ancestorsOf, CONTROLS, type Element, ITEMS, is, isFromOcr, isInPopup, isOrIsIn } from '../see/element.js';
import type { MatchOptions } from '../see/labels.js';
import { elementLine } from '../text.js';
import { blockedError, notInBackground, requireWindowToWorkIn } from './refusals.js';

const MOST_REVEALS = 3;

export interface BackgroundAim {
  /** Absent for a point at which the tree has no control. */
  element?: Element | undefined;
  /** Absent for an element that has no place in view. */
  point?: Point | undefined;
  detail?: string | undefined;
}

type Found = BackgroundAim & { element: Element };

/** A bar or a banner can be scrolled clear of. A dialog, or the veil that a page draws behind one, cannot. */
function veilOver(element: Element, reached: Reach): Element | undefined {
  if (typeof reached === 'string' || !('cover' in reached)) return undefined;
  const hit = reached.cover;
  if (!pageOf(element)) return hit;
  const isDialog = [hit, ...ancestorsOf(hit)].some((each) => each.role === 'dialog' && !isOrIsIn(element, each));
  return isDialog || areaOf(hit.rect) > areaOf(pageOf(element)?.rect) / 2 ? hit : undefined;
}

async function coverOf(batch: Batch, element: Element): Promise<Element | undefined> {
  const { elements } = await batch.view('tree');
  const modal = elements.findLast((each) => each.modal && !is(each, 'offscreen'));
  if (modal && !isFromOcr(element) && !isOrIsIn(element, modal) && !isInPopup(element)) return modal;
  const { rect } = element;
  if (!rect || is(element, 'offscreen') || isInPopup(element)) return undefined;
  if (isFromOcr(element)) return modalOver(elements, centerOf(rect));
  const reached = await reach(batch, element, rect, centerOf(rect));
  if (typeof reached === 'object' && 'isSure' in reached && reached.isSure) return undefined;
  return dialogOver(elements, element, centerOf(rect)) ?? veilOver(element, reached);
}

async function obstacleTo(batch: Batch, element: Element): Promise<ScreenControlError | undefined> {
  const { refs } = batch.context;
  if (is(element, 'disabled')) return disabled(refs, element);
  const cover = await coverOf(batch, element);
  return cover && covered(refs, element, elementLine(refs.show(cover)));
}

/** Waits until the element is there, enabled and behind no dialog, and scrolls it into view where that can be done. */
export async function findInBackground(batch: Batch, query: Query, timeoutMs: number): Promise<Found> {
  const { context } = batch;
  const seek = query.among ? undefined : seeker(batch, query);
  const attempt = async (count: number): Promise<Found | ScreenControlError> => {
    const blocked = await blockedError(context, requireWindowToWorkIn(batch.window));
    const match = blocked ?? (await findOnce(batch, { ...query, seek }, count));
    if (match instanceof ScreenControlError) return match;
    const { element, rect } = match;
    const point = rect && !is(element, 'offscreen') ? centerOf(rect) : undefined;
    return (await obstacleTo(batch, element)) ?? { element, point, detail: matchDetail(match) };
  };
  for (let reveals = 0; ; reveals++) {
    const found = await retryUntilUsable(batch, timeoutMs, attempt);
    const { element } = found;
    if (!is(element, 'offscreen') || isInPopup(element)) return found;
    if (reveals < MOST_REVEALS && (await reveal(batch, element))) continue;
    // What is only scrolled away is within a person's reach. What has no place may be on a page that does not show,
    // and a browser scrolls to anything that its page has not hidden.
    if (ITEMS.has(element.role) || (element.rect && !pageOf(element))) return found;
    throw unusable(context.refs, element, 'has no place on the screen', 'Open what holds it.');
  }
}

async function aimAtPoint(batch: Batch, { x = 0, y = 0, frame }: Target): Promise<BackgroundAim> {
  const { context } = batch;
  const window = requireWindowToWorkIn(batch.window);
  // A picture of the screen shows whatever covers the window.
  if (frame !== 'screen' && context.frames.windowOf(frame as string) !== window.id) {
    throw notInBackground(`that picture is not of window ${window.id}`, 'Look at that window with image:true.');
  }
  const point = await desktopPoint(context, { x, y }, frame);
  if (!window.rect || !contains(window.rect, point)) throw notInBackground(`that point is not in window ${window.id}`);
  const isThere = (each: Element): boolean => !!each.rect && !is(each, 'offscreen') && contains(each.rect, point);
  const element = (await batch.view('tree')).elements.findLast((each) => CONTROLS.has(each.role) && isThere(each));
  const obstacle = element && (await obstacleTo(batch, element));
  if (obstacle) throw obstacle;
  return { element, point };
}

export function aimInBackground(batch: Batch, step: Target, use: MatchOptions = {}): Promise<BackgroundAim> {
  if (step.x !== undefined) return aimAtPoint(batch, step);
  return findInBackground(batch, { ...namingOf(step), ...use }, timeoutOf(step));
}

export function notOffered(batch: Batch, element: Element, what: string): ScreenControlError {
  return notInBackground(`${elementLine(batch.context.refs.show(element))} offers no way to ${what}`);
}
