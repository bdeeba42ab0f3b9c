/**
 * A window manager gets the Tab of Alt+Tab through a grab, and only then asks for the whole keyboard. An Alt that goes
 * up sooner goes to the program in front, and the manager's switcher stays open and swallows every key.
 */
import { ignore } from '../../../util/async.js';
import { keyboardIsGrabbed } from '../windows/focus.js';
import { awaitManager } from '../windows/manager.js';
import type { XConnection } from '../wire/connection.js';

const MANAGER_MS = 1000;

export class ManagerShortcuts {
  private readonly down = new Set<number>();
  private taken: { code: number; handled: Promise<void> } | undefined;

  async afterPress(x: XConnection, code: number): Promise<void> {
    const isChord = this.down.add(code).size > 1;
    if (isChord && (await keyboardIsGrabbed(x)))
      this.taken = { code, handled: awaitManager(x, MANAGER_MS).catch(ignore) };
  }

  /** The key itself goes up at once, or it would repeat. */
  async beforeRelease(code: number): Promise<void> {
    this.down.delete(code);
    if (code !== this.taken?.code) await this.taken?.handled;
  }
}
