import { EventEmitter } from 'node:events';
import { abortable, ignore } from '../../../util/async.js';
import { aligned, pad, u8, u16 } from './bytes.js';
import { displayStalled, displayUnavailable, XError } from './errors.js';
import { type HandshakeResult, handshake } from './handshake.js';
import type { Callback, Client, CoreRequests, Events, Setup } from './library.js';

const INTERN_ATOM = 16;
const GENERIC_EVENT = 35;
/** Counted in ticks, so that a pause of our own process is not blamed on the server. */
const STALL_TICKS = 10;
const TICK_MS = 500;

const UNUSED_HEADER = pad(6);

function withHeader(body: Buffer, detail: number): Buffer {
  return Buffer.concat([u8(1, detail), UNUSED_HEADER, body]);
}

/**
 * One connection to an X server, with promises for callbacks. Requests leave in the order of the calls, so several
 * can be in flight. Every promise settles, also when the server dies or stops answering.
 */
export class XConnection {
  readonly name: string;
  readonly root: number;
  readonly depth: number;
  readonly setup: Setup;
  private readonly client: Client;
  private readonly lifetime = new AbortController();
  private readonly events = new EventEmitter().setMaxListeners(0);
  private readonly pending = new Set<(error: Error) => void>();
  private readonly atoms = new Map<string, Promise<number>>();
  private silentTicks = 0;
  private ticker: NodeJS.Timeout | undefined;

  static async open(env: NodeJS.ProcessEnv): Promise<XConnection> {
    return new XConnection(await handshake(env));
  }

  private constructor({ name, setup, screen }: HandshakeResult) {
    this.name = name;
    this.setup = setup;
    this.root = screen.root;
    this.depth = screen.root_depth;
    this.client = setup.client;
    this.client.on('event', (event) =>
      this.events.emit(event.type === GENERIC_EVENT ? 'GenericEvent' : event.name, event),
    );
    for (const ending of ['end', 'close', 'error']) this.client.stream?.on(ending, () => this.drop());
  }

  /** Aborts when the connection ends, for whatever reason. */
  get ended(): AbortSignal {
    return this.lifetime.signal;
  }

  /** A core request. One that has no reply resolves once the server has carried it out. */
  call<Name extends keyof CoreRequests>(
    name: Name,
    ...args: Parameters<CoreRequests[Name]>
  ): Promise<ReturnType<CoreRequests[Name]>> {
    return this.track(name, (done) => Reflect.apply(Reflect.get(this.client, name), this.client, [...args, done]));
  }

  /** A request packed by the caller. The reply keeps its eight bytes of header, so offsets are the protocol's. */
  ask(label: string, major: number, minor: number, fields: Buffer[]): Promise<Buffer> {
    return this.track(label, (done) => this.submit(major, minor, fields, withHeader, done));
  }

  /** The same for a request that has no reply. */
  send(label: string, major: number, minor: number, fields: Buffer[]): Promise<void> {
    return this.track(label, (done) => this.submit(major, minor, fields, null, done));
  }

