import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ignore } from '../../src/util/async.js';
import { Api } from './api.js';
import { endProcess, hasEnded, until } from './wait.js';

export const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** Keeps every server of the tests, whoever starts it, off the tester's own desktop and ports. */
export const ISOLATION = {
  SCREEN_CONTROL_PRIVATE_DESKTOP: '1',
  SCREEN_CONTROL_PORT: '0',
  SCREEN_CONTROL_MCP_PORT: '0',
};

export const NO_DESKTOP: NodeJS.ProcessEnv = { PATH: process.env.PATH, ...ISOLATION };

export interface Runtime {
  pid: number;
  url: string;
  mcp_url: string;
  display: string;
}

export interface ServerOptions {
  /** The server's whole environment. */
  env: NodeJS.ProcessEnv;
  args?: string[];
  /** Without one, the server gets a new folder, which `close` removes. */
  dataDir?: string;
  /** The program of another installation. */
  main?: string;
}

export function temporaryFolder(): Promise<string> {
  return mkdtemp(join(tmpdir(), 'screen-control-test-'));
}

export function removeFolder(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true, maxRetries: 5 });
}

export function readRuntime(dataDir: string): Promise<Runtime | undefined> {
  return readFile(join(dataDir, 'runtime.json'), 'utf8').then(JSON.parse, ignore);
}

/** Waits for a server to announce itself in `dataDir`, whoever started it. */
export async function apiOf(dataDir: string): Promise<Api> {
  const { url } = await until('runtime.json', () => readRuntime(dataDir));
  return new Api(url, await readFile(join(dataDir, '.token'), 'utf8'));
}

/** A run of the `screen-control` command. */
export class Command {
  readonly child: ChildProcess;
  stdout = '';
  stderr = '';

  constructor(args: string[], env: NodeJS.ProcessEnv, main = MAIN) {
    this.child = spawn(process.execPath, [main, ...args], { env: { ...env, ...ISOLATION } });
    for (const stream of ['stdout', 'stderr'] as const) {
      this.child[stream]?.setEncoding('utf8').on('data', (text: string) => {
        this[stream] += text;
      });
    }
    const kill = (): boolean => this.child.kill('SIGKILL');
    process.once('exit', kill);
    this.child.once('exit', () => process.off('exit', kill));
  }
}

/** Runs a command that ends by itself. */
export async function runCommand(args: string[], env: NodeJS.ProcessEnv, input?: string | Buffer) {
  const command = new Command(args, env);
  if (input !== undefined) command.child.stdin?.on('error', ignore).end(input);
  const [status] = await once(command.child, 'close');
  return { status: status as number | null, stdout: command.stdout, stderr: command.stderr };
}

export interface TestServer extends Runtime {
  api: Api;
  dataDir: string;
  command: Command;
  /** SIGKILL, which leaves the data folder as it is. */
  crash(): Promise<void>;
  close(): Promise<void>;
}

/** A real server process on free ports. */
export async function startServer({ env, args = [], dataDir: given, main }: ServerOptions): Promise<TestServer> {
  const dataDir = given ?? (await temporaryFolder());
  const command = new Command(['serve', '--port', '0', '--mcp-port', '0', '--data-dir', dataDir, ...args], env, main);
  const close = async (): Promise<void> => {
    await endProcess(command.child);
    if (!given) await removeFolder(dataDir);
  };
  try {
    const runtime = await until('the server to start', async () => {
      if (hasEnded(command.child)) throw new Error(`The server ended as it was starting. ${command.stderr}`);
      const found = await readRuntime(dataDir);
      return found?.pid === command.child.pid && found;
    });
    const crash = (): Promise<void> => endProcess(command.child, 'SIGKILL');
    return { ...runtime, api: await apiOf(dataDir), dataDir, command, crash, close };
  } catch (error) {
    await close();
    throw error;
  }
}
