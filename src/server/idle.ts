/** Sandboxes run by the dozen, and most of them wait. One that waits gives back the memory that its last work took. */
import type { RequestEnd } from '../access/audit/request-end.js';
import type { Services } from '../api/services.js';
import type { OperationName } from '../protocol/index.js';

const FIRST_WAIT_MS = 5000;
const LONGEST_WAIT_MS = 80_000;
/** Monitors and lists ask for these all day. */
const NO_WORK: (OperationName | undefined)[] = [undefined, 'info', 'held', 'lease', 'metrics'];

type Parts = Pick<Services, 'freeMemory' | 'log'> & {
  supervisor: Pick<Services['supervisor'], 'queueLength'>;
  streams: Pick<Services['streams'], 'viewers'>;
};

/** Frees memory after a time without requests. The time doubles with each, so a slow agent soon pays nothing for it. */
export class IdleWatch {
  private waitMs = FIRST_WAIT_MS;
  private timer: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(private readonly parts: Parts) {
    this.wait();
  }

  noteRequest({ operation }: Pick<RequestEnd, 'operation'>): void {
    if (!NO_WORK.includes(operation?.name)) this.wait();
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.timer);
  }

  private wait(): void {
    clearTimeout(this.timer);
    if (!this.isClosed) this.timer = setTimeout(() => this.onIdle(), this.waitMs).unref();
  }

  private onIdle(): void {
    const { supervisor, streams, log } = this.parts;
    if (supervisor.queueLength > 0 || streams.viewers > 0) {
      this.wait();
      return;
    }
    this.waitMs = Math.min(this.waitMs * 2, LONGEST_WAIT_MS);
    this.parts.freeMemory().catch((err: unknown) => log.debug({ err }, 'Could not free memory'));
  }
}
