import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { ServerChoice } from '../client/find-server.js';
import { requireEndpoint, serverChoice } from '../client/find-server.js';
import type { Endpoint } from '../client/request.js';
import { type Fields, openRequest, requestJson, wasNeverSent } from '../client/request.js';
import { hasCode, invalidArgument, ScreenControlError } from '../protocol/errors.js';
import type { Route } from '../protocol/operation.js';
import { sleep } from '../util/async.js';
import type { ClientOptions } from './types.js';

const PAUSE_STEP_MS = 500;
const LONGEST_PAUSE_MS = 2000;
const POSTS_THAT_ONLY_READ: Route[] = ['POST /api/look', 'POST /api/ocr'];

type Signal = AbortSignal | undefined;

/** Finds the server, and tries again where that cannot make anything happen twice. */
export class Connection {
  // Not `private`, which would show the token in whatever logs the client.
  readonly #choice: ServerChoice;
  readonly #retries: number;
  #endpoint: Endpoint | undefined;

  constructor(options: ClientOptions) {
    this.#choice = serverChoice(options);
    this.#retries = options.retries ?? 3;
    if (!Number.isInteger(this.#retries) || this.#retries < 0) {
      throw invalidArgument('retries', 'must be a whole number, 0 or more');
    }
  }

  open(route: Route, fields: Fields, signal: Signal): Promise<IncomingMessage> {
    return this.#persist((endpoint) => openRequest(endpoint, route, fields, { signal }), signal);
  }

  request(route: Route, fields: Fields, signal: Signal): Promise<Fields> {
    const onlyReads = route.startsWith('GET') || POSTS_THAT_ONLY_READ.includes(route);
    if (!onlyReads) return this.#requestOnce(route, fields, signal);
    return this.#persist((endpoint) => requestJson(endpoint, route, fields, { signal }), signal);
  }

  /**
   * Once a request may have arrived, later tries only ask for its reply. A key alone would not do: a server that has
   * restarted has forgotten it, and would act again.
   */
  async #requestOnce(route: Route, fields: Fields, signal: Signal): Promise<Fields> {
    const headers: Record<string, string> = { 'Idempotency-Key': randomUUID() };
    let lost: ScreenControlError | undefined;
    const send = async (endpoint: Endpoint): Promise<Fields> => {
      try {
        return await requestJson(endpoint, route, fields, { signal, headers });
      } catch (error) {
        if (hasCode(error, 'SERVER_UNREACHABLE') && !wasNeverSent(error.cause)) {
          lost ??= error;
          headers['X-Replay'] = '1';
        }
        throw error;
      }
    };
    try {
      return await this.#persist(send, signal);
    } catch (error) {
      const isUnanswered = hasCode(error, 'SERVER_UNREACHABLE') || hasCode(error, 'UNAUTHORIZED');
      if (!lost || !isUnanswered) throw error;
      throw new ScreenControlError('OUTCOME_UNKNOWN', lost.message, { remediation: lost.remediation, cause: lost });
    }
  }

  async #persist<T>(send: (endpoint: Endpoint) => Promise<T>, signal: Signal): Promise<T> {
    for (let attempt = 0; ; attempt++) {
      signal?.throwIfAborted();
      try {
        this.#endpoint ??= await requireEndpoint(this.#choice, signal);
        return await send(this.#endpoint);
      } catch (error) {
        const isTokenStale = hasCode(error, 'UNAUTHORIZED') && !this.#choice.token;
        if (!isTokenStale && !hasCode(error, 'SERVER_UNREACHABLE')) throw error;
        this.#endpoint = undefined;
        if (attempt >= this.#retries) throw error;
      }
      await sleep(Math.min(attempt * PAUSE_STEP_MS, LONGEST_PAUSE_MS), signal);
    }
  }
}
