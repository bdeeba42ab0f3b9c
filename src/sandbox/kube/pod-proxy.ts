/** Carries the door's requests to a pod through the API server, which needs no Service and no open port. */
import { type ClientRequest, request as httpRequest, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { text } from 'node:stream/consumers';
import { invalidArgument, type ScreenControlError } from '../../protocol/errors.js';
import { DEFAULT_PORT } from '../../protocol/limits.js';
import { withDeadline } from '../../util/async.js';
import type { Outgoing } from '../door.js';
import { CALL_MS, type Cluster } from './cluster.js';
import { refusal, unreachable } from './errors.js';

/** The API server, or a proxy before it, would act on these, and the request carries the user's credentials. */
const FOR_THE_CLUSTER = /^(host|authorization|proxy-.*|cookie|upgrade|impersonate-.*|x-remote-.*)$/;

/** Any program on this machine can call the door, so no path may lead out of the pod's part of the API. */
function requirePlainPath(target: string): void {
  const [path = ''] = target.split('?');
  const unescaped = path.replace(/%([0-7][0-9a-f])/gi, (_all, hex: string) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  if (!path.startsWith('/') || unescaped.split(/[/\\;#]/).includes('..')) {
    throw invalidArgument('path', 'must start with / and hold no ..');
  }
}

function headersForPod(headers: OutgoingHttpHeaders): OutgoingHttpHeaders {
  // Authorization is the cluster's on this stretch, so a bearer key travels in the server's other header.
  const bearer = /^bearer\s+(\S+)$/i.exec(headers.authorization ?? '')?.[1];
  const kept = Object.entries(headers).filter(([name]) => !FOR_THE_CLUSTER.test(name));
  return { ...(bearer ? { 'x-auth-token': bearer } : {}), ...Object.fromEntries(kept) };
}

/** Until then nothing has been sent, so the caller can be told for certain that its request did not run. */
function connected(request: ClientRequest): Promise<void> {
  return new Promise((resolve, reject) => {
    request.on('error', reject).once('socket', (socket) => {
      if (socket.connecting) socket.once(request.protocol === 'https:' ? 'secureConnect' : 'connect', resolve);
      else if (!socket.destroyed) resolve();
    });
  });
}

export async function sendToPod(
  cluster: Cluster,
  pod: string,
  { method, path = '', headers }: Outgoing,
): Promise<ClientRequest> {
  const server = new URL(cluster.server);
  const proxy = `/api/v1/namespaces/${cluster.namespace}/pods/${pod}:${DEFAULT_PORT}/proxy`;
  requirePlainPath(path);
  const credentials = await cluster.credentials();
  const request = (server.protocol === 'http:' ? httpRequest : httpsRequest)(server, {
    ...credentials,
    method,
    path: server.pathname.replace(/\/$/, '') + proxy + path,
    headers: { ...headersForPod(headers), ...credentials.headers },
  });
  try {
    await withDeadline(connected(request), CALL_MS, () => new Error(`no answer in ${CALL_MS / 1000} s.`));
    return request;
  } catch (error) {
    request.destroy();
    throw unreachable(cluster.context, error);
  }
}

/** Undefined for a reply of the pod's server, which marks each of its errors as not to be stored. */
export async function clusterRefusal(
  { context }: Cluster,
  reply: IncomingMessage,
): Promise<ScreenControlError | undefined> {
  const { statusCode = 0, headers } = reply;
  if (statusCode < 400 || headers['cache-control']?.includes('no-store')) return undefined;
  const error = refusal(context, statusCode, await text(reply));
  if (statusCode < 500) return error;
  return error.with({
    remediation: `The request may have run. \`screen-control sandbox list --kube\` shows whether the pod does. If so, let the API server through to its port ${DEFAULT_PORT}.`,
  });
}
