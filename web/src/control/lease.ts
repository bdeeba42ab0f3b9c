import { call, open } from '../server/api.js';
import { held } from '../server/state.js';
import { linesOf } from '../server/streams.js';
import { ignore, repeat } from '../timing.js';

/** Short, as the watchdog may be set to a few seconds. */
const HEARTBEAT_MS = 1000;

/** An open connection. The server lifts what was pressed under it when it closes, however the page went. */
export class Lease {
  private readonly aborter = new AbortController();
  private granted: Promise<string> | undefined;

  /** The first call opens it. */
  id(): Promise<string> {
    this.aborter.signal.throwIfAborted();
    this.granted ??= this.open();
    return this.granted;
  }

  end(): void {
    this.aborter.abort();
  }

  private async open(): Promise<string> {
    const { signal } = this.aborter;
    const lines = linesOf(await open('lease', {}, { signal }));
    const { lease } = JSON.parse((await lines.next()).value ?? '');
    // A read that is under way keeps the browser from discarding the connection.
    lines.next().catch(ignore);
    void repeat(() => this.sendHeartbeat(), HEARTBEAT_MS, signal);
    return lease;
  }

  private async sendHeartbeat(): Promise<void> {
    const state = held.value;
    const isHolding = state && (state.game_mode || state.keys.length + state.buttons.length > 0);
    if (isHolding) await call('gameHeartbeat', {}, { signal: this.aborter.signal }).catch(ignore);
  }
}
