import { personActive } from './give-way.js';
import type { HeldInput, Owner } from './held.js';

/**
 * Keys and buttons that an agent has left down between requests. They would turn the person's typing into shortcuts, so
 * they are lifted when the person presses something, and their holder is told at its next request.
 */
export class LastingHolds {
  private holders = new Set<Owner>();
  private readonly lifted = new Map<Owner, { released: string[]; at: number }>();

  /** After `rememberMs` the watchdog would have lifted them anyway, so there is nothing to tell. */
  constructor(
    private readonly held: HeldInput,
    private readonly rememberMs: number,
  ) {}

  noteBetweenRequests(): void {
    this.holders = this.held.owners;
  }

  async lift(): Promise<void> {
    const holders = [...this.held.owners].filter((owner) => this.holders.has(owner));
    this.holders.clear();
    for (const owner of holders) {
      this.lifted.set(owner, { released: await this.held.releaseAll(owner), at: performance.now() });
    }
  }

  /** Otherwise a click that was meant to have Ctrl with it would go out without, and be called ok. */
  throwIfLifted(owner: Owner): void {
    const { released, at } = this.lifted.get(owner) ?? { released: [], at: 0 };
    this.lifted.delete(owner);
    if (released.length === 0 || performance.now() - at > this.rememberMs) return;
    const message = `What you held (${released.join(', ')}) was released, as the person used the keyboard or mouse.`;
    throw personActive(message, { sent: 0, released });
  }

  /** For a caller that has let go of everything, and so counts on nothing. */
  forget(): void {
    this.lifted.clear();
  }
}
