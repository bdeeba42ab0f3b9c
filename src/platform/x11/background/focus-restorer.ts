import { focusedWindow } from '../windows/focus.js';
import { frameAndClientOf } from '../windows/tree.js';
import { u8, u32 } from '../wire/bytes.js';
import type { XConnection } from '../wire/connection.js';
import { unlessRefused } from '../wire/errors.js';
import { EventMask } from '../wire/library.js';
import { getNumbers } from '../wire/properties.js';

const FOCUS_IN = 9;
const Detail = { nonlinear: 3, nonlinearVirtual: 4 } as const;

/** Window managers know of one seat only, and treat the second one's clicks as the person's. This undoes that. */
export class FocusRestorer {
  private before: { focus: number; revertTo: number } | undefined;

  constructor(
    private readonly x: XConnection,
    private readonly target: number,
  ) {}

  async beforeClick(): Promise<void> {
    if ((await focusedWindow(this.x)) !== this.target) this.before = await this.x.call('GetInputFocus');
  }

  /** Takes back the focus if our click moved it. */
  async restoreFocus(): Promise<void> {
    if (!this.before || (await focusedWindow(this.x)) !== this.target) return;
    await this.x.call('SetInputFocus', this.before.focus, this.before.revertTo).catch(unlessRefused);
  }

  /** Otherwise it shows no window as active, and its shortcuts act on none. */
  async remindManager(): Promise<void> {
    const { x } = this;
    const [focus, [active]] = await Promise.all([focusedWindow(x), getNumbers(x, x.root, '_NET_ACTIVE_WINDOW')]);
    if (focus === null || active === undefined || active === focus) return;
    const toplevel = await frameAndClientOf(x, focus).catch(unlessRefused);
    if (!toplevel) return;
    // Some managers watch the frame, and some the window in it.
    await this.tellFocused(toplevel.frame, Detail.nonlinearVirtual);
    await this.tellFocused(toplevel.client, Detail.nonlinear);
  }

  private async tellFocused(window: number, detail: number): Promise<void> {
    const event = Buffer.concat([u8(FOCUS_IN, detail, 0, 0), u32(window)], 32);
    await this.x.call('SendEvent', window, 0, EventMask.FocusChange, event).catch(unlessRefused);
  }
}
