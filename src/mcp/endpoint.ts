/** MCP over streamable HTTP. This is all that a tunnel exposes, and tunnelled requests come from loopback too. */
import { randomUUID } from 'node:crypto';
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { type NodeServerResponseLike, toNodeHandler } from '@modelcontextprotocol/node';
import {
  createMcpHandler,
  isLegacyRequest,
  type Server,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import type { AuditLog } from '../access/audit/log.js';
import { recordRefusal } from '../access/audit/record.js';
import type { Caller } from '../access/caller.js';
import type { Credentials } from '../access/credentials.js';
import type { Dispatcher } from '../api/dispatcher.js';
import { PictureInJson } from '../api/handler.js';
import type { Metrics } from '../api/metrics/index.js';
import { decodeBody, readBody, requireJsonType } from '../http/body.js';
import { header, isLoopbackHost, presentedSecret } from '../http/headers.js';
import { abortOnClose, sendError, sendJson } from '../http/reply.js';
import { cancelledError, ScreenControlError, toScreenControlError } from '../protocol/errors.js';
import { LIMITS } from '../protocol/limits.js';
import { linkSignals } from '../util/signals.js';
import { MCP_PATH } from './paths.js';
import { createMcpServer } from './server.js';
import { StandIns } from './stand-ins.js';
import type { Fields, Invoke, ToolSet } from './tool.js';

export interface EndpointOptions {
  credentials: Credentials;
  audit: AuditLog;
  metrics: Metrics;
  dispatcher: Dispatcher;
  tools: ToolSet;
}

interface Message {
  id?: unknown;
  method?: unknown;
  params?: { requestId?: unknown };
}

/** A mistyped key is refused like any other wrong one. */
const WITH_ANY_KEY = /^\/mcp\/[^/]+\/?$/;

/** Hosted connectors call from their own servers, but may name their site. They need a key like anyone else. */
const CONNECTOR_ORIGINS = ['https://claude.ai'];

/** Any Host is taken, for tunnels, so a page's Origin that merely matches it proves nothing. */
function checkOrigin(request: IncomingMessage): void {
  const origin = header(request, 'origin');
  if (origin === undefined || CONNECTOR_ORIGINS.includes(origin)) return;
  if (URL.canParse(origin) && isLoopbackHost(new URL(origin).host)) return;
  throw new ScreenControlError('FORBIDDEN', 'Web pages of other sites may not call this server.');
}

function notServed(): ScreenControlError {
  return new ScreenControlError('NOT_FOUND', 'This port serves only /mcp, /mcp/KEY and /health.', {
    remediation: 'A key has 48 hexadecimal digits. There is no OAuth sign-in.',
  });
}

function parseMessages(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The library writes each message in one piece. */
function throughStandIns(response: ServerResponse, standIns: StandIns): NodeServerResponseLike {
  return {
    writeHead: (status, headers) => response.writeHead(status, headers),
    write: (chunk) =>
      standIns.isEmpty ? response.write(chunk) : standIns.write(response, Buffer.from(chunk).toString()),
    end: (chunk) => response.end(chunk),
    on: (event, listener) => response.on(event, listener),
    destroyed: response.destroyed,
  };
}

class Endpoint {
  /** A 2025 client cancels by a second request, which the SDK cannot connect with the first. */
  private readonly running = new Set<{ key: string; cancel: AbortController }>();

  constructor(private readonly options: EndpointOptions) {}

  async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path = ''] = (request.url ?? '').split('?');
    const match = MCP_PATH.exec(path);
    const isHealthCheck = path === '/health' && ['GET', 'HEAD'].includes(request.method ?? '');
    // Before any credential is asked for: a connector takes a 401 from /.well-known/ to mean that it must sign in.
    if (!match && !isHealthCheck && !WITH_ANY_KEY.test(path)) throw notServed();
    checkOrigin(request);
    if (isHealthCheck) return sendJson(response, 200, { ok: true, service: 'screen-control-mcp' });
    if (request.method === 'OPTIONS') return void response.writeHead(204, { Allow: 'POST, OPTIONS' }).end();

    const key = match?.[1]?.toLowerCase();
    const secret = key ?? presentedSecret(request);
    const caller = await this.options.credentials.authenticate({ secret, scope: 'mcp', inUrl: key !== undefined });
    if (!match) throw notServed();
    if (request.method !== 'POST') {
      response.setHeader('Allow', 'POST, OPTIONS');
      throw new ScreenControlError('METHOD_NOT_ALLOWED', 'This MCP endpoint takes only POST.');
    }
    requireJsonType(request);
    const body = parseMessages(decodeBody(await readBody(request, LIMITS.bodyBytes), header(request, 'content-type')));
    if (body === undefined) {
      return sendJson(response, 400, {
        jsonrpc: '2.0',
        id: null,
        error: { code: -32700, message: 'The body is not JSON.' },
      });
    }
    await this.exchange(request, response, caller, body);
  }

  private async exchange(
    request: IncomingMessage,
    response: ServerResponse,
    caller: Caller,
    body: unknown,
  ): Promise<void> {
    const { id, method, params } = (body ?? {}) as Message;
    const keyOf = (requestId: unknown): string =>
      JSON.stringify([caller.id, header(request, 'mcp-session-id'), requestId]);
    if (method === 'notifications/cancelled') this.cancel(keyOf(params?.requestId));
    // Nothing is stored under it. It only tells two clients' request ids apart.
    if (method === 'initialize') response.setHeader('Mcp-Session-Id', randomUUID());

    const entry = { key: keyOf(id), cancel: new AbortController() };
    const { signal } = linkSignals([abortOnClose(response), entry.cancel.signal]);
    const invoke: Invoke = async (route, fields) => {
      const result = await this.options.dispatcher.dispatch(route, fields, {
        caller,
        signal,
        timeoutSeconds: LIMITS.mcpCallSeconds,
      });
      if (result instanceof PictureInJson) return { ok: true, ...result.fields, b64: result.base64Pieces() };
      return { ok: true, ...(result as Fields) };
    };
    // Replies are plain JSON, which tunnels do not hold back, so a client need not accept event streams.
    request.headers.accept = 'application/json, text/event-stream';
    const standIns = new StandIns();
    const makeServer = (): Server => createMcpServer(this.options.tools, invoke, standIns);
    const handle = toNodeHandler({ fetch: (webRequest) => this.answer(webRequest, body, makeServer) });
    this.running.add(entry);
    try {
      await handle(request, throughStandIns(response, standIns), body);
    } finally {
      this.running.delete(entry);
    }
  }

  private cancel(key: string): void {
    for (const each of this.running)
      if (each.key === key) each.cancel.abort(cancelledError('the client cancelled the call'));
  }

  private async answer(request: Request, parsedBody: unknown, makeServer: () => Server): Promise<Response> {
    if (!(await isLegacyRequest(request, parsedBody))) {
      return createMcpHandler(makeServer, { legacy: 'reject' }).fetch(request, { parsedBody });
    }
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
    await makeServer().connect(transport);
    return transport.handleRequest(request, { parsedBody }).finally(() => transport.close());
  }
}

export function createMcpEndpoint(options: EndpointOptions): RequestListener {
  const endpoint = new Endpoint(options);
  return (request, response) => {
    endpoint.handle(request, response).catch((cause: unknown) => {
      const error = toScreenControlError(cause);
      if (['UNAUTHORIZED', 'FORBIDDEN', 'RESOURCE_LIMIT'].includes(error.code)) {
        recordRefusal(options.audit, 'MCP', error);
        options.metrics.countRefusal('MCP', error);
      }
      sendError(response, error);
    });
  };
}
