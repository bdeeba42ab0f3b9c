import type { Key } from '../platform/keys.js';
import type { Activity } from '../platform/types.js';

const STILL_MS = 1000;
/** A release can go unheard, as in a password field on macOS. It must not keep agents waiting for good. */
const LONGEST_HOLD_MS = 30_000;
/** With these and Tab, a window is chosen. The right Alt is often AltGr, which only types. */
const SWITCHING_KEYS = ['AltLeft', 'MetaLeft'];

/** What the person has done with keyboard and mouse lately. It keeps times and counts, never what they typed. */
export class Person {
  /** How many keys, buttons and turns of the wheel there have been. */
  presses = 0;
  /** How many of them were buttons. */
  clicks = 0;
  /** How many requests have been stopped or refused for their sake. */
  stops = 0;
  private switchedAt = Number.NEGATIVE_INFINITY;
  private movedAt = Number.NEGATIVE_INFINITY;
  private workedAt = Number.NEGATIVE_INFINITY;
  private readonly downSince = new Map<string, number>();

  note(activity: Activity): void {
    const now = performance.now();
    if (activity.kind === 'motion') this.movedAt = now;
    else this.workedAt = Math.max(this.workedAt, activity.kind === 'unknown' ? now - activity.agoMs : now);
    if (activity.kind === 'press' || activity.kind === 'wheel') this.presses++;
    if (activity.kind === 'press' && activity.isButton) this.clicks++;
    if (activity.kind === 'press') this.downSince.set(activity.control, now);
    if (activity.kind === 'release') this.downSince.delete(activity.control);
    if ('isButton' in activity && activity.isButton) this.switchedAt = now;
  }

  noteKey(key: Key): void {
    if (SWITCHING_KEYS.includes(key)) this.switchedAt = performance.now();
  }

  /** Within the last second they did something that can bring another window to the front. */
  get mayHaveChosenWindow(): boolean {
    return performance.now() - this.switchedAt < STILL_MS;
  }

  /** They hold a key or a button, or did more than move the pointer within the last second. */
  get isWorking(): boolean {
    const now = performance.now();
    return now - this.workedAt < STILL_MS || [...this.downSince.values()].some((at) => now - at < LONGEST_HOLD_MS);
  }

  get isStill(): boolean {
    return !this.isWorking && performance.now() - this.movedAt >= STILL_MS;
  }
}
