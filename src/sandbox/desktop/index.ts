/** A private X desktop, for a machine without a screen or an agent that should stay off the real one. */
import { execFile, spawn } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { messageOf, ScreenControlError } from '../../protocol/errors.js';
import { ignore, poll } from '../../util/async.js';
import { DependentProcess } from '../../util/dependent-process.js';
import { readIfExists } from '../../util/files.js';
import type { Size } from '../../util/geometry.js';
import type { Logger } from '../../util/log.js';
import { sandboxEnvironment } from './environment.js';
import type { FirstTerminal } from './in-use.js';
import { openboxArguments } from './openbox.js';
import { requirePrograms } from './requirements.js';
import { freeDisplay, isDisplayTaken, newCookie, writeAuthority, xvfbArguments } from './x-server.js';

interface SandboxOptions extends Size {
  env: NodeJS.ProcessEnv;
  log: Logger;
  /** Whether a terminal is open at the start. Default true. */
  terminal?: boolean;
  /** Called once the X server is on its way, for work that would have held that up. */
  meanwhile?: (() => void) | undefined;
}

export interface Sandbox {
  /** For the backend, and for every program launched on this desktop. */
  readonly env: NodeJS.ProcessEnv;
  /** Such as `:200`. */
  readonly display: string;
  /** Resolves when its X server ends, for whatever reason. */
  readonly screenEnded: Promise<void>;
  /** Whether anything is open, other than the first terminal at its prompt. */
  isInUse(): Promise<boolean>;
  close(): Promise<void>;
}

/** The locale is named because the user's own may not be installed, and xterm then falls back to Latin-1. */
const TERMINAL = 'env LC_ALL=C.UTF-8 xterm -u8 -fa Monospace -fs 11 -title Terminal';
/** In pixels: a character of that font, and what the window's frame and title add. */
const [CELL, FRAME] = [
  { width: 9, height: 18 },
  { width: 10, height: 30 },
];
const SWITCH_ON_ACCESSIBILITY = `--session --print-reply --dest=org.a11y.Bus /org/a11y/bus
  org.freedesktop.DBus.Properties.Set string:org.a11y.Status string:IsEnabled variant:boolean:true`;
/** Removes the folder if we die. The pause lets the programs that write there end first. */
const REMOVE_ON_EXIT = 'read -r _; sleep 1; exec rm -rf -- "$1"';

/** 100 by 30 characters, or what fits on the screen. */
function terminalCommand({ width, height }: Size): string {
  const columns = Math.min(100, Math.floor((width - FRAME.width) / CELL.width));
  const rows = Math.min(30, Math.floor((height - FRAME.height) / CELL.height));
  return `${TERMINAL} -geometry ${columns}x${rows}`;
}

export async function startSandbox(options: SandboxOptions): Promise<Sandbox> {
  await requirePrograms(options.env);
  const sandbox = new PrivateDesktop(await mkdtemp(join(tmpdir(), 'screen-control-')), options);
  try {
    await sandbox.start();
    return sandbox;
  } catch (error) {
    await sandbox.close();
    throw new ScreenControlError('BACKEND_UNAVAILABLE', `The sandbox desktop did not start: ${messageOf(error)}`, {
      cause: error,
    });
  }
}

class PrivateDesktop implements Sandbox {
  readonly env: NodeJS.ProcessEnv;
  display = '';
  screenEnded = Promise.resolve();
  private readonly programs: DependentProcess[] = [];
  private readonly sweeper;
  private terminal: FirstTerminal | undefined;

  constructor(
    private readonly folder: string,
    private readonly options: SandboxOptions,
  ) {
    this.env = sandboxEnvironment(options.env, folder);
    this.sweeper = spawn('/bin/sh', ['-c', REMOVE_ON_EXIT, 'sh', folder], {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    this.sweeper.on('error', ignore);
  }

  async start(): Promise<void> {
    await this.startXServer();
    await this.startBus();
    const accessibility = this.switchOnAccessibility();
    await this.startWindowManager();
    if (this.options.terminal ?? true) await this.openTerminal();
    await accessibility;
  }

  async isInUse(): Promise<boolean> {
    return (await import('./in-use.js')).isInUse(this.env, this.terminal);
  }

  async close(): Promise<void> {
    for (const program of this.programs.splice(0).reverse()) await program.stop();
    await rm(this.folder, { recursive: true, force: true, maxRetries: 3 }).catch(ignore);
    this.sweeper.kill();
  }

  private run(program: string, args: string[], env: NodeJS.ProcessEnv = {}): DependentProcess {
    const running = new DependentProcess(program, args, { env: { ...this.env, ...env } });
    this.programs.push(running);
    return running;
  }

  private async startXServer(attemptsLeft = 2): Promise<void> {
    const authority = this.env.XAUTHORITY as string;
    const number = freeDisplay();
    await writeAuthority(authority, newCookie(), String(number));
    this.display = `:${number}`;
    try {
      const screen = this.run('Xvfb', xvfbArguments(this.options, authority, this.display));
      this.screenEnded = screen.ended;
      this.options.meanwhile?.();
      await screen.firstLine();
      this.env.DISPLAY = this.display;
    } catch (error) {
      // Another server may have taken the number since it was chosen.
      if (attemptsLeft === 0 || !isDisplayTaken(number)) throw error;
      await this.startXServer(attemptsLeft - 1);
    }
  }

  private async startBus(): Promise<void> {
    const args = ['--session', '--nofork', '--print-address', '--address=unix:runtime=yes'];
    // Otherwise the accessibility switch would be saved among the user's own settings.
    const bus = this.run('dbus-daemon', args, { GSETTINGS_BACKEND: 'memory' });
    this.env.DBUS_SESSION_BUS_ADDRESS = await bus.firstLine();
  }

  private async switchOnAccessibility(): Promise<void> {
    try {
      await promisify(execFile)('dbus-send', SWITCH_ON_ACCESSIBILITY.split(/\s+/), { env: this.env });
    } catch (error) {
      // The desktop has failed for another reason, and taken the bus along.
      if (this.programs.length === 0) return;
      this.options.log.warn({ reason: messageOf(error) }, 'The sandbox has no accessibility: install at-spi2-core.');
    }
  }

  private async startWindowManager(): Promise<void> {
    await this.run('openbox', await openboxArguments(this.folder, terminalCommand(this.options))).firstLine();
  }

  /** With `-wf` the shell starts only once the window shows, so the pid that it writes means "ready for keys". */
  private async openTerminal(): Promise<void> {
    const ready = join(this.folder, 'terminal-ready');
    const [program = '', ...args] = terminalCommand(this.options).split(' ');
    const shell = this.env.SHELL || '/bin/sh';
    const command = ['/bin/sh', '-c', 'echo $$ >"$1"; exec "$2"', 'sh', ready, shell];
    const terminal = this.run(program, [...args, '-wf', '-e', ...command]);
    const readPid = async (): Promise<number> => Number((await readIfExists(ready)) ?? 0);
    await terminal.until(poll(async () => (await readPid()) || this.programs.length === 0, { timeoutMs: 120_000 }));
    this.terminal = { shellPid: await readPid(), shellName: basename(shell) };
  }
}
