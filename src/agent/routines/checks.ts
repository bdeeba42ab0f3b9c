/** A routine has no model to read its reply, so what a model would have noticed there is checked here. */
import { ScreenControlError } from '../../protocol/errors.js';
import type { StepResult } from '../../protocol/operations/agent.js';
import type { AnyStep } from '../../protocol/routine.js';
import { quoted } from '../../util/quoted.js';
import { readForm } from '../act/await-cleared.js';
import type { Batch } from '../act/batch.js';
import { type FormReading, fateOf, fateOfForm, givesCommand, showsAsTag } from '../act/filled-fields.js';
import { isDatePart } from '../act/typing/date-parts.js';
import type { Verdict } from '../act/watcher.js';
import { type Element, is, TYPABLE } from '../see/element.js';
import { blanksIn } from './blanks.js';
import { emptiedLabels } from './ending.js';

const called = ({ name }: { name: string }): string => (name ? `The field ${quoted(name, 80)}` : 'A field');

function surprise(message: string, remediation: string): ScreenControlError {
  return new ScreenControlError('EXPECTATION_FAILED', message, { remediation });
}

/** A value must not be added to what an earlier row has left, unless the routine says so. */
export function leftoverCheck(template: AnyStep, batch: Batch): ((field: Element) => void) | undefined {
  if (template.do !== 'type' || template.replace != null || blanksIn(template.text).length === 0) return undefined;
  return (field) => {
    const isOneLine = TYPABLE.has(field.role) && field.role !== 'terminal' && !is(field, 'multiline');
    const isOwn = !batch.filled.areSent && batch.filled.latest.some(({ before }) => before.id === field.id);
    // A mask shows its separators while it is empty.
    if (!isOneLine || isOwn || isDatePart(field) || !/[\p{L}\p{N}]/u.test(field.value ?? '')) return;
    const message = `${called(field)} already holds ${quoted(field.value ?? '', 80)}, so nothing was typed in it.`;
    throw surprise(message, 'Give the step "replace":true, or "replace":false to add to what is there.');
  };
}

/** A form that is slow to clear after one row would otherwise send the next with its first fields empty. */
export async function requireStillFilled(batch: Batch, step: AnyStep): Promise<void> {
  const { latest, areSent } = batch.filled;
  if (areSent || latest.length === 0 || !givesCommand(step)) return;
  const now = await readForm(batch);
  const emptied = latest.filter((each) => fateOf(each, now) === 'emptied');
  if (emptied.length === 0) return;
  const { elements } = await batch.view('tree');
  const lost = emptied.find(({ text }) => !showsAsTag(text, elements));
  if (!lost) return;
  throw surprise(
    `${called(lost.before)} has lost what was typed in it, so this step was not done.`,
    'If the program was still busy with the run before, end the routine with {"do":"wait","condition":"cleared"}.',
  );
}

/** For a run in which no step has failed. A `wait` after its last command is the routine's own check. */
export function judgeEnd(batch: Batch, steps: readonly AnyStep[], results: StepResult[], form: FormReading): Verdict {
  const { latest, areSent } = batch.filled;
  if (!areSent) return {};
  const fate = fateOfForm(latest, form);
  const emptied = emptiedLabels(latest, (field) => fateOf(field, form));
  if (fate !== 'kept') return { form: fate, ...(emptied.length > 0 && { emptied }) };
  const index = steps.findLastIndex(givesCommand);
  const invalid = form.fields?.filter(({ states }) => states.includes('invalid')) ?? [];
  const refused = latest.find(({ before }) => invalid.some(({ id }) => id === before.id));
  if (!refused || steps.slice(index).some((step) => step.do === 'wait')) return { form: 'kept' };
  const error = surprise(`${called(refused.before)} is marked as invalid.`, 'Correct its value.');
  results[index] = { do: steps[index]?.do as string, outcome: 'failed', detail: error.message };
  for (const [later, step] of steps.entries()) {
    // What it has read was left by an earlier run.
    if (later > index && step.do === 'read') results[later] = { do: step.do, outcome: 'skipped' };
  }
  return { form: 'kept', stop: { index, error } };
}
