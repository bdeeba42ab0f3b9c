import { BEYOND_16_BITS, type Key } from '../../keys.js';
import type { KeyPosition, Typist, WindowId } from '../../types.js';
import { KEY_CODES } from '../evdev.js';
import { type KeyboardDevice, wouldBeLost } from '../typing.js';
import type { Connection, WaylandObject } from '../wire/connection.js';
import { memoryFile } from '../wire/libc.js';
import { eventTime } from './clock.js';
import { ExtraCharacters } from './extra-characters.js';
import {
  CAPS_LOCK,
  HELD_MASKS,
  keymapWith,
  LOCK_MASKS,
  NUM_LOCK,
  type Stroke,
  strokeOf,
  US_POSITIONS,
} from './keymap.js';

const XKB_TEXT_FORMAT = 1;

/** What is known of the program behind a window. Each is true, too, when it cannot be told. */
interface ReceiverChecks {
  /** It may drop characters beyond 16 bits, such as emoji. */
  dropsEmoji(target: WindowId | null): Promise<boolean>;
  mayBeX11(target: WindowId | null): Promise<boolean>;
}

function extrasIn(text: string): string[] {
  return [...text].filter((character) => character > '~');
}

/** A keyboard of our own, with its own layout and locks, so the person's never get in the way. */
export class VirtualKeyboard implements KeyboardDevice {
  private readonly device: WaylandObject;
  private readonly down = new Set<number>();
  private locked = NUM_LOCK;
  private readonly extras = new ExtraCharacters();

  constructor(
    private readonly connection: Connection,
    seat: WaylandObject,
    private readonly receivers: ReceiverChecks,
  ) {
    const manager = connection.bind('zwp_virtual_keyboard_manager_v1');
    this.device = manager.create('create_virtual_keyboard', 'zwp_virtual_keyboard_v1', seat.id);
    this.loadKeymap([]);
  }

  async locate(key: Key): Promise<KeyPosition | undefined> {
    const code = KEY_CODES.get(key);
    return code === undefined ? US_POSITIONS.get(key) : { code, modifiers: [] };
  }

  send(code: number, down: boolean): Promise<void> {
    // The compositor takes our word for the modifiers, and does not work them out from the keys.
    this.setModifiers(this.heldMask(), this.locked);
    this.device.send('key', eventTime(), code, Number(down));
    if (down && !this.down.has(code)) this.locked ^= LOCK_MASKS.get(code) ?? 0;
    if (down) this.down.add(code);
    else this.down.delete(code);
    this.setModifiers(this.heldMask(), this.locked);
    return this.connection.roundTrip();
  }

  async capsLock(): Promise<boolean> {
    return (this.locked & CAPS_LOCK) !== 0;
  }

  async canType(text: string, target: WindowId | null): Promise<boolean> {
    return (await this.obstacleTo(text, target)) === undefined;
  }

  async startTyping(text: string, target: WindowId | null): Promise<Typist> {
    const obstacle = await this.obstacleTo(text, target);
    if (obstacle) throw wouldBeLost(obstacle);
    const toCome = extrasIn(text);
    return {
      write: async (characters, signal) => {
        signal.throwIfAborted();
        for (const character of characters) {
          if (!strokeOf(character, this.extras.characters)) this.loadKeymap([character, ...toCome]);
          if (character === toCome[0]) toCome.shift();
          this.tap(strokeOf(character, this.extras.characters) as Stroke);
          this.extras.noteUse(character);
        }
        this.setModifiers(this.heldMask(), this.locked);
        await this.connection.roundTrip();
      },
      finish: async () => undefined,
    };
  }

  private async obstacleTo(text: string, target: WindowId | null): Promise<string | undefined> {
    if (BEYOND_16_BITS.test(text) && (await this.receivers.dropsEmoji(target))) {
      return 'programs built on Chromium drop emoji on Wayland';
    }
    const mayMisread = !this.extras.haveRoomFor(extrasIn(text)) && (await this.receivers.mayBeX11(target));
    return mayMisread ? 'an X11 program would mix up so many different characters' : undefined;
  }

  private tap({ code, mask }: Stroke): void {
    this.setModifiers(mask, this.locked & ~CAPS_LOCK);
    this.device.send('key', eventTime(), code, 1);
    this.device.send('key', eventTime(), code, 0);
  }

  private heldMask(): number {
    return [...this.down].reduce((mask, code) => mask | (HELD_MASKS.get(code) ?? 0), 0);
  }

  private setModifiers(held: number, locked: number): void {
    this.device.send('modifiers', held, 0, locked, 0);
  }

  private loadKeymap(wanted: string[]): void {
    this.extras.add(wanted);
    const keymap = Buffer.from(`${keymapWith(this.extras.characters)}\0`);
    this.device.send('keymap', XKB_TEXT_FORMAT, memoryFile(keymap), keymap.length);
  }
}
