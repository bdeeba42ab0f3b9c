/** What a web page draws over its own elements: a bar that stays in place, a banner. A tree's boxes do not tell. */
import { scroll } from '../../input/mouse.js';
import { centerOf, contains, intersect, type Point, type Rect, sameRect } from '../../util/geometry.js';
import {
  ancestorsOf,
  CONTROLS,
  type Element,
  FIELDS,
  is,
  isInPopup,
  isInside,
  isOrIsIn,
  TOGGLES,
} from '../see/element.js';
import { panesOf, shows, viewOf, withinHolders } from '../see/panes.js';
import { type Batch, SURE_EFFECT_MS } from './batch.js';
import { awaitRest, readBack } from './find.js';

/** What is not this much taller than a control is its own trimming, such as a drawn tick or a floating caption. */
const TRIMMING_PIXELS = 24;
const HIDDEN_INPUT_WIDTH = 24;
const DOT_PIXELS = 2;
const TALLEST_BOX = 64;
const INSET = 5;
/** Bars that stay in place keep within this share of the page from its top or bottom. */
const EDGE_SHARE = 0.3;
const NUDGE_NOTCHES = 2;
const SHORT_PANE_PIXELS = 400;
const LAG_MS = 700;

export function pageOf(element: Element): Element | undefined {
  return isInPopup(element) ? undefined : ancestorsOf(element).findLast(({ role }) => role === 'document');
}

function isKin(a: Element, b: Element): boolean {
  return a.id === b.id || isInside(a, b) || isInside(b, a);
}

/** Code editors and terminals take their keys in a tiny field, which lies under the text that they draw. */
export function isHiddenInput({ role, rect }: Element): boolean {
  return role === 'textbox' && (rect?.width ?? 0) <= HIDDEN_INPUT_WIDTH;
}

/** A home-made drop-down list keeps the focus in a field of a pixel or so. What a person clicks is the box around it. */
export function boxAroundDot(field: Element): Rect | undefined {
  const isDot = ({ rect }: Element): boolean => !rect || Math.max(rect.width, rect.height) <= DOT_PIXELS;
  if (field.role !== 'textbox' || !field.rect || !isDot(field) || !pageOf(field)) return undefined;
  const box = ancestorsOf(field).find((each) => !isDot(each));
  return box?.rect && box.rect.height <= TALLEST_BOX && !is(box, 'offscreen') ? box.rect : undefined;
}

/** The corners, where a link that runs over two lines begins and ends. The last may be a text area's grip. */
function pointsOf(rect: Rect): Point[] {
  if (Math.min(rect.width, rect.height) < 3 * INSET) return [];
  const [left, right] = [rect.x + INSET, rect.x + rect.width - 1 - INSET];
  const [top, bottom] = [rect.y + INSET, rect.y + rect.height - 1 - INSET];
  return [
    { x: right, y: top },
    { x: left, y: top },
    { x: left, y: bottom },
    { x: right, y: bottom },
  ];
}

/** Whether both are in one small holder, as a box and its caption are. */
function isBeside(a: Element, b: Element): boolean {
  const near = (element: Element): Element[] => ancestorsOf(element).slice(0, 2);
  return near(a).some((holder) => near(b).includes(holder));
}

/** `hit` or what holds it, if a click there would go to that instead of the target. */
function coverAround(hit: Element, target: Element): Element | undefined {
  const strangers = [hit, ...ancestorsOf(hit)].filter((each) => !isKin(each, target));
  const isTall = ({ rect }: Element): boolean => (rect?.height ?? 0) > (target.rect?.height ?? 0) + TRIMMING_PIXELS;
  // A box that is hidden under its own caption takes the clicks on that.
  const isCaption = ({ name }: Element): boolean => TOGGLES.has(target.role) && target.name.includes(name);
  const isBar = ({ rect }: Element): boolean =>
    (rect?.width ?? 0) > (target.rect?.width ?? 0) + 2 * TRIMMING_PIXELS && !(isCaption(hit) && isBeside(hit, target));
  const hidesAll = ({ rect }: Element): boolean =>
    !!rect &&
    !!target.rect &&
    sameRect(intersect(rect, target.rect) ?? rect, target.rect) &&
    !sameRect(rect, target.rect);
  const mayBeTrimmed =
    TOGGLES.has(target.role) || !CONTROLS.has(target.role) || (!!hit.name && hit.name === target.name);
  const sheet = mayBeTrimmed ? undefined : strangers.find(hidesAll);
  return strangers.find(({ role }) => CONTROLS.has(role)) ?? strangers.find(isTall) ?? strangers.find(isBar) ?? sheet;
}

