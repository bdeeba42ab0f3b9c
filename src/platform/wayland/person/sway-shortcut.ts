import { ignore } from '../../../util/async.js';
import { SwayIpc } from '../wlroots/sway-ipc.js';
import type { ShortcutBinder } from './shortcut.js';

/** It does nothing, and sway tells its subscribers so. It lasts until sway's next reload, as another server may use it. */
const COMMAND = 'nop screen-control-pause';
/** The key that says P, or the one in its usual place, for layouts that have none. */
const BINDINGS = [
  `bindsym --no-warn --no-repeat --inhibited Ctrl+Mod1+Shift+p ${COMMAND}`,
  `bindcode --no-warn --no-repeat --inhibited Ctrl+Mod1+Shift+33 ${COMMAND}`,
].join('; ');

interface SwayEvent {
  change?: string;
  binding?: { command: string };
}

export function swayShortcut(socket: string): ShortcutBinder {
  const ipc = new SwayIpc(socket);
  return {
    check: () => ipc.command('nop'),
    async bind(onPress) {
      const ending = new AbortController();
      await ipc.command(BINDINGS);
      const listen = async (): Promise<void> => {
        for await (const { change, binding } of ipc.subscribe<SwayEvent>(['binding', 'workspace'], ending.signal)) {
          if (binding?.command === COMMAND) onPress();
          if (change === 'reload') await ipc.command(BINDINGS);
        }
      };
      const close = (): void => ending.abort();
      void listen().catch(ignore).finally(close);
      return {
        get closed() {
          return ending.signal.aborted;
        },
        close,
      };
    },
  };
}
