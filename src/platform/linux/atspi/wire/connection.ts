/**
 * A D-Bus connection that only makes calls. One tree takes thousands, and dbus-native spends more time on each than
 * the program that answers it.
 */
import { createConnection, type Socket } from 'node:net';
import { BUS_DAEMON, CALL_TIMEOUT_MS, Caller, type Target } from '../../dbus.js';
import { Calls } from './calls.js';
import { Replies, type Reply } from './replies.js';

const LAST_SERIAL = 0xffffffff;
/** Of many calls, the program can be answering the first while the rest are written. */
const SEND_FROM_BYTES = 8192;
const LINE_END = '\r\n';

interface Pending {
  deadline: number;
  resolve(value: never): void;
  reject(error: Error): void;
}

/** A walk expects many of these, and a stack would be most of their cost. */
function failure(message: string, facts: object = {}): Error {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 0;
  const error = Object.assign(new Error(message), facts);
  Error.stackTraceLimit = limit;
  return error;
}

export class Connection extends Caller {
  closed = false;
  private readonly socket: Socket;
  private readonly calls = new Calls();
  private readonly replies = new Replies();
  /** The oldest first. */
  private readonly pending = new Map<number, Pending>();
  private serial = 0;
  /** What the other side has said, until it has let us in. */
  private greeting: string | undefined = '';
  private isSending = false;
  private timer: NodeJS.Timeout | undefined;

  /** A `peer` is the socket of one program, with no bus behind it. */
  constructor(
    path: string,
    private readonly kind: 'bus' | 'peer',
  ) {
    super();
    this.socket = createConnection(path);
    this.socket.on('data', (chunk: Buffer) => this.receive(chunk));
    this.socket.on('error', (error) => this.close(error.message)).on('close', () => this.close());
    this.socket.write(`\0AUTH EXTERNAL ${Buffer.from(`${process.getuid?.()}`).toString('hex')}${LINE_END}`);
    if (kind === 'bus') this.call(BUS_DAEMON, 'Hello').catch((error: Error) => this.close(error.message));
  }

  call<T = void>(target: Target, member: string, signature = '', body: unknown[] = []): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.closed) throw failure('the bus connection is closed');
      this.serial = (this.serial % LAST_SERIAL) + 1;
      this.calls.add(
        this.serial,
        this.kind === 'bus' ? target : { ...target, destination: '' },
        member,
        signature,
        body,
      );
      this.pending.set(this.serial, { deadline: performance.now() + CALL_TIMEOUT_MS, resolve, reject });
      this.timer ??= setTimeout(() => this.expire(), CALL_TIMEOUT_MS).unref();
      if (this.greeting !== undefined) return;
      if (this.calls.length >= SEND_FROM_BYTES) this.socket.write(this.calls.take());
      if (this.isSending) return;
      this.isSending = true;
      process.nextTick(() => this.send());
    });
  }

  close(reason = 'the bus connection is closed'): void {
    this.closed = true;
    this.socket.destroy();
    clearTimeout(this.timer);
    // A bus says the same for a program that ends before it has answered.
    const facts = this.kind === 'peer' ? { dbusName: 'org.freedesktop.DBus.Error.NoReply' } : {};
    for (const { reject } of this.pending.values()) reject(failure(reason, facts));
    this.pending.clear();
  }

  private send(): void {
    this.isSending = false;
    if (!this.closed && this.calls.length > 0) this.socket.write(this.calls.take());
  }

  private receive(chunk: Buffer): void {
    try {
      if (this.greeting !== undefined) this.begin(this.greeting + chunk.toString('latin1'));
      else for (const reply of this.replies.add(chunk)) this.settle(reply);
    } catch (error) {
      this.close((error as Error).message);
    }
  }

  private begin(greeting: string): void {
    this.greeting = greeting;
    if (!greeting.endsWith(LINE_END)) return;
    if (!greeting.startsWith('OK ')) throw new Error('the bus has refused this user');
    this.greeting = undefined;
    this.socket.write(`BEGIN${LINE_END}`);
    this.send();
  }

  private settle({ serial, errorName, body }: Reply): void {
    const call = this.pending.get(serial);
    this.pending.delete(serial);
    if (errorName) call?.reject(failure(`${body[0] ?? errorName}`, { dbusName: errorName }));
    else call?.resolve((body.length > 1 ? body : body[0]) as never);
  }

  private expire(): void {
    this.timer = undefined;
    for (const [serial, { deadline, reject }] of this.pending) {
      const left = deadline - performance.now();
      if (left > 0) {
        this.timer = setTimeout(() => this.expire(), left).unref();
        return;
      }
      this.pending.delete(serial);
      reject(failure('the program did not answer in time', { code: 'ETIMEDOUT' }));
    }
  }
}