/** After a scroll, a browser's tree gives the old places for a while. */
async function hasMoved(batch: Batch, target: Element, from: Rect): Promise<boolean> {
  const isElsewhere = ({ rect }: Element): boolean => rect === null || !sameRect(rect, from);
  return batch.hasActed && (await readBack(batch, target, isElsewhere, LAG_MS)).isRight;
}

/** What the target's program says that a click at `point` would reach. Undefined if it does not tell. */
export async function elementHit(
  { context }: Batch,
  target: Element,
  point: Point,
  elements: readonly Element[],
): Promise<Element | undefined> {
  const { hwnd, node } = target;
  if (hwnd === undefined || node === undefined) return undefined;
  const aim = { page: pageOf(target)?.node, target: node };
  const hit = await context.backend.accessibility?.nodeAt?.(hwnd, aim, point, context.signal);
  return hit === undefined ? undefined : elements.find((each) => each.node === hit);
}

/**
 * Chromium sometimes answers by boxes alone, and then finds the target through a bar that lies over it. So where
 * another control's box is there too, both ends of the target are tried.
 */
async function coverAtEnds(
  target: Element,
  rect: Rect,
  point: Point,
  { elements, hitAt }: { elements: readonly Element[]; hitAt(point: Point): Promise<Element | undefined> },
): Promise<Element | undefined> {
  const page = pageOf(target);
  const isThere = (each: Element): boolean => shows(each) && contains(each.rect, point) && !isKin(each, target);
  const isRival = (each: Element): boolean => !each.quiet && isThere(each) && pageOf(each)?.id === page?.id;
  if (!page || target.role === 'link' || rect.width < 3 * INSET || !elements.some(isRival)) return undefined;
  for (const x of [rect.x + INSET, rect.x + rect.width - 1 - INSET]) {
    const hit = await hitAt({ ...point, x });
    const over = hit && [hit, ...ancestorsOf(hit)].find(isThere);
    const cover = over && coverAround(over, target);
    if (cover) return cover;
  }
  return undefined;
}

/** Of the last few pixels that a pane shows of a row, Chromium may name what lies under the pane instead. */
function isStripAtEdge({ y, height }: Rect, pane: Element): boolean {
  const view = viewOf(pane);
  return height < 3 * INSET && Math.min(y - view.y, view.y + view.height - y - height) < INSET;
}

/** What a page says of a click on its element. */
export type Reach =
  /** `isSure` if the page itself finds the element there, and not if it cannot tell. */
  | { point: Point; isSure: boolean }
  /** `isDoubtful` if the element may only be cut off, which scrolling it into view would show. */
  | { cover: Element; isDoubtful?: boolean }
  /** `clipped` is for one that its pane cuts off. */
  | 'clipped'
  | 'moved';

export async function reach(batch: Batch, target: Element, rect: Rect, first: Point): Promise<Reach> {
  const page = pageOf(target);
  const unsure = { point: first, isSure: false };
  if (target.node === undefined || isHiddenInput(target)) return unsure;
  const { elements } = await batch.view('tree');
  const held = withinHolders(target, rect);
  const hitAt = (point: Point): Promise<Element | undefined> => elementHit(batch, target, point, elements);
  const isTarget = (hit: Element | undefined): boolean => !!hit && (hit.id === target.id || isInside(hit, target));
  const hit = await hitAt(first);
  if (isTarget(hit)) {
    const cover = await coverAtEnds(target, held, first, { elements, hitAt });
    return cover ? { cover } : { point: first, isSure: true };
  }
  if (page === undefined) {
    // Outside a page, a backend tells only of the target and of what lies over it.
    for (const point of hit ? pointsOf(held) : []) {
      const there = await hitAt(point);
      if (!there || isTarget(there)) return { point, isSure: !!there };
    }
    return hit ? { cover: hit } : unsure;
  }
  const pane = panesOf(target, elements)[0];
  const isClipped = pane !== undefined && !contains(viewOf(pane), first);
  if (!hit) return isClipped && contains(viewOf(pane), centerOf(held)) ? { ...unsure, point: centerOf(held) } : unsure;
  const cover = coverAround(hit, target);
  const others = cover || isClipped || target.role === 'link' ? pointsOf(held) : [];
  for (const point of isClipped ? [centerOf(held), ...others] : others) {
    if (isTarget(await hitAt(point))) return { point, isSure: true };
  }
  if (await hasMoved(batch, target, target.rect ?? rect)) return 'moved';
  if (isClipped) return 'clipped';
  return cover ? { cover, isDoubtful: !!pane && !isInside(cover, pane) && isStripAtEdge(held, pane) } : unsure;
}

