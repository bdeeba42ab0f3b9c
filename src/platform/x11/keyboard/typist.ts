import { ScreenControlError } from '../../../protocol/errors.js';
import { abortable, poll } from '../../../util/async.js';
import { awaitPages, renderersOf, thoseFallingIdle } from '../../linux/activity.js';
import type { KeyPosition, Leftovers, Typist } from '../../types.js';
import type { Display, Seat } from '../display.js';
import { keepUp } from '../windows/catch-up.js';
import { pidOf } from '../windows/pid.js';
import { type FakeEvent, fakeInput, keyEvent } from '../wire/devices.js';
import { keysymOf } from './keysyms.js';
import type { KeysymPair, Layout } from './layout.js';
import type { SpareKeys } from './spare-keys.js';
import { lockModifiers, Modifier } from './xkb.js';

export const CAPS_LOCK_LEFTOVER = 'x11-caps-lock';
/** The most characters that may wait in a program's queue. What is queued there cannot be stopped. */
const MOST_IN_FLIGHT = 100;
/** Short, since another page of the browser may be busy for good. */
const PAGE_MS = 500;
/** Keys that piled up in a slow page would go on after a stop. A page that outlasts this gets it only once. */
const SLOW_PAGE_MS = 5000;
/** How long the person has to let go of a modifier. */
const HELD_MS = 2000;
/** Keys lent this often in a row without effect mean that something keeps resetting the layout. */
const MOST_LOANS = 3;
/** After a wait this long, as for a program that is behind, the person may have begun to type. */
const STALE_MS = 20;
const TEXT_LOCKS = Modifier.shift | Modifier.capsLock;

function typingFailed(message: string, remediation: string): ScreenControlError {
  return new ScreenControlError('INPUT_FAILED', message, { remediation });
}

/** The next symbols of `text` that the layout lacks, on at most `keys` keys. Shift is used only if they run short. */
export function planKeys(text: string, layout: Pick<Layout, 'has'>, keys: number): KeysymPair[] {
  const missing = new Set<number>();
  for (const character of text) {
    if (missing.size === 2 * keys) break;
    if (character >= ' ' && !layout.has(character)) missing.add(keysymOf(character));
  }
  const keysyms = [...missing];
  return keysyms.slice(0, keys).map((keysym, index) => [keysym, keysyms[keys + index] ?? keysym]);
}

/** What typing needs of a seat's keyboard. */
interface TypingKeyboard {
  readonly display: Display;
  readonly seat: Seat;
  readonly spareKeys: SpareKeys;
  readonly leftovers: Leftovers;
  layout(): Promise<Layout>;
  modifierLayout(layout: Layout): Promise<Layout>;
}

export class XTypist implements Typist {
  private offset = 0;
  private inFlight = 0;
  private unlocked = 0;
  private focus: number | undefined;
  private pages: string[] | undefined;

  constructor(
    private readonly keyboard: TypingKeyboard,
    private readonly text: string,
  ) {}

  write(characters: string, signal: AbortSignal, checkAgain?: () => Promise<void>): Promise<void> {
    const calledAt = performance.now();
    return this.keyboard.spareKeys.during(async () => {
      this.offset = Math.max(this.offset, this.text.indexOf(characters, this.offset));
      if (this.inFlight >= MOST_IN_FLIGHT) await abortable(this.drain(signal), signal);
      for (let left = [...characters]; left.length > 0; ) {
        const layout = await this.prepare(left, signal);
        const positions = left.map((character) => layout.positionOf(character));
        const ready = positions.includes(undefined) ? positions.indexOf(undefined) : left.length;
        const events = await this.eventsFor(
          layout,
          positions.slice(0, ready).filter((position) => position !== undefined),
        );
        const isFirst = left.join('') === characters;
        if (isFirst && (await this.isCheckStale(calledAt))) await checkAgain?.();
        signal.throwIfAborted();
        // All in one write, so that no key stays down if this process dies.
        await fakeInput(await this.keyboard.seat.connect(), events);
        this.offset += left.slice(0, ready).join('').length;
        this.inFlight += ready;
        left = left.slice(ready);
      }
    });
  }

