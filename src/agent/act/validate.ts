/** Checks every step before the first one runs, so that a mistake in the last leaves nothing half done. */

import { z } from 'zod';
import { invalidArgument, type ScreenControlError, toScreenControlError } from '../../protocol/errors.js';
import * as field from '../../protocol/fields.js';
import { withoutFiller } from '../../protocol/filler.js';
import { parseInput } from '../../protocol/operation.js';
import type { AnyStep } from '../../protocol/operations/agent.js';
import { notInBackground } from '../background/refusals.js';
import type { AgentContext } from '../context.js';
import { recordOf, STEP_NAMES, STEPS } from './all-steps.js';

const StepName = z.object({ do: field.choice(STEP_NAMES) });
/** Made once, as Zod compiles a schema on its first use. */
const SCHEMAS = new Map(STEPS.map(({ name, fields }) => [name, z.object(fields)]));
const SHAPES = STEPS.map(({ fields }) => fields);

/** `lead` says what came of the request. */
export function mistakeInStep(index: number, cause: unknown, lead = 'No step was run.'): ScreenControlError {
  const error = toScreenControlError(cause);
  const { field: name } = error.details;
  return error.with({
    message: `${lead} Step ${index + 1}: ${error.message}`,
    details: name ? { field: `steps[${index}].${name}` } : {},
  });
}

export function parseStep(step: AnyStep): AnyStep {
  const name = parseInput(StepName, { do: step.do }).do;
  const schema = SCHEMAS.get(name) as z.ZodObject;
  const known = Object.keys(schema.shape);
  const meant = withoutFiller(step, schema.shape, SHAPES);
  const stray = Object.keys(meant).find((each) => each !== 'do' && !known.includes(each));
  if (stray) throw invalidArgument(stray.slice(0, 80), `is not a field of ${name}`, `It takes: ${known.join(', ')}.`);
  const parsed = { do: name, ...parseInput(schema, meant) };
  recordOf(parsed).checkFields?.(parsed);
  return parsed;
}

/** Checks each step against the fields of its record. This needs no desktop, so it is done before the batch is queued. */
export function parseSteps(steps: readonly AnyStep[]): AnyStep[] {
  if (steps.length === 0) throw invalidArgument('steps', 'is empty');
  return steps.map((step, index) => {
    try {
      return parseStep(step);
    } catch (cause) {
      throw mistakeInStep(index, cause);
    }
  });
}

/** Checks what depends on the moment, such as refs, frames and held keys. */
export async function validateSteps(steps: readonly AnyStep[], context: AgentContext): Promise<void> {
  for (const [index, step] of steps.entries()) {
    try {
      const record = recordOf(step);
      await record.validate?.(step, context);
      const why = context.isBackground ? record.whyNotInBackground?.(step, context) : undefined;
      if (why) throw notInBackground(why);
    } catch (cause) {
      throw mistakeInStep(index, cause);
    }
  }
}
