import { ScreenControlError } from '../../../protocol/errors.js';
import { BEYOND_16_BITS, isCharacter, type Key } from '../../keys.js';
import type { Keyboard, KeyPosition, Leftovers, Typist, WindowId } from '../../types.js';
import type { Display, Seat } from '../display.js';
import { clicksDelivered } from '../windows/manager.js';
import { isJava } from '../windows/toolkits.js';
import type { XConnection } from '../wire/connection.js';
import { fakeInput, keyEvent } from '../wire/devices.js';
import { FUNCTION_KEYSYMS, keysymOf, POSITIONAL_CODES } from './keysyms.js';
import { type KeysymPair, Layout } from './layout.js';
import { ManagerShortcuts } from './manager-shortcuts.js';
import type { SpareKeys } from './spare-keys.js';
import { XTypist } from './typist.js';
import { activateOwnKeymap, Modifier, readKeymap, readState } from './xkb.js';

const GROUPS = [0, 1, 2, 3];
/** Keys that act through the keymap's own rules, which a borrowed key lacks. */
const MODIFIER_KEY = /^(Shift|Control|Alt|Meta)(Left|Right)$|Lock$/;

/** The keyboard of one seat. */
export class SeatKeyboard implements Keyboard {
  readonly paceMs = 0;
  readonly pasteFrom = Number.POSITIVE_INFINITY;

  private readonly shortcuts = new ManagerShortcuts();

  constructor(
    readonly display: Display,
    readonly seat: Seat,
    readonly spareKeys: SpareKeys,
    readonly leftovers: Leftovers,
  ) {}

  /** How programs will read this seat's keys: with the map of the person's keyboard, whichever seat sends them. */
  async layout(): Promise<Layout> {
    const [main, own] = await Promise.all([this.display.connect(), this.seat.connect()]);
    return this.readLayout(main, own);
  }

  /** `layout` as the server reads it, which decides what is a modifier. A second seat has a map of its own. */
  async modifierLayout(layout: Layout): Promise<Layout> {
    const [main, own] = await Promise.all([this.display.connect(), this.seat.connect()]);
    return main === own ? layout : this.readLayout(own, own);
  }

  locate(key: Key, { strict = false } = {}): Promise<KeyPosition | undefined> {
    return this.spareKeys.during(async () => {
      if (isCharacter(key)) return this.locateCharacter(key, strict);
      const code = POSITIONAL_CODES.get(key) ?? (await this.locateFunction(key));
      return code === undefined ? undefined : { code, modifiers: [] };
    });
  }

  async send(code: number, down: boolean): Promise<void> {
    if (!this.spareKeys.isLent(code)) return this.emit(code, down);
    await this.spareKeys.during(async () => {
      if (down) this.spareKeys.noteReader(await this.seat.recipient());
      this.spareKeys.noteHeld(code, down);
      await this.emit(code, down);
    });
  }

  async canType(text: string, target: WindowId | null): Promise<boolean> {
    return target === null || !BEYOND_16_BITS.test(text) || !(await isJava(await this.display.connect(), target));
  }

  async startTyping(text: string, target: WindowId | null): Promise<Typist> {
    if (!(await this.canType(text, target))) {
      throw new ScreenControlError(
        'INPUT_FAILED',
        'Java programs drop emoji and rare CJK characters that come as keys.',
        {
          remediation: 'Use method "paste", with the window in front.',
          forPerson: 'Focus the window, and send to the focused window.',
        },
      );
    }
    await clicksDelivered(await this.seat.connect());
    return new XTypist(this, text);
  }

  async capsLock(): Promise<boolean> {
    return ((await readState(await this.seat.connect())).locked & Modifier.capsLock) !== 0;
  }

  private async emit(code: number, down: boolean): Promise<void> {
    const x = await this.seat.connect();
    if (down) await Promise.all([clicksDelivered(x), this.seat.beforeKeys?.()]);
    if (!down) await this.shortcuts.beforeRelease(code);
    await fakeInput(x, [keyEvent(code, down)]);
    if (down) await this.shortcuts.afterPress(x, code);
  }

  private async readLayout(mapFrom: XConnection, stateFrom: XConnection): Promise<Layout> {
    await activateOwnKeymap(mapFrom);
    const [keymap, state] = await Promise.all([readKeymap(mapFrom), readState(stateFrom)]);
    return new Layout(keymap, state, mapFrom === stateFrom);
  }

  private async locateFunction(key: Key): Promise<number | undefined> {
    const keysym = FUNCTION_KEYSYMS[key];
    if (keysym === undefined) return undefined;
    const layout = await this.layout();
    if (MODIFIER_KEY.test(key)) return (await this.modifierLayout(layout)).codeOf(key);
    return layout.codeOf(key) ?? (await this.borrow(layout, [keysym, keysym])).codeOf(key);
  }

  private async locateCharacter(character: string, strict: boolean): Promise<KeyPosition | undefined> {
    const layout = await this.layout();
    if (layout.has(character)) return layout.positionOf(character);
    if (strict || !/^[a-z0-9]$/i.test(character)) return undefined;
    // Programs match a shortcut against the other groups too. With no Latin group, some match nothing.
    const latin = GROUPS.map((group) => layout.inGroup(group)).find((other) => other.has(character));
    if (latin) return latin.positionOf(character);
    const pair: KeysymPair = [keysymOf(character.toLowerCase()), keysymOf(character.toUpperCase())];
    const lent = [...layout.keymap.rows].find(([, { keysyms }]) => keysyms.join() === pair.join());
    const code = lent?.[0] ?? (await this.borrow(layout, pair)).positionOf(character)?.code;
    return code === undefined ? undefined : { code, modifiers: /[A-Z]/.test(character) ? ['ShiftLeft'] : [] };
  }

  private async borrow(layout: Layout, pair: KeysymPair): Promise<Layout> {
    await this.spareKeys.lend(layout.keymap, [pair], await this.seat.recipient());
    return this.layout();
  }
}
