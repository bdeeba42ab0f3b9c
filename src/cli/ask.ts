import { type Fields, requestJson } from '../client/request.js';
import { ScreenControlError } from '../protocol/errors.js';
import type { Route } from '../protocol/operation.js';
import { type Runtime, readToken } from '../util/data-folder.js';

export const ANSWER_MS = 10_000;

/** Always the data folder's own server, whatever SCREEN_CONTROL_URL says. */
export async function ask<Reply = Fields>(
  dataDir: string,
  { url }: Runtime,
  route: Route,
  fields: Fields = {},
  timeoutMs = ANSWER_MS,
): Promise<Reply> {
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    return (await requestJson({ url, token: (await readToken(dataDir)) ?? '' }, route, fields, { signal })) as Reply;
  } catch (error) {
    if (!signal.aborted) throw error;
    throw new ScreenControlError(
      'SERVER_UNREACHABLE',
      `The server at ${url} did not answer in ${timeoutMs / 1000} s.`,
      {
        remediation: '`screen-control stop` ends it.',
      },
    );
  }
}
