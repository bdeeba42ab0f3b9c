const MOST_EVENTS = 10_000;

interface SessionEvent {
  t: number;
  type: string;
  data: Record<string, unknown>;
}

/** The original's in-memory list of input events. It never holds typed text. */
export class SessionLog {
  private readonly startedAt = performance.now();
  private events: SessionEvent[] = [];

  get duration(): number {
    return Math.round(performance.now() - this.startedAt) / 1000;
  }

  add(type: 'mouse' | 'key' | 'game' | 'launch' | 'post' | 'act' | 'computer', data: Record<string, unknown>): void {
    this.events.push({ t: this.duration, type, data });
    if (this.events.length > MOST_EVENTS) this.events.shift();
  }

  since(t: number | undefined): SessionEvent[] {
    return this.events.filter((event) => t === undefined || event.t > t);
  }

  clear(): void {
    this.events = [];
  }
}
