import { focusedId, focusedWindow } from '../../desktop/find-window.js';
import { toButton } from '../../desktop/pointer-fields.js';
import { belongsTo, isPopupOf, listSurfaces, surfaceAt } from '../../desktop/surfaces.js';
import { withKeys } from '../../input/chords.js';
import type { Job } from '../../input/job.js';
import { parseChord } from '../../input/key-names.js';
import { click, drag, move } from '../../input/mouse.js';
import type { Surface } from '../../platform/types.js';
import type { Step } from '../../protocol/operations/agent.js';
import { poll } from '../../util/async.js';
import { centerOf, contains, type Point, type Rect } from '../../util/geometry.js';
import { toMs } from '../../util/time.js';
import { SCREEN_FRAME } from '../../vision/frames.js';
import { type Aim, aim, aimAtElement, coveredPoint, toDesktop } from '../act/aim.js';
import { type Batch, type Done, type StepRunner, SURE_EFFECT_MS, timeoutOf } from '../act/batch.js';
import { fieldBeside } from '../act/field-box.js';
import { readBack } from '../act/find.js';
import { notConfirmed } from '../act/target-errors.js';
import { type Element, is, isInPopup, TOGGLES } from '../see/element.js';

const FOCUS_MS = 1000;
const TALL_LINES = 3;
/** Not every item shows a selection, so the wait for one is short. */
const SELECTION_MS = 500;
/** A caller who is told that one of these did nothing presses it again. */
const COMMANDS = ['button', 'link', 'menuitem'];

export function withDetail(done: Done, detail: string | undefined): Done {
  return detail ? { ...done, detail: [detail, done.detail].filter(Boolean).join(', ') } : done;
}

function withModifiers(job: Job, { modifiers = [] }: Partial<Step>, work: () => Promise<void>): Promise<void> {
  return withKeys(job, parseChord(modifiers, 'modifiers'), work);
}

/** Later steps work in the window that a click on the open screen has brought to the front. */
async function clickElsewhere(batch: Batch, hit: number, work: (job: Job) => Promise<void>): Promise<void> {
  const { context } = batch;
  // The first click of two moves the focus, as it is meant to.
  await batch.send((job) => work({ ...job, guarded: false }));
  const isThere = async (): Promise<boolean> => (await focusedId(context)) === hit;
  const hasMoved = await poll(isThere, { timeoutMs: FOCUS_MS, signal: context.signal });
  if (hasMoved || !batch.window) batch.follow(await focusedWindow(context));
}

export async function clickAt(batch: Batch, point: Point, step: Partial<Step> = {}): Promise<void> {
  const how = { button: toButton(step.button ?? 'left'), clicks: step.clicks ?? 1 };
  const work = (job: Job): Promise<void> => withModifiers(job, step, () => click(job, how));
  // The pointer goes first, so that a hover effect does not pass for the effect of the click.
  await batch.send((job) => move(job, point));
  const { window } = batch;
  const top = surfaceAt(await listSurfaces(batch.context), point);
  if (!top || top.popup || (window && belongsTo(window, top))) return batch.send(work);
  // Only a point that the caller gave may leave the window. Over any other, a window has come since it was aimed at.
  if (!window || (step.x !== undefined && !batch.isPinned)) return clickElsewhere(batch, top.id, work);
  throw await coveredPoint(batch, top);
}

/** For a target that must be a field: a caption that no tree ties to one stands for the box beside it. */
export async function boxBeside(batch: Batch, { element, rect }: Aim): Promise<Rect | undefined> {
  const box = element?.role === 'text' && rect ? fieldBeside((await batch.glance()).pixels, rect) : undefined;
  if (!box) return undefined;
  // The gap between two outlines looks like a box too, and a click there would work whatever lies in it.
  const isInTheWay = (each: Element): boolean =>
    TOGGLES.has(each.role) && !is(each, 'offscreen') && !!each.rect && contains(each.rect, centerOf(box));
  return (await batch.view('tree')).elements.some(isInTheWay) ? undefined : box;
}

/** Whether the box beside a caption has room for several lines. */
export function isTall(box: Rect, { rect }: Aim): boolean {
  return rect !== undefined && box.height > TALL_LINES * rect.height;
}

export async function fieldPoint(batch: Batch, target: Aim): Promise<Point> {
  const box = await boxBeside(batch, target);
  return box ? centerOf(box) : target.point;
}

export function checkStateOf(element: Element): string | undefined {
  return element.states.find((state) => state === 'checked' || state === 'unchecked' || state === 'mixed');
}

