/** Brings an element that the tree has, but the screen does not show, into view. */
import { scroll } from '../../input/mouse.js';
import { centerOf, clamp, type Point } from '../../util/geometry.js';
import { ancestorsOf, type Element, isInside } from '../see/element.js';
import { clearPart, mayWheelOntoField, panesOf, shows, viewOf, wheelPoint } from '../see/panes.js';
import { type Batch, SURE_EFFECT_MS } from './batch.js';
import { awaitRest, readBack } from './find.js';
import { pageOf } from './overlay.js';

const MOST_TURNS = 30;
const MOST_NOTCHES = 200;
const FIRST_NOTCHES = 3;
/** A scroll bar that fades in and out changes the screen at each turn, though nothing moves. */
const MOST_IDLE_TURNS = 4;
/** A page's tree follows a scroll late. A program's own has followed by the time that it has drawn. */
const REVEAL_MS = { page: 2500, program: 500 };

/** Where something lies from the middle of the pane that hides it, in any one unit: positive is down or right. */
export interface Bearing {
  pane: Element;
  axis: keyof Point;
  distance: number;
}

/** In pixels, or in elements if it has no place. */
export function bearingOf(element: Element, all: readonly Element[]): Bearing | undefined {
  const pane = panesOf(element, all)[0] ?? ancestorsOf(element).find(shows);
  if (!pane) return undefined;
  const view = viewOf(pane);
  if (element.rect) {
    const [at, middle] = [centerOf(element.rect), centerOf(view)];
    const isBeside = Math.abs(at.y - middle.y) < view.height / 2 && Math.abs(at.x - middle.x) >= view.width / 2;
    const axis = isBeside ? 'x' : 'y';
    return { pane, axis, distance: at[axis] - middle[axis] };
  }
  const inPane = all.filter((each) => isInside(each, pane));
  const shown = inPane.filter(shows);
  return { pane, axis: 'y', distance: inPane.indexOf(element) - inPane.indexOf(shown[shown.length >> 1] as Element) };
}

/** Turns the wheel until `locate` gives true, or false to give up. Each turn measures what a notch is worth. */
export async function wheelUntil(
  batch: Batch,
  locate: (elements: readonly Element[]) => Bearing | boolean,
): Promise<boolean> {
  let last: (Bearing & { notches: number }) | undefined;
  for (let turn = 0, idle = 0; turn < MOST_TURNS; turn++) {
    const { elements } = await batch.view('tree');
    const bearing = locate(elements);
    if (typeof bearing === 'boolean') return bearing;
    const { pane, axis, distance } = bearing;
    idle = last?.distance === distance ? idle + 1 : 0;
    if (idle === MOST_IDLE_TURNS) return false;
    const isSamePane = last?.pane.id === pane.id && last.pane.rect?.[axis] === pane.rect?.[axis];
    const perNotch = isSamePane && last?.axis === axis && Math.abs((last.distance - distance) / last.notches);
    const trial = mayWheelOntoField(pane, elements) ? 1 : FIRST_NOTCHES;
    const count = perNotch ? clamp(Math.floor(Math.abs(distance) / perNotch), 1, MOST_NOTCHES) : trial;
    const notches = (Math.sign(distance) || 1) * count;
    const turned = axis === 'x' ? { x: notches, y: 0 } : { x: 0, y: -notches };
    await batch.send((job) => scroll(job, turned, wheelPoint(pane, elements)));
    if ((await batch.effect(SURE_EFFECT_MS)).outcome === 'no_change') return false;
    last = { ...bearing, notches };
  }
  return false;
}

function wheelTo(batch: Batch, { id }: Element): Promise<boolean> {
  return wheelUntil(batch, (elements) => {
    const element = elements.find((each) => each.id === id);
    // A list that reuses its rows loses this one, also when asked to show it. The label is then looked up again.
    if (!element) return true;
    return (shows(element) && !!clearPart(element, element.rect, elements)) || (bearingOf(element, elements) ?? false);
  });
}

/** How long an element may take to show once its program was asked to show it. */
export function revealTime(element: Element): number {
  return pageOf(element) ? REVEAL_MS.page : REVEAL_MS.program;
}

/** Asks the program to show the element. False if it does not. After true, look the element up again. */
export async function askToReveal(batch: Batch, element: Element): Promise<boolean> {
  if (!(await batch.perform(element, { do: 'reveal' }))) return false;
  const { isRight, now } = await readBack(batch, element, shows, revealTime(element));
  // Some lists make their rows anew as they come into view.
  if (!isRight && now) return false;
  await awaitRest(batch, element);
  return true;
}

/** Asks the program to show the element, and failing that turns the wheel if it is in front. False when neither does. */
export async function reveal(batch: Batch, element: Element): Promise<boolean> {
  await batch.prepare();
  if (await askToReveal(batch, element)) return true;
  if (batch.context.isBackground || !(await wheelTo(batch, element))) return false;
  await awaitRest(batch, element);
  return true;
}
