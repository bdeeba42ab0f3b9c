import { LRUCache } from 'lru-cache';
import type { Caller } from './caller.js';
import { newSecret } from './secrets.js';

const LIFE_MS = 30_000;
const MOST_TICKETS = 1000;

/** One-use stand-ins for a credential, for `<img src>`, which cannot send a header. */
export class Tickets {
  private readonly open = new LRUCache<string, { caller: Caller; expires: number }>({ max: MOST_TICKETS });

  issue(caller: Caller): string {
    const ticket = newSecret();
    this.open.set(ticket, { caller, expires: performance.now() + LIFE_MS });
    return ticket;
  }

  redeem(ticket: string): Caller | undefined {
    const entry = this.open.get(ticket);
    this.open.delete(ticket);
    return entry && performance.now() < entry.expires && !entry.caller.ended?.aborted ? entry.caller : undefined;
  }
}
