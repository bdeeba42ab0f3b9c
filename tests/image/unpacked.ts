/** Runs the unpacked image as its own settings say, under bubblewrap, and as a restricted pod would be run. */
import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { chmod, chown, mkdir } from 'node:fs/promises';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { readIfExists } from '../../src/util/files.js';
import { Api } from '../support/api.js';
import { removeFolder, temporaryFolder } from '../support/server.js';
import { until } from '../support/wait.js';

interface Settings {
  User: string;
  Env: string[];
  WorkingDir: string;
  Entrypoint: string[];
  Cmd: string[];
  Healthcheck: { Test: string[] };
}

const { IMAGE_FILES = '', IMAGE_SETTINGS } = process.env;
if (!IMAGE_SETTINGS) throw new Error('Run these tests with `npm run test:image`, which builds the image.');
const SETTINGS: Settings = JSON.parse(readFileSync(IMAGE_SETTINGS, 'utf8')).Docker.config;
const [UID = '', GID = ''] = SETTINGS.User.split(':');
const ENV = Object.fromEntries(SETTINGS.Env.map((each) => each.split(/=(.*)/s, 2)));
const DATA = '/var/lib/screen-control';
const WRITABLE = ['/home/sandbox', '/tmp', '/dev/shm', DATA];

export interface RunOptions {
  /** In place of the image's CMD. */
  args?: string[];
  /** Puts files into the writable folders before the start. */
  prepare?(outside: (path: string) => string): Promise<void>;
  /** The default seccomp profiles refuse them. */
  userNamespaces: boolean;
}

/** Root shows the files at a path that the image's user can reach. That user then walls itself in. */
function bubblewrapArguments(folder: string, { args = SETTINGS.Cmd, userNamespaces }: RunOptions): string[] {
  return [
    ...['--die-with-parent', '--dev-bind', '/', '/', '--ro-bind', IMAGE_FILES, '/mnt', '--bind', folder, '/srv'],
    ...['setpriv', '--reuid', UID, '--regid', GID, '--clear-groups'],
    ...['bwrap', '--die-with-parent', '--unshare-all', '--unshare-user', '--as-pid-1', '--info-fd', '3'],
    ...(userNamespaces ? [] : ['--disable-userns']),
    ...['--ro-bind', '/mnt', '/', '--proc', '/proc', '--dev', '/dev', '--chdir', SETTINGS.WorkingDir],
    ...WRITABLE.flatMap((path) => ['--bind', join('/srv', path), path]),
    ...SETTINGS.Entrypoint,
    ...args,
  ];
}

/** As Kubernetes makes an emptyDir with `fsGroup`: it belongs to root, anyone may write there, and it hands its group on. */
async function makeMounts(): Promise<string> {
  const folder = await temporaryFolder();
  await chmod(folder, 0o755);
  for (const path of WRITABLE) {
    await mkdir(join(folder, path), { recursive: true });
    await chown(join(folder, path), 0, Number(GID));
    await chmod(join(folder, path), 0o2777);
  }
  return folder;
}

export class Unpacked {
  api = new Api('', '');
  output = '';
  /** Its init, as the machine numbers it. */
  pid = 0;
  readonly exited: Promise<unknown[]>;
  private readonly port = createServer({ pauseOnConnect: true }, (socket) => this.passOn(socket));

  private constructor(
    private readonly folder: string,
    private readonly child: ChildProcess,
  ) {
    this.exited = once(child, 'exit');
    for (const stream of [child.stdout, child.stderr]) stream?.on('data', (text) => (this.output += text));
  }

  static async run(options: RunOptions): Promise<Unpacked> {
    const folder = await makeMounts();
    await options.prepare?.((path) => join(folder, path));
    const child = spawn('bwrap', bubblewrapArguments(folder, options), {
      env: ENV,
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    });
    const image = new Unpacked(folder, child);
    await image.connect().catch(async (error) => {
      await image.close();
      throw new Error(`${error.message}\n${image.output}`);
    });
    return image;
  }

  /** The text of a file in one of its writable folders, if that is there. */
  read(path: string): Promise<string | undefined> {
    return readIfExists(join(this.folder, path));
  }

  /** Runs a command inside, as its user, and gives what it printed. */
  async exec(...command: string[]): Promise<string> {
    const inside = ['--target', String(this.pid), '--mount', '--net', '--pid', '--root', '--wd'];
    const args = [...inside, '--setuid', UID, '--setgid', GID, ...command];
    return (await promisify(execFile)('nsenter', args, { env: ENV })).stdout;
  }

  isHealthy(): Promise<boolean> {
    return this.exec(...SETTINGS.Healthcheck.Test.slice(1)).then(
      () => true,
      () => false,
    );
  }

  async close(): Promise<void> {
    this.port.close();
    if (this.pid && this.child.exitCode === null) process.kill(this.pid, 'SIGKILL');
    else this.child.kill('SIGKILL');
    await this.exited;
    await removeFolder(this.folder);
  }

  private async connect(): Promise<void> {
    this.pid = ((await json(this.child.stdio[3] as Readable)) as { 'child-pid': number })['child-pid'];
    await once(this.port.listen(0, '127.0.0.1'), 'listening');
    await until('the health check', async () => {
      if (this.child.exitCode !== null) throw new Error('The entry point has ended.');
      return (await this.read(join(DATA, 'runtime.json'))) && this.isHealthy();
    });
    const url = `http://127.0.0.1:${(this.port.address() as AddressInfo).port}`;
    this.api = new Api(url, (await this.read(join(DATA, '.token'))) ?? '');
  }

  /** Into its network, and not to 127.0.0.1, where a server that listened only on loopback would answer too. */
  private passOn(socket: Socket): void {
    const command = ['--target', String(this.pid), '--net', 'socat', '-', 'TCP:127.0.0.2:8745'];
    spawn('nsenter', command, { stdio: [socket, socket, 'ignore'] });
    socket.destroy();
  }
}
