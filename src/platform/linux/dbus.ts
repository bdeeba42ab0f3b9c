import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { createClient, type Message, type MessageBus, messageType } from 'dbus-native';
import { ignore } from '../../util/async.js';

export const CALL_TIMEOUT_MS = 5000;
const PROPERTIES = 'org.freedesktop.DBus.Properties';

/** One interface of one object on a bus. */
export interface Target {
  destination: string;
  path: string;
  interface: string;
}

export const BUS_DAEMON: Target = {
  destination: 'org.freedesktop.DBus',
  path: '/org/freedesktop/DBus',
  interface: 'org.freedesktop.DBus',
};

/** The socket behind a bus address. An abstract one starts with NUL. Buses on the network are never dialled. */
export function socketOf(address: string): string {
  const [, kind, name] = /(?:^|;)unix:(?:[^;]*,)?(path|abstract)=([^,;]+)/.exec(address) ?? [];
  if (!name) throw new Error('the bus address names no local socket');
  return (kind === 'abstract' ? '\0' : '') + decodeURIComponent(name);
}

export function sessionSocket(env: NodeJS.ProcessEnv): string {
  if (env.DBUS_SESSION_BUS_ADDRESS) return socketOf(env.DBUS_SESSION_BUS_ADDRESS);
  if (env.XDG_RUNTIME_DIR) return join(env.XDG_RUNTIME_DIR, 'bus');
  throw new Error('DBUS_SESSION_BUS_ADDRESS is not set');
}

/** Whether a call failed for want of an answer, and so may have been carried out. */
export function isUnanswered(error: unknown): boolean {
  const { code, dbusName } = error as { code?: string; dbusName?: string };
  return code === 'ETIMEDOUT' || dbusName === 'org.freedesktop.DBus.Error.NoReply';
}

/** What calls methods. Variants and dictionaries arrive as plain values. */
export abstract class Caller {
  abstract call<T = void>(target: Target, member: string, signature?: string, body?: unknown[]): Promise<T>;

  get<T>(target: Target, property: string): Promise<T> {
    return this.call<T>({ ...target, interface: PROPERTIES }, 'Get', 'ss', [target.interface, property]);
  }

  set(target: Target, property: string, variant: [signature: string, value: unknown]): Promise<void> {
    return this.call({ ...target, interface: PROPERTIES }, 'Set', 'ssv', [target.interface, property, variant]);
  }
}

/** A D-Bus connection whose calls all have a deadline. */
export class Bus extends Caller {
  closed = false;
  private readonly client: MessageBus;

  constructor(transport: { socket: string } | { stream: Duplex }) {
    super();
    this.client = createClient({ ...transport, plainValues: true, authMethods: ['EXTERNAL'] });
    this.client.connection.on('error', () => this.close());
    this.client.connection.on('end', () => this.close());
    this.onClose(() => this.close());
  }

  async call<T = void>(target: Target, member: string, signature = '', body: unknown[] = []): Promise<T> {
    if (this.closed) throw new Error('the bus connection is closed');
    const message = { ...target, member, ...(signature && { signature, body }) };
    return this.client.invoke<T>(message, { timeout: CALL_TIMEOUT_MS });
  }

  /** For a method that answers with a file descriptor, which is then the caller's. Needs a transport that carries them. */
  callForFd(target: Target, member: string, signature: string, body: unknown[]): Promise<number> {
    return new Promise((resolve, reject) => {
      const message = { ...target, member, signature, body };
      this.client.invoke(message, { timeout: CALL_TIMEOUT_MS }, function (this: { message?: Message }, error, index) {
        const fd = error ? undefined : this.message?.fds?.[index];
        if (fd === undefined) reject(error ?? new Error('no file descriptor came'));
        else resolve(fd);
      });
    });
  }

  /** Listens, for as long as the connection lasts, to the signals of one interface. */
  async subscribe(
    source: { interface: string; destination?: string },
    listener: (signal: Message) => void,
  ): Promise<void> {
    this.client.connection.on('message', (message) => {
      if (message.type === messageType.signal && message.interface === source.interface) listener(message);
    });
    const sender = source.destination ? `sender='${source.destination}',` : '';
    const rule = `type='signal',${sender}interface='${source.interface}'`;
    await this.call(BUS_DAEMON, 'AddMatch', 's', [rule]);
  }

  /** Our address on the bus, known once any call has been answered. */
  get name(): string {
    return this.client.name ?? '';
  }

  /** Serves a method that takes a string and gives one, to a single caller. */
  serve(
    method: Omit<Target, 'destination'> & { member: string },
    caller: string,
    answer: (text: string) => Promise<string>,
  ): void {
    const handle = (text: string, message?: Message): Promise<string> =>
      message?.sender === caller ? answer(text) : Promise.reject(new Error('this method is not for you'));
    this.client.setMethodCallHandler(method.path, method.interface, method.member, [handle, 's']);
  }

  /** For when the program behind any bus name ends. */
  onOwnerLost(listener: (name: string) => void): Promise<void> {
    return this.subscribe(BUS_DAEMON, ({ member, body = [] }) => {
      const [changed, formerOwner] = body;
      if (member === 'NameOwnerChanged' && formerOwner) listener(changed as string);
    });
  }

  onClose(listener: () => void): void {
    this.client.connection.on('close', listener);
  }

  close(): void {
    this.closed = true;
    this.client.connection.stream.destroy();
  }
}

/** The connection is closed again if `prepare` fails. */
export async function openSessionBus(env: NodeJS.ProcessEnv, prepare: (bus: Bus) => Promise<void>): Promise<Bus> {
  const bus = new Bus({ socket: sessionSocket(env) });
  await prepare(bus).catch((error: unknown) => {
    bus.close();
    throw error;
  });
  return bus;
}

export async function withSessionBus(env: NodeJS.ProcessEnv, work: (bus: Bus) => Promise<void>): Promise<void> {
  (await openSessionBus(env, work)).close();
}

/** Opens a connection on first use, and again after it was lost or could not be made. */
export class Reconnecting<T extends { readonly closed: boolean; close(): void | Promise<void> }> {
  private opening: Promise<T> | undefined;
  private opened: T | undefined;

  constructor(private readonly open: () => Promise<T>) {}

  /** The live connection, if there is one. */
  get current(): T | undefined {
    return this.opened?.closed ? undefined : this.opened;
  }

  async get(): Promise<T> {
    if (this.current) return this.current;
    this.opening ??= this.open()
      .then((opened) => {
        this.opened = opened;
        return opened;
      })
      .finally(() => {
        this.opening = undefined;
      });
    return this.opening;
  }

  async close(): Promise<void> {
    await this.opening?.catch(ignore);
    await this.current?.close();
  }
}
