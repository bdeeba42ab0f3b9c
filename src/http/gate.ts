/** The checks that a REST request passes before its body is read, in the contract's order: 421, 401, 403, 415. */
import type { IncomingMessage } from 'node:http';
import type { FastifyRequest } from 'fastify';
import { authorize, type Caller } from '../access/caller.js';
import type { Services } from '../api/services.js';
import type { Host } from '../platform/host.js';
import { ScreenControlError } from '../protocol/errors.js';
import { ROUTES } from '../protocol/index.js';
import type { Route } from '../protocol/operation.js';
import { requireJsonType } from './body.js';
import { header, isLoopbackAddress, isLoopbackHost, presentedSecret } from './headers.js';

const PROXY_HEADER = /^(forwarded|via|x-forwarded-.*|x-real-ip|cf-.*|true-client-ip|x-original-.*)$/;

/** A page whose own name has been pointed at 127.0.0.1 still sends that name. */
export function checkHost(request: IncomingMessage, boundToLoopback: boolean): void {
  if (!boundToLoopback || isLoopbackHost(header(request, 'host'))) return;
  throw new ScreenControlError('MISDIRECTED_REQUEST', 'This server answers only to 127.0.0.1, localhost and ::1.', {
    remediation: 'Use one of those in the URL. A remote agent connects to the MCP port instead.',
  });
}

export function restartedError(): ScreenControlError {
  return new ScreenControlError('UNAUTHORIZED', 'The server has restarted, and has a new token.', {
    remediation: 'Send what `screen-control token` prints, without X-Server-Run.',
  });
}

function redeemTicket({ tickets }: Services, ticket: unknown): Caller {
  const caller = typeof ticket === 'string' ? tickets.redeem(ticket) : undefined;
  if (caller) return caller;
  throw new ScreenControlError('UNAUTHORIZED', 'The ticket is wrong, used or expired.', {
    remediation: 'Get a new one from POST /api/stream/ticket.',
  });
}

export async function admit(request: FastifyRequest, services: Services): Promise<void> {
  const route = `${request.method} ${request.routeOptions.url}` as Route;
  const secret = presentedSecret(request.raw);
  const { ticket } = request.query as { ticket?: unknown };
  const caller =
    route === 'GET /api/stream' && secret === undefined && ticket !== undefined
      ? redeemTicket(services, ticket)
      : await services.credentials.authenticate({ secret, scope: 'rest' });
  request.caller = caller;
  if (ROUTES.get(route)?.every(({ needs }) => needs === 'session')) authorize(caller, 'session');
  if (request.method === 'POST') requireJsonType(request.raw);
}

/** Whoever gets the token controls the desktop, so it goes only to the user whose desktop it is. */
export async function checkTokenPeer(request: IncomingMessage, host: Host, boundToLoopback: boolean): Promise<void> {
  const { localAddress = '', localPort = 0, remoteAddress = '', remotePort = 0 } = request.socket;
  const isDirect = !Object.keys(request.headers).some((name) => PROXY_HEADER.test(name));
  if (header(request, 'sec-fetch-mode') === 'navigate') {
    throw new ScreenControlError('FORBIDDEN', 'The token is not shown in a browser, where an agent could read it.', {
      remediation: 'Run `screen-control token`.',
    });
  }
  const isLocal = boundToLoopback && isDirect && isLoopbackAddress(remoteAddress);
  if (isLocal && (await host.peerIsSameUser({ localAddress, localPort, remoteAddress, remotePort }))) return;
  throw new ScreenControlError('FORBIDDEN', "The token is given only to this computer's own user, over loopback.", {
    remediation: 'Run `screen-control token` as the user who started the server.',
  });
}
