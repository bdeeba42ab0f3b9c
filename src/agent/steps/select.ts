import * as field from '../../protocol/fields.js';
import { centerOf, contains, type Point, type Rect } from '../../util/geometry.js';
import { type Aim, aim, aimAtElement } from '../act/aim.js';
import type { Batch } from '../act/batch.js';
import { boxBeside, fieldPoint, isTall } from '../act/caption.js';
import { confirmItem, confirmValue, LISTS } from '../act/choice.js';
import { type Query, search } from '../act/find.js';
import { clickAt, openPopups } from '../act/mouse.js';
import type { StepOutcome } from '../act/outcome.js';
import { withDetail } from '../act/outcome.js';
import { press } from '../act/press.js';
import { scrollToLabel } from '../act/scroll-search.js';
import { setSlider } from '../act/slider.js';
import type { StepOf } from '../act/step-record.js';
import { defineStep } from '../act/step-record.js';
import { requireTarget, TARGET_FIELDS, timeoutOf } from '../act/target.js';
import { typeInto } from '../act/type-into.js';
import { selectInBackground } from '../background/select.js';
import {
  ancestorsOf,
  type Element,
  FIELDS,
  ITEMS,
  is,
  isFromOcr,
  isInPopup,
  isInside,
  tickStateOf,
} from '../see/element.js';

const OPEN_MS = 2000;
const SEARCH_MS = 30_000;
/** How far from its right end a drop-down list has its arrow. The rest may be a text field. */
const ARROW_INSET = 10;

const STEP_FIELDS = {
  ...TARGET_FIELDS,
  option: field.words.describe("An item's label, or the number for a slider"),
};
type Step = StepOf<typeof STEP_FIELDS>;

/** Looks both ways through a list that may show only some of its items. */
async function findOption(batch: Batch, query: Query, at: Point, step: Step): Promise<Aim> {
  for (const direction of ['down', 'up'] as const) {
    if ((await search(batch, query)).length > 0) break;
    await scrollToLabel(batch, query, { at, direction, timeoutMs: SEARCH_MS });
  }
  return aimAtElement(batch, query, timeoutOf(step));
}

async function chooseInList(batch: Batch, list: Element, at: Point, step: Step): Promise<StepOutcome> {
  const among = (each: Element): boolean =>
    each.words ? !!list.rect && !!each.rect && contains(list.rect, centerOf(each.rect)) : isInside(each, list);
  const { point, element, detail } = await findOption(batch, { label: step.option, among, isPressed: true }, at, step);
  const item = element && ITEMS.has(element.role) ? element : undefined;
  if (item && is(item, 'selected')) return { outcome: 'confirmed', detail };
  await clickAt(batch, point);
  if (!item) return withDetail(await batch.effect(), detail);
  return withDetail(await confirmItem(batch, list, item), detail);
}

/** Whether the list is as it was before the click, and a second one cannot undo the first, as it would a tick. */
async function mayClickAgain(batch: Batch, option: Aim, before: Element, now: Element | undefined): Promise<boolean> {
  const { element, point } = option;
  if (!element || isFromOcr(element) || now?.value === undefined || now.value !== before.value) return false;
  if ([element, ...ancestorsOf(element)].some(tickStateOf)) return false;
  return (await openPopups(batch)).some(({ rect }) => contains(rect, point));
}

/** A list that stayed open and unchanged has lost the click, and gets one more. */
async function confirmChoice(
  batch: Batch,
  combo: Element,
  option: Aim,
  query: Query,
  step: Step,
): Promise<StepOutcome> {
  const chosen = option.element && !isFromOcr(option.element) ? option.element.name : step.option;
  return confirmValue(batch, combo, chosen, async (now) => {
    if (!(await mayClickAgain(batch, option, combo, now))) return false;
    await clickAt(batch, (await aimAtElement(batch, query, timeoutOf(step))).point);
    return true;
  });
}

/** What holds the options of a combo box that has been opened. */
async function openList(batch: Batch, combo: Element): Promise<Element> {
  const { elements } = await batch.view('tree');
  const holder = elements.find(({ id }) => id === combo.id)?.openList ?? combo.node;
  return elements.find(({ node }) => node === holder) ?? combo;
}

