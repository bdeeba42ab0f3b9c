/** Chooses among options that are in plain view: a list, a row of tabs, a group of radio buttons. */

import { centerOf, type Point, type Rect } from '../../../util/geometry.js';
import { ancestorsOf, CONTROLS, type Element, ITEMS, is, isInside, TOGGLES } from '../../see/element.js';
import { fold } from '../../see/fold.js';
import { liesIn } from '../../see/panes.js';
import { type Aim, matchDetail } from '../aim.js';
import type { Batch } from '../batch.js';
import { isTall } from '../caption.js';
import { findOnce, type Query, readBack, retryUntilUsable } from '../find.js';
import { clickAt } from '../mouse.js';
import { type StepOutcome, withDetail } from '../outcome.js';
import { pageOf } from '../overlay.js';
import { type Target, timeoutOf } from '../target.js';
import { confirmItem, earlierChoices, isSelected, noteChoice, selectedBeside, UNTOLD } from './choice.js';
import { findOption } from './find-option.js';
import { setTick } from './set-state.js';
import { aimAtKnown, controlOf } from './toggle.js';

/** A second click that came sooner would open the item. */
const DOUBLE_CLICK_MS = 600;

export type Choice = Target & { option: string };

export function queryFor({ option }: Choice, among: (element: Element) => boolean): Query {
  return { label: option, among, isPressed: true, ifAmbiguous: 'Click one of these refs.' };
}

const addingKey = ({ context }: Batch): string => (context.host.os === 'macos' ? 'cmd' : 'ctrl');

/** A program's list may use up a click with the adding key on taking the focus, and one that takes one item may ignore it. */
async function insist(batch: Batch, list: Element, item: Element, step: Choice): Promise<void> {
  const adding = is(list, 'focused') ? [] : [[addingKey(batch)]];
  for (const modifiers of is(list, 'multiple') ? adding : [...adding, undefined]) {
    const { isRight, now } = await readBack(batch, item, isSelected, DOUBLE_CLICK_MS);
    if (isRight || !now || (await selectedBeside(batch, item)) === 'itself') return;
    await clickAt(batch, (await aimAtKnown(batch, item, timeoutOf(step))).point, { modifiers });
  }
}

export async function chooseInList(batch: Batch, list: Element, at: Point, step: Choice): Promise<StepOutcome> {
  // Some toolkits put a tab's page inside the tab.
  const isOption = (each: Element): boolean => isInside(each, list) && (list.role !== 'tablist' || each.role === 'tab');
  const earlier = await earlierChoices(batch, list);
  const query = queryFor(step, (each) => (each.words ? liesIn(list.rect, each) : isOption(each)));
  const { point, element, detail } = await findOption(batch, query, at, step);
  const item = element && controlOf(element);
  if (item && TOGGLES.has(item.role)) return withDetail(await setTick(batch, item, true), detail);
  if (item && isSelected(item)) {
    noteChoice(batch, list);
    return { outcome: 'confirmed', detail };
  }
  const isItem = item && ITEMS.has(item.role);
  await clickAt(batch, point, { modifiers: earlier.areKept ? [addingKey(batch)] : undefined });
  if (isItem && earlier.areKept && !pageOf(list)) await insist(batch, list, item, step);
  return withDetail(
    isItem ? await confirmItem(batch, list, item, earlier) : { ...UNTOLD, ...(await batch.effect()) },
    detail,
  );
}

/** The radio buttons or check boxes that a group holds, or that follow a caption. */
export function togglesOf(caption: Element, elements: readonly Element[]): Element[] {
  if (CONTROLS.has(controlOf(caption).role) || caption.words) return [];
  const inside = elements.filter((each) => TOGGLES.has(each.role) && isInside(each, caption));
  if (inside.length > 0) return inside;
  const after = elements.slice(elements.findIndex(({ id }) => id === caption.id) + 1);
  const names = new Set(after.filter(({ role }) => TOGGLES.has(role)).map(({ name }) => fold(name)));
  const isWords = (each: Element): boolean =>
    each.quiet ||
    names.has(fold(each.name)) ||
    ancestorsOf(each).some(({ id, role }) => id === caption.id || TOGGLES.has(role));
  const end = after.findIndex((each) => !TOGGLES.has(each.role) && (CONTROLS.has(each.role) || !isWords(each)));
  return after.slice(0, end < 0 ? undefined : end).filter(({ role }) => TOGGLES.has(role));
}

export async function chooseToggle(batch: Batch, toggles: Element[], step: Choice): Promise<StepOutcome> {
  const query = queryFor(step, (each) => toggles.some(({ id }) => id === each.id) && !is(each, 'disabled'));
  const match = await retryUntilUsable(batch, timeoutOf(step), (count) => findOnce(batch, query, count));
  return withDetail(await setTick(batch, match.element, true), matchDetail(match));
}

/** With no tree, a box that holds several lines is a list that is already open. */
export async function isOpenList(batch: Batch, box: Rect, target: Aim): Promise<boolean> {
  if (!isTall(box, target)) return false;
  const { elements } = await batch.view('normal');
  const middle = centerOf(box).y;
  const lines = elements.flatMap((each) => (each.rect && !each.quiet && liesIn(box, each) ? [each.rect] : []));
  // A drop-down list that is stretched has its one line in the middle.
  return lines.some(({ y, height }) => y > middle || y + height < middle);
}

export async function chooseInBox(batch: Batch, box: Rect, step: Choice): Promise<StepOutcome> {
  const query = queryFor(step, (each) => liesIn(box, each));
  const { point, detail } = await findOption(batch, query, centerOf(box), step);
  await clickAt(batch, point);
  return withDetail({ ...UNTOLD, ...(await batch.effect()) }, detail);
}
