import type { z } from 'zod';
import type { AgentContext } from '../context.js';
import type { Batch } from './batch.js';
import type { StepOutcome } from './outcome.js';

/** What the audit log says of a field. Whatever may hold a user's text must not be logged by `value`. */
export type AuditForm = 'value' | 'length' | 'keys' | 'site' | 'presence';

/** A step's fields once they have been checked, with their defaults. */
export type StepOf<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

/**
 * All that there is to one kind of step. Validation, the MCP tool, OpenAPI, the reference and the SDKs' types derive
 * from it.
 */
export interface StepRecord<Shape extends z.ZodRawShape = z.ZodRawShape> {
  /** What callers write as `do`. */
  name: string;
  /** For the reference: what it does. */
  summary: string;
  /** For the reference: what `run` reads back before it says `confirmed`. */
  checkSummary: string;
  /** Its fields in the MCP tool's description. Every model reads this line in every conversation, so keep it short. */
  help: string;
  /** MCP lists all steps' fields in one flat object, so a name that another step has must have the same type here. */
  fields: Shape;
  /** The fields that the audit log may mention, and how. It says nothing of the others. */
  audit: { [Name in keyof Shape]?: AuditForm };
  /** Whether it works in the batch's window, which is then read first so that the reply can tell what changed. */
  worksInWindow(step: StepOf<Shape>): boolean;
  /** Whether it first moves to a dialog that the last step opened, or back from one. By default `worksInWindow`. */
  followsDialogs?(step: StepOf<Shape>): boolean;
  /** Whether it gives a command. A dialog that comes after any other step is a surprise, and stops the batch. */
  mayOpenDialog?(step: StepOf<Shape>): boolean;
  /** Whether it may go on with a run of fields. It must then end that run itself if it does not. */
  mayJoinFieldRun?(step: StepOf<Shape>): boolean;
  /** Set if it only watches. It then neither waits for the person to be still, nor stops when they act. */
  onlyWatches?: true;
  /** Throws for fields that do not go together. It needs no desktop, so it runs before the batch is queued. */
  checkFields?(step: StepOf<Shape>): void;
  /** Throws for a mistake that `fields` cannot express. It runs before the batch's first step, and sends no input. */
  validate?(step: StepOf<Shape>, context: AgentContext): unknown;
  /** Does the step and checks its effect. It says `confirmed` only for what it has read back, and throws to fail. */
  run(batch: Batch, step: StepOf<Shape>): Promise<StepOutcome>;
  /** Why it could never leave the person's pointer, focus and clipboard alone. A background batch is then refused. */
  whyNotInBackground?(step: StepOf<Shape>, context: AgentContext): string | undefined;
  /** In place of `run` in a background batch. Without it `run` is used, and fails if it asks for the real devices. */
  runInBackground?(batch: Batch, step: StepOf<Shape>): Promise<StepOutcome>;
}

/** Gives a record's functions the types of its fields. */
export function defineStep<Shape extends z.ZodRawShape>(record: StepRecord<Shape>): StepRecord<Shape> {
  return record;
}
