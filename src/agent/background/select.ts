/** Chooses an option without opening its list, wherever an open one would take the person's keys. */
import { ignore } from '../../util/async.js';
import type { Batch } from '../act/batch.js';
import { confirmItem, confirmValue, earlierChoices, LISTS, noteChoice } from '../act/choosing/choice.js';
import { type Choice, chooseToggle, queryFor, togglesOf } from '../act/choosing/choose-in-list.js';
import { confirmNumber, numberFor } from '../act/choosing/slider.js';
import { controlOf } from '../act/choosing/toggle.js';
import { type StepOutcome, withDetail } from '../act/outcome.js';
import { press } from '../act/press.js';
import { timeoutOf } from '../act/target.js';
import { type Element, FIELDS, ITEMS, is, isInside } from '../see/element.js';
import { aimInBackground, findInBackground, notOffered } from './aim.js';
import { takesKeys, withKeysIn } from './keys.js';
import { chooseInMenu } from './menu.js';
import { notInBackground } from './refusals.js';
import { typeInBackground } from './type.js';

async function findOption(
  batch: Batch,
  list: Element,
  step: Choice,
): Promise<{ item: Element; detail?: string | undefined }> {
  const among = (each: Element): boolean => isInside(each, list) && ITEMS.has(controlOf(each).role);
  const { element, detail } = await findInBackground(batch, queryFor(step, among), timeoutOf(step));
  return { item: controlOf(element), detail };
}

async function optionsOf(batch: Batch, combo: Element): Promise<Element[]> {
  return (await batch.view('tree')).elements.filter((each) => ITEMS.has(each.role) && isInside(each, combo));
}

/** The arrow keys change the choice of a closed list. False if they cannot be sent, or it does not tell its choice. */
async function stepTo(batch: Batch, combo: Element, item: Element): Promise<boolean> {
  const options = (await optionsOf(batch, combo)).filter((each) => !is(each, 'disabled') || each.name === combo.value);
  const from = options.findIndex(({ name }) => name === combo.value);
  if (from < 0 || !(await takesKeys(batch))) return false;
  const distance = options.findIndex(({ id }) => id === item.id) - from;
  await withKeysIn(batch, combo, 'key', () =>
    press(batch, distance > 0 ? 'down' : 'up', { repeat: Math.abs(distance) }),
  );
  return true;
}

async function chooseOption(
  batch: Batch,
  combo: Element,
  step: Choice,
): Promise<{ name: string; detail?: string | undefined }> {
  const { item, detail } = await findOption(batch, combo, step);
  const isChosen = item.name === combo.value || (await batch.perform(item, { do: 'select' }));
  if (!isChosen && !(await stepTo(batch, combo, item))) throw notOffered(batch, combo, 'choose an option');
  return { name: item.name, detail };
}

async function chooseInCombo(batch: Batch, combo: Element, step: Choice): Promise<StepOutcome> {
  const { option } = step;
  if (combo.value === option) return { outcome: 'confirmed' };
  const isListed = (await optionsOf(batch, combo)).length > 0;
  if (!isListed && (await batch.perform(combo, { do: 'choose', option }))) return confirmValue(batch, combo, option);
  if (!isListed && !(await batch.perform(combo, { do: 'expand' }))) throw notOffered(batch, combo, 'choose an option');
  const close = async (): Promise<unknown> => isListed || batch.perform(combo, { do: 'collapse' }).catch(ignore);
  const { name, detail } = await chooseOption(batch, combo, step).finally(close);
  return withDetail(await confirmValue(batch, combo, name), detail);
}

async function chooseInList(batch: Batch, list: Element, step: Choice): Promise<StepOutcome> {
  const earlier = await earlierChoices(batch, list);
  const { item, detail } = await findOption(batch, list, step);
  batch.meantFocus = list;
  if (is(item, 'selected')) {
    noteChoice(batch, list);
    return { outcome: 'confirmed', detail };
  }
  const select = (adds: boolean): Promise<boolean> => batch.perform(item, { do: 'select', adds });
  const mayReplace = earlier.areKept && !is(list, 'multiple');
  if (!(await select(earlier.areKept)) && !(mayReplace && (await select(false))))
    throw notOffered(batch, item, 'be selected');
  return withDetail(await confirmItem(batch, list, item, earlier), detail);
}

async function setSlider(batch: Batch, slider: Element, { option }: Choice): Promise<StepOutcome> {
  const number = numberFor(slider, option);
  if (!(await batch.perform(slider, { do: 'setNumber', number }))) throw notOffered(batch, slider, 'be set');
  return confirmNumber(batch, slider, number);
}

export async function selectInBackground(batch: Batch, step: Choice): Promise<StepOutcome> {
  const prefers = ({ role }: Element): boolean => FIELDS.has(role) || LISTS.includes(role);
  const { element, detail } = await aimInBackground(batch, step, { prefers });
  if (element?.role === 'menuitem') return withDetail(await chooseInMenu(batch, element, step), detail);
  const toggles = element ? togglesOf(element, (await batch.view('tree')).elements) : [];
  if (toggles.length > 0) return withDetail(await chooseToggle(batch, toggles, step), detail);
  if (!element || !prefers(element) || element.role === 'textbox') {
    throw notInBackground(
      "that is no list, slider or menu of a menu bar, and an open menu would take the person's keys",
    );
  }
  const { role } = element;
  if (role === 'spinbutton')
    return typeInBackground(batch, { ...step, text: step.option, replace: true, method: 'auto' });
  batch.meantFocus = element;
  const choose = role === 'slider' ? setSlider : role === 'combobox' ? chooseInCombo : chooseInList;
  return withDetail(await choose(batch, element, step), detail);
}
