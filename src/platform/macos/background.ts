import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ScreenControlError, windowNotFound } from '../../protocol/errors.js';
import { ignore } from '../../util/async.js';
import type { Background, BackgroundDevices, BackgroundKind, Keyboard, Pointer, WindowId } from '../types.js';
import { type Field, focusedField, ifFrozen, keyWindow } from './app-windows.js';
import type { CallQueue } from './elements.js';
import { EventPoster } from './events.js';
import { MacKeyboard } from './keyboard.js';
import type { Native } from './native/bindings.js';
import { bundleOf, executableOf } from './processes.js';
import { type ServerWindow, serverWindow } from './window-server.js';

async function refuseMouse(): Promise<never> {
  throw new ScreenControlError('BACKGROUND_UNSUPPORTED', 'macOS apps take no mouse input in the background.', {
    remediation: 'Use mode "focused".',
  });
}

const NO_POINTER: Pointer = {
  position: async () => null,
  moveTo: refuseMouse,
  moveBy: refuseMouse,
  button: refuseMouse,
  scroll: refuseMouse,
};

/** Apps built on Chromium or Catalyst drop the events that are posted to their process. */
async function dropsPostedKeys(bundle: string): Promise<boolean> {
  const frameworks = await readdir(join(bundle, 'Contents/Frameworks')).catch(ignore);
  const info = await readFile(join(bundle, 'Contents/Info.plist')).catch(ignore);
  // Such as "Electron Framework.framework" and "Google Chrome Framework.framework".
  return Boolean(frameworks?.some((name) => name.endsWith(' Framework.framework')) || info?.includes('UIDeviceFamily'));
}

/** Keys posted to a process go to its own front window. They are sent only when a readable text field there has them. */
export class MacBackground implements Background {
  constructor(
    private readonly native: Native,
    private readonly queue: CallQueue,
  ) {}

  async accepts(id: WindowId, kind: BackgroundKind): Promise<boolean> {
    const window = await this.require(id);
    if (kind !== 'text' && kind !== 'key') return false;
    const bundle = bundleOf(executableOf(this.native, window.pid) ?? '');
    if (bundle && (await dropsPostedKeys(bundle))) return false;
    return (await this.fieldOf(window).catch(ifFrozen)) !== undefined;
  }

  async open(id: WindowId, signal: AbortSignal): Promise<BackgroundDevices> {
    const window = await this.require(id);
    const poster = new EventPoster(this.native, window.pid);
    return {
      keyboard: this.aim(new MacKeyboard(this.native, poster), window, signal),
      pointer: NO_POINTER,
      readText: async () => {
        const field = await this.fieldOf(window, signal).catch(ifFrozen);
        return field?.password ? undefined : field?.text;
      },
      close: () => poster.flush(),
    };
  }

  /** Stops as soon as another of the app's windows, such as an alert, would get the keys. */
  private aim(keyboard: MacKeyboard, { id, pid }: ServerWindow, signal: AbortSignal): Keyboard {
    const check = async (): Promise<void> => {
      if ((await this.queue.run((ax) => keyWindow(ax, ax.application(pid)), signal)) === id) return;
      throw new ScreenControlError('FOCUS_MISMATCH', `Focus mismatch: window ${id} no longer gets its app's keys.`, {
        remediation: 'List the windows, and deal with the one that has come up.',
      });
    };
    return {
      paceMs: keyboard.paceMs,
      pasteFrom: Number.POSITIVE_INFINITY,
      locate: (key, options) => keyboard.locate(key, options),
      capsLock: () => keyboard.capsLock(),
      send: async (code, down) => {
        if (down) await check();
        await keyboard.send(code, down);
      },
      startTyping: async () => {
        const { write, finish } = await keyboard.startTyping();
        return { finish, write: (characters, writing) => check().then(() => write(characters, writing)) };
      },
    };
  }

  private fieldOf({ id, pid }: ServerWindow, signal?: AbortSignal): Promise<Field | undefined> {
    return this.queue.run(async (ax) => {
      const app = ax.application(pid);
      return (await keyWindow(ax, app)) === id ? focusedField(ax, app) : undefined;
    }, signal);
  }

  private async require(id: WindowId): Promise<ServerWindow> {
    const window = await serverWindow(this.native, id);
    if (!window) throw windowNotFound(id);
    return window;
  }
}
