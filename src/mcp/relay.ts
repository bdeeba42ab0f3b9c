import { createInterface } from 'node:readline';
import { commandChoice, findEndpoint, notRunningError, requireEndpoint } from '../client/find-server.js';
import type { Endpoint } from '../client/request.js';
import { type Fields, openRequest, requestJson } from '../client/request.js';
import { requireSandbox } from '../client/require-sandbox.js';
import { ensureServer } from '../client/start-server.js';
import { cancelledError, hasCode, ScreenControlError } from '../protocol/errors.js';
import type { Route } from '../protocol/operation.js';
import { abortable, ignore, Mutex } from '../util/async.js';
import { type Link, linkSignals } from '../util/signals.js';
import { parseRelayedReply } from './relayed-reply.js';

/** Beyond the call's own limit, so that a server that still answers can say how far it got. */
const SILENCE_MS = 7000;

export interface RelayedCall {
  signal: AbortSignal;
  timeoutSeconds: number;
  /** It changes nothing, so it need not keep its place among the others. */
  isRead: boolean;
}

interface Connection {
  endpoint: Endpoint;
  lease: string;
}

function silenceError(): ScreenControlError {
  return new ScreenControlError('OPERATION_TIMEOUT', 'The server did not answer in time.', {
    remediation: 'The request may have run: look before retrying.',
  });
}

function parseLeaseLine(line: string): { lease?: string; stopping?: boolean } {
  try {
    return JSON.parse(line) ?? {};
  } catch {
    // A server that is killed may leave half a line.
    return {};
  }
}

/** A client that starts the server if need be, and holds a lease so that its input ends when it does. */
export class Relay {
  private connection: Promise<Connection> | undefined;
  private stoppedOnPurpose = false;
  private readonly order = new Mutex();
  /** The calls that the server has not queued yet, and so could not cancel. */
  private readonly unqueued = new Set<Link>();

  constructor(
    private readonly dataDir: string,
    private readonly serveArgs: string[],
    /** Finds a server that is not the desk's, and so is never started from here. */
    private readonly findOther?: () => Promise<Endpoint>,
  ) {}

  connect(): Promise<Connection> {
    if (!this.connection) {
      const forget = (): void => {
        if (this.connection === opening) this.connection = undefined;
      };
      const opening = this.open(forget);
      opening.catch(forget);
      this.connection = opening;
    }
    return this.connection;
  }

  async request(route: Route, fields: Fields, { signal, timeoutSeconds, isRead }: RelayedCall): Promise<Fields> {
    const deadline = performance.now() + timeoutSeconds * 1000;
    const link = linkSignals([signal]);
    const timer = setTimeout(() => link.abort(silenceError()), timeoutSeconds * 1000 + SILENCE_MS);
    const send = async (onQueued?: () => void): Promise<Fields> => {
      const { endpoint, lease } = await abortable(this.connect(), link.signal);
      const secondsLeft = Math.max(1, Math.round((deadline - performance.now()) / 1000));
      const headers = { 'X-Lease': lease, 'X-Timeout': String(secondsLeft) };
      return requestJson(endpoint, route, fields, { signal: link.signal, headers, onQueued, parse: parseRelayedReply });
    };
    // A stop must not wait behind earlier calls, nor may they arrive after it.
    if (route === 'POST /api/release_all') {
      for (const earlier of this.unqueued) earlier.abort(cancelledError('release_all was called'));
    } else if (!isRead) {
      this.unqueued.add(link);
    }
    try {
      return await (isRead ? send() : this.inOrder(send, () => this.unqueued.delete(link)));
    } finally {
      clearTimeout(timer);
      link.unlink();
    }
  }

  /** Each call has a connection of its own, so the next is sent only when the server has queued this one. */
  private inOrder(send: (onQueued: () => void) => Promise<Fields>, afterQueued: () => void): Promise<Fields> {
    return new Promise((resolve, reject) => {
      const turn = (): Promise<void> =>
        new Promise((queued) => void send(queued).then(resolve, reject).finally(queued));
      void this.order.run(turn).then(afterQueued);
    });
  }

  private async open(onEnd: () => void): Promise<Connection> {
    try {
      return await this.takeLease(await this.locate(), onEnd);
    } catch (error) {
      // The server that was found may have been on its way out.
      if (!hasCode(error, 'SERVER_UNREACHABLE') || !error.cause) throw error;
      return this.takeLease(await this.locate(), onEnd);
    }
  }

  private async locate(): Promise<Endpoint> {
    if (this.findOther) return this.findOther();
    const choice = commandChoice(this.dataDir);
    const found = await findEndpoint(choice);
    if (found) return found;
    if (this.stoppedOnPurpose) {
      throw new ScreenControlError('SERVER_UNREACHABLE', 'The server was stopped on purpose.', {
        remediation: 'Tell the person at the desk. They can start it again with `screen-control start`.',
      });
    }
    await ensureServer(this.dataDir, ['--leased', ...this.serveArgs]);
    return requireEndpoint(choice);
  }

  private async takeLease(endpoint: Endpoint, onEnd: () => void): Promise<Connection> {
    const wantsSandbox = this.serveArgs.some((arg) => arg.startsWith('--sandbox'));
    if (wantsSandbox) await requireSandbox(endpoint);
    return new Promise((resolve, reject) => {
      openRequest(endpoint, 'GET /api/lease', {}).then((response) => {
        this.stoppedOnPurpose = false;
        const lines = createInterface({ input: response }).on('error', ignore);
        lines.on('line', (line) => {
          const { lease, stopping } = parseLeaseLine(line);
          if (lease) resolve({ endpoint, lease });
          if (stopping) this.stoppedOnPurpose = true;
        });
        response.on('close', () => {
          onEnd();
          reject(notRunningError(this.dataDir));
        });
      }, reject);
    });
  }
}
