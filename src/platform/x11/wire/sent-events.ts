/** Tells our XTEST events from those of other programs, such as a VNC server that passes on the person's input. */

/** An event that has not come back by then never will: X drops a press of a key that is down already. */
const ECHO_MS = 30_000;

/** Counts what one connection has sent and not yet heard back. */
export class SentEvents {
  private readonly awaited = new Map<string, number>();
  private lastSentAt = 0;

  note(name: string): void {
    this.forgetLost();
    this.lastSentAt = performance.now();
    this.awaited.set(name, (this.awaited.get(name) ?? 0) + 1);
  }

  /** True if an event of that name was ours. Each that we sent accounts for one. */
  take(name: string): boolean {
    this.forgetLost();
    const count = this.awaited.get(name) ?? 0;
    if (count > 0) this.awaited.set(name, count - 1);
    return count > 0;
  }

  private forgetLost(): void {
    if (performance.now() - this.lastSentAt > ECHO_MS) this.awaited.clear();
  }
}
