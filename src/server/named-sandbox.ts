/** What a server adds when it is all that runs in a named sandbox or a pod. */
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { homedir } from 'node:os';
import { recordRefusal } from '../access/audit/record.js';
import { authorize, type Caller } from '../access/caller.js';
import type { Services } from '../api/services.js';
import { presentedSecret } from '../http/headers.js';
import { sendError } from '../http/reply.js';
import { toScreenControlError } from '../protocol/errors.js';
import { LinkProofHome } from '../sandbox/files/link-proof-home.js';
import { HOME_PREFIX, serveHome } from '../sandbox/files/routes.js';

export { furnishHome } from '../sandbox/desktop/own-home.js';

async function answer(
  { credentials, audit }: Services,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  let caller: Caller | undefined;
  try {
    caller = await credentials.authenticate({ secret: presentedSecret(request), scope: 'rest' });
    authorize(caller, 'session');
    await serveHome(new LinkProofHome(homedir()), request, response);
  } catch (cause) {
    const error = toScreenControlError(cause);
    recordRefusal(audit, 'sandbox cp', error, caller);
    sendError(response, error);
  }
}

export function withHomeRoutes(services: Services, others: RequestListener): RequestListener {
  return (request, response) =>
    request.url?.startsWith(HOME_PREFIX) ? void answer(services, request, response) : others(request, response);
}
