import type { RequestListener } from 'node:http';
import Fastify, { type FastifyError, type FastifyInstance, type FastifyReply, type FastifyRequest } from 'fastify';
import { recordRefusal } from '../access/audit/record.js';
import type { Caller } from '../access/caller.js';
import { asUnsent, type Dispatcher } from '../api/dispatcher.js';
import type { Call } from '../api/handler.js';
import type { Services } from '../api/services.js';
import { invalidArgument, ScreenControlError, toScreenControlError } from '../protocol/errors.js';
import { fieldNamesOf, ROUTES, splitRoute } from '../protocol/index.js';
import { ignoresUnknownFields } from '../protocol/lenient-routes.js';
import { LIMITS } from '../protocol/limits.js';
import { nearestNames, type Route, unknownField } from '../protocol/operation.js';
import { linkSignals } from '../util/signals.js';
import { decodeBody, parseBody, tooLarge } from './body.js';
import { admit, restartedError } from './gate.js';
import { header, isTakeover } from './headers.js';
import { addHealthRoute } from './health.js';
import { checkHost, checkTokenPeer } from './local-caller.js';
import { addPageRoutes } from './page.js';
import { abortOnClose, sendError, sendJson, sendResult } from './reply.js';

declare module 'fastify' {
  interface FastifyRequest {
    caller: Caller | undefined;
    /** From here on the dispatcher reports how it ends. */
    dispatched: boolean;
  }
  interface FastifyContextConfig {
    /** Served without a credential. */
    open?: boolean;
  }
}

export interface RestOptions {
  services: Services;
  dispatcher: Dispatcher;
  boundToLoopback: boolean;
}

type Fields = Record<string, unknown>;

/** A routine's name in any script, with each of its bytes escaped. */
const LONGEST_PATH_FIELD = 1000;
const PATHS = [...ROUTES.keys(), 'GET /token' as const, 'GET /health' as const].map(splitRoute);

function noCompiler(): never {
  throw new Error('A route has no schema: the dispatcher checks the fields.');
}

/** Fastify would otherwise load its own compilers, which takes longer than all the rest of it. */
const NO_SCHEMAS = { compilersFactory: { buildValidator: noCompiler, buildSerializer: noCompiler } };

function fitsPath(pattern: string, path: string): boolean {
  const [wanted, given] = [pattern.split('/'), path.split('/')];
  return wanted.length === given.length && wanted.every((part, at) => part === given[at] || part.startsWith(':'));
}

function notRouted({ method, url }: FastifyRequest, reply: FastifyReply): ScreenControlError {
  const [path = ''] = url.split('?');
  const allowed = PATHS.filter((each) => fitsPath(each.path, path))
    .map((each) => each.method)
    .join(', ');
  if (!allowed) {
    const remediation = `Did you mean ${nearestNames(
      path,
      PATHS.map((each) => each.path),
      1,
    )}? /api/openapi.json lists all.`;
    return new ScreenControlError('NOT_FOUND', 'There is no such route.', { remediation });
  }
  reply.raw.setHeader('Allow', allowed);
  return new ScreenControlError('METHOD_NOT_ALLOWED', `${path} does not take ${method}.`, {
    remediation: `Use ${allowed}.`,
  });
}

function translate(error: FastifyError, request: FastifyRequest): ScreenControlError {
  if (error instanceof ScreenControlError) return error;
  if (error.statusCode === 413) return tooLarge(request.routeOptions.bodyLimit);
  return error.statusCode && error.statusCode < 500
    ? invalidArgument('request', 'is malformed')
    : toScreenControlError(error);
}

function misplacedInQuery(route: Route, name: string): Error {
  const known = fieldNamesOf(route);
  return known.includes(name) ? invalidArgument(name, 'belongs in the body, not the query') : unknownField(name, known);
}

/** A POST takes `region` from the query too. A guard there would go unheeded, so it is passed on as well. */
function fieldsOf(
  route: Route,
  { method, query, params, body }: FastifyRequest,
): { fields: Fields; regionInQuery: boolean } {
  const inQuery = { ...(query as Fields) };
  if (method !== 'POST') return { fields: { ...inQuery, ...(params as Fields) }, regionInQuery: false };
  const stray = Object.keys(inQuery).find((name) => name !== 'region');
  if (stray !== undefined && !ignoresUnknownFields(route)) throw misplacedInQuery(route, stray);
  const inBody = (body ?? {}) as Fields;
  const passedOn = Object.entries(inQuery).filter(([name]) => /^(region$|expect)/i.test(name));
  const fields = { ...inBody };
  for (const [name, value] of passedOn) fields[name] ??= value;
  return { fields, regionInQuery: Boolean(inQuery.region) && fields.region === inQuery.region };
}

