import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf, ScreenControlError } from '../protocol/errors.js';
import { ignore, withDeadline } from '../util/async.js';
import { errnoOf } from '../util/files.js';
import { isLoopbackAddress } from './headers.js';

/** Longer than clients keep an idle connection, so that none sends input down one that is being closed. */
const KEEP_ALIVE_MS = 120_000;
/** Node would break off an upload after five minutes, and without that limit it drops the one on headers too. */
const TIMEOUTS = { keepAliveTimeout: KEEP_ALIVE_MS, requestTimeout: 0, headersTimeout: 60_000 };
const LAST_REPLIES_MS = 300;

export interface Address {
  host: string;
  port: number;
  /** The option that sets the port, for the error. */
  flag: string;
  /** Take any free port if that one is busy. */
  orAny?: boolean;
}

/** A port that is taken before the rest of the server exists, so that a busy one fails the start at once. */
export class Listener {
  private readonly early: [IncomingMessage, ServerResponse][] = [];
  private handler: RequestListener = (request, response) => void this.early.push([request, response]);
  private readonly server: Server = createServer(TIMEOUTS, (request, response) => this.handler(request, response));

  static async open({ host, port, flag, orAny }: Address): Promise<Listener> {
    const listener = new Listener();
    try {
      await once(listener.server.listen(port, host), 'listening');
      return listener;
    } catch (error) {
      if (orAny) return Listener.open({ host, port: 0, flag });
      const message =
        errnoOf(error) === 'EADDRINUSE'
          ? `Port ${port} is already in use.`
          : `Cannot listen on ${host}:${port}: ${messageOf(error)}.`;
      throw new ScreenControlError('OPERATION_FAILED', message, {
        remediation: `Stop the program that has it, or choose another with ${flag} (0 picks a free one).`,
      });
    }
  }

  static async openSocket(path: string): Promise<Listener> {
    const listener = new Listener();
    await once(listener.server.listen(path), 'listening');
    return listener;
  }

  get isLoopback(): boolean {
    return isLoopbackAddress((this.server.address() as AddressInfo).address);
  }

  /** How a program on this computer reaches it. */
  get url(): string {
    const { address, port } = this.server.address() as AddressInfo;
    const local = ['0.0.0.0', '::'].includes(address) ? '127.0.0.1' : address;
    return `http://${local.includes(':') ? `[${local}]` : local}:${port}`;
  }

  serve(handler: RequestListener): void {
    this.handler = handler;
    for (const [request, response] of this.early.splice(0)) handler(request, response);
  }

  async close(): Promise<void> {
    const closed = once(this.server.close(), 'close');
    await withDeadline(closed, LAST_REPLIES_MS, () => new Error('connections are still open')).catch(ignore);
    this.server.closeAllConnections();
  }
}
