import type { Readable } from 'node:stream';
import { invalidArgument, ScreenControlError } from '../protocol/errors.js';
import { OPERATIONS } from '../protocol/index.js';
import { nearestNames, type Operation, quote, type Route } from '../protocol/operation.js';
import type { ComputerCall, ComputerCallOutput, ToolResult, ToolUse } from '../protocol/operations/agent-computer.js';
import type { FunctionCall, FunctionResult } from '../protocol/operations/agent-gemini.js';
import { sleep } from '../util/async.js';
import { ActError } from './act-error.js';
import { Connection } from './connection.js';
import { newestFrames, serverEvents } from './feeds.js';
import type {
  Arguments,
  CallName,
  CallOptions,
  ClientOptions,
  Fields,
  Method,
  Picture,
  Reply,
  ServerEvent,
} from './types.js';

const REOPEN_AFTER_MS = 100;

type PictureFields<N extends CallName> = Omit<Fields<N>, 'format' | 'ocr' | 'words'>;

const CALLS = new Map(
  Object.entries<Operation>(OPERATIONS).filter(([, { media }]) => !media || media.startsWith('image/')),
);

function operationNamed(name: string): Operation {
  const found = CALLS.get(name);
  if (found) return found;
  const hint = `Did you mean ${nearestNames(name, CALLS.keys(), 1)}?`;
  throw invalidArgument('name', `${quote(name)} is not an operation with one reply`, hint);
}

function decoded(reply: Reply<'screenshot'>): Picture {
  return { ...reply, bytes: Buffer.from(reply.b64, 'base64') };
}

/** A client of a Screen Control server. It connects on first use, and needs no closing. */
export class ScreenControl {
  readonly #connection: Connection;

  constructor(options: ClientOptions = {}) {
    this.#connection = new Connection(options);
  }

  /** Describes a window as elements with refs. Its `text` is for a model to read. */
  readonly look = this.#method('look');
  /** Runs steps as one unit. If it stops part of the way, the `ActError` says how far it got. */
  readonly act = this.#method('act');

  /** The saved routines, with their blanks. `act({ routine, with })` runs one. */
  readonly routines = this.#method('routines');
  /** Saves the last batches, or given steps, so that they can run again with no model. */
  readonly saveRoutine = this.#method('saveRoutine');
  readonly removeRoutine = this.#method('removeRoutine');

  readonly info = this.#method('info');
  readonly capabilities = this.#method('capabilities');
  readonly monitors = this.#method('monitors');
  readonly ocr = this.#method('ocr');
  /** What changed since the stored frame. `grab: 'gray'` stores this one. */
  readonly diff = this.#method('diff');

  readonly cursor = this.#method('cursor');
  readonly move = this.#method('move');
  readonly click = this.#method('click');
  readonly scroll = this.#method('scroll');
  readonly drag = this.#method('drag');
  readonly buttonDown = this.#method('buttonDown');
  readonly buttonUp = this.#method('buttonUp');

  /** Types exact text. With `expect_hwnd`, only while that window has the focus. */
  readonly type = this.#method('type');
  readonly press = this.#method('press');
  readonly hotkey = this.#method('hotkey');
  readonly keyDown = this.#method('keyDown');
  readonly keyUp = this.#method('keyUp');
  readonly readClipboard = this.#method('readClipboard');
  readonly writeClipboard = this.#method('writeClipboard');

  readonly windows = this.#method('windows');
  readonly waitForWindow = this.#method('waitForWindow');
  readonly focusWindow = this.#method('focusWindow');
  readonly moveWindow = this.#method('moveWindow');
  /** Asks a window to close. `closed` is false if it is still open, perhaps asking to save. */
  readonly closeWindow = this.#method('closeWindow');
  readonly launch = this.#method('launch');

  readonly gameStart = this.#method('gameStart');
  readonly gameMove = this.#method('gameMove');
  readonly gameHeartbeat = this.#method('gameHeartbeat');
  readonly gameStop = this.#method('gameStop');

