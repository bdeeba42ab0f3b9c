/** Writes docs/api.md from the protocol and the steps' records. */
import { STEPS } from '../../src/agent/act/all-steps.js';
import { TARGET_FIELDS } from '../../src/agent/act/target.js';
import { fieldsOf, operationsOf, replySchema, requestSchema, type Schema, stepSchemas } from '../../src/api/schemas.js';
import { type NamedOperation, ROUTES } from '../../src/protocol/index.js';

const INTRODUCTION = `# API reference

This page is generated from the source, as \`/api/openapi.json\` is. [REST](rest.md) has the conventions and examples.
A GET takes its fields in the query, and a POST in a JSON body. \`:name\` in a path is a field too.
Required fields are in bold. Every JSON reply also has
\`ok\`, and \`?\` marks a field that a reply may lack.

\`GET /token\` needs no credential, and gives the session token to a local program of the same user.
[\`GET /health\`](metrics.md#health) needs none either, and succeeds only while the desktop answers.`;

const NEEDS = {
  view: 'Any credential',
  control: 'A control key or the session token',
  session: 'The session token only',
};
const code = (text: unknown) => `\`${text}\``;

function kindOf(schema: Schema): string {
  if (schema.enum) return schema.enum.map(code).join(', ');
  if (schema.anyOf?.[0]?.properties?.do) return '[steps](#steps)';
  if (schema.anyOf) return schema.anyOf.map(kindOf).join(' or ');
  if (Array.isArray(schema.type)) return schema.type.map((type) => kindOf({ ...schema, type })).join(' or ');
  if (schema.type === 'array') return schema.items ? `array of ${kindOf(schema.items as Schema)}` : 'array';
  const { minimum = Number.NEGATIVE_INFINITY, maximum = Number.POSITIVE_INFINITY } = schema;
  return maximum - minimum < 100_000 ? `${schema.type}, ${minimum} to ${maximum}` : String(schema.type ?? 'any');
}

function fieldRows(schema: Schema, prefix = ''): string[] {
  return fieldsOf(schema).flatMap(([name, field]) => {
    if (field.const !== undefined) return [];
    const label = schema.required?.includes(name) ? `**${code(prefix + name)}**` : code(prefix + name);
    const fallback = field.default === undefined ? '' : code(JSON.stringify(field.default));
    const row = `| ${label} | ${kindOf(field)} | ${fallback} | ${field.description ?? ''} |`;
    return [row, ...(field.items ? fieldRows(field.items as Schema, `${name}[].`) : [])];
  });
}

function fieldTable(schema: Schema): string[] {
  const rows = fieldRows(schema);
  return rows.length > 0
    ? [['| Field | Type | Default | Meaning |', '| --- | --- | --- | --- |', ...rows].join('\n')]
    : [];
}

function shapeOf(schema: Schema): string {
  const inner = schema.anyOf?.[0] ?? schema;
  if (inner.items) return shapeOf(inner.items as Schema) && `[${shapeOf(inner.items as Schema)}]`;
  const members = fieldsOf(inner)
    .filter(([name]) => name !== 'ok')
    .map(
      ([name, field]) =>
        `${name}${inner.required?.includes(name) ? '' : '?'}${shapeOf(field) && `: ${shapeOf(field)}`}`,
    );
  return members.length > 0 ? `{${members.join(', ')}}` : '';
}

function describeOperation(operation: NamedOperation): string[] {
  const { action, isDefault, summary, media } = operation;

  const replies = [media, shapeOf(replySchema(operation))].filter(Boolean).map(code);
  return [
    ...(action ? [`### ${code(`action: "${action}"`)}${isDefault ? ' (the default)' : ''}`] : []),
    `${summary}.`,
    ...fieldTable(requestSchema(operation)),
    ...(replies.length > 0 ? [`Reply: ${replies.join(', or ')}`] : []),
  ];
}

const TARGET = Object.keys(TARGET_FIELDS);
const takesTarget = (step: Schema): boolean => TARGET.every((name) => step.properties?.[name]);

function withFields(schema: Schema, isKept: (name: string) => boolean): Schema {
  return { ...schema, properties: Object.fromEntries(fieldsOf(schema).filter(([name]) => isKept(name))) };
}

function stepSections(): string[] {
  const schemas = stepSchemas();
  const steps = STEPS.flatMap(({ name, summary, checkSummary }, index) => {
    const schema = schemas[index] as Schema;
    return [
      `### ${code(name)}`,
      takesTarget(schema) ? `${summary} It takes the [target fields](#target-fields).` : summary,
      `What it checks: ${checkSummary}`,
      ...fieldTable(withFields(schema, (field) => !takesTarget(schema) || !TARGET.includes(field))),
    ];
  });
  return [
    '## Steps',
    'Each step of `POST /api/act` names its kind in `do`. [Steps](steps.md) shows how to use them.',
    '### Target fields',
    'A target is a `ref`, a `label`, or a point given as `x`, `y` and `frame`.',
    ...fieldTable(withFields(schemas.find(takesTarget) as Schema, (field) => TARGET.includes(field))),
    ...steps,
  ];
}

export function apiReference(): string {
  const routes = [...ROUTES.keys()].flatMap((route) => {
    const operations = operationsOf(route);
    return [
      `## ${route}`,
      `_${NEEDS[(operations[0] as NamedOperation).needs]}._`,
      ...operations.flatMap(describeOperation),
    ];
  });
  return `${[INTRODUCTION, ...routes, ...stepSections()].join('\n\n')}\n`;
}
