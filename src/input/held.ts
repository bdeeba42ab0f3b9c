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

/** The one record of what is down on a keyboard and pointer. Every press and release goes through it. */
export class HeldInput {
  private readonly keysByCode = new Map<number, HeldKey>();
  private readonly buttonOwners = new Map<Button, Owner>();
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

  /** A release that fails stays on record, so that it is tried again. */
  async releaseKey(code: number): Promise<void> {
    const held = this.keysByCode.get(code);
    this.keysByCode.delete(code);
    try {
      await this.devices.keyboard.send(code, false);
    } catch (error) {
      if (held) this.keysByCode.set(code, held);
      throw error;
    } finally {
      this.changed();
    }
  }

  async releaseButton(button: Button, count = 1, aim?: Point): Promise<void> {
    const owner = this.buttonOwners.get(button);
    const wasHeld = this.buttonOwners.delete(button);
    try {
      await this.devices.pointer.button(button, false, count, aim);
    } catch (error) {
      if (wasHeld) this.buttonOwners.set(button, owner);
      throw error;
    } finally {
      this.changed();
    }
  }

  /** Lifts those still down, the last pressed first and modifiers at the end. One failure does not spare the rest. */
  async releaseKeys(codes: readonly number[]): Promise<void> {
    const isModifier = (code: number): number => Number(Boolean(modifierOf(this.keysByCode.get(code)?.key ?? '')));
    const ordered = codes.toReversed().sort((a, b) => isModifier(a) - isModifier(b));
    await runAllThenThrow(ordered.map((code) => () => (this.hasKey(code) ? this.releaseKey(code) : undefined)));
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
    const keys = this.keys.filter((held) => !owner || held.owner === owner);
    const buttons = this.buttons.filter((button) => !owner || this.buttonOwners.get(button) === owner);
    // Buttons go first: a drag's modifiers decide between moving and copying at the moment of the drop.
    await runAllThenThrow([
      ...buttons.map((button) => () => (this.buttonOwners.has(button) ? this.releaseButton(button) : undefined)),
      () => this.releaseKeys(keys.map(({ code }) => code)),
    ]);
    return [...keys.map(({ key }) => displayName(key)).sort(), ...buttons.sort().map((button) => `mouse:${button}`)];
  }

  private changed(): void {
    this.onChange({ codes: [...this.keysByCode.keys()], buttons: this.buttons });
  }
}

/** Runs every step, then throws the first failure. */
export async function runAllThenThrow(steps: (() => Promise<unknown> | undefined)[]): Promise<void> {
  const failures: unknown[] = [];
  for (const step of steps) await step()?.catch((error: unknown) => failures.push(error));
  if (failures.length > 0) throw failures[0];
}
