import { ScreenControlError } from '../protocol/errors.js';
import { LIMITS } from '../protocol/limits.js';
import { ignore, withDeadline } from '../util/async.js';

/** How long a cancelled job may take to let go before the queue moves on without it. */
const UNWIND_MS = 5000;

interface Entry {
  /** Absent for a release, which nothing cancels. */
  controller: AbortController | undefined;
  start(): Promise<void>;
}

/** Runs input one request at a time, first come first served. */
export class InputQueue {
  private readonly waiting = new Set<Entry>();
  private running: { entry: Entry; done: Promise<void> } | undefined;

  get isBusy(): boolean {
    return this.running !== undefined;
  }

  get length(): number {
    return this.waiting.size + Number(this.isBusy);
  }

  run<T>(job: (signal: AbortSignal) => Promise<T>, callerSignal: AbortSignal): Promise<T> {
    if (this.waiting.size >= LIMITS.queuedInputs) {
      const message = `${LIMITS.queuedInputs} input requests are already waiting.`;
      throw new ScreenControlError('RESOURCE_LIMIT', message, { remediation: 'Wait for their replies, then retry.' });
    }
    callerSignal.throwIfAborted();
    const controller = new AbortController();
    const forward = (): void => controller.abort(callerSignal.reason);
    callerSignal.addEventListener('abort', forward, { once: true });
    return this.enqueue(() => job(controller.signal), controller).finally(() =>
      callerSignal.removeEventListener('abort', forward),
    );
  }

  /** Keeps its place in the order, but is never refused or cancelled. */
  runRelease<T>(job: () => Promise<T>): Promise<T> {
    return this.enqueue(job, undefined);
  }

  /** Cancels what runs and what waits, and says whether there was any. */
  cancelAll(reason: ScreenControlError): boolean {
    const controllers = [...this.waiting, this.running?.entry].flatMap((entry) => entry?.controller ?? []);
    for (const controller of controllers) controller.abort(reason);
    return controllers.length > 0;
  }

  /** Waits, for a short while at most, until the job that runs now has ended. */
  async runningEnded(ms: number): Promise<void> {
    if (this.running) await withDeadline(this.running.done, ms, () => new Error('still running')).catch(ignore);
  }

  private enqueue<T>(job: () => Promise<T>, controller: AbortController | undefined): Promise<T> {
    const result = new Promise<T>((resolve, reject) => {
      const entry: Entry = {
        controller,
        start: () => {
          (async () => job())().then(resolve, reject);
          return result.then(ignore, ignore);
        },
      };
      // A running job is given time to fail by itself, as its own error says how far it got.
      controller?.signal.addEventListener('abort', () => {
        if (this.waiting.delete(entry)) reject(controller.signal.reason);
        else setTimeout(() => reject(controller.signal.reason), UNWIND_MS).unref();
      });
      this.waiting.add(entry);
    });
    this.advance();
    return result;
  }

  private advance(): void {
    const [entry] = this.waiting;
    if (this.running || !entry) return;
    this.waiting.delete(entry);
    const done = Promise.resolve()
      .then(entry.start)
      .then(() => {
        this.running = undefined;
        this.advance();
      });
    this.running = { entry, done };
  }
}