/** A dialog within the window that lies over the element at `point`. */
export function dialogOver(elements: readonly Element[], element: Element, point: Point): Element | undefined {
  const isOver = (other: Element): boolean =>
    other.role === 'dialog' && !!other.parent && !!other.rect && !is(other, 'offscreen') && contains(other.rect, point);
  const dialog = elements.findLast(isOver);
  return dialog && !isOrIsIn(element, dialog) ? dialog : undefined;
}

/** Whether a click on the middle of `rect` would reach the target. It is `reach` without the search for another way. */
export async function isInOpen(batch: Batch, target: Element, rect: Rect): Promise<boolean> {
  const { elements } = await batch.view('tree');
  const middle = centerOf(rect);
  const hitAt = (point: Point): Promise<Element | undefined> => elementHit(batch, target, point, elements);
  const hit = await hitAt(middle);
  if (!hit) return !pageOf(target) && !dialogOver(elements, target, middle);
  return (
    isOrIsIn(hit, target) && !(await coverAtEnds(target, withinHolders(target, rect), middle, { elements, hitAt }))
  );
}

/** A modal dialog takes the rest of its page out of the tree. OCR still reads that, but no click reaches it. */
export function modalOver(elements: readonly Element[], point: Point): Element | undefined {
  const isUnder = ({ rect }: Element): boolean => rect !== null && contains(rect, point);
  return elements.find((dialog) => {
    const page = dialog.role === 'dialog' && !is(dialog, 'offscreen') ? pageOf(dialog) : undefined;
    if (!page || !isUnder(page) || isUnder(dialog)) return false;
    return elements.every((each) => each.quiet || !isInside(each, page) || isKin(each, dialog));
  });
}

/** Another control in the same place, where the page cannot be asked which of the two is on top. */
export async function rivalAt(batch: Batch, target: Element, point: Point): Promise<Element | undefined> {
  if (!pageOf(target) || batch.context.backend.accessibility?.nodeAt) return undefined;
  const isThere = (each: Element): boolean => !!each.rect && !is(each, 'offscreen') && contains(each.rect, point);
  const { elements } = await batch.view('tree');
  return elements.find((each) => CONTROLS.has(each.role) && isThere(each) && !isKin(each, target));
}

/** Scrolls a target that is near the top or bottom of its page or pane towards the middle. False if it did not. */
export async function nudge(batch: Batch, target: Element, cover: Element, at: Point): Promise<boolean> {
  const { elements } = await batch.view('tree');
  const pane = panesOf(target, elements).find((each) => isInside(cover, each)) ?? pageOf(target);
  // The wheel would change a field's value.
  if (!pane?.rect || !pageOf(target) || FIELDS.has(cover.role)) return false;
  const view = viewOf(pane);
  const above = centerOf(view).y - at.y;
  const isBar = !!cover.rect && cover.rect.height < view.height / 2 && cover.rect.width > view.width / 2;
  if (!isBar && Math.abs(above) < view.height * (0.5 - EDGE_SHARE)) return false;
  const notches = pane.role !== 'document' && view.height < SHORT_PANE_PIXELS ? 1 : NUDGE_NOTCHES;
  await batch.send((job) => scroll(job, { x: 0, y: (Math.sign(above) || 1) * notches }, at));
  if ((await batch.effect(SURE_EFFECT_MS)).outcome === 'no_change') return false;
  // A browser's tree can rest at the first frame of the scroll for a while, and a second nudge would then overshoot.
  const isClear = ({ rect }: Element): boolean => !rect || !cover.rect || !contains(cover.rect, centerOf(rect));
  await readBack(batch, target, isClear, SURE_EFFECT_MS);
  await awaitRest(batch, target);
  return true;
}
