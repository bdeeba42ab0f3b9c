/**
 * The person's own keys, by raw input. Unlike a keyboard hook, it never delays their typing, and Windows does not
 * silently remove it when we are slow to answer.
 */
import koffi from 'koffi';
import { messageOf } from '../../../protocol/errors.js';
import type { Logger } from '../../../util/log.js';
import type { Key } from '../../keys.js';
import type { PhysicalKeys } from '../../types.js';
import type { Win32 } from '../native/api.js';
import * as c from '../native/constants.js';
import { WM_INPUT } from '../native/messages.js';
import { RAWINPUTDEVICE, RAWINPUTHEADER, RAWKEYBOARD } from '../native/structs.js';
import { lastFailure } from '../native/values.js';
import { OwnWindow } from '../own-window.js';
import { FUNCTIONAL } from './key-table.js';
import { OUR_MARK } from './send-input.js';

type Listener = (key: Key, down: boolean) => void;

const RELEASE_CHECK_MS = 500;
const VK_P = 'P'.charCodeAt(0);
const KEYBOARDS = { usUsagePage: 1, usUsage: 6 };
const HEADER_BYTES = koffi.sizeof(RAWINPUTHEADER);
const MODIFIERS = ['ShiftLeft', 'ShiftRight', 'ControlLeft', 'ControlRight', 'AltLeft', 'AltRight'];
/** By virtual key, so that P is the key marked P, and Escape is wherever the person has put it. */
const OTHERS: Record<number, Key> = { [c.VK_ESCAPE]: 'Escape', [VK_P]: 'KeyP' };

export class RawKeys implements PhysicalKeys {
  private readonly listeners: Listener[] = [];
  private readonly down = new Set<Key>();
  private window: OwnWindow | undefined;
  private releaseCheck: NodeJS.Timeout | undefined;

  constructor(
    private readonly api: Win32,
    private readonly log: Logger,
  ) {}

  watch(listener: Listener): void {
    this.listeners.push(listener);
    try {
      if (!this.window) this.start();
    } catch (error) {
      this.log.warn({ reason: messageOf(error) }, 'Esc and the pause shortcut cannot be watched');
    }
  }

  close(): void {
    if (!this.window) return;
    clearInterval(this.releaseCheck);
    this.register(c.RIDEV_REMOVE, 0);
    this.window.close();
    this.window = undefined;
  }

  private start(): void {
    const onMessage = (message: number, _: number, input: number): undefined => {
      if (message === WM_INPUT) this.receive(input);
    };
    this.window = new OwnWindow(this.api, { pumpEveryMs: 30, onMessage });
    this.releaseCheck = setInterval(() => this.reportUnseenReleases(), RELEASE_CHECK_MS).unref();
    if (this.register(c.RIDEV_INPUTSINK, this.window.hwnd)) return;
    throw lastFailure(this.api, 'OPERATION_FAILED', 'Windows refused raw keyboard input', 'Restart the server.');
  }

  private register(dwFlags: number, hwndTarget: number): number {
    return this.api.RegisterRawInputDevices({ ...KEYBOARDS, dwFlags, hwndTarget }, 1, koffi.sizeof(RAWINPUTDEVICE));
  }

  private receive(input: number): void {
    const bytes = Buffer.alloc(HEADER_BYTES * 2);
    if (this.api.GetRawInputData(input, c.RID_INPUT, bytes, [bytes.length], HEADER_BYTES) <= 0) return;
    if (koffi.decode(bytes, RAWINPUTHEADER).dwType !== c.RIM_TYPEKEYBOARD) return;
    const { MakeCode, Flags, VKey, ExtraInformation } = koffi.decode(bytes, HEADER_BYTES, RAWKEYBOARD);
    if (ExtraInformation === OUR_MARK) return;
    const scanCode = Flags & c.RI_KEY_E0 ? 0xe000 | MakeCode : MakeCode;
    // The Pause key begins with the scan code of Ctrl, under another prefix.
    const modifier = Flags & c.RI_KEY_E1 ? undefined : MODIFIERS.find((name) => FUNCTIONAL[name]?.[2] === scanCode);
    const key = OTHERS[VKey] ?? modifier;
    // AltGr comes with a left Ctrl that nobody pressed, which would make a capital letter the pause shortcut.
    if (key === 'AltRight') this.report('ControlLeft', false);
    if (key) this.report(key, !(Flags & c.RI_KEY_BREAK));
  }

  /** Keys that come up on a secure screen, as after Ctrl+Alt+Delete, would seem to be down for good. */
  private reportUnseenReleases(): void {
    this.window?.pump();
    for (const key of this.down) {
      if (this.api.GetAsyncKeyState(FUNCTIONAL[key]?.[1] ?? VK_P) >= 0) this.report(key, false);
    }
  }

  /** Later, because an exception must not cross the native call that we are inside. */
  private report(key: Key, down: boolean): void {
    if (down) this.down.add(key);
    else this.down.delete(key);
    for (const listener of this.listeners) queueMicrotask(() => listener(key, down));
  }
}
