/**
 * GNOME lets only its own settings daemon grab keys, so the shortcut is a custom one in the person's settings for as
 * long as the server runs. The portal's shortcuts need GNOME 48, an installed desktop entry and one more dialog.
 */
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { BUS_DAEMON, openSessionBus, withSessionBus } from '../../linux/dbus.js';
import type { BackendContext } from '../../types.js';
import { SHORTCUT_TITLE, type ShortcutBinder } from './shortcut.js';

export const GNOME_SHORTCUT_LEFTOVER = 'gnomeShortcut';

const DAEMON = 'org.gnome.SettingsDaemon.MediaKeys';
const SCHEMA = 'org.gnome.settings-daemon.plugins.media-keys';
const LIST = [SCHEMA, 'custom-keybindings'];
const PATH = '/org/gnome/settings-daemon/plugins/media-keys/custom-keybindings/screen-control/';
const ENTRY = `${SCHEMA}.custom-keybinding:${PATH}`;
const SIGNALS = 'local.ScreenControl.PauseShortcut';
const SETTINGS = {
  name: SHORTCUT_TITLE,
  binding: '<Control><Alt><Shift>p',
  command: `gdbus emit --session --object-path /ScreenControl --signal ${SIGNALS}.Pressed`,
};
const GSETTINGS_MS = 10_000;

async function gsettings(env: NodeJS.ProcessEnv, ...args: string[]): Promise<string> {
  return (await promisify(execFile)('gsettings', args, { env, timeout: GSETTINGS_MS })).stdout;
}

/** The paths of all custom shortcuts, each still in its quotes. */
async function listed(env: NodeJS.ProcessEnv): Promise<string[]> {
  return (await gsettings(env, 'get', ...LIST)).match(/'[^']*'|"[^"]*"/g) ?? [];
}

const isOurs = (quotedPath: string): boolean => quotedPath === `'${PATH}'`;

export async function removeGnomeShortcut(env: NodeJS.ProcessEnv): Promise<void> {
  const others = (await listed(env)).filter((path) => !isOurs(path));
  await gsettings(env, 'set', ...LIST, `[${others.join(', ')}]`);
  await gsettings(env, 'reset-recursively', ENTRY);
}

/** False if another server has added it, and will remove it. */
async function add({ env, leftovers }: BackendContext): Promise<boolean> {
  if ((await listed(env)).some(isOurs)) return false;
  leftovers.set(GNOME_SHORTCUT_LEFTOVER, true);
  for (const [key, value] of Object.entries(SETTINGS)) await gsettings(env, 'set', ENTRY, key, `'${value}'`);
  await gsettings(env, 'set', ...LIST, `[${[...(await listed(env)), `'${PATH}'`].join(', ')}]`);
  return true;
}

export function gnomeShortcut(context: BackendContext): ShortcutBinder {
  const { env, leftovers } = context;
  const check = (): Promise<void> =>
    withSessionBus(env, async (bus) => {
      const isRunning = await bus.call<boolean>(BUS_DAEMON, 'NameHasOwner', 's', [DAEMON]);
      if (!isRunning) throw new Error("GNOME's settings daemon is not running.");
      await listed(env);
    });
  return {
    check,
    async bind(onPress) {
      await check();
      let isAdded = false;
      const bus = await openSessionBus(env, async (opened) => {
        await opened.subscribe({ interface: SIGNALS }, onPress);
        isAdded = await add(context);
      });
      return {
        get closed() {
          return bus.closed;
        },
        async close() {
          bus.close();
          if (!isAdded) return;
          await removeGnomeShortcut(env);
          leftovers.set(GNOME_SHORTCUT_LEFTOVER, undefined);
        },
      };
    },
  };
}
