/**
 * A sandbox's address on this machine. The server within cannot tell who is calling, nor how this machine starts an
 * MCP relay, so the door answers those two questions. It also serves the web page, as no script of the sandbox's may
 * run in the person's browser. It passes all else on.
 */
import { writeFileSync } from 'node:fs';
import type { ClientRequest, IncomingMessage, OutgoingHttpHeaders, RequestListener, ServerResponse } from 'node:http';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream';
import { Listener } from '../http/listener.js';
import { checkHost, checkTokenPeer } from '../http/local-caller.js';
import { pageFiles, sendPageFile } from '../http/page.js';
import { sendError, sendJson } from '../http/reply.js';
import { MCP_CLIENTS, mcpConfig } from '../mcp/client-config.js';
import type { Host } from '../platform/host.js';
import { loadHost } from '../platform/select.js';
import { type ScreenControlError, toScreenControlError } from '../protocol/errors.js';
import { ignore } from '../util/async.js';
import { RUNTIME_FILE, type Runtime, SERVER_LOCK, TOKEN_FILE } from '../util/data-folder.js';
import { readIfExists, removeIfExists, writeAtomically } from '../util/files.js';
import { tryLock } from '../util/lock.js';
import { dataFolderOf } from './folder.js';
import { KEEPER_FILE } from './keeper.js';

/** The port of its last start, so that an open web page and a saved address outlive a reset. */
const PORT_FILE = 'port';
/** All that a reply may tell a browser. With others it could set cookies, redirect, or let a web site read it. */
const REPLY_HEADERS = ['allow', 'content-encoding', 'content-length', 'content-type', 'x-server-run'];
const INERT = {
  'cache-control': 'no-store',
  'content-security-policy': "sandbox; default-src 'none'; img-src 'self'",
  'x-content-type-options': 'nosniff',
};

export interface Outgoing {
  method: string | undefined;
  /** With its query. */
  path: string | undefined;
  headers: OutgoingHttpHeaders;
}

export interface DoorOptions {
  folder: string;
  /** The session token of the server within. */
  token: string;
  /** Begins a request to that server. What it throws is the reply. */
  send(request: Outgoing): ClientRequest | Promise<ClientRequest>;
  /** The error that a reply stands for, if it came from something on the way to that server. */
  refusalOf?(reply: IncomingMessage): Promise<ScreenControlError | undefined>;
  /** Runs once this process has the folder. Clients are told of the door when it resolves. */
  start?(): Promise<void>;
}

/** Without those about one connection, as the door has two, and cookies, which are those of every port of this host. */
function requestHeaders({ headers }: IncomingMessage): OutgoingHttpHeaders {
  const { connection: _connection, 'keep-alive': _keepAlive, expect: _expect, cookie: _cookie, ...rest } = headers;
  return rest;
}

function replyHeaders({ headers }: IncomingMessage): OutgoingHttpHeaders {
  return { ...Object.fromEntries(Object.entries(headers).filter(([name]) => REPLY_HEADERS.includes(name))), ...INERT };
}

function sendMcpConfigs(folder: string, response: ServerResponse): void {
  const clients = MCP_CLIENTS.map((client) => mcpConfig(client, dataFolderOf(folder), ['--on', basename(folder)]));
  sendJson(response, 200, { ok: true, clients });
}

/** A connection that breaks on one side is broken on the other, which is how both learn of it. */
async function passOn(options: DoorOptions, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { method, url: path } = request;
  const outgoing = await options.send({ method, path, headers: requestHeaders(request) });
  outgoing.on('error', () => response.destroy());
  if (response.destroyed) return void outgoing.destroy();
  response.once('close', () => response.writableFinished || outgoing.destroy());
  outgoing.on('information', ({ statusCode }) => statusCode === 102 && response.writeProcessing());
  outgoing.on('response', async (reply) => {
    const refusal = await options.refusalOf?.(reply).catch(toScreenControlError);
    if (refusal) return sendError(response, refusal);
    const { statusCode = 502 } = reply;
    // The person will run what this names, so no reply that a client could take for a success gets through.
    if (path === '/api/mcp-config' && statusCode < 400) {
      reply.resume();
      return sendMcpConfigs(options.folder, response);
    }
    response.writeHead(statusCode, replyHeaders(reply));
    if (!reply.headers['content-length']) response.flushHeaders();
    pipeline(reply, response, ignore);
  });
  request.pipe(outgoing);
}

export function doorHandler(options: DoorOptions, host: Host): RequestListener {
  const page = pageFiles();
  const answer = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    checkHost(request, true);
    const [path = ''] = (request.url ?? '').split('?');
    const pageFile = request.method === 'GET' && page.get(path);
    if (pageFile) return sendPageFile(response, pageFile);
    if (path !== '/token') return passOn(options, request, response);
    await checkTokenPeer(request, host, true);
    sendJson(response, 200, { ok: true, token: options.token, type: 'session' });
  };
  return (request, response) =>
    void answer(request, response).catch((error) => sendError(response, toScreenControlError(error)));
}

/** It stays open until this process ends. */
export async function openDoor(options: DoorOptions): Promise<Runtime> {
  const { folder, token } = options;
  if (!(await tryLock(folder, SERVER_LOCK))) throw new Error('Another process keeps this sandbox.');
  removeIfExists(join(folder, RUNTIME_FILE));
  writeFileSync(join(folder, KEEPER_FILE), String(process.pid));
  const [host] = await Promise.all([loadHost(), options.start?.()]);
  const port = Number((await readIfExists(join(folder, PORT_FILE))) ?? 0);
  const listener = await Listener.open({ host: '127.0.0.1', port, flag: '--port', orAny: true });
  listener.serve(doorHandler(options, host));
  const runtime: Runtime = { pid: process.pid, url: listener.url, mcp_url: null, display: null };
  const restrict = (draft: string): Promise<void> => host.restrictToOwner(draft);
  writeFileSync(join(folder, PORT_FILE), new URL(runtime.url).port);
  await writeAtomically(join(folder, TOKEN_FILE), token, restrict);
  await writeAtomically(join(folder, RUNTIME_FILE), `${JSON.stringify(runtime, null, 2)}\n`, restrict);
  return runtime;
}