function arrayFieldOf({ routeOptions }: FastifyRequest): string | undefined {
  return ROUTES.get(`POST ${routeOptions.url}` as Route)?.[0]?.arrayField;
}

function callOf({ raw, caller }: FastifyRequest, signal: AbortSignal): Call {
  const timeout = Number(header(raw, 'x-timeout'));
  return {
    caller: caller as Caller,
    signal,
    timeoutSeconds: timeout > 0 ? timeout : undefined,
    lease: header(raw, 'x-lease'),
    takeover: isTakeover(raw),
    windowInstance: header(raw, 'x-window-instance'),
    idempotencyKey: header(raw, 'idempotency-key'),
    replayOnly: header(raw, 'x-replay') === '1',
  };
}

function addApiRoutes(app: FastifyInstance, dispatcher: Dispatcher): void {
  for (const [route, operations] of ROUTES) {
    const { method, path } = splitRoute(route);
    const bodyLimit = operations.some((each) => each.carriesPicture) ? LIMITS.pictureBodyBytes : LIMITS.bodyBytes;
    const handler = async (request: FastifyRequest, reply: FastifyReply): Promise<void> => {
      const { fields, regionInQuery } = fieldsOf(route, request);
      const { signal } = linkSignals([abortOnClose(reply.raw), request.caller?.ended]);
      request.dispatched = true;
      const result = dispatcher.dispatch(route, fields, { ...callOf(request, signal), regionInQuery });
      // It has its place in the queue now. A client that keeps its calls in order waits for this, not for the end.
      if (header(request.raw, 'x-acknowledge') === '1') reply.raw.writeProcessing();
      const settled = await result;
      await sendResult(reply.hijack().raw, settled, signal);
    };
    app.route({ method, url: path, bodyLimit, handler });
  }
}

export async function createRestHandler({
  services,
  dispatcher,
  boundToLoopback,
}: RestOptions): Promise<RequestListener> {
  const refuse = (cause: FastifyError, request: FastifyRequest, reply: FastifyReply): void => {
    const error = translate(cause, request);
    const route = `${request.method} ${request.routeOptions.url ?? '(unknown path)'}`;
    // The page always asks for the token before it asks the person.
    const isRoutine = route === 'GET /token' && error.code === 'FORBIDDEN' && isTakeover(request.raw);
    if (!request.dispatched && !isRoutine) {
      recordRefusal(services.audit, route, error, request.caller);
      services.metrics.countRefusal(route, error);
    }
    const isUnsent = !request.dispatched && header(request.raw, 'x-replay') !== '1';
    sendError(reply.hijack().raw, isUnsent ? asUnsent(route, error) : error);
  };
  // No request log: URLs can hold tickets and keys.
  const app = Fastify({
    logger: false,
    exposeHeadRoutes: false,
    frameworkErrors: refuse,
    schemaController: NO_SCHEMAS,
    routerOptions: { maxParamLength: LONGEST_PATH_FIELD },
  });
  app.decorateRequest('caller');
  app.decorateRequest('dispatched', false);
  app.setErrorHandler(refuse);
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'buffer' }, async (request: FastifyRequest, bytes: Buffer) =>
    parseBody(decodeBody(bytes, request.headers['content-type']), arrayFieldOf(request)),
  );
  app.addHook('onRequest', async (request, reply) => {
    checkHost(request.raw, boundToLoopback);
    if (request.routeOptions.config.open) return;
    const { run } = services.credentials;
    reply.raw.setHeader('X-Server-Run', run);
    // Its token is not looked at, so this is no guess at one, and the audit log has nothing to record.
    if ((header(request.raw, 'x-server-run') ?? run) !== run) return sendError(reply.hijack().raw, restartedError());
    await admit(request, services);
    if (request.is404) throw notRouted(request, reply);
  });

  app.get('/token', { config: { open: true } }, async (request, reply) => {
    await checkTokenPeer(request.raw, services.host, boundToLoopback);
    sendJson(reply.hijack().raw, 200, { ok: true, token: services.credentials.sessionToken, type: 'session' });
  });
  addHealthRoute(app, services);
  addPageRoutes(app);
  addApiRoutes(app, dispatcher);
  await app.ready();
  return (request, response) => app.routing(request, response);
}
