import { Agent as HttpAgent, request as httpRequest, type IncomingMessage } from 'node:http';
import { Agent as HttpsAgent, request as httpsRequest } from 'node:https';
import { pipeline, type Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { type ErrorBody, messageOf, ScreenControlError } from '../protocol/errors.js';
import { PATH_FIELD, type Route } from '../protocol/operation.js';
import { errnoOf } from '../util/files.js';

export type Fields = Record<string, unknown>;

export interface Endpoint {
  url: string;
  token: string;
}

export interface RequestOptions {
  signal?: AbortSignal | undefined;
  headers?: Record<string, string>;
  /** Called once the request has its place in the server's queue. */
  onQueued?: (() => void) | undefined;
  /** The body of a PUT, whose fields go in the query. */
  upload?: Readable;
  /** Reads a successful reply's JSON in another way than the usual. */
  parse?: (chunks: Buffer[]) => Fields;
}

/** Not the global agents, which Node and other packages can point at a proxy that would then see the token. */
const POOL = { keepAlive: true, timeout: 5000 };
const HTTP = { send: httpRequest, agent: new HttpAgent(POOL) };
const HTTPS = { send: httpsRequest, agent: new HttpsAgent(POOL) };

/** Whether a connection failed before any of the request could leave. */
export function wasNeverSent(error: unknown): boolean {
  const { syscall } = (error ?? {}) as NodeJS.ErrnoException;
  return errnoOf(error) === 'ECONNREFUSED' || syscall === 'connect' || syscall === 'getaddrinfo';
}

function queryOf(fields: Fields): string {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined && value !== null);
  const query = new URLSearchParams(given.map(([name, value]): [string, string] => [name, String(value)])).toString();
  return query && `?${query}`;
}

/** The path with its own fields filled in, and the others as its query. */
function addressOf(path: string, fields: Fields): string {
  const rest = { ...fields };
  const filled = path.replace(PATH_FIELD, (_part, name: string) => {
    delete rest[name];
    return encodeURIComponent(String(fields[name] ?? ''));
  });
  return filled + queryOf(rest);
}

function unreachable(url: string, error: unknown): ScreenControlError {
  const advice = wasNeverSent(error)
    ? 'Start it with `screen-control start`.'
    : 'The request may have run: look before retrying.';
  return new ScreenControlError('SERVER_UNREACHABLE', `No answer from the server at ${url}: ${messageOf(error)}.`, {
    remediation: advice,
    cause: error,
  });
}

async function readJson(
  response: IncomingMessage,
  parse = (chunks: Buffer[]): Fields => JSON.parse(Buffer.concat(chunks).toString()),
): Promise<Fields> {
  const chunks: Buffer[] = [];
  await finished(response.on('data', (chunk: Buffer) => chunks.push(chunk)));
  try {
    return parse(chunks);
  } catch {
    throw new Error(`status ${response.statusCode} came without JSON, so this may be another program`);
  }
}

/** Turns a failure of the connection into a coded error, or the signal's reason. */
async function overNetwork<T>(url: string, signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    signal?.throwIfAborted();
    throw error instanceof ScreenControlError ? error : unreachable(url, error);
  }
}

/** Resolves with the head of a successful reply. An error reply is thrown as the error that it carries. */
export function openRequest(
  { url, token }: Endpoint,
  route: Route | `PUT /${string}`,
  fields: Fields,
  { signal, headers, onQueued, upload }: RequestOptions = {},
): Promise<IncomingMessage> {
  const [method, path = ''] = route.split(' ');
  const body = method === 'POST' ? JSON.stringify(fields) : undefined;
  return overNetwork(url, signal, async () => {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const { send, agent } = url.startsWith('https:') ? HTTPS : HTTP;
      const all = { 'X-Auth-Token': token, ...(body ? { 'Content-Type': 'application/json' } : {}), ...headers };
      const target = url + (body ? path : addressOf(path, fields));
      const request = send(target, { method, headers: all, signal, agent }, resolve).on('error', reject);
      if (onQueued) request.setHeader('X-Acknowledge', '1').once('information', onQueued);
      if (upload) pipeline(upload, request, (error) => error && reject(error));
      else request.end(body);
    });
    if (response.statusCode === 200) return response;
    throw ScreenControlError.fromBody((await readJson(response)) as ErrorBody, response.statusCode);
  });
}

export async function requestJson(
  endpoint: Endpoint,
  route: Route | `PUT /${string}`,
  fields: Fields = {},
  options: RequestOptions = {},
): Promise<Fields> {
  const response = await openRequest(endpoint, route, fields, options);
  return overNetwork(endpoint.url, options.signal, () => readJson(response, options.parse));
}
