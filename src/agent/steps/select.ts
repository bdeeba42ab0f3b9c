import * as field from '../../protocol/fields.js';
import { type Aim, aim } from '../act/aim.js';
import type { Batch } from '../act/batch.js';
import { boxBeside } from '../act/caption.js';
import { LISTS } from '../act/choosing/choice.js';
import {
  type Choice,
  chooseInBox,
  chooseInList,
  chooseToggle,
  isOpenList,
  togglesOf,
} from '../act/choosing/choose-in-list.js';
import { chooseInPopup } from '../act/choosing/choose-in-popup.js';
import { controlFor, faceBeside, openerOf } from '../act/choosing/opener.js';
import { setSlider } from '../act/choosing/slider.js';
import { aimAtKnown } from '../act/choosing/toggle.js';
import { isOutlined } from '../act/field-box.js';
import { type StepOutcome, withDetail } from '../act/outcome.js';
import { defineStep } from '../act/step-record.js';
import { requireTarget, TARGET_FIELDS, timeoutOf } from '../act/target.js';
import { typeAt } from '../act/typing/type-into.js';
import { selectInBackground } from '../background/select.js';
import { type Element, FIELDS } from '../see/element.js';
import { matchLabel } from '../see/labels.js';

/** The words on a home-made drop-down list may be followed by check boxes too. */
async function isCaptionOf(batch: Batch, { element, rect }: Aim, toggles: Element[], option: string): Promise<boolean> {
  if (element?.role !== 'text' || !rect || matchLabel(toggles, option, { isPressed: true }).length > 0) return true;
  return !isOutlined((await batch.snapshot()).pixels, rect);
}

async function choose(batch: Batch, target: Aim, step: Choice): Promise<StepOutcome> {
  const { element, point, detail } = target;
  const { option } = step;
  if (element?.role === 'spinbutton')
    return typeAt(batch, { ...step, text: option, replace: true, method: 'auto' }, target);
  if (element?.role === 'slider') return setSlider(batch, element, option);
  const list = element?.role === 'tab' ? element.parent : element;
  if (list && LISTS.includes(list.role)) return chooseInList(batch, list, point, step);
  const { elements } = await batch.view('tree');
  const toggles = element ? togglesOf(element, elements) : [];
  if (toggles.length > 0 && (await isCaptionOf(batch, target, toggles, option)))
    return chooseToggle(batch, toggles, step);
  const box = await boxBeside(batch, target);
  const control = controlFor(target, box, elements);
  if (control) return choose(batch, await aimAtKnown(batch, control, timeoutOf(step)), step);
  if (box && (await isOpenList(batch, box, target))) return chooseInBox(batch, box, step);
  const face = box ? undefined : faceBeside(target, elements);
  if (face) {
    const aimed = await aimAtKnown(batch, face, timeoutOf(step));
    return chooseInPopup(batch, { point: aimed.point, element: aimed.element, face: aimed.rect }, step);
  }
  // Words that are neither a field nor its caption are pressed as they stand, and may be a part of some command.
  const isDoubtful = detail !== undefined && !box && !(element && FIELDS.has(element.role));
  const pressed = isDoubtful ? await aim(batch, step, { isPressed: true }) : target;
  return chooseInPopup(batch, openerOf(pressed, box, elements), step);
}

export default defineStep({
  name: 'select',
  summary:
    'Chooses an option of a drop-down list, list, row of tabs, group of radio buttons or menu, or sets a slider or ' +
    'spin button to a number. In a list that takes several, it adds to those that are selected.',
  checkSummary: "That the option is selected, or is what the control shows. A menu's item is `sent`.",
  help: "target, option (of a list or menu, or a slider's number)",
  fields: {
    ...TARGET_FIELDS,
    option: field.words.describe("An item's label, or the number for a slider"),
  },
  audit: {},
  worksInWindow: () => true,
  mayOpenDialog: () => true,
  validate: requireTarget,
  async run(batch, step) {
    const target = await aim(batch, step, { prefers: ({ role }) => FIELDS.has(role) || LISTS.includes(role) });
    return withDetail(await choose(batch, target, step), target.detail);
  },
  runInBackground: selectInBackground,
});
