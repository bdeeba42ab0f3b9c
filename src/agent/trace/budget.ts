/** Of all the time, the share that input may spend waiting for pictures that may be skipped. */
const SHARE = 0.03;
/** How much of it can be saved up, or owed. One slow picture must not leave the next minute without any. */
const MOST_MS = 30;

export class PictureBudget {
  private leftMs = MOST_MS;
  private at = performance.now();

  get isSpent(): boolean {
    this.spend(0);
    return this.leftMs <= 0;
  }

  spend(ms: number): void {
    const now = performance.now();
    this.leftMs = Math.max(-MOST_MS, Math.min(MOST_MS, this.leftMs + (now - this.at) * SHARE) - ms);
    this.at = now;
  }
}