/** Opens a drop-down list or a menu, and clicks the option in it. */
async function chooseInPopup(batch: Batch, target: Aim, step: Step): Promise<StepOutcome> {
  const { option } = step;
  const combo = target.element?.role === 'combobox' ? target.element : undefined;
  if (combo?.value === option) return { outcome: 'confirmed' };
  const arrow = combo && target.rect && { ...target.point, x: target.rect.x + target.rect.width - ARROW_INSET };
  const opener = arrow ?? (await fieldPoint(batch, target));
  await clickAt(batch, opener, { isGivenPoint: step.x !== undefined });

  let popups: Rect[] = [];
  await batch.until(OPEN_MS, async () => {
    popups = (await openPopups(batch)).map(({ rect }) => rect);
    return popups.length > 0 || undefined;
  });
  const list = combo && (await openList(batch, combo));
  // A page may draw its list within its own window, and some platforms do not tell of popups.
  const among = (each: Element): boolean => {
    if (each.id === target.element?.id) return false;
    if (list && isInside(each, list)) return each.role !== 'textbox';
    if (combo && isInside(each, combo)) return false;
    if (popups.length === 0) return !is(each, 'offscreen') || !isInPopup(each);
    const { rect } = each;
    return (
      (!!each.words || isInPopup(each) || ITEMS.has(each.role)) &&
      popups.some((at) => rect && contains(at, centerOf(rect)))
    );
  };
  const query = { label: option, among, isPressed: true };
  try {
    const inside = popups[0] ? centerOf(popups[0]) : undefined;
    const found = inside
      ? await findOption(batch, query, inside, step)
      : await aimAtElement(batch, query, timeoutOf(step));
    await clickAt(batch, found.point);
    return withDetail(
      combo ? await confirmChoice(batch, combo, found, query, step) : { outcome: 'sent' },
      found.detail,
    );
  } catch (error) {
    // An open list would swallow the caller's next click.
    if (!batch.context.signal.aborted && (await openPopups(batch)).length > 0) await press(batch, 'esc');
    throw error;
  }
}

/** With no tree, a box that holds several lines is a list that is already open. */
async function isOpenList(batch: Batch, box: Rect, target: Aim): Promise<boolean> {
  if (!isTall(box, target)) return false;
  const { elements } = await batch.view('normal');
  const middle = centerOf(box).y;
  const lines = elements.flatMap(({ rect, quiet }) => (rect && !quiet && contains(box, centerOf(rect)) ? [rect] : []));
  // A drop-down list that is stretched has its one line in the middle.
  return lines.some(({ y, height }) => y > middle || y + height < middle);
}

async function chooseInBox(batch: Batch, box: Rect, step: Step): Promise<StepOutcome> {
  const among = ({ rect }: Element): boolean => rect !== null && contains(box, centerOf(rect));
  const { point, detail } = await findOption(
    batch,
    { label: step.option, among, isPressed: true },
    centerOf(box),
    step,
  );
  await clickAt(batch, point);
  return withDetail(await batch.effect(), detail);
}

export default defineStep({
  name: 'select',
  summary:
    'Chooses an option of a drop-down list, list, row of tabs or menu, or sets a slider or spin button to a number.',
  checkSummary: "That the option is selected, or is the control's value. A menu's item is `sent`.",
  help: "target, option (of a list or menu, or a slider's number)",
  fields: STEP_FIELDS,
  audit: {},
  worksInWindow: () => true,
  mayOpenDialog: () => true,
  validate: requireTarget,
  async run(batch, step) {
    const { option } = step;
    const target = await aim(batch, step, { prefers: ({ role }) => FIELDS.has(role) || LISTS.includes(role) });
    const { element, point, detail } = target;
    if (element?.role === 'spinbutton')
      return typeInto(batch, { ...step, text: option, replace: true, method: 'auto' });
    if (element?.role === 'slider') return withDetail(await setSlider(batch, element, option), detail);
    if (element && LISTS.includes(element.role))
      return withDetail(await chooseInList(batch, element, point, step), detail);
    const box = await boxBeside(batch, target);
    if (box && (await isOpenList(batch, box, target))) {
      return withDetail(await chooseInBox(batch, box, step), detail);
    }
    // Words that are neither a field nor its caption are pressed as they stand, and may be a part of some command.
    const isDoubtful = detail !== undefined && !box && !(element && FIELDS.has(element.role));
    const opener = isDoubtful ? await aim(batch, step, { isPressed: true }) : target;
    return withDetail(await chooseInPopup(batch, opener, step), opener.detail);
  },
  runInBackground: selectInBackground,
});
