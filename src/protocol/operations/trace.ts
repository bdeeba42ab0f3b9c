import { z } from 'zod';
import * as field from '../fields.js';
import { nothing, operation } from '../operation.js';
import { AuditEntry } from './access.js';
import { StepResult } from './agent.js';

const pictureId = z.string().describe('For /api/trace/picture');

const TraceEffect = z.object({
  before: pictureId.optional(),
  after: pictureId.optional(),
  marks: z
    .array(z.array(z.number()))
    .optional()
    .describe('Where the pointer pressed or scrolled on `before`, from 0 to 1 across and down'),
  changes: z.array(z.string()).optional(),
});
export type TraceEffect = z.infer<typeof TraceEffect>;

const TraceStep = TraceEffect.extend({
  do: z.string(),
  target: z.string().describe('Its label and the like. It has the length of any typed text, never the text'),
  window: z.string().optional(),
  outcome: z.enum([...StepResult.shape.outcome.options, 'running']),
  result: z.string().describe('The outcome in words, with what was read back'),
});
export type TraceStep = z.infer<typeof TraceStep>;

const TraceEntry = AuditEntry.extend({
  ...TraceEffect.shape,
  who: z.string(),
  what: z.string(),
  particulars: z.string().optional(),
  window: z.string().optional().describe('The title that the window had then'),
  reason: z.string().optional().describe('Why it was refused or failed'),
  steps: z.array(TraceStep).optional(),
  batch: z.int().optional().describe('Its number for `batches` of POST /api/routines, if it can be saved'),
});
export type TraceEntry = z.infer<typeof TraceEntry>;

export function pictureIdsOf(entry: TraceEntry): string[] {
  return [entry, ...(entry.steps ?? [])].flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
}

/** The data of a `trace` event. */
export interface TraceNews {
  entries: TraceEntry[];
  kept: number[];
  /** The request that is sending input now. It has no place in the audit log yet, so its `seq` is 0. */
  running?: TraceEntry | undefined;
}

export const traceOperations = {
  trace: operation({
    route: 'GET /api/trace',
    summary: 'What was done lately, oldest first: entries of the audit log in words, with steps, titles and pictures',
    needs: 'session',
    input: nothing,
    output: z.object({ entries: z.array(TraceEntry) }),
  }),
  tracePicture: operation({
    route: 'GET /api/trace/picture',
    summary: 'A picture of the trace, as long as it is kept',
    needs: 'session',
    input: z.object({ id: field.name }),
    output: nothing,
    media: 'image/jpeg',
  }),
};
