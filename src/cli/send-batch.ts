/** Sends an `act`, and learns what became of it if the reply was lost. */
import { randomUUID } from 'node:crypto';
import { type Endpoint, type Fields, requestJson, wasNeverSent } from '../client/request.js';
import { hasCode, ScreenControlError, toScreenControlError } from '../protocol/errors.js';
import type { ReplyOf } from '../protocol/index.js';
import { LIMITS } from '../protocol/limits.js';
import { linkSignals } from '../util/signals.js';
import { ANSWER_MS } from './ask.js';

export type Ending = { reply: ReplyOf<'act'>; error?: undefined } | { reply?: undefined; error: ScreenControlError };

/** Beyond the server's own limit, so only a server that hangs is silent for this long. */
const SILENCE_MS = LIMITS.callSeconds * 1000 + ANSWER_MS;

async function post(
  endpoint: Endpoint,
  request: Fields,
  headers: Record<string, string>,
  { silenceMs, signal }: { silenceMs: number; signal?: AbortSignal },
): Promise<Ending> {
  const link = linkSignals([signal]);
  const silence = new ScreenControlError('SERVER_UNREACHABLE', 'The server did not answer in time.', {
    remediation: 'The request may have run: look before retrying.',
  });
  const timer = setTimeout(() => link.abort(silence), silenceMs);
  try {
    const reply = await requestJson(endpoint, 'POST /api/act', request, { signal: link.signal, headers });
    return { reply: reply as ReplyOf<'act'> };
  } catch (error) {
    return { error: toScreenControlError(error) };
  } finally {
    clearTimeout(timer);
    link.unlink();
  }
}

/** How the request that had this key ended. It runs nothing. Undefined if the server cannot say. */
export async function recallBatch(endpoint: Endpoint, request: Fields, key: string): Promise<Ending | undefined> {
  const ending = await post(endpoint, request, { 'Idempotency-Key': key, 'X-Replay': '1' }, { silenceMs: ANSWER_MS });
  const details = ending.error?.details;
  // Any other error is about the question, and not about the batch.
  return !details || details.steps || details.sent_input === false ? ending : undefined;
}

export async function sendBatch(
  endpoint: Endpoint,
  request: Fields,
  signal: AbortSignal,
  key: string = randomUUID(),
): Promise<Ending> {
  const unsent = (error: unknown): Ending => ({
    error: toScreenControlError(error).with({ details: { sent_input: false } }),
  });
  if (signal.aborted) return unsent(signal.reason);
  const ending = await post(endpoint, request, { 'Idempotency-Key': key }, { silenceMs: SILENCE_MS, signal });
  const { error } = ending;
  if (!error) return ending;
  if (wasNeverSent(error.cause)) return unsent(error);
  const isLost = error === signal.reason || hasCode(error, 'SERVER_UNREACHABLE');
  return (isLost && (await recallBatch(endpoint, request, key))) || ending;
}
