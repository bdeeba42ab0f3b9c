import { ScreenControlError } from '../../protocol/errors.js';
import { isCharacter, type Key } from '../keys.js';
import type { Keyboard, KeyPosition, Typist } from '../types.js';
import { type EventPoster, EventType } from './events.js';
import { intrinsicFlags, KEY_CODES, KEY_NAMES, MODIFIER_FLAGS } from './key-codes.js';
import { isComposing, type Layout, readLayout } from './layout.js';
import type { Native } from './native/bindings.js';
import { attempt } from './native/loader.js';

const LATIN = /^[a-z0-9]$/i;

export class MacKeyboard implements Keyboard {
  readonly paceMs = 4;

  constructor(
    private readonly native: Native,
    private readonly poster: EventPoster,
  ) {}

  /** Pasting is the only way past an input method. */
  get pasteFrom(): number {
    return attempt(() => isComposing(this.native)) ? 1 : Number.POSITIVE_INFINITY;
  }

  async locate(key: Key, { strict = false } = {}): Promise<KeyPosition | undefined> {
    if (!isCharacter(key)) {
      const code = KEY_CODES.get(key);
      return code === undefined ? undefined : { code, modifiers: [] };
    }
    const found = readLayout(this.native, 'current').get(key);
    return found || strict || !LATIN.test(key) ? found : readLayout(this.native, 'latin').get(key);
  }

  async send(code: number, down: boolean): Promise<void> {
    const { event: api } = this.native;
    const key = KEY_NAMES.get(code) ?? '';
    const isModifier = MODIFIER_FLAGS.has(key);
    if (isModifier && down) this.poster.modifiers.add(key);
    else this.poster.modifiers.delete(key);
    const keyType = down ? EventType.keyDown : EventType.keyUp;
    this.poster.post(
      (source) => api.createKey(source, code, down),
      (event) => api.setType(event, isModifier ? EventType.flagsChanged : keyType),
      intrinsicFlags(key),
    );
  }

  async startTyping(): Promise<Typist> {
    if (isComposing(this.native)) {
      throw new ScreenControlError('INPUT_FAILED', 'An input method is on, and would turn the keys into other text.', {
        remediation: 'Use method "paste", or switch the input source to a plain layout such as ABC.',
        forPerson: 'Switch the input source to a plain layout such as ABC.',
      });
    }
    const layout = readLayout(this.native, 'current');
    return {
      write: async (characters, signal) => {
        signal.throwIfAborted();
        for (const character of characters) this.typeCharacter(character, layout);
      },
      finish: async () => undefined,
    };
  }

  /** Our events never carry the Caps Lock flag, so for them it is always off. */
  async capsLock(): Promise<boolean> {
    return false;
  }

  /** The event holds the character itself. Its key is named too, where it has one, for programs that look at keys. */
  private typeCharacter(character: string, layout: Layout): void {
    const { event: api } = this.native;
    const code = layout.get(character)?.code ?? 0;
    const units = Buffer.from(character, 'utf16le');
    for (const down of [true, false]) {
      this.poster.post(
        (source) => api.createKey(source, code, down),
        (event) => api.setText(event, character.length, units),
      );
    }
  }
}
