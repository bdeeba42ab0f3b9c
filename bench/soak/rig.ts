/** A display, a window manager and a server, each of which can be killed and started again, and a bus that stays. */
import { execFile, spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { sandboxEnvironment } from '../../src/sandbox/desktop/environment.js';
import { newCookie, writeAuthority, xvfbArguments } from '../../src/sandbox/desktop/x-server.js';
import { DependentProcess } from '../../src/util/dependent-process.js';
import { commandLine, descendants } from '../../tests/support/processes.js';
import { NO_DESKTOP, removeFolder, startServer, type TestServer, temporaryFolder } from '../../tests/support/server.js';
import { until } from '../../tests/support/wait.js';

export class Rig {
  readonly env: NodeJS.ProcessEnv & { DISPLAY: string; XAUTHORITY: string };
  readonly dataDir: string;
  /** The data folder is a small disk of its own, which can be filled. Only root can make one. */
  hasOwnDisk = false;
  display!: DependentProcess;
  manager!: DependentProcess;
  server!: TestServer;
  private terminal: DependentProcess | undefined;
  private readonly programs: DependentProcess[] = [];

  private constructor(readonly folder: string) {
    const display = { DISPLAY: `:${randomInt(2000, 20_000)}`, XAUTHORITY: join(folder, 'Xauthority') };
    this.env = {
      ...sandboxEnvironment(NO_DESKTOP, folder),
      ...display,
      HOME: folder,
      LC_ALL: 'C.UTF-8',
      GSETTINGS_BACKEND: 'memory',
    };
    this.dataDir = join(folder, 'data');
  }

  static async start(): Promise<Rig> {
    const rig = new Rig(await temporaryFolder());
    await mkdir(rig.dataDir);
    rig.hasOwnDisk = spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=16m', 'tmpfs', rig.dataDir]).status === 0;
    await writeAuthority(rig.env.XAUTHORITY, newCookie(), rig.env.DISPLAY.slice(1));
    const bus = rig.launch('dbus-daemon', ['--session', '--nofork', '--print-address', '--address=unix:runtime=yes']);
    rig.env.DBUS_SESSION_BUS_ADDRESS = await bus.firstLine();
    await rig.startDisplay();
    await rig.startServer();
    return rig;
  }

  launch(program: string, args: string[] = []): DependentProcess {
    const running = new DependentProcess(program, args, { env: this.env });
    this.programs.push(running);
    return running;
  }

  async run(program: string, args: string[] = []): Promise<string> {
    return (await promisify(execFile)(program, args, { env: this.env })).stdout;
  }

  async startDisplay(): Promise<void> {
    const { env } = this;
    this.display = new DependentProcess(
      'Xvfb',
      xvfbArguments({ width: 1024, height: 768 }, env.XAUTHORITY, env.DISPLAY),
      {
        env,
      },
    );
    await this.display.firstLine();
    await this.startManager();
  }

  async startManager(): Promise<void> {
    await this.manager?.stop();
    this.manager = new DependentProcess('openbox', ['--startup', 'echo ready'], { env: this.env });
    await this.manager.firstLine();
  }

  async startServer(): Promise<void> {
    this.server = await startServer({ env: this.env, dataDir: this.dataDir });
  }

  /** Replaces the terminal with a new, focused one that writes its lines to `file`. */
  async openTerminal(title: string, file: string): Promise<void> {
    await this.terminal?.stop();
    const args = [
      '-u8',
      '-geometry',
      '80x24+0+0',
      '-title',
      title,
      '-e',
      '/bin/sh',
      '-c',
      'exec cat >"$1"',
      'sh',
      file,
    ];
    this.terminal = new DependentProcess('xterm', args, { env: this.env });
    const { api } = this.server;
    await api.post('/api/window', { action: 'focus', hwnd: (await api.window(title)).hwnd });
  }

  /** One of the server's own processes, by a part of its command line. */
  childOfServer(part: string): Promise<number> {
    return until(`the server's ${part} process`, () =>
      descendants(this.server.pid).find((pid) => commandLine(pid).includes(part)),
    );
  }

  async close(): Promise<void> {
    await this.server.close();
    for (const program of [this.terminal, ...this.programs.reverse(), this.manager, this.display])
      await program?.stop();
    if (this.hasOwnDisk) spawnSync('umount', ['--lazy', this.dataDir]);
    await removeFolder(this.folder);
  }
}
