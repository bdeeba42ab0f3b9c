/**
 * The person's own keys and mouse, by raw input. Unlike a hook, it never delays their input, and Windows does not
 * silently remove it when we are slow to answer.
 */
import koffi from 'koffi';
import { messageOf } from '../../../protocol/errors.js';
import type { Logger } from '../../../util/log.js';
import type { Key } from '../../keys.js';
import type { Activity, PersonListener, PhysicalInput } from '../../types.js';
import type { Win32 } from '../native/api.js';
import * as c from '../native/constants.js';
import { WM_INPUT } from '../native/messages.js';
import { RAWINPUTDEVICE, RAWINPUTHEADER, RAWKEYBOARD, RAWMOUSE } from '../native/structs.js';
import { lastFailure } from '../native/values.js';
import { OwnWindow } from '../own-window.js';
import { FUNCTIONAL } from './key-table.js';
import { OUR_MARK } from './send-input.js';

const RELEASE_CHECK_MS = 500;
const VK_P = 'P'.charCodeAt(0);
const Usage = { keyboard: 6, mouse: 2 } as const;
/** Stands for the extra codes that some keys send, such as a Shift before an arrow. */
const NO_VIRTUAL_KEY = 0xff;
/** The buttons' virtual keys, in the order of their flags. Each has one for its press, then one for its release. */
const BUTTONS = [1, 2, 4, 5, 6];
const HEADER_BYTES = koffi.sizeof(RAWINPUTHEADER);
const MODIFIERS = ['ShiftLeft', 'ShiftRight', 'ControlLeft', 'ControlRight', 'AltLeft', 'AltRight'];
/** By virtual key, so that P is the key marked P, and Escape is wherever the person has put it. */
const OTHERS: Record<number, Key> = { [c.VK_ESCAPE]: 'Escape', [VK_P]: 'KeyP' };

export class RawInput implements PhysicalInput {
  private listener: PersonListener | undefined;
  private readonly namedDown = new Set<Key>();
  private readonly virtualKeysDown = new Set<number>();
  private window: OwnWindow | undefined;
  private releaseCheck: NodeJS.Timeout | undefined;

  constructor(
    private readonly api: Win32,
    private readonly log: Logger,
  ) {}

  watch(listener: PersonListener): void {
    this.listener = listener;
    try {
      if (!this.window) this.start();
    } catch (error) {
      this.log.warn({ reason: messageOf(error) }, "The person's keys and mouse cannot be watched");
    }
  }

  async catchUp(): Promise<void> {
    this.window?.pump();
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
    throw lastFailure(this.api, 'OPERATION_FAILED', 'Windows refused raw input', 'Restart the server.');
  }

  private register(dwFlags: number, hwndTarget: number): boolean {
    const size = koffi.sizeof(RAWINPUTDEVICE);
    return Object.values(Usage).every((usUsage) =>
      this.api.RegisterRawInputDevices({ usUsagePage: 1, usUsage, dwFlags, hwndTarget }, 1, size),
    );
  }

  private receive(input: number): void {
    const bytes = Buffer.alloc(HEADER_BYTES + koffi.sizeof(RAWMOUSE));
    if (this.api.GetRawInputData(input, c.RID_INPUT, bytes, [bytes.length], HEADER_BYTES) <= 0) return;
    const { dwType } = koffi.decode(bytes, RAWINPUTHEADER);
    if (dwType === c.RIM_TYPEKEYBOARD) this.receiveKey(bytes);
    if (dwType === c.RIM_TYPEMOUSE) this.receiveMouse(bytes);
  }

  private receiveKey(bytes: Buffer): void {
    const { MakeCode, Flags, VKey, ExtraInformation } = koffi.decode(bytes, HEADER_BYTES, RAWKEYBOARD);
    if (ExtraInformation === OUR_MARK) return;
    const down = !(Flags & c.RI_KEY_BREAK);
    if (VKey !== NO_VIRTUAL_KEY) this.reportPress(VKey, down);
    const scanCode = Flags & c.RI_KEY_E0 ? 0xe000 | MakeCode : MakeCode;
    // The Pause key begins with the scan code of Ctrl, under another prefix.
    const modifier = Flags & c.RI_KEY_E1 ? undefined : MODIFIERS.find((name) => FUNCTIONAL[name]?.[2] === scanCode);
    const key = OTHERS[VKey] ?? modifier;
    // AltGr comes with a left Ctrl that nobody pressed, which would make a capital letter the pause shortcut.
    if (key === 'AltRight') this.reportNamed('ControlLeft', false);
    if (key) this.reportNamed(key, down);
  }

  private receiveMouse(bytes: Buffer): void {
    const { ulButtons, lLastX, lLastY, ulExtraInformation } = koffi.decode(bytes, HEADER_BYTES, RAWMOUSE);
    if (ulExtraInformation === OUR_MARK) return;
    if (lLastX !== 0 || lLastY !== 0) this.reportActivity({ kind: 'motion' });
    if (ulButtons & (c.RI_MOUSE_WHEEL | c.RI_MOUSE_HWHEEL)) this.reportActivity({ kind: 'wheel' });
    for (const [index, virtualKey] of BUTTONS.entries()) {
      if (ulButtons & (1 << (index * 2))) this.reportPress(virtualKey, true);
      if (ulButtons & (2 << (index * 2))) this.reportPress(virtualKey, false);
    }
  }

  /** Keys that come up on a secure screen, as after Ctrl+Alt+Delete, would seem to be down for good. */
  private reportUnseenReleases(): void {
    this.window?.pump();
    const isUp = (virtualKey: number): boolean => this.api.GetAsyncKeyState(virtualKey) >= 0;
    for (const key of this.namedDown) if (isUp(FUNCTIONAL[key]?.[1] ?? VK_P)) this.reportNamed(key, false);
    for (const virtualKey of this.virtualKeysDown) if (isUp(virtualKey)) this.reportPress(virtualKey, false);
  }

  private reportPress(virtualKey: number, down: boolean): void {
    if (down) this.virtualKeysDown.add(virtualKey);
    else this.virtualKeysDown.delete(virtualKey);
    const isButton = BUTTONS.includes(virtualKey);
    this.reportActivity({ kind: down ? 'press' : 'release', control: String(virtualKey), isButton });
  }

  /** Later, because an exception must not cross the native call that we are inside. */
  private reportActivity(activity: Activity): void {
    queueMicrotask(() => this.listener?.activity(activity));
  }

  private reportNamed(key: Key, down: boolean): void {
    if (down) this.namedDown.add(key);
    else this.namedDown.delete(key);
    queueMicrotask(() => this.listener?.key(key, down));
  }
}
