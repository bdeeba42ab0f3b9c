import { ownEndpoint } from '../client/find-server.js';
import { type Endpoint, type Fields, requestJson } from '../client/request.js';
import { ScreenControlError } from '../protocol/errors.js';
import type { Route } from '../protocol/operation.js';
import type { Runtime } from '../util/data-folder.js';

export const ANSWER_MS = 10_000;

/** For a request that takes no time, unless the server hangs. */
export function askBriefly(endpoint: Endpoint, route: Route, fields: Fields = {}): Promise<Fields> {
  return requestJson(endpoint, route, fields, { signal: AbortSignal.timeout(ANSWER_MS) });
}

/** Always the data folder's own server, whatever SCREEN_CONTROL_URL says. */
export async function ask<Reply = Fields>(
  dataDir: string,
  runtime: Runtime,
  route: Route,
  fields: Fields = {},
  timeoutMs = ANSWER_MS,
): Promise<Reply> {
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    return (await requestJson(await ownEndpoint(dataDir, runtime), route, fields, { signal })) as Reply;
  } catch (error) {
    if (!signal.aborted) throw error;
    throw new ScreenControlError(
      'SERVER_UNREACHABLE',
      `The server at ${runtime.url} did not answer in ${timeoutMs / 1000} s.`,
      {
        remediation: '`screen-control stop` ends it.',
      },
    );
  }
}
