import { request as httpRequest, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { pipeline } from 'node:stream/promises';
import { abortOnClose, sendError } from '../http/reply.js';
import { messageOf, ScreenControlError } from '../protocol/errors.js';
import { MCP_PATH, RELAYED_PREFIX } from './paths.js';
import type { Relay } from './relay.js';

async function forward(relay: Relay, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const [asked = ''] = (request.url ?? '').split('?');
  // Only known paths are passed on, so that no request can climb out of the prefix and reach the REST routes.
  const path = asked === '/health' || MCP_PATH.test(asked) ? asked : '/unknown';
  const { url } = (await relay.connect()).endpoint;
  const { host: _host, ...headers } = request.headers;
  const send = url.startsWith('https:') ? httpsRequest : httpRequest;
  const answer = await new Promise<IncomingMessage>((resolve, reject) => {
    // Not the global agent, which may send the caller's credential through a proxy.
    const options = { method: request.method, headers, signal: abortOnClose(response), agent: false };
    request.pipe(send(`${url}${RELAYED_PREFIX}${path}`, options, resolve).on('error', reject));
  });
  await pipeline(answer, response.writeHead(answer.statusCode ?? 502, answer.headers));
}

/** MCP over HTTP on a port of its own. Callers bring their own credential: the relay adds none. */
export function relayHttp(relay: Relay): RequestListener {
  return (request, response) => {
    forward(relay, request, response).catch((error: unknown) =>
      sendError(response, new ScreenControlError('SERVER_UNREACHABLE', messageOf(error))),
    );
  };
}
