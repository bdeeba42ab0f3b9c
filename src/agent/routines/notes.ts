/** Notes what each step of a batch met, while its elements are still at hand. */
import type { WindowInfo } from '../../platform/types.js';
import { toScreenControlError } from '../../protocol/errors.js';
import type { AnyStep } from '../../protocol/routine.js';
import { recordOf } from '../act/all-steps.js';
import type { Batch } from '../act/batch.js';
import { nameOf, type Query } from '../act/find.js';
import { hasTarget, type Target } from '../act/target.js';
import { isDatePart } from '../act/typing/date-parts.js';
import { type Element, is, TYPABLE } from '../see/element.js';
import { rowDataOf } from '../see/row-data.js';
import type { View } from '../see/view-types.js';
import { mapTexts, templateOf } from './blanks.js';
import { durableStep } from './durable-step.js';
import { durableTarget } from './durable-target.js';
import type { DoneStep, FieldKind, KnownWindow, TypedField } from './history.js';

export function knownWindow({ id, title, owner, isDialog }: WindowInfo): KnownWindow {
  return { id, title, owner, isDialog };
}

/** Whether it works in whichever window the batch is in. */
export function usesBatchWindow(step: AnyStep): boolean {
  const closesOwn = step.do === 'close' || (step.condition === 'window_gone' && step.label === undefined);
  return recordOf(step).worksInWindow(step) || (closesOwn && step.hwnd === undefined && step.title === undefined);
}

function kindOf(field: Element): FieldKind | undefined {
  if (is(field, 'password')) return 'password';
  if (!TYPABLE.has(field.role) || field.role === 'terminal' || field.value === undefined || isDatePart(field))
    return undefined;
  if (is(field, 'multiline')) return field.value.trim() === '' ? 'empty lines' : undefined;
  return field.value === '' ? 'empty line' : 'filled line';
}

/** A field that needs its neighbours to be named may be a cell's editor, which is there only for the moment. */
function ownLabelOf(field: Element, { window }: Batch): TypedField['target'] {
  if (field.role !== 'textbox' || !field.reading) return undefined;
  const view: View = { window, elements: [...field.reading], depth: 'tree', truncated: false };
  const { label, role, near } = durableTarget(field, view, { takesRole: true }) ?? {};
  return label !== undefined && near === undefined ? { label: templateOf([label]), role } : undefined;
}

function fieldsOf(batch: Batch, step: AnyStep): TypedField[] {
  const { ofStep } = batch.filled;
  const fields = ofStep.filter(({ id }, index) => id !== ofStep[index - 1]?.id);
  return fields.map((field, index) => ({
    id: field.id,
    name: field.caption ?? field.name,
    kind: kindOf(field),
    target: index > 0 || !hasTarget(step as Target) ? ownLabelOf(field, batch) : undefined,
  }));
}

/** For a row that saving has named, and not the caller. */
function rowTextsOf({ found }: Batch, step: AnyStep): string[] | undefined {
  const element = step.near === undefined ? found.get(nameOf(step as Query))?.element : undefined;
  return element && (step.ref ?? step.nth) !== undefined ? rowDataOf(element)?.own : undefined;
}

function inRoutineForm(step: AnyStep, batch: Batch): Pick<DoneStep, 'step' | 'problem' | 'fields' | 'rowTexts'> {
  try {
    const durable = durableStep(step, { found: batch.found, windows: [...batch.visited, ...batch.windowsBefore] });
    const plain = mapTexts(durable, (text) => templateOf([text]));
    return { step: plain, fields: fieldsOf(batch, step), rowTexts: rowTextsOf(batch, step) };
  } catch (cause) {
    // An error's stack would keep the whole batch alive, with its pixels.
    return { step, problem: toScreenControlError(cause).toBody() };
  }
}

/** `template` is the step as its routine has it, if it came from one. */
export function noteStep(
  batch: Batch,
  step: AnyStep,
  ranIn: WindowInfo | undefined,
  { isFirst, template }: { isFirst: boolean; template: AnyStep | undefined },
): DoneStep {
  return {
    ...(template ? { step: template } : inRoutineForm(step, batch)),
    ranIn: ranIn && usesBatchWindow(step) ? knownWindow(ranIn) : undefined,
    endedIn: batch.window && knownWindow(batch.window),
    wasPlaced: isFirst || step.ref !== undefined,
  };
}
