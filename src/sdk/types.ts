import type { OperationName, ReplyOf, RequestOf } from '../protocol/index.js';
import type { AuditEntry } from '../protocol/operations/access.js';
import type { HeldState } from '../protocol/operations/system.js';

export interface ClientOptions {
  /** The REST address. Default: `SCREEN_CONTROL_URL`, else the server that is running for the data folder. */
  url?: string | undefined;
  /** A key or the session token. Default: `SCREEN_CONTROL_TOKEN`, else the session token, followed across restarts. */
  token?: string | undefined;
  /** Where to look for a server. Default: `SCREEN_CONTROL_DATA_DIR`, else the per-user folder. */
  dataDir?: string | undefined;
  /** Further tries after a failed connection. Input never runs twice, whatever this is. Default: 3. */
  retries?: number | undefined;
}

export interface CallOptions {
  /** Aborting ends the action on the server too. The call rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
}

/** Every operation that has one reply. */
export type CallName = Exclude<OperationName, 'stream' | 'events' | 'lease'>;

/** What an operation takes, under the HTTP API's own field names. */
export type Fields<N extends OperationName> = RequestOf<N>;

/** What an operation gives: the HTTP API's reply, without `ok`. */
export type Reply<N extends CallName> = ReplyOf<N>;

/** A reply that holds a picture, with `b64` decoded as `bytes`. */
export type Picture = ReplyOf<'screenshot'> & { bytes: Uint8Array };

export type ServerEvent = { type: 'state'; state: HeldState } | { type: 'audit'; entry: AuditEntry };

/** The fields may be left out when none is required. */
export type Arguments<F> =
  Record<never, never> extends F ? [fields?: F, options?: CallOptions] : [fields: F, options?: CallOptions];

export type Method<N extends CallName> = (...args: Arguments<Fields<N>>) => Promise<Reply<N>>;
