import type { Caller } from '../access/caller.js';
import type { Recorder } from '../agent/trace/recorder.js';
import type { RequestScope } from '../input/jobs.js';
import type { InputOf, OperationName, ReplyOf } from '../protocol/index.js';
import type { Services } from './services.js';

/** One request, as a transport hands it over. */
export interface Call {
  caller: Caller;
  /** Aborts when the client disconnects or cancels. For a streamed reply, also when that ends. */
  signal: AbortSignal;
  /** Less than the usual limit, for a client that will give up sooner. */
  timeoutSeconds?: number | undefined;
  lease?: string | undefined;
  /** The person's own input, which a pause does not stop. Only the session token may ask for it. */
  takeover?: boolean;
  /** The `instance` that the window in `hwnd` or `expect_hwnd` must have. */
  windowInstance?: string | undefined;
  idempotencyKey?: string | undefined;
  /** Asks only for the reply kept under that key. If there is none, nothing runs. */
  replayOnly?: boolean;
  /** A POST's `region` came in the query, as the original's diff takes it. */
  regionInQuery?: boolean;
}

/** A reply that is not JSON. */
export class Media {
  constructor(
    readonly type: string,
    readonly body: Buffer | AsyncIterable<Buffer | string>,
  ) {}
}

/** A multiple of three. The text of so many bytes is short enough to need no memory of its own from the system. */
const BASE64_PIECE = 48 * 1024;

/** A reply that is JSON after all: these fields, and the picture as `b64`. */
export class PictureInJson extends Media {
  constructor(
    readonly fields: Omit<ReplyOf<'frame'>, 'b64'>,
    private readonly bytes: Buffer,
  ) {
    super(fields.media_type, bytes);
  }

  base64Pieces(): string[] {
    const { bytes } = this;
    const piece = (index: number): string => bytes.toString('base64', index * BASE64_PIECE, (index + 1) * BASE64_PIECE);
    return Array.from({ length: Math.ceil(bytes.length / BASE64_PIECE) }, (_, index) => piece(index));
  }
}

export type Result = Record<string, unknown> | Media;

export interface Context extends Services, RequestScope {
  call: Call;
  recorder?: Recorder | undefined;
}

/** The rest of an input action that has only waiting left. It runs after the queue has moved on. */
type AfterQueue<N extends OperationName> = (context: Context) => Promise<ReplyOf<N>>;

export interface Handler<N extends OperationName> {
  /**
   * `input` waits for its turn, and is subject to stop, pause and the failsafe. `release` waits for its turn too, but
   * is never refused or cancelled. With no lane, it runs at once.
   */
  lane?: 'input' | 'release';
  /** An `input` handler begins once the person is still. With this it calls `giveWay` itself, if it takes their devices. */
  givesWayItself?: true;
  /** Checks what the protocol's schema leaves open. It runs before the request is queued. */
  parse?(input: InputOf<N>, services: Services): InputOf<N>;
  run(input: InputOf<N>, context: Context): Promise<ReplyOf<N> | Media | AfterQueue<N>> | ReplyOf<N> | Media;
}

export type Handlers<N extends OperationName = OperationName> = { [Name in N]: Handler<Name> };

/** Types a group of actions from the names of its operations. */
export function defineHandlers<N extends OperationName>(actions: Handlers<N>): Handlers<N> {
  return actions;
}
