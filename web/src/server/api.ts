import type { ErrorBody, ErrorCode } from '../../../src/protocol/errors.js';
import type { OperationName, ReplyOf, RequestOf } from '../../../src/protocol/index.js';
import { ignore } from '../timing.js';
import { adviceOn } from './advice.js';

export type { OperationName, ReplyOf, RequestOf };

/** Filled in by the build. */
declare const ROUTES: Record<OperationName, { route: string; action?: string }>;

export class ApiError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly remediation?: string,
    /** The server's own words, and its other fields. */
    readonly body?: ErrorBody,
  ) {
    super(message);
  }
}

export function toApiError(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  return new ApiError('SERVER_UNREACHABLE', 'The server did not answer.', 'Check that it is running.');
}

export interface CallOptions {
  signal?: AbortSignal;
  lease?: string | undefined;
  /** The window that `hwnd` stands for. The server refuses another that has since got that number. */
  window?: { instance: string } | undefined;
  /** It is not the person's own input, so it gives way to them, and a pause refuses it. */
  asAgent?: boolean;
}

/** Kept only here, never in storage. */
let token = '';
/** The start of the server that took the token. Another start then refuses it without logging an unknown caller. */
let serverRun: string | undefined;

export function setToken(given: string): void {
  // Other characters cannot go in a header, and no token has them.
  token = given.replace(/[^\x21-\x7e]/g, '');
  serverRun = undefined;
}

async function refusalOf(response: Response): Promise<ApiError> {
  const body: ErrorBody | undefined = await response.json().catch(ignore);
  if (body?.code) {
    const { message, next } = adviceOn(body);
    return new ApiError(body.code, message, next, body);
  }
  return new ApiError('SERVER_UNREACHABLE', `The server answered ${response.status}.`, 'Check that it is running.');
}

/** The server gives its token only to its own user on this computer. */
async function fetchToken(signal: AbortSignal | undefined): Promise<void> {
  const response = await fetch('/token', { signal, headers: { 'X-Takeover': '1' } });
  if (response.status === 403) throw new ApiError('UNAUTHORIZED', 'This page needs the session token.');
  if (!response.ok) throw await refusalOf(response);
  setToken((await response.json()).token);
}

/** A field goes where the path names it, and otherwise into the query. */
function addressOf(path: string, fields: object): string {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  const query = new URLSearchParams(given.map(([field, value]) => [field, String(value)]));
  const filled = path.replace(/:(\w+)/g, (_whole, field: string) => {
    const value = query.get(field) ?? '';
    query.delete(field);
    return encodeURIComponent(value);
  });
  return String(query) ? `${filled}?${query}` : filled;
}

function send(name: OperationName, fields: object, { signal, lease, window, asAgent }: CallOptions): Promise<Response> {
  const { route, action } = ROUTES[name];
  const [method, path = ''] = route.split(' ');
  const headers = {
    'Content-Type': 'application/json',
    'X-Auth-Token': token,
    // It lets input through a pause, and tells the person's requests from an agent's in the audit log.
    ...(!asAgent && { 'X-Takeover': '1' }),
    ...(serverRun && { 'X-Server-Run': serverRun }),
    ...(lease && { 'X-Lease': lease }),
    ...(window && { 'X-Window-Instance': window.instance }),
  };
  const init = { method, signal, headers };
  if (method === 'POST') return fetch(path, { ...init, body: JSON.stringify({ action, ...fields }) });
  return fetch(addressOf(path, fields), init);
}

/** Gives a successful response, with its body unread. */
export async function open<N extends OperationName>(
  name: N,
  fields: RequestOf<N>,
  options: CallOptions = {},
): Promise<Response> {
  if (!token) await fetchToken(options.signal);
  let response = await send(name, fields, options);
  // The server has restarted. It did nothing with the request, so a second try cannot act twice.
  if (response.status === 401) {
    await response.body?.cancel();
    setToken('');
    await fetchToken(options.signal);
    response = await send(name, fields, options);
  }
  if (!response.ok) throw await refusalOf(response);
  serverRun = response.headers.get('X-Server-Run') ?? undefined;
  return response;
}

export async function call<N extends OperationName>(
  name: N,
  fields: RequestOf<N>,
  options?: CallOptions,
): Promise<ReplyOf<N>> {
  return (await open(name, fields, options)).json();
}
