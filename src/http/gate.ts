/** The checks that a REST request passes after that of its host and before its body is read, in the contract's order: 401, 403, 415. */
import type { FastifyRequest } from 'fastify';
import { authorize, type Caller } from '../access/caller.js';
import type { Services } from '../api/services.js';
import { ScreenControlError } from '../protocol/errors.js';
import { ROUTES } from '../protocol/index.js';
import type { Route } from '../protocol/operation.js';
import { requireJsonType } from './body.js';
import { presentedSecret } from './headers.js';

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