  /** Turns one of the package's own callback calls into a promise that cannot hang. */
  track<T>(label: string, start: (done: Callback<T>, client: Client) => void): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      this.ended.throwIfAborted();
      start((error, result) => {
        this.pending.delete(reject);
        this.silentTicks = 0;
        if (error) reject(new XError(label, error.error ?? 0, error.message));
        else resolve(result);
        return true;
      }, this.client);
      this.pending.add(reject);
      this.ticker ??= setInterval(() => this.tick(), TICK_MS).unref();
    });
  }

  /** Not the package's own: it keeps one table of atoms for all servers, which is wrong after a restart. */
  atom(name: string): Promise<number> {
    let atom = this.atoms.get(name);
    if (!atom) {
      const fields = [u16(name.length, 0), Buffer.from(name, 'latin1')];
      atom = this.ask('InternAtom', INTERN_ATOM, 0, fields).then((reply) => reply.readUInt32LE(8));
      this.atoms.set(name, atom);
      atom.catch(() => this.atoms.delete(name));
    }
    return atom;
  }

  newId(): number {
    return this.client.AllocID();
  }

  /** Lets an id be used again, once its resource is destroyed. */
  freeId(id: number): void {
    this.client.ReleaseID(id);
  }

  /** Whether one program's connection made both resources. */
  sameClient(a: number, b: number): boolean {
    return ((a ^ b) & ~this.setup.resource_mask) === 0;
  }

  isOwn(resource: number): boolean {
    return this.sameClient(resource, this.setup.resource_base);
  }

  /** Returns the function that stops listening. */
  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): () => void {
    this.events.on(name, listener);
    return () => this.events.off(name, listener);
  }

  /** Runs `cause`, and gives the first matching event from then on, or undefined after `timeoutMs`. */
  async expect<Name extends keyof Events>(
    name: Name,
    matches: (event: Events[Name]) => boolean,
    {
      cause,
      timeoutMs,
      signal,
    }: { cause: () => Promise<unknown>; timeoutMs: number; signal?: AbortSignal | undefined },
  ): Promise<Events[Name] | undefined> {
    let settle: (event?: Events[Name]) => void = ignore;
    const outcome = new Promise<Events[Name] | undefined>((resolve) => {
      settle = resolve;
    });
    const stopListening = this.on(name, (event) => matches(event) && settle(event));
    const stopWatching = this.onEnd(() => settle());
    const timer = setTimeout(settle, timeoutMs);
    try {
      const [event] = await abortable(Promise.all([outcome, cause()]), signal);
      this.ended.throwIfAborted();
      return event;
    } finally {
      stopListening();
      stopWatching();
      clearTimeout(timer);
    }
  }

  onEnd(listener: () => void): () => void {
    this.events.on('end', listener);
    return () => this.events.off('end', listener);
  }

  /** Resolves once the server has handled every request so far. */
  async sync(): Promise<void> {
    await this.call('GetInputFocus');
  }

  /** Holds all other programs off during `work`, which therefore must not wait for any of them. */
  async exclusively<T>(work: () => Promise<T>): Promise<T> {
    try {
      await this.call('GrabServer');
      return await work();
    } finally {
      await this.call('UngrabServer');
    }
  }

  async close(): Promise<void> {
    await this.sync().catch(ignore);
    this.drop();
  }

  private submit<T>(
    major: number,
    minor: number,
    fields: Buffer[],
    unpack: ((body: Buffer, detail: number) => Buffer) | null,
    done: Callback<T>,
  ): void {
    const length = aligned(fields.reduce((sum, field) => sum + field.length, 4));
    const sequence = ++this.client.seq_num;
    this.client.replies[sequence] = [unpack, done];
    if (!unpack) this.client._scheduleVoidSync(sequence);
    this.client.pack_stream.put(Buffer.concat([u8(major, minor), u16(length / 4), ...fields], length));
    this.client.pack_stream.submit(unpack !== null);
  }

  /** A stalled connection is kept: a key press that waits in it must be followed by its release. */
  private tick(): void {
    if (this.pending.size > 0 && ++this.silentTicks < STALL_TICKS) return;
    this.rejectPending(displayStalled(this.name));
  }

  private rejectPending(error: Error): void {
    clearInterval(this.ticker);
    this.ticker = undefined;
    for (const reject of this.pending) reject(error);
    this.pending.clear();
  }

  private drop(): void {
    if (this.ended.aborted) return;
    this.lifetime.abort(displayUnavailable(this.name, 'the connection was lost'));
    this.rejectPending(this.ended.reason);
    this.client.stream?.destroy();
    this.events.emit('end');
  }
}

/** Makes a value once for each connection. A failed attempt is made again. */
export function perConnection<T>(make: (x: XConnection) => Promise<T>): (x: XConnection) => Promise<T> {
  const values = new WeakMap<XConnection, Promise<T>>();
  return (x) => {
    let value = values.get(x);
    if (!value) {
      value = make(x);
      values.set(x, value);
      value.catch(() => values.delete(x));
    }
    return value;
  };
}