  readonly held = this.#method('held');
  /** Cancels running and queued input, and lifts every key and button. */
  readonly releaseAll = this.#method('releaseAll');
  readonly pause = this.#method('pause');
  readonly resume = this.#method('resume');

  /** Any operation, by name. Pictures come as JSON, in `b64`. */
  call<N extends CallName>(name: N, ...args: Arguments<Fields<N>>): Promise<Reply<N>>;
  async call(name: CallName, fields: object = {}, { signal }: CallOptions = {}): Promise<unknown> {
    const { route, action, media } = operationNamed(name);
    if (typeof fields !== 'object') throw invalidArgument('fields', 'must be an object, such as { text: "hello" }');
    const all = { ...fields, ...(action && { action }), ...(media && { format: 'base64' }) };
    try {
      const reply = await this.#connection.request(route, all, signal);
      delete reply.ok;
      return reply;
    } catch (error) {
      throw error instanceof ScreenControlError && error.details.steps ? new ActError(error) : error;
    }
  }

  /** A JPEG. Give its `frame` to `click` with a point of the picture, however it was scaled or cropped. */
  async screenshot(fields: PictureFields<'screenshot'> = {}, options?: CallOptions): Promise<Picture> {
    return decoded(await this.call('screenshot', fields, options));
  }

  /** A picture of one window, covered or not. */
  async captureWindow(fields: PictureFields<'captureWindow'>, options?: CallOptions): Promise<Picture> {
    return decoded((await this.call('captureWindow', { ...fields, ocr: false }, options)) as Reply<'screenshot'>);
  }

  /** Runs a model vendor's computer-use call as it came, and answers in that vendor's format. */
  computer(call: ToolUse, options?: CallOptions): Promise<ToolResult>;
  computer(call: FunctionCall, options?: CallOptions): Promise<FunctionResult>;
  computer(calls: readonly Pick<FunctionCall, 'type'>[], options?: CallOptions): Promise<FunctionResult[]>;
  computer(content: readonly { type: string }[], options?: CallOptions): Promise<ToolResult[]>;
  computer(call: ComputerCall, options?: CallOptions): Promise<ComputerCallOutput>;
  computer(call: object, options?: CallOptions): Promise<unknown> {
    return this.call('computer', Array.isArray(call) ? { content: call } : { ...call }, options);
  }

  /** Live JPEGs, until the loop is left. A slow loop skips to the newest. */
  stream(fields: Fields<'stream'> = {}, { signal }: CallOptions = {}): AsyncGenerator<Uint8Array, void> {
    return this.#follow(OPERATIONS.stream.route, fields, newestFrames, signal);
  }

  /** The held and paused state, first and at each change, and each audit entry. Needs the session token. */
  async *events(fields: Fields<'events'> = {}, { signal }: CallOptions = {}): AsyncGenerator<ServerEvent, void> {
    const position = { ...fields };
    for await (const event of this.#follow(OPERATIONS.events.route, position, serverEvents, signal)) {
      if (event.type === 'audit') position.after = event.entry.seq;
      yield event;
    }
  }

  /** The server ends a feed without a word. Opening it again either carries on, or fails with the reason. */
  async *#follow<T>(
    route: Route,
    fields: Record<string, unknown>,
    read: (body: Readable) => AsyncIterable<T>,
    signal: AbortSignal | undefined,
  ): AsyncGenerator<T, void> {
    for (;;) {
      const body = await this.#connection.open(route, fields, signal);
      try {
        for await (const item of read(body)) {
          signal?.throwIfAborted();
          yield item;
        }
      } finally {
        body.destroy();
      }
      await sleep(REOPEN_AFTER_MS, signal);
    }
  }

  #method<N extends CallName>(name: N): Method<N> {
    return (...args) => this.call(name, ...args);
  }
}
