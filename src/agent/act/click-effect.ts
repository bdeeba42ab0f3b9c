/** Reads back what a plain click does to a control that has a state. */
import { closest, type Element, is, isFromOcr, isInPopup, TOGGLES, tickStateOf } from '../see/element.js';
import { type Batch, SURE_EFFECT_MS } from './batch.js';
import { confirmValue, isSelected, selectedBeside } from './choosing/choice.js';
import { afterClick } from './choosing/set-state.js';
import { controlOf, expansionOf } from './choosing/toggle.js';
import { readBack } from './find.js';
import type { StepOutcome } from './outcome.js';
import { pageOf } from './overlay.js';
import { notConfirmed } from './target-errors.js';

/** Not every item shows a selection, so the wait for one is short. */
const SELECTION_MS = 500;
/** A caller who is told that one of these did nothing presses it again. */
const COMMANDS = ['button', 'link', 'menuitem'];
const SELECTABLE = ['option', 'tab', 'treeitem', 'listitem', 'cell', 'row'];

async function confirmToggle(batch: Batch, toggle: Element): Promise<StepOutcome> {
  const before = tickStateOf(toggle);
  if (toggle.role === 'radio' && before === 'checked') return { outcome: 'confirmed', detail: before };
  const now = await afterClick(batch, toggle);
  if (!now) return { outcome: 'sent', detail: 'it has gone, so not read back' };
  if (tickStateOf(now) !== before) return { outcome: 'confirmed', detail: tickStateOf(now) };
  throw notConfirmed(`The ${toggle.role} is still ${before} after the click.`);
}

/** Toolkits also give a state to buttons that are mere commands, or one of a set, so one that stays is no failure. */
async function confirmCommand(batch: Batch, command: Element): Promise<StepOutcome> {
  const effect = await batch.effect(SURE_EFFECT_MS);
  const before = tickStateOf(command);
  if (!before) return effect;
  const folds = command.role === 'button' && expansionOf(command);
  const stateOf = folds ? expansionOf : tickStateOf;
  const isPageToggle = !folds && before === 'unchecked' && pageOf(command);
  const timeoutMs = isPageToggle ? SURE_EFFECT_MS : SELECTION_MS;
  const now = folds
    ? (await readBack(batch, command, (each) => expansionOf(each) !== folds, timeoutMs)).now
    : await afterClick(batch, command, timeoutMs);
  if (!now) return effect;
  if (stateOf(now) !== stateOf(command)) return { outcome: 'confirmed', detail: stateOf(now) };
  if (isPageToggle) throw notConfirmed(`The ${command.role} is still ${before} after the click.`);
  return before === 'checked' ? { ...effect, detail: 'still checked' } : effect;
}

async function confirmSelection(batch: Batch, item: Element, hasModifiers: boolean): Promise<StepOutcome> {
  const effect = await batch.effect();
  const isTaken = (now: Element): boolean => isSelected(now) || (is(now, 'focused') && is(now, 'editable'));
  const changeIn = (now: Element): string | undefined => {
    if (tickStateOf(now) !== tickStateOf(item)) return tickStateOf(now) ?? 'unchecked';
    if (expansionOf(now) !== expansionOf(item)) return expansionOf(now);
    if (!is(item, 'selected')) return isTaken(now) ? 'selected' : undefined;
    return is(now, 'selected') ? undefined : 'no longer selected';
  };
  const mayStay = is(item, 'selected') && !hasModifiers;
  if (mayStay) await batch.settle();
  const wait = (timeoutMs: number) => readBack(batch, item, (each) => mayStay || !!changeIn(each), timeoutMs);
  let { now } = await wait(SELECTION_MS);
  if (!now) return effect;
  // A page's row is often selected by its check box alone, and does something else when it is clicked.
  const isChoice = !pageOf(item) || item.role === 'tab' || item.role === 'option';
  if (!changeIn(now) && !mayStay) {
    const selected = await selectedBeside(batch, item);
    if (selected === 'itself') return { outcome: 'confirmed', detail: 'selected' };
    if (!selected || !isChoice) return effect;
    ({ now } = await wait(SURE_EFFECT_MS));
    if (!now) return effect;
    if (!changeIn(now)) throw notConfirmed(`The ${item.role} was clicked, but another is selected.`, selected.name);
  }
  return { outcome: 'confirmed', detail: changeIn(now) ?? 'selected' };
}

export async function confirmClick(batch: Batch, clicked: Element, hasModifiers: boolean): Promise<StepOutcome> {
  if (isFromOcr(clicked)) return batch.effect();
  const element = controlOf(clicked);
  const { role, name } = element;
  if (TOGGLES.has(role) && tickStateOf(element)) return confirmToggle(batch, element);
  if (COMMANDS.includes(role)) return confirmCommand(batch, element);
  if (!SELECTABLE.includes(role)) return batch.effect();
  const combo = closest(element, 'combobox');
  if (combo && name && !tickStateOf(element)) return confirmValue(batch, combo, name);
  // An icon or a link within a row has a use of its own.
  const isOwn = element === clicked || clicked.role === 'text';
  return isOwn && !isInPopup(element) ? confirmSelection(batch, element, hasModifiers) : batch.effect();
}
