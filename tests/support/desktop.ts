import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { type Sandbox, startSandbox } from '../../src/sandbox/desktop/index.js';
import { DependentProcess } from '../../src/util/dependent-process.js';
import type { Size } from '../../src/util/geometry.js';
import { silentLogger } from '../../src/util/log.js';
import { openGtkReceiver, type Receiver, type ReceiverOptions } from './receiver.js';
import { removeFolder, temporaryFolder } from './server.js';
import { until } from './wait.js';

const CHROMIUM_FLAGS = `--no-first-run --no-default-browser-check --disable-gpu --disable-quic --disable-sync
  --disable-background-networking --disable-component-update --disable-breakpad --password-store=basic --test-type`;

/** For a quiet Chromium with a new profile inside `folder`. */
export async function chromiumFlags(folder: string): Promise<string[]> {
  const profile = `--user-data-dir=${await mkdtemp(join(folder, 'chromium-'))}`;
  const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  return [...CHROMIUM_FLAGS.split(/\s+/), ...asRoot, profile];
}

/** Where portals or a keyring are installed, GTK and Chromium start more programs, and the tests would differ by machine. */
async function withoutPortals({ env }: Sandbox): Promise<void> {
  const services = join(env.XDG_RUNTIME_DIR as string, 'dbus-1', 'services');
  await mkdir(services, { recursive: true });
  for (const name of [
    'org.freedesktop.portal.Desktop',
    'org.freedesktop.portal.Documents',
    'org.freedesktop.secrets',
  ]) {
    await writeFile(join(services, `${name}.service`), `[D-BUS Service]\nName=${name}\nExec=/bin/false\n`);
  }
  // The bus has already read the system's own files for those names.
  const reload = ['--print-reply', '--dest=org.freedesktop.DBus', '/', 'org.freedesktop.DBus.ReloadConfig'];
  await promisify(execFile)('dbus-send', reload, { env });
}

/** A private Xvfb with openbox, a bus and an empty home folder. What runs on it ends with it. */
export class Desktop {
  private readonly cleanUps: (() => Promise<void>)[] = [];

  private constructor(
    private readonly sandbox: Sandbox,
    readonly home: string,
  ) {}

  static async start(size: Size = { width: 1280, height: 800 }): Promise<Desktop> {
    const home = await temporaryFolder();
    const env = { PATH: process.env.PATH, HOME: home, GSETTINGS_BACKEND: 'memory', GIO_USE_VFS: 'local' };
    const sandbox = await startSandbox({ ...size, env, log: silentLogger, terminal: false });
    await withoutPortals(sandbox);
    return new Desktop(sandbox, home);
  }

  get env(): NodeJS.ProcessEnv {
    return this.sandbox.env;
  }

  /** Starts a program. It does not wait for a window: `Api.window` does. */
  launch(program: string, args: string[] = []): DependentProcess {
    const running = new DependentProcess(program, args, { env: this.env, cwd: this.home });
    this.cleanUps.push(() => running.stop());
    return running;
  }

  /** Runs a program to its end, and gives what it printed. */
  async run(program: string, args: string[] = []): Promise<string> {
    return (await promisify(execFile)(program, args, { env: this.env, cwd: this.home })).stdout;
  }

  /** Waits until the window has the focus. */
  async receiver(options: ReceiverOptions): Promise<Receiver> {
    const receiver = await openGtkReceiver(this.env, options);
    this.cleanUps.push(() => receiver.close());
    await until(`"${options.title}" to get the focus`, () => receiver.focused);
    return receiver;
  }

  mousepad(...files: string[]): DependentProcess {
    return this.launch('mousepad', ['--disable-server', ...files]);
  }

  /** A terminal that writes each line typed into it to `file`. */
  xterm(title: string, file: string): DependentProcess {
    return this.launch('xterm', ['-u8', '-title', title, '-e', '/bin/sh', '-c', 'exec cat >"$1"', 'sh', file]);
  }

  async chromium(url: string, flags: string[] = []): Promise<DependentProcess> {
    return this.launch('chromium', [...(await chromiumFlags(this.home)), ...flags, `--app=${url}`]);
  }

  /** Ends what was launched, and leaves an empty desktop. */
  async clear(): Promise<void> {
    await Promise.all(this.cleanUps.splice(0).map((cleanUp) => cleanUp()));
  }

  async close(): Promise<void> {
    await this.clear();
    await this.sandbox.close();
    await removeFolder(this.home);
  }
}
