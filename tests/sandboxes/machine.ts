import { existsSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { SandboxInfo } from '../../src/protocol/sandbox.js';
import type { Api, Body } from '../support/api.js';
import { descendants } from '../support/processes.js';
import { apiOf, NO_DESKTOP, readRuntime, removeFolder, runCommand } from '../support/server.js';
import { until } from '../support/wait.js';

/** A data folder, and the sandboxes in it. */
export class Machine {
  constructor(
    readonly dataDir: string,
    private readonly outer: NodeJS.ProcessEnv = {},
  ) {}

  get env(): NodeJS.ProcessEnv {
    return { ...NO_DESKTOP, ...this.outer, SCREEN_CONTROL_DATA_DIR: this.dataDir };
  }

  run(...args: string[]): ReturnType<typeof runCommand> {
    return runCommand(args, this.env);
  }

  async json(...args: string[]): Promise<Body> {
    const { stdout, stderr } = await this.run(...args, '--json');
    if (!stdout) throw new Error(stderr);
    return JSON.parse(stdout);
  }

  async create(name: string, ...flags: string[]): Promise<Box> {
    const info = await this.json('sandbox', 'create', name, '--size=1280x800', ...flags);
    if (!info.ok) throw new Error(`${info.error} ${info.remediation}`);
    const folder = join(this.dataDir, 'sandboxes', name);
    return new Box(info as SandboxInfo, folder, await apiOf(folder));
  }

  async list(): Promise<SandboxInfo[]> {
    return (await this.json('sandbox', 'list')).sandboxes;
  }

  async close(): Promise<void> {
    await Promise.all((await this.list()).map(({ name }) => this.run('sandbox', 'remove', name)));
    await removeFolder(this.dataDir);
  }
}

export class Box {
  readonly home: string;

  constructor(
    readonly info: SandboxInfo,
    readonly folder: string,
    readonly api: Api,
  ) {
    this.home = info.home as string;
  }

  /** Types a command into its terminal, and gives what that printed. */
  async shell(script: string): Promise<string> {
    const output = join(this.home, 'output');
    await rm(output, { force: true });
    await writeFile(join(this.home, 'script'), script);
    const { hwnd } = (await this.api.windows()).find(({ process }) => process === 'xterm') as Body;
    await this.api.post('/api/window', { action: 'focus', hwnd });
    await this.api.post('/api/key', { action: 'type', text: 'bash script >draft 2>&1; mv draft output\n' });
    await until('the script to end', () => existsSync(output));
    return (await readFile(output, 'utf8')).trim();
  }

  /** Its keeper first. */
  async processes(): Promise<[number, ...number[]]> {
    const pid = (await readRuntime(this.folder))?.pid as number;
    return [pid, ...descendants(pid)];
  }
}
