/** Wayland: wlroots compositors through their own protocols, and GNOME and KDE through the desktop portal. */
import { toScreenControlError } from '../../protocol/errors.js';
import { createAtspi } from '../linux/atspi/index.js';
import { Reconnecting } from '../linux/dbus.js';
import type { Backend, BackendContext } from '../types.js';
import { unavailableBackend } from '../unavailable.js';
import { capabilitiesOf } from './capabilities.js';
import { Desktop } from './desktop.js';
import { outputUnder } from './layout.js';

/** A compositor disconnects a program that falls far behind with its keys, so long text is better pasted. */
const PASTE_FROM = 500;

type Device = 'screen' | 'pointer' | 'keyboard' | 'windows' | 'clipboard';

export function createBackend(context: BackendContext): Backend {
  const desktop: Reconnecting<Desktop> = new Reconnecting(() => Desktop.open(context, atspi));
  const atspi = createAtspi(context, {
    scaleOf: async ({ rect }) => (rect ? outputUnder(await (await desktop.get()).outputs.list(), rect).scale : 1),
    popupsOf: async ({ id }) => (await (await desktop.get()).windows.popupsOf?.(id)) ?? [],
  });

  /** Which kind of device serves a call is known only once the compositor has been asked. */
  function forward<Name extends Device, Method extends keyof Desktop[Name]>(name: Name, methods: Method[]) {
    const call = async (method: Method, args: unknown[]): Promise<unknown> => {
      const device = (await desktop.get())[name];
      return Reflect.apply(device[method] as () => unknown, device, args);
    };
    const entries = methods.map((method) => [method, (...args: unknown[]) => call(method, args)]);
    return Object.fromEntries(entries) as Pick<Desktop[Name], Method>;
  }

  return {
    name: 'wayland',
    screen: forward('screen', ['monitors', 'grab']),
    pointer: forward('pointer', ['position', 'moveTo', 'moveBy', 'button', 'scroll']),
    keyboard: {
      ...forward('keyboard', ['locate', 'send', 'canType', 'capsLock']),
      startTyping: async (...args) => (await desktop.get()).startTyping(...args),
      paceMs: 0,
      pasteFrom: PASTE_FROM,
    },
    windows: forward('windows', [
      'list',
      'listsAll',
      'get',
      'focused',
      'children',
      'focus',
      'close',
      'change',
      'move',
      'capture',
      'catchUp',
    ]),
    clipboard: forward('clipboard', ['read', 'isConcealed', 'write', 'lend']),
    accessibility: atspi,
    async capabilities() {
      try {
        return await capabilitiesOf(await desktop.get(), await atspi.problem());
      } catch (cause) {
        const { message, remediation = '' } = toScreenControlError(cause);
        return unavailableBackend('wayland', `${message} ${remediation}`).capabilities();
      }
    },
    checkInput: async () => (await desktop.get()).checkInput(),
    recover: (leftovers) => atspi.recover(leftovers),
    async close() {
      await Promise.all([desktop.close(), atspi.close()]);
    },
  };
}
