import { execFile, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { ignore } from '../../../src/util/async.js';
import { DependentProcess } from '../../../src/util/dependent-process.js';
import { chromiumFlags } from '../../support/desktop.js';
import { Receiver, type ReceiverOptions } from '../../support/receiver.js';
import { removeFolder, temporaryFolder } from '../../support/server.js';
import { until } from '../../support/wait.js';

const RECEIVER = fileURLToPath(new URL('../../support/receiver.py', import.meta.url));
const PORTALS = '/usr/share/xdg-desktop-portal/portals';
const MENUS = fileURLToPath(new URL('menus.py', import.meta.url));
const FORM = fileURLToPath(new URL('form.py', import.meta.url));

/** For a compositor to run, since only its children are told where its XWayland is. */
export const REPORT_DISPLAY = 'sh -c "printenv DISPLAY >x11"';

/** The portal starts another desktop's part for whatever its own lacks, so KDE's and the rest are kept apart. */
async function choosePortals(folder: string, forKde: boolean): Promise<string> {
  const chosen = join(folder, 'portals');
  await mkdir(chosen);
  for (const name of await readdir(PORTALS).catch(() => [])) {
    // The portal would start a keyring and wait for it, but only where one is installed.
    if (name === 'gnome-keyring.portal') continue;
    if (name.startsWith('kde') === forKde) await symlink(join(PORTALS, name), join(chosen, name));
  }
  return chosen;
}

/** What every private Wayland desktop has: a runtime folder, an empty home and a bus. What runs in it ends with it. */
export class Session {
  private readonly programs: DependentProcess[] = [];

  private constructor(
    readonly folder: string,
    readonly env: NodeJS.ProcessEnv,
  ) {}

  static async start(variables: NodeJS.ProcessEnv = {}): Promise<Session> {
    const folder = await temporaryFolder();
    const home = join(folder, 'home');
    await mkdir(home);
    // The document portal would mount a file system here, which can outlast it and keep the folder from being removed.
    await writeFile(join(folder, 'doc'), '');
    const session = new Session(folder, {
      PATH: process.env.PATH,
      HOME: home,
      LANG: 'C.UTF-8',
      XDG_RUNTIME_DIR: folder,
      XDG_SESSION_TYPE: 'wayland',
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${folder}/bus`,
      // An empty one, so that nothing here reaches the machine's own services.
      DBUS_SYSTEM_BUS_ADDRESS: `unix:path=${folder}/system-bus`,
      XDG_DESKTOP_PORTAL_DIR: await choosePortals(folder, variables.XDG_CURRENT_DESKTOP === 'KDE'),
      // Not the key file, which has no lock: of two programs that write to it at once, one loses its setting.
      GSETTINGS_BACKEND: 'dconf',
      GSK_RENDERER: 'cairo',
      GIO_USE_VFS: 'local',
      SCREEN_CONTROL_PRIVATE_DESKTOP: '1',
      ...variables,
    });
    for (const bus of ['bus', 'system-bus']) {
      await session.serve(bus, 'dbus-daemon', ['--session', '--nofork', `--address=unix:path=${folder}/${bus}`]);
    }
    return session;
  }

  launch(program: string, args: string[] = [], variables: NodeJS.ProcessEnv = {}): DependentProcess {
    const running = new DependentProcess(program, args, { env: { ...this.env, ...variables }, cwd: this.folder });
    this.programs.push(running);
    return running;
  }

  /** Starts a program and waits for the socket that it serves in the runtime folder. */
  async serve(
    socket: string,
    program: string,
    args: string[] = [],
    variables?: NodeJS.ProcessEnv,
  ): Promise<DependentProcess> {
    const running = this.launch(program, args, variables);
    await running.until(until(`${program} to listen`, () => existsSync(join(this.folder, socket))));
    return running;
  }

  /** Runs a program to its end, and gives what it printed. */
  async run(program: string, args: string[] = []): Promise<string> {
    return (await promisify(execFile)(program, args, { env: this.env, cwd: this.folder })).stdout;
  }

  /** What a program needs to run under XWayland. */
  async x11(): Promise<NodeJS.ProcessEnv> {
    const display = await until('XWayland', () =>
      readFile(join(this.folder, 'x11'), 'utf8').then((text) => text.trim() || undefined, ignore),
    );
    return { DISPLAY: display, GDK_BACKEND: 'x11', WAYLAND_DISPLAY: undefined };
  }

  /** With accessibility on, which is how GNOME lists it. Waits until it has the focus. */
  receiver({ title, caption = '' }: ReceiverOptions, variables?: NodeJS.ProcessEnv): Promise<Receiver> {
    return this.openWindow(title, [RECEIVER, title, caption], variables);
  }

  /** Real widgets. Its `text` is what was inserted into its field, and what was saved. */
  form(gtk: 3 | 4 = 3, variables?: NodeJS.ProcessEnv): Promise<Receiver> {
    return this.openWindow('Order', [FORM, String(gtk)], variables);
  }

  /** GTK 4's popups. Its `text` is what was chosen in them. */
  menus(): Promise<Receiver> {
    return this.openWindow('Menus', [MENUS]);
  }

  async openWindow(title: string, args: string[], variables?: NodeJS.ProcessEnv): Promise<Receiver> {
    const receiver = await Receiver.watch(
      title,
      spawn('/usr/bin/python3', args, { env: { ...this.env, ...variables } }),
    );
    onTestFinished(() => receiver.close());
    await until(`"${title}" to get the focus`, () => receiver.focused);
    return receiver;
  }

  async chromium(page: string): Promise<void> {
    const flags = await chromiumFlags(this.folder);
    this.launchForTest('chromium', [...flags, '--ozone-platform=wayland', `--app=file://${page}`]);
  }

  /** Starts a program that ends with the running test. */
  launchForTest(program: string, args: string[], variables?: NodeJS.ProcessEnv): DependentProcess {
    const running = this.launch(program, args, variables);
    onTestFinished(() => running.stop());
    return running;
  }

  async close(): Promise<void> {
    for (const program of this.programs.splice(0).reverse()) await program.stop();
    await removeFolder(this.folder);
  }
}
