import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { invalidArgument, ScreenControlError } from '../protocol/errors.js';
import type { Result } from './handler.js';

const LIFE_MS = 10 * 60_000;
const MOST_KEYS = 50_000;
const MOST_REPLY_BYTES = 16 * 1024 * 1024;
const LONGEST_KEY = 255;

type Settled = { bytes: number } & ({ result: Result } | { error: unknown });

export interface KeyedRequest {
  callerId: string;
  key: string;
  request: unknown;
}

const idOf = ({ callerId, key }: KeyedRequest): string => `${callerId}\n${key}`;
const fingerprintOf = ({ request }: KeyedRequest): string =>
  createHash('sha256').update(JSON.stringify(request)).digest('base64');

/** A repeated key gets the first reply, and acts no second time. */
export class Idempotency {
  private readonly seen = new LRUCache<string, { request: string; expires: number }>({ max: MOST_KEYS });
  private readonly running = new Map<string, Promise<Result>>();
  /** Bounded apart from the keys, so that large replies cannot make a key be forgotten. */
  private readonly replies = new LRUCache<string, Settled>({
    maxSize: MOST_REPLY_BYTES,
    // A reply larger than the whole cache is still kept, alone.
    sizeCalculation: ({ bytes }) => Math.min(bytes, MOST_REPLY_BYTES),
  });

  /** The first reply, if this is a repeat. */
  recall(keyed: KeyedRequest): Promise<Result> | undefined {
    if (keyed.key.length > LONGEST_KEY)
      throw invalidArgument('Idempotency-Key', `is longer than ${LONGEST_KEY} characters`);
    const id = idOf(keyed);
    const earlier = this.seen.get(id);
    if (!earlier || performance.now() >= earlier.expires) return undefined;
    if (earlier.request === fingerprintOf(keyed)) return this.running.get(id) ?? this.replay(id);
    throw invalidArgument(
      'Idempotency-Key',
      'was already used for a different request',
      'Use a new key for each action.',
    );
  }

  remember(keyed: KeyedRequest, reply: Promise<Result>): void {
    const id = idOf(keyed);
    this.seen.set(id, { request: fingerprintOf(keyed), expires: performance.now() + LIFE_MS });
    this.running.set(id, reply);
    reply
      .then(
        (result) => this.replies.set(id, { result, bytes: sizeOf(result) }),
        (error: unknown) =>
          this.replies.set(id, { error, bytes: sizeOf(error instanceof ScreenControlError ? error.toBody() : {}) }),
      )
      .finally(() => this.running.delete(id));
  }

  private async replay(id: string): Promise<Result> {
    const settled = this.replies.get(id);
    if (settled && 'result' in settled) return settled.result;
    if (settled) throw settled.error;
    throw new ScreenControlError('OPERATION_FAILED', 'This request has already run, and its reply is no longer kept.', {
      remediation: 'Look at the screen to see what it did.',
    });
  }
}

export function noRecordError(): ScreenControlError {
  const message = 'There is no record of that request: it never arrived, or the server has restarted since.';
  return new ScreenControlError('OUTCOME_UNKNOWN', message, {
    remediation: 'The request may have run: look before retrying.',
  });
}

/** With an allowance for the key and the objects around the reply. */
function sizeOf(reply: unknown): number {
  return JSON.stringify(reply).length + 300;
}
