/** Does what a click would: through the tree where the control offers that, and otherwise with background input. */
import { takesUnnoticed } from '../../desktop/beside-person.js';
import { click } from '../../input/mouse.js';
import type { Batch } from '../act/batch.js';
import { type ClickOptions, withModifiers } from '../act/mouse.js';
import { press } from '../act/press.js';
import { type Element, FIELDS, ITEMS, is, tickStateOf } from '../see/element.js';
import { type BackgroundAim, notOffered } from './aim.js';
import { takesKeys, withKeysIn } from './keys.js';
import { notInBackground, notTaken, requireWindowToWorkIn } from './refusals.js';

function opensMenu({ role, parent }: Element): boolean {
  return role === 'combobox' || (role === 'menuitem' && parent?.role === 'menubar');
}

async function pressControl(batch: Batch, control: Element): Promise<boolean> {
  const { role } = control;
  if (FIELDS.has(role)) return false;
  const isSelected = ITEMS.has(role) && role !== 'menuitem' && !tickStateOf(control);
  // Some lists answer a second request by letting the item go.
  const select = async (): Promise<boolean> => is(control, 'selected') || batch.perform(control, { do: 'select' });
  const isDone = (isSelected && (await select())) || (await batch.perform(control, { do: 'press' }));
  // After a command it is the program that says where the focus is.
  if (isDone) batch.meantFocus = isSelected || tickStateOf(control) ? control : undefined;
  return isDone;
}

/** Some toolkits give their check boxes no action. */
async function pressSpaceOn(batch: Batch, control: Element): Promise<boolean> {
  if (!tickStateOf(control) || !(await takesKeys(batch))) return false;
  await withKeysIn(batch, control, 'key', () => press(batch, 'space'));
  return true;
}

export async function clickInBackground(
  batch: Batch,
  { element, point }: BackgroundAim,
  { button = 'left', clicks = 1, modifiers }: ClickOptions,
): Promise<void> {
  const window = requireWindowToWorkIn(batch.window);
  if (element && opensMenu(element) && !is(element, 'editable')) {
    throw notInBackground("an open list or menu would take the person's keys", 'Use select, with an option.');
  }
  const isPlain = button === 'left' && clicks === 1 && !modifiers?.length;
  if (element && isPlain && (await pressControl(batch, element))) return;
  if (point && (await takesUnnoticed(batch.context, window, 'click'))) {
    batch.meantFocus = undefined;
    return batch.send((job) => withModifiers(job, modifiers, () => click(job, { at: point, button, clicks })), 'click');
  }
  if (!element || !isPlain) throw notTaken(window, 'click');
  if (!(await pressSpaceOn(batch, element))) throw notOffered(batch, element, 'be pressed');
}
