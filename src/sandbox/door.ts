/**
 * A sandbox's address on this machine. The server within cannot tell who is calling, nor how this machine starts an
 * MCP relay, so the door answers those two questions, and passes all else on.
 */
import { writeFileSync } from 'node:fs';
import type { ClientRequest, IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream';
import { Listener } from '../http/listener.js';
import { checkHost, checkTokenPeer } from '../http/local-caller.js';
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

/** These are about one connection, and the door has two. */
function withoutConnectionHeaders({ headers }: IncomingMessage): OutgoingHttpHeaders {
  const { connection: _connection, 'keep-alive': _keepAlive, expect: _expect, ...rest } = headers;
  return rest;
}

function sendMcpConfigs(folder: string, response: ServerResponse): void {
  const clients = MCP_CLIENTS.map((client) => mcpConfig(client, dataFolderOf(folder), ['--on', basename(folder)]));
  sendJson(response, 200, { ok: true, clients });
}

/** A connection that breaks on one side is broken on the other, which is how both learn of it. */
async function passOn(options: DoorOptions, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { method, url: path } = request;
  const outgoing = await options.send({ method, path, headers: withoutConnectionHeaders(request) });
  outgoing.on('error', () => response.destroy());
  if (response.destroyed) return void outgoing.destroy();
  response.once('close', () => response.writableFinished || outgoing.destroy());
  outgoing.on('information', ({ statusCode }) => statusCode === 102 && response.writeProcessing());
  outgoing.on('response', async (reply) => {
    const refusal = await options.refusalOf?.(reply).catch(toScreenControlError);
    if (refusal) return sendError(response, refusal);
    const { statusCode = 502 } = reply;
    if (path === '/api/mcp-config' && statusCode === 200) {
      reply.resume();
      return sendMcpConfigs(options.folder, response);
    }
    response.writeHead(statusCode, withoutConnectionHeaders(reply));
    if (!reply.headers['content-length']) response.flushHeaders();
    pipeline(reply, response, ignore);
  });
  request.pipe(outgoing);
}

async function answer(
  options: DoorOptions,
  host: Host,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  checkHost(request, true);
  if (request.url !== '/token') return passOn(options, request, response);
  await checkTokenPeer(request, host, true);
  sendJson(response, 200, { ok: true, token: options.token, type: 'session' });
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
  listener.serve((request, response) => {
    answer(options, host, request, response).catch((error) => sendError(response, toScreenControlError(error)));
  });
  const runtime: Runtime = { pid: process.pid, url: listener.url, mcp_url: null, display: null };
  const restrict = (draft: string): Promise<void> => host.restrictToOwner(draft);
  writeFileSync(join(folder, PORT_FILE), new URL(runtime.url).port);
  await writeAtomically(join(folder, TOKEN_FILE), token, restrict);
  await writeAtomically(join(folder, RUNTIME_FILE), `${JSON.stringify(runtime, null, 2)}\n`, restrict);
  return runtime;
}
