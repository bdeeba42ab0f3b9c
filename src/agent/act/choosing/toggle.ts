/** Where a control with two states takes its clicks, which need not be its own box. */
import { centerOf, contains, type Point, type Rect } from '../../../util/geometry.js';
import {
  ancestorsOf,
  CONTROLS,
  type Element,
  is,
  isFromOcr,
  isIn,
  isInside,
  TOGGLES,
  tickStateOf,
} from '../../see/element.js';
import { fold } from '../../see/fold.js';
import type { MatchOptions } from '../../see/labels.js';
import { type Aim, aim, aimAtElement, matchDetail } from '../aim.js';
import type { Batch } from '../batch.js';
import { findOnce } from '../find.js';
import { type ClickOptions, clickAt } from '../mouse.js';
import { pageOf } from '../overlay.js';
import { namingOf, type Target, timeoutOf } from '../target.js';

/** A box no larger than this is there for screen readers only. */
const UNSEEN_PIXELS = 4;
const CAPTION_REACH = 60;

const isTiny = ({ rect }: Element): boolean => !rect || Math.min(rect.width, rect.height) <= UNSEEN_PIXELS;

function isParkedAside(element: Element): boolean {
  const [{ rect }, page] = [element, pageOf(element)?.rect];
  return !!rect && !!page && rect.x + rect.width <= page.x;
}

/** A page hides the real box, and draws another in its label. */
function isUnseen(element: Element): boolean {
  return TOGGLES.has(element.role) && !!pageOf(element) && (isTiny(element) || isParkedAside(element));
}

/** The words of its label that are no link, which a click would follow. */
function wordsOf(toggle: Element, elements: readonly Element[]): Element | undefined {
  const holder = toggle.parent;
  const distanceTo = ({ rect }: Element): number => (rect && toggle.rect ? Math.abs(rect.y - toggle.rect.y) : 0);
  const isLabel = (each: Element): boolean =>
    each.role === 'text' &&
    !each.isSentence &&
    /[\p{L}\d]/u.test(each.name) &&
    fold(toggle.name).startsWith(fold(each.name)) &&
    !isIn(each, 'link', 'button', ...TOGGLES);
  return elements
    .filter(
      (each) =>
        isLabel(each) && !isTiny(each) && !!holder && isInside(each, holder) && distanceTo(each) < CAPTION_REACH,
    )
    .sort((a, b) => distanceTo(a) - distanceTo(b))[0];
}

export function expansionOf(element: Element): string | undefined {
  return element.states.find((state) => state === 'expanded' || state === 'collapsed');
}

export interface ToggleAim extends Aim {
  /** No place is known at which it takes clicks. */
  needsTree?: boolean;
}

export async function aimAtKnown(batch: Batch, element: Element, timeoutMs: number): Promise<ToggleAim> {
  const aimAt = (each: Element): Promise<Aim> =>
    aimAtElement(batch, { ref: batch.context.refs.show(each).ref }, timeoutMs);
  if (!isUnseen(element) || is(element, 'disabled')) return aimAt(element);
  const words = wordsOf(element, (await batch.view('tree')).elements);
  if (words) return { ...(await aimAt(words)), element };
  if (!isParkedAside(element)) return { ...(await aimAt(element)), needsTree: true };
  const { y = 0 } = element.rect ?? {};
  const among = (each: Element): boolean =>
    isFromOcr(each) && Math.abs((each.rect?.y ?? 0) - y) < (each.rect?.height ?? 0);
  return { ...(await aimAtElement(batch, { label: element.name, among }, timeoutMs)), element };
}

/** Like `aim`, for a target that may be a check box which its page has hidden. */
export async function aimToClick(batch: Batch, step: Target, use: MatchOptions): Promise<ToggleAim> {
  if (step.x !== undefined) return aim(batch, step);
  await batch.prepare();
  const query = { ...namingOf(step), ...use };
  // Aiming would try in vain to scroll to one that is parked beside its page.
  const hasUnseen = (await batch.view('tree')).elements.some(isUnseen);
  const early = hasUnseen ? await findOnce(batch, query, 0) : undefined;
  if (early && 'element' in early && isUnseen(early.element)) {
    return { ...(await aimAtKnown(batch, early.element, timeoutOf(step))), detail: matchDetail(early) };
  }
  const target = await aim(batch, step, use);
  if (!target.element || !isUnseen(target.element)) return target;
  return { ...(await aimAtKnown(batch, target.element, timeoutOf(step))), detail: target.detail };
}

export async function clickTarget(batch: Batch, target: ToggleAim, options?: ClickOptions): Promise<void> {
  const { element, rect, needsTree } = target;
  // The header of a section that folds may span its window, and take clicks only on its arrow and its words.
  const isHeader = element?.role === 'button' && tickStateOf(element) && expansionOf(element) && !pageOf(element);
  const point = isHeader && rect ? startOf(rect) : target.point;
  if (!(needsTree && element && (await batch.perform(element, { do: 'press' })))) await clickAt(batch, point, options);
}

/** The box at the start of a list's row, which has no element of its own. */
export function startOf(rect: Rect): Point {
  return { ...centerOf(rect), x: rect.x + Math.min(rect.width >> 1, rect.height >> 1, 10) };
}

/** The control that a click on its words or its picture goes to. */
export function controlOf(element: Element): Element {
  // Some toolkits put a tab's whole page inside the tab.
  const holds = ({ id, role, rect }: Element): boolean =>
    role !== 'tab' || id === element.id || (!!rect && !!element.rect && contains(rect, centerOf(element.rect)));
  return [element, ...ancestorsOf(element)].find((each) => CONTROLS.has(each.role) && holds(each)) ?? element;
}
