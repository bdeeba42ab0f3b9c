/** Writes the Python SDK's types from the protocol and the steps' records. */
import { isDeepStrictEqual } from 'node:util';
import { fieldsOf, operationsOf, replySchema, requestSchema, type Schema, stepSchemas } from '../../src/api/schemas.js';
import type { NamedOperation } from '../../src/protocol/index.js';
import type { Route } from '../../src/protocol/operation.js';

const PREAMBLE = `# Written by \`npm run generate\` from the server's schemas. Do not edit.
"""The shapes of steps and replies. At run time they are plain dictionaries."""

from collections.abc import Sequence
from typing import Any, Literal, TypedDict

Reply = dict[str, Any]
Region = Sequence[int] | str
"""x, y, width and height in desktop pixels."""
`;

const SIMPLE_TYPES: Record<string, string> = {
  string: 'str',
  integer: 'int',
  number: 'float',
  boolean: 'bool',
  null: 'None',
};

const fieldOf = (schema: Schema, name: string): Schema => schema.properties?.[name] as Schema;

function replyOf(route: Route): Schema {
  const reply = replySchema(operationsOf(route)[0] as NamedOperation);
  return { ...reply, required: ['ok', ...(reply.required ?? [])] };
}

function requestField(route: Route, name: string): Schema {
  return operationsOf(route)
    .map((operation) => requestSchema(operation).properties?.[name])
    .find(Boolean) as Schema;
}

const itemsOf = (route: Route, name: string): Schema => fieldOf(replyOf(route), name).items as Schema;

const CHOICES: Record<string, Schema> = {
  Button: requestField('POST /api/mouse', 'button'),
  TypingMethod: requestField('POST /api/key', 'method'),
  PostMode: requestField('POST /api/window/post', 'mode'),
};

/** Each comes before those that hold it. An object that has no name here is a plain `Reply`. */
const REPLIES: Record<string, Schema> = {
  Window: itemsOf('GET /api/windows', 'windows'),
  OcrItem: itemsOf('POST /api/ocr', 'items'),
  OcrReply: replyOf('POST /api/ocr'),
  SeenWindow: itemsOf('POST /api/look', 'windows'),
  Element: itemsOf('POST /api/look', 'elements'),
  LookReply: replyOf('POST /api/look'),
  StepResult: itemsOf('POST /api/act', 'steps'),
  ActReply: replyOf('POST /api/act'),
};

function nameOfObject({ properties }: Schema): string {
  return Object.keys(REPLIES).find((name) => isDeepStrictEqual(REPLIES[name]?.properties, properties)) ?? 'Reply';
}

function typeOf(schema: Schema): string {
  if (schema.const === true) return 'bool';
  const choices = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (choices) return `Literal[${choices.map((choice) => JSON.stringify(choice)).join(', ')}]`;
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(' | ');
  if (Array.isArray(schema.type)) return schema.type.map((type) => typeOf({ ...schema, type })).join(' | ');
  if (schema.type === 'array') return `list[${typeOf(schema.items as Schema)}]`;
  return SIMPLE_TYPES[String(schema.type)] ?? nameOfObject(schema);
}

/** A field such as `as` is a word of Python's own, which a class cannot have as a name. */
const KEYWORDS = ['as', 'with', 'from', 'in', 'is', 'for', 'if', 'class', 'not'];

function optionalClass(name: string, fields: [string, Schema][]): string {
  if (!fields.some(([field]) => KEYWORDS.includes(field)))
    return `class ${name}(TypedDict, total=False):\n${bodyOf(fields)}`;
  const members = fields.map(([field, type]) => `        "${field}": ${typeOf(type)},\n`).join('');
  return `${name} = TypedDict(\n    "${name}",\n    {\n${members}    },\n    total=False,\n)\n`;
}

function bodyOf(fields: [string, Schema][]): string {
  return fields.map(([field, type]) => `    ${field}: ${typeOf(type)}\n`).join('');
}

/** Python 3.10 has no `NotRequired`, so the optional fields are in a base class. */
function classesOf(name: string, schema: Schema): string[] {
  const isRequired = ([field]: [string, Schema]): boolean => (schema.required ?? []).includes(field);
  const body = bodyOf(fieldsOf(schema).filter(isRequired));
  const optional = fieldsOf(schema).filter((field) => !isRequired(field));
  if (optional.length === 0) return [`class ${name}(TypedDict):\n${body}`];
  const base = `_${name}Optional`;
  return [optionalClass(base, optional), `class ${name}(${base}):\n${body}`];
}

function classNameOf(step: Schema): string {
  const name = String(fieldOf(step, 'do').const);
  return `${name.replace(/(?:^|_)(.)/g, (_match, letter: string) => letter.toUpperCase())}Step`;
}

export function pythonTypes(): string {
  const steps = stepSchemas();
  const choices = Object.entries(CHOICES).map(([name, schema]) => `${name} = ${typeOf(schema)}\n`);
  return [
    PREAMBLE + choices.join(''),
    ...Object.entries(REPLIES).flatMap(([name, schema]) => classesOf(name, schema)),
    ...steps.flatMap((step) => classesOf(classNameOf(step), step)),
    `Step = (\n    ${steps.map(classNameOf).join('\n    | ')}\n)\n`,
  ].join('\n\n');
}
