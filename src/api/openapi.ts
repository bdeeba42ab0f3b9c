import { ERROR_STATUS } from '../protocol/errors.js';
import { type NamedOperation, ROUTES, splitRoute } from '../protocol/index.js';
import { PATH_FIELD } from '../protocol/operation.js';
import type { Schema } from './schemas.js';
import { operationsOf, replySchema, requestSchema } from './schemas.js';

function anyOf(schemas: Schema[]): Schema {
  return schemas.length === 1 ? (schemas[0] as Schema) : { anyOf: schemas };
}

function parametersOf(operation: NamedOperation): object[] {
  const { properties = {}, required = [] } = requestSchema(operation);
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: operation.route.includes(`:${name}`) ? 'path' : 'query',
    required: required.includes(name),
    explode: false,
    schema,
  }));
}

function describeRoute(method: string, operations: NamedOperation[]): object {
  const first = operations[0] as NamedOperation;
  const request =
    method !== 'POST'
      ? { parameters: parametersOf(first) }
      : { requestBody: { content: { 'application/json': { schema: anyOf(operations.map(requestSchema)) } } } };
  const content = {
    ...(first.media ? { [first.media]: {} } : {}),
    'application/json': { schema: anyOf(operations.map(replySchema)) },
  };
  return {
    operationId: first.action ? first.route.replace('POST /api/', '').replaceAll('/', '_') : first.name,
    summary: first.action ? `Actions: ${operations.map(({ action }) => action).join(', ')}` : first.summary,
    'x-needs': first.needs,
    ...request,
    responses: { 200: { description: 'Done', content }, default: { $ref: '#/components/responses/Error' } },
  };
}

const ERROR_RESPONSE = {
  description: 'Refused or failed',
  content: {
    'application/json': {
      schema: {
        type: 'object',
        required: ['ok', 'error', 'code'],
        properties: {
          ok: { const: false },
          error: { type: 'string' },
          code: { enum: Object.keys(ERROR_STATUS) },
          remediation: { type: 'string' },
        },
      },
    },
  },
};

function openRoute(operationId: string, summary: string): object {
  const responses = { 200: { description: 'Done' }, default: { $ref: '#/components/responses/Error' } };
  return { get: { operationId, summary, security: [], responses } };
}

export function openApiDocument(version: string): Record<string, unknown> {
  const paths: Record<string, object> = {
    '/token': openRoute('token', 'The session token, for a local peer running as the same user'),
    '/health': openRoute('health', 'Succeeds only while the desktop answers'),
  };
  for (const route of ROUTES.keys()) {
    const { method, path: pattern } = splitRoute(route);
    const path = pattern.replace(PATH_FIELD, '{$1}');
    paths[path] = { ...paths[path], [method.toLowerCase()]: describeRoute(method, operationsOf(route)) };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Screen Control', version, license: { name: 'MIT', identifier: 'MIT' } },
    security: [{ token: [] }, { bearer: [] }],
    paths,
    components: {
      securitySchemes: {
        token: { type: 'apiKey', in: 'header', name: 'X-Auth-Token' },
        bearer: { type: 'http', scheme: 'bearer' },
      },
      responses: { Error: ERROR_RESPONSE },
    },
  };
}
