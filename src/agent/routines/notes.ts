/** Notes what each step of a batch met, while its elements are still at hand. */
import type { WindowInfo } from '../../platform/types.js';
import { toScreenControlError } from '../../protocol/errors.js';
import type { AnyStep } from '../../protocol/routine.js';
import { recordOf } from '../act/all-steps.js';
import type { Batch } from '../act/batch.js';
import { type Element, is, TYPABLE } from '../see/element.js';
import { mapTexts, templateOf } from './blanks.js';
import { durableStep } from './durable-step.js';
import type { DoneStep, FieldKind, KnownWindow } from './history.js';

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
  if (!TYPABLE.has(field.role) || field.role === 'terminal' || field.value === undefined) return undefined;
  if (is(field, 'multiline')) return field.value.trim() === '' ? 'empty lines' : undefined;
  return field.value === '' ? 'empty line' : 'filled line';
}

/** Text that passed through several fields is told of only if one was a password. */
function fieldOf({ filled }: Batch): DoneStep['field'] {
  const fields = [...new Map(filled.ofStep.map((each) => [each.id, each])).values()];
  const field = fields.find((each) => is(each, 'password')) ?? (fields.length === 1 ? fields[0] : undefined);
  const kind = field && kindOf(field);
  return field && kind && { id: field.id, kind, name: field.caption ?? field.name };
}

function inRoutineForm(step: AnyStep, batch: Batch): Pick<DoneStep, 'step' | 'problem'> {
  try {
    const durable = durableStep(step, { found: batch.found, windows: [...batch.visited, ...batch.windowsBefore] });
    return { step: mapTexts(durable, (text) => templateOf([text])) };
  } catch (cause) {
    return { step, problem: toScreenControlError(cause) };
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
    ...(template ? { step: template } : { ...inRoutineForm(step, batch), field: fieldOf(batch) }),
    ranIn: ranIn && usesBatchWindow(step) ? knownWindow(ranIn) : undefined,
    endedIn: batch.window && knownWindow(batch.window),
    wasPlaced: isFirst || step.ref !== undefined,
  };
}
