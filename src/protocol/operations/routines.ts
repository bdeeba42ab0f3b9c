import { z } from 'zod';
import * as field from '../fields.js';
import { LIMITS } from '../limits.js';
import { nothing, operation } from '../operation.js';
import { description, Routine, routineName } from '../routine.js';
import { compactText, whichWindow } from './agent.js';

const blanks = z.array(z.string()).describe('The names that `with` must fill');
const outputs = z.array(z.string()).describe('The `as` names of its `read` steps');

const RoutineSummary = z.object({
  name: z.string(),
  description: z.string().optional(),
  title: z.string().optional(),
  blanks,
  outputs,
  steps: z.int().describe('How many it has'),
  error: z.string().optional().describe('Why its file cannot be used'),
});
export type RoutineSummary = z.infer<typeof RoutineSummary>;

export const routineOperations = {
  routines: operation({
    route: 'GET /api/routines',
    summary: 'List the routines, with their descriptions and blanks. `text` also names the secrets',
    needs: 'view',
    input: nothing,
    output: z.object({ routines: z.array(RoutineSummary), text: compactText }),
  }),
  saveRoutine: operation({
    route: 'POST /api/routines',
    summary: 'Save batches that have worked, or given steps, with targets that outlast refs and handles',
    needs: 'control',
    takesFiller: true,
    input: z.strictObject({
      name: routineName,
      last: field.integer(1, LIMITS.steps).optional().describe("How many of this caller's last batches, 1 if absent"),
      steps: Routine.shape.steps.optional().describe('In place of `last`. They may hold blanks'),
      batches: field
        .list(field.integer(1, Number.MAX_SAFE_INTEGER), LIMITS.steps)
        .optional()
        .describe('In place of `last`: the `batch` of each entry of the trace. Needs the session token'),
      params: field.namedTexts.optional().describe('Each of these values becomes a blank of its name'),
      description: description.optional(),
      ...whichWindow,
      preview: field.boolean.default(false).describe('Give the routine, and store nothing'),
    }),
    output: z.object({
      name: z.string(),
      routine: Routine,
      blanks,
      outputs,
      replaced: z.boolean().describe('Whether the name was taken. The earlier file is kept as NAME.json.previous'),
      text: compactText,
    }),
  }),
  routine: operation({
    route: 'GET /api/routines/:name',
    summary: 'One routine, as its file has it',
    needs: 'control',
    input: z.object({ name: routineName }),
    output: z.object({ routine: Routine }),
  }),
  removeRoutine: operation({
    route: 'DELETE /api/routines/:name',
    summary: 'Remove a routine',
    needs: 'control',
    input: z.object({ name: routineName }),
    output: z.object({ removed: z.string() }),
  }),
};
