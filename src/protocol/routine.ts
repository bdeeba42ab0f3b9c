/** The format of a routine, in its file and in requests. */
import { z } from 'zod';
import * as field from './fields.js';
import { LIMITS } from './limits.js';
import type { Step } from './step-types.js';

export const ROUTINE_VERSION = 1;

export type AnyStep = { do: string; [field: string]: unknown };

/** The steps are defined by the records in `agent/steps`, which check the rest. `Step` is generated from them. */
export const steps = field.list(z.looseObject({}) as unknown as z.ZodType<AnyStep, Step>, LIMITS.steps);

/** It becomes a file's name, on any system. */
export const routineName = z
  .string()
  .normalize('NFC')
  .regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N} _-]{0,59}(?<! )$/u, 'must be up to 60 letters, digits, spaces, "-" or "_"')
  .refine((name) => !/^(con|prn|aux|nul|com\d|lpt\d)$/i.test(name), 'is the name of a device on Windows');

export const description = z.string().min(1).max(500).describe('What it does, for whoever lists the routines');

export const Routine = z.strictObject({
  version: field.integer(ROUTINE_VERSION, ROUTINE_VERSION).default(ROUTINE_VERSION),
  name: field.name.optional().describe('What the audit log calls a routine that is sent whole'),
  description: description.optional(),
  title: field.words.optional().describe('Part of the title of the window in which it starts'),
  steps: field.list(z.looseObject({}) as unknown as z.ZodType<AnyStep, AnyStep>, LIMITS.steps),
});
export type Routine = z.output<typeof Routine>;
