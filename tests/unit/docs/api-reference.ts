/** Writes docs/api.md from the protocol. */
import type { z } from 'zod';
import { replySchema, requestSchema } from '../../../src/api/openapi.js';
import { type NamedOperation, ROUTES } from '../../../src/protocol/index.js';

type Schema = z.core.JSONSchema.JSONSchema;

const INTRODUCTION = `# API reference

Generated from \`src/protocol\`, as \`/api/openapi.json\` is. [REST](rest.md) has the conventions and examples. A GET takes
its fields in the query, a POST in a JSON body. Required fields are in bold. Every JSON reply also has \`ok\`, and \`?\` marks
a field that it may lack.

\`GET /token\` needs no credential, and gives the session token to a local program of the same user.`;

const NEEDS = {
  view: 'Any credential',
  control: 'A control key or the session token',
  session: 'The session token only',
};
const code = (text: unknown) => `\`${text}\``;
const membersOf = (schema: Schema) => Object.entries(schema.properties ?? {}) as [string, Schema][];

function kindOf(schema: Schema): string {
  if (schema.enum) return schema.enum.map(code).join(', ');
  if (schema.anyOf) return schema.anyOf.map(kindOf).join(' or ');
  if (schema.type === 'array') return schema.items ? `array of ${kindOf(schema.items as Schema)}` : 'array';
  const { minimum = Number.NEGATIVE_INFINITY, maximum = Number.POSITIVE_INFINITY } = schema;
  return maximum - minimum < 100_000 ? `${schema.type}, ${minimum} to ${maximum}` : String(schema.type ?? 'any');
}

function fieldRows(schema: Schema, prefix = ''): string[] {
  return membersOf(schema).flatMap(([name, field]) => {
    if (field.const !== undefined) return [];
    const label = schema.required?.includes(name) ? `**${code(prefix + name)}**` : code(prefix + name);
    const fallback = field.default === undefined ? '' : code(JSON.stringify(field.default));
    const row = `| ${label} | ${kindOf(field)} | ${fallback} | ${field.description ?? ''} |`;
    return [row, ...(field.items ? fieldRows(field.items as Schema, `${name}[].`) : [])];
  });
}

function shapeOf(schema: Schema): string {
  const inner = schema.anyOf?.[0] ?? schema;
  if (inner.items) return shapeOf(inner.items as Schema) && `[${shapeOf(inner.items as Schema)}]`;
  const members = membersOf(inner)
    .filter(([name]) => name !== 'ok')
    .map(
      ([name, field]) =>
        `${name}${inner.required?.includes(name) ? '' : '?'}${shapeOf(field) && `: ${shapeOf(field)}`}`,
    );
  return members.length > 0 ? `{${members.join(', ')}}` : '';
}

function describeOperation(operation: NamedOperation): string[] {
  const { action, isDefault, summary, media } = operation;
  const rows = fieldRows(requestSchema(operation));
  const replies = [media, shapeOf(replySchema(operation))].filter(Boolean).map(code);
  return [
    ...(action ? [`### ${code(`action: "${action}"`)}${isDefault ? ' (the default)' : ''}`] : []),
    `${summary}.`,
    ...(rows.length > 0
      ? [['| Field | Type | Default | Meaning |', '| --- | --- | --- | --- |', ...rows].join('\n')]
      : []),
    ...(replies.length > 0 ? [`Reply: ${replies.join(', or ')}`] : []),
  ];
}

export function apiReference(): string {
  const sections = [...ROUTES].flatMap(([route, operations]) => [
    `## ${route}`,
    `_${NEEDS[(operations[0] as NamedOperation).needs]}._`,
    ...operations.flatMap(describeOperation),
  ]);
  return `${[INTRODUCTION, ...sections].join('\n\n')}\n`;
}
