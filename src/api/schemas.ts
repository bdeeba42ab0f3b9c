/** The operations as JSON Schema, from which OpenAPI, the MCP tools, the reference and the Python types are made. */

import { z } from 'zod';
import { STEP_NAMES, STEPS } from '../agent/act/all-steps.js';
import type { NamedOperation } from '../protocol/index.js';
import { OPERATIONS, ROUTES } from '../protocol/index.js';
import { LIMITS } from '../protocol/limits.js';
import type { Route } from '../protocol/operation.js';
import { StepResult } from '../protocol/operations/agent.js';

export type Schema = z.core.JSONSchema.JSONSchema;

const StepUnion = z.union(
  STEPS.map(({ name, summary, fields }) => z.strictObject({ do: z.literal(name), ...fields }).describe(summary)),
);

/** The protocol says only that `act` takes steps. Their records say which. */
function withSteps(operation: NamedOperation): NamedOperation {
  if (operation.name !== 'act') return operation;
  const { input, output } = OPERATIONS.act;
  return {
    ...operation,
    input: input.extend({
      steps: z
        .array(StepUnion)
        .max(LIMITS.steps)
        .optional()
        .describe(input.shape.steps.description as string),
    }),
    output: output.extend({ steps: z.array(StepResult.extend({ do: z.enum(STEP_NAMES) })) }),
  };
}

export function operationsOf(route: Route): NamedOperation[] {
  return (ROUTES.get(route) ?? []).map(withSteps);
}

/** Zod overlooks whether a field is required, and its default, if it has a loose form such as a number given as text. */
function markAbsentFields({ zodSchema, jsonSchema }: { zodSchema: z.core.$ZodType; jsonSchema: Schema }): void {
  if (!(zodSchema instanceof z.ZodObject)) return;
  jsonSchema.required = [];
  for (const [name, field] of fieldsOf(jsonSchema)) {
    const ifAbsent = zodSchema.shape[name].safeParse(undefined);
    if (!ifAbsent.success) jsonSchema.required.push(name);
    else if (ifAbsent.data !== undefined) field.default = ifAbsent.data;
  }
}

function toSchema(type: z.ZodObject, io: 'input' | 'output'): Schema {
  const override = io === 'input' ? markAbsentFields : undefined;
  const { $schema: _dialect, ...schema } = z.toJSONSchema(type, { io, unrepresentable: 'any', override });
  return schema;
}

export function requestSchema({ input, action, isDefault, summary }: NamedOperation): Schema {
  const schema = toSchema(input, 'input');
  if (!action) return schema;
  const { required = [] } = schema;
  return {
    ...schema,
    description: summary,
    properties: { action: { const: action }, ...schema.properties },
    required: isDefault ? required : ['action', ...required],
  };
}

export function replySchema({ output }: NamedOperation): Schema {
  // Later releases may add fields to a reply.
  const { additionalProperties: _closed, ...schema } = toSchema(output, 'output');
  return { ...schema, properties: { ok: { const: true }, ...schema.properties } };
}

/** One for each kind of step, with its name as the constant `do`. */
export function stepSchemas(): Schema[] {
  return StepUnion.options.map((step) => toSchema(step, 'input'));
}

export function fieldsOf(schema: Schema): [name: string, field: Schema][] {
  return Object.entries(schema.properties ?? {}) as [string, Schema][];
}
