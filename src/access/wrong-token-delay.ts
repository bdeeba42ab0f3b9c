import { ScreenControlError } from '../protocol/errors.js';
import { sleep } from '../util/async.js';

const FREE_FAILURES = 10;
const FORGOTTEN_AFTER_MS = 60_000;
const STEP_MS = 100;
const LONGEST_MS = 2000;
/** A quick tunnel carries 200 requests at once, and wrong ones must leave room for the right. */
const MOST_WAITING = 50;

/** Slows the answers to wrong credentials. It counts them together, as all tunnelled requests come from loopback. */
export class WrongTokenDelay {
  private failures = 0;
  private lastFailure = 0;
  private waiting = 0;

  async afterFailure(): Promise<void> {
    const now = performance.now();
    this.failures = now - this.lastFailure > FORGOTTEN_AFTER_MS ? 1 : this.failures + 1;
    this.lastFailure = now;
    if (this.failures <= FREE_FAILURES) return;
    if (this.waiting >= MOST_WAITING) {
      throw new ScreenControlError('RESOURCE_LIMIT', 'The token is wrong, and too many wrong ones are being tried.');
    }
    this.waiting++;
    await sleep(Math.min(LONGEST_MS, (this.failures - FREE_FAILURES) * STEP_MS));
    this.waiting--;
  }
}
