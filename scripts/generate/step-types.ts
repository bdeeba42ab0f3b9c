/** Writes the TypeScript SDK's `Step` from the steps' records. The SDK cannot import those, as they are the server's code. */
import { fieldsOf, type Schema, stepSchemas } from '../../src/api/schemas.js';

function typeOf(schema: Schema): string {
  const choices = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (choices) return choices.map((choice) => `'${choice}'`).join(' | ');
  if (Array.isArray(schema.type)) return schema.type.map((type) => typeOf({ ...schema, type })).join(' | ');
  if (schema.type === 'array') return `Array<${typeOf(schema.items as Schema)}>`;
  return schema.type === 'integer' ? 'number' : String(schema.type);
}

function memberOf(step: Schema): string[] {
  const fields = fieldsOf(step).flatMap(([name, field]) => {
    const comment = name === 'do' ? step.description : field.description;
    const declaration = step.required?.includes(name)
      ? `${name}: ${typeOf(field)};`
      : `${name}?: ${typeOf(field)} | undefined;`;
    return [...(comment ? [`/** ${comment} */`] : []), declaration];
  });
  return ['  | {', ...fields.map((line) => `      ${line}`), '    }'];
}

export function stepTypes(): string {
  const lines = [
    '// Written by `npm run generate` from the records in src/agent/steps. Do not edit.',
    '',
    '/** One step of `act`. */',
    'export type Step =',
    ...stepSchemas().flatMap(memberOf),
  ];
  return `${lines.join('\n')};\n`;
}