  /** Events carry the state that they were made in, so the locks can return at once. */
  async finish(): Promise<void> {
    if (this.unlocked === 0) return;
    await lockModifiers(await this.keyboard.seat.connect(), this.unlocked, this.unlocked);
    this.unlocked = 0;
    this.keyboard.leftovers.set(CAPS_LOCK_LEFTOVER, undefined);
  }

  private async drain(signal: AbortSignal): Promise<void> {
    const [x, window] = await Promise.all([this.keyboard.display.connect(), this.keyboard.seat.recipient()]);
    await keepUp(x, window, signal);
    const pid = window === null ? undefined : await pidOf(x, window);
    if (pid !== undefined && !(await awaitPages(pid, PAGE_MS, signal))) {
      this.pages = await thoseFallingIdle(this.pages ?? (await renderersOf(pid)), SLOW_PAGE_MS, signal);
    }
    this.inFlight = 0;
  }

  /** A layout that has the first of `characters`, and all of them if they fit, so that a failure sends none. */
  private async prepare(characters: string[], signal: AbortSignal): Promise<Layout> {
    const { spareKeys, seat } = this.keyboard;
    for (let loans = 0; loans <= MOST_LOANS; loans++) {
      const layout = await this.plainLayout(signal);
      const needed = loans === 0 ? characters : characters.slice(0, 1);
      if (needed.every((character) => layout.positionOf(character))) return layout;
      const upcoming = characters.join('') + this.text.slice(this.offset);
      const pairs = planKeys(upcoming, layout, spareKeys.available(layout.keymap).length);
      if (pairs.length === 0) break;
      await spareKeys.lend(layout.keymap, pairs, await seat.recipient(), signal);
    }
    throw typingFailed(
      'The keyboard layout lacks a character of the text, and no spare key could be borrowed for it.',
      'Send the rest with method "paste".',
    ).with({ forPerson: 'Switch that computer to a layout that has the character.' });
  }

  /** The layout, once no modifier is held, latched or locked. */
  private async plainLayout(signal: AbortSignal): Promise<Layout> {
    const released = async () => {
      const layout = await this.keyboard.layout();
      return layout.state.held === 0 && layout;
    };
    const layout = await poll(released, { timeoutMs: HELD_MS, signal });
    if (!layout) {
      throw typingFailed(
        'A modifier key is held down on the keyboard, which would change the text or make shortcuts of it.',
        'Release Shift, Ctrl, Alt and Super, then send the rest.',
      );
    }
    const locks = layout.state.locked & TEXT_LOCKS;
    if (locks === 0 && layout.state.latched === 0) return layout;
    this.unlocked |= locks;
    if (locks !== 0) this.keyboard.leftovers.set(CAPS_LOCK_LEFTOVER, this.unlocked);
    await lockModifiers(await this.keyboard.seat.connect(), locks, 0);
    return this.keyboard.layout();
  }

  /** The caller's check takes several round trips, in which the focus can move. This takes one, and comes last. */
  private async isCheckStale(checkedAt: number): Promise<boolean> {
    const before = this.focus;
    this.focus = (await (await this.keyboard.seat.connect()).call('GetInputFocus')).focus;
    return this.focus !== before || performance.now() - checkedAt > STALE_MS;
  }

  private async eventsFor(layout: Layout, positions: KeyPosition[]): Promise<FakeEvent[]> {
    const { seat, spareKeys } = this.keyboard;
    if (positions.some(({ code }) => spareKeys.isLent(code))) spareKeys.noteReader(await seat.recipient());
    const own = await this.keyboard.modifierLayout(layout);
    const events = positions.flatMap(({ code, modifiers }): FakeEvent[] => {
      const codes = [...modifiers.flatMap((key) => own.codeOf(key) ?? []), code];
      return [...codes.map((each) => keyEvent(each, true)), ...codes.toReversed().map((each) => keyEvent(each, false))];
    });
    await seat.beforeKeys?.();
    return events;
  }
}
