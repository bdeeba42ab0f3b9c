import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { BUS_DAEMON } from '../../../src/platform/linux/dbus.js';
import { portal } from '../../../src/platform/wayland/portal/portal.js';
import { REMEMBERS_FROM } from '../../../src/platform/wayland/portal/session.js';
import { sleep } from '../../../src/util/async.js';
import type { DependentProcess } from '../../../src/util/dependent-process.js';
import type { Receiver } from '../../support/receiver.js';
import { startServer, type TestServer } from '../../support/server.js';
import { until } from '../../support/wait.js';
import { Person } from './person.js';
import { Session } from './session.js';

const GNOME_PORTAL = 'org.freedesktop.impl.portal.desktop.gnome';
/** Holds the scripts of Debian 12's GNOME Shell. Later versions name it otherwise. */
const SHELL_LIBRARY = '/usr/lib/gnome-shell/libgnome-shell.so';
const IBUS_SCRIPT = '/org/gnome/shell/misc/ibusManager.js';
const QUIET_SETTINGS = [
  'org.gnome.desktop.interface enable-animations false',
  'org.gnome.desktop.interface enable-hot-corners false',
  'org.gnome.desktop.interface cursor-blink false',
  'org.gnome.desktop.notifications show-banners false',
  "org.gnome.shell welcome-dialog-last-shown-version '999'",
];

export async function writeQuietSettings(session: Session): Promise<void> {
  for (const setting of QUIET_SETTINGS) await session.run('gsettings', ['set', ...setting.split(' ')]);
}

/**
 * Variables that keep the shell from launching IBus, which no test uses. To launch it, GNOME Shell 43 forks and runs
 * JavaScript in the child. If another thread held a lock at that moment, both wait for good.
 */
export async function withoutIbus(session: Session): Promise<NodeJS.ProcessEnv> {
  if (!existsSync(SHELL_LIBRARY)) return {};
  const script = await session.run('gresource', ['extract', SHELL_LIBRARY, IBUS_SCRIPT]);
  const changed = join(session.folder, 'ibus-manager.js');
  await writeFile(changed, `${script}\nIBusManager.prototype._spawn = () => {};\n`);
  return { G_RESOURCE_OVERLAYS: `${IBUS_SCRIPT}=${changed}` };
}

/** Until then a cover takes the pointer, and it stays for good if the overview is closed too early. */
export function startedUp(shell: DependentProcess): Promise<unknown> {
  const log = createInterface(shell.errorOutput);
  return shell.until(
    new Promise((resolve) => log.on('line', (line) => /GNOME Shell started/.test(line) && resolve(line))),
  );
}

/** GNOME Shell with no hardware, and with the real portal, PipeWire and consent dialog. */
export class Gnome {
  private constructor(
    readonly session: Session,
    readonly person: Person,
  ) {}

  static async start(): Promise<Gnome> {
    const session = await Session.start({
      WAYLAND_DISPLAY: 'wayland-0',
      XDG_CURRENT_DESKTOP: 'GNOME',
      LIBGL_ALWAYS_SOFTWARE: '1',
    });
    try {
      await writeQuietSettings(session);
      await session.serve('pipewire-0', 'pipewire');
      session.launch('wireplumber');
      // The smallest monitor that GNOME will scale to 200%.
      const headless = ['--headless', '--wayland', '--no-x11', '--virtual-monitor', '1600x1000'];
      const variables = { ...(await withoutIbus(session)), WAYLAND_DISPLAY: undefined };
      const shell = await session.serve('wayland-0', 'gnome-shell', headless, variables);
      await startedUp(shell);
      return new Gnome(session, await shell.until(Person.connect(session)));
    } catch (error) {
      await session.close();
      throw error;
    }
  }

  /** A server to which the person has said yes. */
  async allowedServer(dataDir?: string): Promise<TestServer> {
    const server = await startServer({ env: this.session.env, dataDir });
    const allowed = async (): Promise<boolean> => (await server.api.tryGet('/api/screenshot')).status === 200;
    await Promise.all([until('consent', allowed), this.person.answer('allow')]);
    return server;
  }

  /** Says yes to any dialog that comes before `request` has its answer. */
  async allowing<T>(request: Promise<T>): Promise<T> {
    const settled = request.then(Boolean, Boolean);
    await until('an answer', async () => {
      if (await this.person.seesDialog()) await this.person.answer('allow');
      return Promise.race([settled, sleep(50)]);
    });
    return request;
  }

  async remembersConsent(): Promise<boolean> {
    return (await this.person.bus.get<number>(portal('RemoteDesktop'), 'version')) >= REMEMBERS_FROM;
  }

  offersClipboardChoice(): Promise<boolean> {
    return this.person.bus.get(portal('Clipboard'), 'version').then(Boolean, () => false);
  }

  /** Kills the part that this desktop's own bus started. */
  async crashPortal(): Promise<void> {
    const ask = <T>(member: string) => this.person.bus.call<T>(BUS_DAEMON, member, 's', [GNOME_PORTAL]);
    process.kill(await ask<number>('GetConnectionUnixProcessID'), 'SIGKILL');
    await until('the portal to leave the bus', async () => !(await ask<boolean>('NameHasOwner')));
  }

  async set(schema: string, key: string, value: string): Promise<void> {
    await this.session.run('gsettings', ['set', `org.gnome.${schema}`, key, value]);
  }

  /** Waits until the person's own Q key types what it does in that layout. */
  async useLayout(layout: 'fr' | 'ru', receiver: Receiver): Promise<void> {
    await this.set('desktop.input-sources', 'sources', `[('xkb', '${layout}')]`);
    const typed = { fr: 'a', ru: 'й' }[layout];
    await until(`the ${layout} layout`, async () => {
      await this.person.press('KeyQ');
      return (await receiver.settle()).text.at(-1) === typed;
    });
  }

  async close(): Promise<void> {
    this.person.disconnect();
    await this.session.close();
  }
}
