import { randomBytes } from 'node:crypto';
import { EventEmitter, once, setMaxListeners } from 'node:events';
import type { Supervisor } from '../input/supervisor.js';
import { cancelledError, ScreenControlError } from '../protocol/errors.js';
import { ignore } from '../util/async.js';

const MOST_LEASES = 200;

/** Open connections that stand for a client's life. When one closes, that client's input ends and is lifted. */
export class Leases extends EventEmitter<{ change: [] }> {
  private readonly open = new Map<string, { controller: AbortController; callerId: string }>();
  private stopping = false;

  constructor(private readonly supervisor: Supervisor) {
    super();
  }

  get count(): number {
    return this.open.size;
  }

  /** Aborts when the lease ends, and has already for one that is not this caller's. */
  signalOf(id: string, callerId: string): AbortSignal {
    const lease = this.open.get(id);
    return lease?.callerId === callerId
      ? lease.controller.signal
      : AbortSignal.abort(cancelledError('the lease has ended'));
  }

  /** The lines of the lease's reply. It lasts until `signal` aborts. */
  grant(callerId: string, signal: AbortSignal): AsyncGenerator<string> {
    signal.throwIfAborted();
    if (this.open.size >= MOST_LEASES)
      throw new ScreenControlError('RESOURCE_LIMIT', `${MOST_LEASES} leases are open.`);
    const id = randomBytes(12).toString('hex');
    const controller = new AbortController();
    setMaxListeners(0, controller.signal);
    this.open.set(id, { controller, callerId });
    signal.addEventListener('abort', () => this.end(id), { once: true });
    this.emit('change');
    if (this.stopping) this.end(id);
    return this.lines(id, controller.signal);
  }

  /** Tells the holders that this stop is meant, so that they do not start another server. */
  endAllOnPurpose(): void {
    this.stopping = true;
    for (const id of this.open.keys()) this.end(id);
  }

  private async *lines(id: string, ended: AbortSignal): AsyncGenerator<string> {
    yield `${JSON.stringify({ lease: id })}\n`;
    if (!ended.aborted) await once(ended, 'abort');
    if (this.stopping) yield `${JSON.stringify({ stopping: true })}\n`;
  }

  private end(id: string): void {
    const lease = this.open.get(id);
    if (!lease) return;
    this.open.delete(id);
    lease.controller.abort(cancelledError('the lease has ended'));
    // What cannot be lifted now stays on record, for the watchdog.
    this.supervisor.releaseEverything(id).catch(ignore);
    this.emit('change');
  }
}