async function confirmToggle(batch: Batch, toggle: Element): Promise<Done> {
  const before = checkStateOf(toggle);
  const isWanted = (now: Element): boolean =>
    toggle.role === 'radio' ? is(now, 'checked') : checkStateOf(now) !== before;
  const { isRight, now } = await readBack(batch, toggle, isWanted);
  if (!now) return { outcome: 'sent' };
  if (isRight) return { outcome: 'confirmed', detail: checkStateOf(now) };
  throw notConfirmed(`The ${toggle.role} is still ${before} after the click.`);
}

async function confirmClick(batch: Batch, element: Element | undefined, step: Step): Promise<Done> {
  const isPlain = toButton(step.button ?? 'left') === 'left' && (step.clicks ?? 1) === 1;
  if (!element || !isPlain) return batch.effect();
  if (TOGGLES.has(element.role) && checkStateOf(element)) return confirmToggle(batch, element);
  const isSelectable = ['option', 'tab', 'treeitem', 'listitem', 'cell', 'row'].includes(element.role);
  const effect = await batch.effect(COMMANDS.includes(element.role) ? SURE_EFFECT_MS : undefined);
  if (!isSelectable || isInPopup(element)) return effect;
  const { isRight } = await readBack(batch, element, (now) => is(now, 'selected'), SELECTION_MS);
  return isRight ? { outcome: 'confirmed', detail: 'selected' } : effect;
}

export async function openPopups(batch: Batch): Promise<Surface[]> {
  const { window } = batch;
  const surfaces = (await listSurfaces(batch.context)) ?? [];
  return surfaces.filter((surface) => window && isPopupOf(window, surface));
}

/** Most toolkits use up a click outside an open menu on closing it. */
async function menusBeside(batch: Batch, { point, element }: Aim): Promise<Surface[]> {
  const popups = await openPopups(batch);
  if (popups.length === 0 || surfaceAt(popups, point) || element?.role === 'menuitem') return [];
  // A tooltip goes once the pointer moves.
  await batch.send((job) => move(job, point));
  await batch.settle();
  return (await openPopups(batch)).filter(({ id }) => popups.some((before) => before.id === id));
}

export const clickStep: StepRunner = async (batch, step) => {
  const target = await aim(batch, step, { presses: true });
  const menus = await menusBeside(batch, target);
  await clickAt(batch, target.point, step);
  const done = await confirmClick(batch, target.element, step);
  const isDoubtful = menus.length > 0 && done.outcome === 'sent';
  const doubt = isDoubtful ? 'a menu or list was open, and the click may only have closed it' : undefined;
  return withDetail(withDetail(done, doubt), target.detail);
};

export const moveStep: StepRunner = async (batch, step) => {
  const { point, detail } = await aim(batch, step);
  await batch.send((job) => move(job, point));
  return withDetail({ outcome: 'sent' }, detail);
};

async function dragEnd(batch: Batch, step: Step, start: Point): Promise<Aim> {
  const { to_ref: ref, to_label: label, to_x, to_y = 0, dx = 0, dy = 0, frame } = step;
  if (to_x !== undefined) return { point: await toDesktop(batch, frame, { x: to_x, y: to_y }) };
  if (ref || label) return aimAtElement(batch, { ref, label }, timeoutOf(step));
  // A distance is in the pixels of the picture that the start was read from.
  if (step.x !== undefined) return { point: await toDesktop(batch, frame, { x: step.x + dx, y: (step.y ?? 0) + dy }) };
  return { point: await toDesktop(batch, SCREEN_FRAME, { x: start.x + dx, y: start.y + dy }) };
}

export const dragStep: StepRunner = async (batch, step) => {
  let from = await aim(batch, step);
  const source = batch.window;
  const to = await dragEnd(batch, step, from.point);
  if (step.to_ref || step.to_label) {
    // Finding the end may have raised another window, or scrolled this one.
    if (source && source.id !== batch.window?.id) batch.enter(source);
    from = await aim(batch, step);
  }
  const how = { path: [from.point, to.point], button: toButton(step.button ?? 'left'), durationMs: toMs(step.seconds) };
  await batch.send((job) => withModifiers(job, step, () => drag(job, how)));
  const effect = withDetail(await batch.effect(), to.detail && `the end ${to.detail}`);
  const { element } = from;
  if (element?.role !== 'slider' || element.value === undefined) return withDetail(effect, from.detail);
  const { isRight, now } = await readBack(batch, element, ({ value }) => value !== element.value);
  if (!now) return effect;
  if (isRight) return withDetail({ outcome: 'confirmed', value: now.value }, from.detail);
  throw notConfirmed('The slider has not moved. A select step sets it to a number.', now.value);
};
