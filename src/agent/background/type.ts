/** Types through the tree where a field offers that, and otherwise with background keys. */

import { toScreenControlError } from '../../protocol/errors.js';
import { withLineFeeds } from '../../util/line-feeds.js';
import type { Batch } from '../act/batch.js';
import { type StepOutcome, withDetail } from '../act/outcome.js';
import { hasTarget, type Target } from '../act/target.js';
import { partsOf } from '../act/typing/date-parts.js';
import { FieldFiller, type TextToType } from '../act/typing/field-filler.js';
import { caretToEnd, requireTakesText } from '../act/typing/focus-field.js';
import { confirmText, whyUnreadable } from '../act/typing/text-read-back.js';
import { typeIntoParts } from '../act/typing/type-into.js';
import { asWritten, FLATTENED, hasInertBreaks, onOneLine, takesLines } from '../act/typing/value-breaks.js';
import { type Element, is, isInside, TYPABLE } from '../see/element.js';
import { aimInBackground, notOffered } from './aim.js';
import { confirmField, takesKeys, withKeysIn } from './keys.js';
import { notInBackground } from './refusals.js';

type Step = Target & TextToType;

/** False if the field offers no way, and so is as it was. */
async function write(batch: Batch, field: Element, text: string, replace: boolean): Promise<boolean> {
  const whole = replace ? text : field.value === undefined ? undefined : field.value + text;
  if (field.role === 'spinbutton' && whole?.trim() && Number.isFinite(Number(whole))) {
    // Its text alone would not become its value until it lost the focus.
    if (await batch.perform(field, { do: 'setNumber', number: Number(whole) })) return true;
  }
  if (field.role === 'terminal') return false;
  if (!replace && (await batch.perform(field, { do: 'appendText', text }))) return true;
  // To set a document's text anew would lose its formatting.
  const keepsAll = replace || field.value === '' || (!is(field, 'multiline') && !whyUnreadable(field));
  return keepsAll && whole !== undefined && batch.perform(field, { do: 'setText', text: whole });
}

async function byKeys(batch: Batch, field: Element | undefined, step: Step): Promise<StepOutcome> {
  if (field && !(await takesKeys(batch))) throw notOffered(batch, field, 'take this text');
  return withKeysIn(batch, field, 'text', async (focused) => {
    const appends = hasTarget(step) && !step.replace;
    if (focused && appends) await caretToEnd(batch, focused);
    return new FieldFiller(batch, step).run(focused, appends);
  });
}

async function typeIntoField(batch: Batch, field: Element, step: Step): Promise<StepOutcome> {
  const text = withLineFeeds(step.text);
  const first = is(field, 'multiline') ? text : (text.split(/[\n\t]/)[0] as string);
  const own = takesLines(field) ? asWritten(first) : onOneLine(first);
  const rest = text.slice(first.length);
  const writes = own !== '' || step.replace;
  if (writes) batch.filled.note(field, own);
  if (writes && !(await write(batch, field, own, step.replace))) return byKeys(batch, field, step);
  batch.meantFocus = field;
  const unreadable = writes ? whyUnreadable(field) : 'not read back';
  const read: StepOutcome = unreadable
    ? { outcome: 'sent', detail: unreadable }
    : await confirmText(batch, { field, text: own, replace: step.replace });
  const done = withDetail(read, hasInertBreaks(first) && !takesLines(field) ? FLATTENED : undefined);
  if (rest === '' || (rest === '\n' && (await confirmField(batch, field)))) return done;
  const more = await byKeys(batch, field, { text: rest, replace: false, method: step.method }).catch((cause) => {
    const error = toScreenControlError(cause);
    throw error.with({ details: { sent: [...own].length + Number(error.details.sent ?? 0) } });
  });
  return done.outcome === 'confirmed' && /[^\n\t]/.test(rest) ? more : done;
}

/** A combo box that can be typed in may hold a text field, which then takes the text. */
export async function textPartOf(batch: Batch, element: Element): Promise<Element> {
  if (element.role !== 'combobox') return element;
  const { elements } = await batch.view('tree');
  return (
    elements.find((each) => each.role === 'textbox' && !is(each, 'readonly') && isInside(each, element)) ?? element
  );
}

export async function typeInBackground(batch: Batch, step: Step): Promise<StepOutcome> {
  const meant = batch.meantFocus;
  if (!hasTarget(step)) {
    const field = meant && (await batch.view('tree')).elements.find(({ id }) => id === meant.id);
    return field && TYPABLE.has(field.role) ? typeIntoField(batch, field, step) : byKeys(batch, meant, step);
  }
  const { element, detail } = await aimInBackground(batch, step, { prefers: ({ role }) => TYPABLE.has(role) });
  const parts = element ? partsOf(element, (await batch.view('tree')).elements) : [];
  if (parts.length > 0) {
    const done = await typeIntoParts(batch, parts, step, (part, work) => withKeysIn(batch, part, 'text', work));
    return withDetail(done, detail);
  }
  if (element) requireTakesText(batch, element);
  if (!element || !TYPABLE.has(element.role)) {
    throw notInBackground(
      'the target is not a field of the accessibility tree, so only a click could put the caret there',
    );
  }
  return withDetail(await typeIntoField(batch, await textPartOf(batch, element), step), detail);
}
