/** Background keys go to the control that has the focus within its window, which a tree's actions do not move. */
import { takesUnnoticed } from '../../desktop/beside-person.js';
import { backgroundKindOf } from '../../desktop/window-input.js';
import { modifierOf, parseChord } from '../../input/key-names.js';
import type { Key } from '../../platform/keys.js';
import type { BackgroundKind } from '../../platform/types.js';
import type { Batch } from '../act/batch.js';
import { readBack } from '../act/find.js';
import { press } from '../act/press.js';
import { caretToEnd, focusedNow } from '../act/typing/focus-field.js';
import { type Element, is, isOrIsIn, TYPABLE } from '../see/element.js';
import { notOffered } from './aim.js';

const FOCUS_MS = 3000;
/** How long a window may take to show that it has got a keyboard. */
const WAKE_MS = 500;
const MOST_TABS = 40;
/** With Ctrl or Cmd these edit the focused control. Other shortcuts are the window's. */
const EDITING_KEY = /^((Key)?[avyz]|Arrow\w+|Home|End|Backspace|Delete|Enter|Space)$/i;

/** In these, Tab would be typed or would move a selection. */
const keepsTab = (element: Element): boolean => is(element, 'multiline') || ['terminal', 'cell'].includes(element.role);

/** Presses Tab towards the element, as a person without a mouse would. */
async function tabTo(batch: Batch, target: Element): Promise<Element | undefined> {
  const visited = new Set<string>();
  let now = await focusedNow(batch);
  const ids = (await batch.view('tree')).elements.map(({ id }) => id);
  const keys = now && ids.indexOf(target.id) < ids.indexOf(now.id) ? 'shift+tab' : 'tab';
  while (now && !isOrIsIn(now, target)) {
    if (keepsTab(now) || visited.has(now.id) || visited.size === MOST_TABS) return undefined;
    visited.add(now.id);
    await press(batch, keys);
    await readBack(batch, now, (each) => !is(each, 'focused'), WAKE_MS);
    now = await focusedNow(batch);
  }
  return now;
}

/** Gives what now takes the keys, which may be a part of the element. */
async function focusWithinWindow(batch: Batch, element: Element): Promise<{ focused: Element; hasMoved: boolean }> {
  const before = await batch.until(WAKE_MS, () => focusedNow(batch));
  if (before && isOrIsIn(before, element)) return { focused: before, hasMoved: false };
  const agreed = await batch.perform(element, { do: 'focus' });
  const asked = agreed ? await readBack(batch, element, (now) => is(now, 'focused'), FOCUS_MS) : undefined;
  const focused = asked?.isRight ? asked.now : await tabTo(batch, element);
  if (!focused) throw notOffered(batch, element, 'be given the keys');
  return { focused, hasMoved: true };
}

/** Runs `work` with the window's keys going to `element`, and the caret at the end of a field that did not have it. */
export function withKeysIn<T>(
  batch: Batch,
  element: Element | undefined,
  kind: BackgroundKind,
  work: (focused: Element | undefined) => Promise<T>,
): Promise<T> {
  return batch.withJob(kind, async () => {
    if (!element) return work(undefined);
    const { focused, hasMoved } = await focusWithinWindow(batch, element);
    batch.meantFocus = undefined;
    if (hasMoved && TYPABLE.has(focused.role) && focused.role !== 'combobox') await caretToEnd(batch, focused);
    return work(focused);
  });
}

export async function takesKeys({ context, window }: Batch): Promise<boolean> {
  return window !== undefined && takesUnnoticed(context, window, 'key');
}

/** Enter in a field of one line, by the tree where it offers that. */
export async function confirmField(batch: Batch, field: Element | undefined): Promise<boolean> {
  return field?.role === 'textbox' && !is(field, 'multiline') && batch.perform(field, { do: 'confirm' });
}

function isForFocusedControl(chord: Key[]): boolean {
  const key = chord.at(-1) as Key;
  const isShortcut = chord.some((each) => ![undefined, 'shift'].includes(modifierOf(each)));
  return isShortcut ? EDITING_KEY.test(key) : !/^(F\d+|Escape)$/.test(key);
}

/** Runs a step that presses `keys`, so that they go where they would after the same steps in front. */
export function withKeysAimed<T>(batch: Batch, keys: string | string[], work: () => Promise<T>): Promise<T> {
  const chord = parseChord(keys);
  return withKeysIn(batch, isForFocusedControl(chord) ? batch.meantFocus : undefined, backgroundKindOf(chord), work);
}
