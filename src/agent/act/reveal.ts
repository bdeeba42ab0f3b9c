/** Brings an element that the tree has, but the screen does not show, into view. */
import { scroll } from '../../input/mouse.js';
import { centerOf, clamp, type Rect } from '../../util/geometry.js';
import { ancestorsOf, type Element, is, isInside } from '../see/element.js';
import { type Batch, SURE_EFFECT_MS } from './batch.js';
import { awaitRest, readBack } from './find.js';

const MOST_TURNS = 30;
const MOST_NOTCHES = 200;
const FIRST_NOTCHES = 3;
const REVEAL_MS = 2500;

const shows = (element: Element): boolean => element.rect !== null && !is(element, 'offscreen');

/** How far above the pane's middle the element is: in pixels, or in elements if it has no place. */
function distanceTo(element: Element, pane: Element, all: readonly Element[]): number {
  if (element.rect) return centerOf(pane.rect as Rect).y - centerOf(element.rect).y;
  const inPane = all.filter((each) => isInside(each, pane));
  const shown = inPane.filter(shows);
  return inPane.indexOf(shown[shown.length >> 1] as Element) - inPane.indexOf(element);
}

/** Each turn of the wheel measures what a notch is worth, for the next. */
async function wheelTo(batch: Batch, { id }: Element): Promise<boolean> {
  let last: { distance: number; notches: number } | undefined;
  for (let turn = 0; turn < MOST_TURNS; turn++) {
    const { elements } = await batch.view('tree');
    const element = elements.find((each) => each.id === id);
    // A list that reuses its rows loses this one as it scrolls, and the label is then looked up again.
    if (!element) return turn > 0;
    if (shows(element)) return true;
    const pane = ancestorsOf(element).find(shows);
    if (!pane) return false;
    const distance = distanceTo(element, pane, elements);
    const perNotch = last && Math.abs((last.distance - distance) / last.notches);
    const count = perNotch ? clamp(Math.floor(Math.abs(distance) / perNotch), 1, MOST_NOTCHES) : FIRST_NOTCHES;
    const notches = (Math.sign(distance) || -1) * count;
    await batch.send((job) => scroll(job, { x: 0, y: notches }, centerOf(pane.rect as Rect)));
    if ((await batch.effect(SURE_EFFECT_MS)).outcome === 'no_change') return false;
    last = { distance, notches };
  }
  return false;
}

/** Asks the program to show the element, and failing that turns the wheel if it is in front. False when neither does. */
export async function reveal(batch: Batch, element: Element): Promise<boolean> {
  await batch.prepare();
  const agreed = await batch.perform(element, { do: 'reveal' });
  const obeyed = agreed && (await readBack(batch, element, shows, REVEAL_MS)).isRight;
  if (!obeyed && (batch.context.isBackground || !(await wheelTo(batch, element)))) return false;
  await awaitRest(batch, element);
  return true;
}
