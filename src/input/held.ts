import type { Button, Keyboard, Pointer } from '../platform/types.js';
import type { Point } from '../util/geometry.js';
import type { LocatedKey } from './key-guard.js';
import { displayName, modifierOf } from './key-names.js';

/** The lease that pressed it, if any. */
export type Owner = string | undefined;

export interface HeldKey extends LocatedKey {
  owner: Owner;
  /** For a modifier that was pressed only to make a character: that character's key. */
  pressedFor?: number | undefined;
}

export interface HeldSnapshot {
  codes: number[];
  buttons: Button[];
}

/** A release that the desktop has not confirmed yet. Until it does, the key or button may still be down. */
interface Release<Held> {
  held: Held;
  done: Promise<void>;
}

/** The one record of what is down on a keyboard and pointer. Every press and release goes through it. */
export class HeldInput {
  private readonly keysByCode = new Map<number, HeldKey>();
  private readonly buttonOwners = new Map<Button, Owner>();
  private readonly keyReleases = new Map<number, Release<HeldKey>>();
  private readonly buttonReleases = new Map<Button, Release<Owner>>();
  private setAside = new Set<HeldKey>();

  /** `onChange` runs before a press is sent and after a release was, so it never hears of less than is down. */
  constructor(
    private readonly devices: { keyboard: Keyboard; pointer: Pointer },
    private readonly onChange: (held: HeldSnapshot) => void = () => undefined,
  ) {}

  /** In the order pressed. */
  get keys(): HeldKey[] {
    return [...this.keysByCode.values()];
  }

  get buttons(): Button[] {
    return [...this.buttonOwners.keys()];
  }

  /** For reports and for a stop: what is held, and what is on its way up. */
  get mayBeDown(): { keys: Map<number, HeldKey>; buttons: Map<Button, Owner> } {
    return {
      keys: withUnconfirmed(this.keysByCode, this.keyReleases),
      buttons: withUnconfirmed(this.buttonOwners, this.buttonReleases),
    };
  }

  get owners(): Set<Owner> {
    return new Set([...this.keys.map(({ owner }) => owner), ...this.buttonOwners.values()]);
  }

  get isEmpty(): boolean {
    return this.keysByCode.size === 0 && this.buttonOwners.size === 0;
  }

  hasKey(code: number): boolean {
    return this.keysByCode.has(code);
  }

  /**
   * Recorded first, as a press that fails may still have landed. A backend may hold a press back until its window is
   * ready, so a stop's release can overtake it. It is then released once more.
   */
  async pressKey(held: HeldKey, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    this.keysByCode.set(held.code, held);
    this.changed();
    try {
      await this.devices.keyboard.send(held.code, true);
    } finally {
      if (!this.hasKey(held.code)) {
        this.keysByCode.set(held.code, held);
        await this.releaseKey(held.code);
        signal.throwIfAborted();
      }
    }
  }

  async pressButton(button: Button, count: number, owner: Owner, signal: AbortSignal, aim?: Point): Promise<void> {
    signal.throwIfAborted();
    this.buttonOwners.set(button, owner);
    this.changed();
    try {
      await this.devices.pointer.button(button, true, count, aim);
    } finally {
      if (!this.buttonOwners.has(button)) {
        this.buttonOwners.set(button, owner);
        await this.releaseButton(button, count);
        signal.throwIfAborted();
      }
    }
  }

  releaseKey(code: number): Promise<void> {
    return this.release(code, this.keysByCode, this.keyReleases, () => this.devices.keyboard.send(code, false));
  }

  releaseButton(button: Button, count = 1, aim?: Point): Promise<void> {
    const send = (): Promise<void> => this.devices.pointer.button(button, false, count, aim);
    return this.release(button, this.buttonOwners, this.buttonReleases, send);
  }

  /** Lifts those still down, the last pressed first and modifiers at the end. One failure does not spare the rest. */
  async releaseKeys(codes: readonly number[]): Promise<void> {
    const isModifier = (code: number): number => Number(Boolean(modifierOf(this.keysByCode.get(code)?.key ?? '')));
    const ordered = codes.toReversed().sort((a, b) => isModifier(a) - isModifier(b));
    const lift = (code: number) => (this.hasKey(code) ? this.releaseKey(code) : this.keyReleases.get(code)?.done);
    await runAllThenThrow(ordered.map((code) => () => lift(code)));
  }

  /** Lifts every key. The set given back holds `kept`, less those whose holder ends before they are pressed again. */
  async liftKeeping(kept: readonly HeldKey[]): Promise<ReadonlySet<HeldKey>> {
    const setAside = new Set(kept);
    this.setAside = setAside;
    await this.releaseKeys([...this.keysByCode.keys()]);
    return setAside;
  }

  /** Lifts everything, or all that one lease pressed, and names it. */
  async releaseAll(owner?: string): Promise<string[]> {
    for (const held of this.setAside) if (!owner || held.owner === owner) this.setAside.delete(held);
    const down = this.mayBeDown;
    const keys = [...down.keys.values()].filter((held) => !owner || held.owner === owner);
    const buttons = [...down.buttons.keys()].filter((button) => !owner || down.buttons.get(button) === owner);
    const lift = (button: Button) =>
      this.buttonOwners.has(button) ? this.releaseButton(button) : this.buttonReleases.get(button)?.done;
    // Buttons go first: a drag's modifiers decide between moving and copying at the moment of the drop.
    await runAllThenThrow([
      ...buttons.map((button) => () => lift(button)),
      () => this.releaseKeys(keys.map(({ code }) => code)),
    ]);
    return [...keys.map(({ key }) => displayName(key)).sort(), ...buttons.sort().map((button) => `mouse:${button}`)];
  }

  /** A release that fails goes back on record, so that it is tried again. */
  private async release<Id, Held>(
    id: Id,
    record: Map<Id, Held>,
    releases: Map<Id, Release<Held>>,
    send: () => Promise<void>,
  ): Promise<void> {
    const held = record.get(id) as Held;
    const wasHeld = record.delete(id);
    const release = { held, done: (async () => send())() };
    if (wasHeld) releases.set(id, release);
    try {
      await release.done;
    } catch (error) {
      if (wasHeld) record.set(id, held);
      throw error;
    } finally {
      if (releases.get(id) === release) releases.delete(id);
      this.changed();
    }
  }

  private changed(): void {
    const { keys, buttons } = this.mayBeDown;
    this.onChange({ codes: [...keys.keys()], buttons: [...buttons.keys()] });
  }
}

function withUnconfirmed<Id, Held>(record: Map<Id, Held>, releases: Map<Id, Release<Held>>): Map<Id, Held> {
  return new Map([...[...releases].map(([id, { held }]) => [id, held] as const), ...record]);
}

/** Runs every step, then throws the first failure. */
export async function runAllThenThrow(steps: (() => Promise<unknown> | undefined)[]): Promise<void> {
  const failures: unknown[] = [];
  for (const step of steps) await step()?.catch((error: unknown) => failures.push(error));
  if (failures.length > 0) throw failures[0];
}
