/**
 * Virtual desktops, by the registry and Explorer's own shortcuts. Explorer's private interfaces would be quicker, but
 * they change from one build of Windows to the next.
 */
import { ScreenControlError } from '../../protocol/errors.js';
import { poll, sleep } from '../../util/async.js';
import type { Key } from '../keys.js';
import type { Desktops } from '../types.js';
import type { Helper } from './helper/client.js';
import { Layout, type NativeKey } from './input/layout.js';
import { chordEvents, sendInput } from './input/send-input.js';
import type { Win32 } from './native/api.js';
import { GUID_BYTES, guidText } from './native/com.js';
import * as c from './native/constants.js';
import { GUIDS } from './native/interfaces.js';
import { registryBytes, registryHasKey, registryText } from './native/registry.js';
import type { Out } from './native/signatures.js';

const EXPLORER = 'Software\\Microsoft\\Windows\\CurrentVersion\\Explorer';
const DESKTOPS = `${EXPLORER}\\VirtualDesktops`;
const SWITCH_MS = 2000;
/** Explorer may drop a shortcut that comes while it still animates the last. */
const ANIMATION_MS = 250;
const EXPLORER_MS = 2000;
const REST_AFTER_FAILURE_MS = 10_000;

export const NO_DESKTOPS = 'This edition of Windows has no virtual desktops.';

export class VirtualDesktops implements Desktops {
  private restUntil = 0;

  constructor(
    private readonly api: Win32,
    private readonly helper: Helper,
  ) {}

  get available(): boolean {
    const key = `CLSID\\{${GUIDS.CLSID_VirtualDesktopManager}}`;
    return registryHasKey(this.api, c.HKEY_CLASSES_ROOT, key);
  }

  /** From 1. Explorer may record it only after the first switch, and Windows 10 does so by session. */
  get current(): number {
    const session: Out = [0];
    this.api.ProcessIdToSessionId(this.api.GetCurrentProcessId(), session);
    const ids = this.ids();
    const numbers = [DESKTOPS, `${EXPLORER}\\SessionInfo\\${session[0]}\\VirtualDesktops`].map((key) => {
      const [id = ''] = this.guids(key, 'CurrentVirtualDesktop');
      return ids.indexOf(id) + 1;
    });
    return numbers.find((number) => number > 0) ?? 1;
  }

  async list(): Promise<{ number: number; name: string; current: boolean }[]> {
    const { current } = this;
    const names = this.ids().map((id) =>
      registryText(this.api, c.HKEY_CURRENT_USER, `${DESKTOPS}\\Desktops\\{${id}}`, 'Name'),
    );
    return Array.from({ length: this.count() }, (_, index) => {
      const number = index + 1;
      return { number, name: names[index] || `Desktop ${number}`, current: number === current };
    });
  }

  async switchTo(number: number, signal: AbortSignal): Promise<void> {
    for (let steps = this.count(); steps > 0 && this.current !== number; steps--) {
      const from = this.current;
      this.shortcut(number > from ? 'ArrowRight' : 'ArrowLeft');
      if (!(await poll(() => this.current !== from, { timeoutMs: SWITCH_MS, signal }))) return;
      await sleep(ANIMATION_MS, signal);
    }
  }

  /** Windows also switches to the new desktop. */
  async create(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    this.count();
    this.shortcut('d');
  }

  /** Each window's desktop. Null when it is on all of them, or Explorer does not say. */
  async numbersOf(hwnds: number[]): Promise<(number | null)[]> {
    const ids = this.ids();
    if (ids.length <= 1) return new Array(hwnds.length).fill(this.available ? 1 : null);
    const found = await this.askExplorer(hwnds);
    return hwnds.map((_, index) => ids.indexOf(found[index] ?? '') + 1 || null);
  }

  /** While Explorer is frozen, windows are still listed, and promptly. */
  private async askExplorer(hwnds: number[]): Promise<(string | undefined)[]> {
    if (performance.now() < this.restUntil) return [];
    return this.helper.run('desktopIdsOf', [hwnds], { timeoutMs: EXPLORER_MS }).catch(() => {
      this.restUntil = performance.now() + REST_AFTER_FAILURE_MS;
      return [];
    });
  }

  /** The registry lists none until a second one has been made. */
  private count(): number {
    const listed = this.ids().length;
    if (listed === 0 && !this.available) throw new ScreenControlError('DESKTOPS_UNAVAILABLE', NO_DESKTOPS);
    return Math.max(listed, 1);
  }

  private ids(): string[] {
    return this.guids(DESKTOPS, 'VirtualDesktopIDs');
  }

  private guids(key: string, name: string): string[] {
    const bytes = registryBytes(this.api, c.HKEY_CURRENT_USER, key, name) ?? Buffer.alloc(0);
    const length = Math.floor(bytes.length / GUID_BYTES);
    return Array.from({ length }, (_, index) => guidText(bytes.subarray(index * GUID_BYTES, (index + 1) * GUID_BYTES)));
  }

  private shortcut(key: Key): void {
    if ([c.VK_SHIFT, c.VK_CONTROL, c.VK_MENU].some((modifier) => this.api.GetAsyncKeyState(modifier) < 0)) {
      throw new ScreenControlError(
        'INPUT_FAILED',
        'Shift, Ctrl or Alt is down, which would change the desktop shortcut.',
        {
          remediation: 'Call release_all, then retry.',
          forPerson: 'Press Stop, then try again.',
        },
      );
    }
    const layout = new Layout(this.api, this.api.GetForegroundWindow());
    const keys = ['ControlLeft', 'MetaLeft', key].map((name) => layout.locate(name, false) as NativeKey);
    sendInput(this.api, chordEvents(keys));
  }
}
