/** How far a run is, on standard error: one line that a terminal redraws, or else a line now and then. */

const LOG_EVERY_MS = 10_000;
/** The time left goes by the latest rows, as the first is slow and a program may get slower. */
const LATEST_ROWS = 20;
const CLEAR_LINE = '\r\u001b[K';

function duration(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  if (seconds < 90) return `${seconds} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export class Progress {
  private count = 0;
  private readonly times = [performance.now()];
  private loggedAt = Number.NEGATIVE_INFINITY;
  private readonly redraws = process.stderr.isTTY && process.env.TERM !== 'dumb';

  constructor(private readonly total: number) {}

  rowDone(): void {
    const now = performance.now();
    if (this.times.push(now) > LATEST_ROWS + 1) this.times.shift();
    const left = this.total - ++this.count;
    const rowMs = (now - (this.times[0] ?? now)) / (this.times.length - 1);
    const line = `${this.count} of ${this.total} rows, ${(rowMs / 1000).toFixed(1)} s a row, ${duration(rowMs * left)} left`;
    if (this.redraws) return void process.stderr.write(CLEAR_LINE + line);
    if (left === 0 || now - this.loggedAt < LOG_EVERY_MS) return;
    this.loggedAt = now;
    process.stderr.write(`${line}\n`);
  }

  clear(): void {
    if (this.redraws) process.stderr.write(CLEAR_LINE);
  }
}
