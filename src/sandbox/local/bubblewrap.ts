/** Runs a server, and so its whole desktop, shut off from the machine. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { COMMAND_LINE } from '../../client/command-line.js';
import { kill } from '../../platform/posix/host.js';
import { ignore } from '../../util/async.js';
import { formatSize } from '../../util/geometry.js';
import type { SandboxSettings } from '../types.js';
import { mountArguments, SYSTEM_FOLDERS } from './mounts.js';
import { INSIDE, isWithin, SOCKET_FILE } from './paths.js';
import { systemCallFilter } from './system-calls.js';

export const NAMESPACES = ['user', 'pid', 'net', 'ipc', 'uts', 'cgroup-try'].map((kind) => `--unshare-${kind}`);
const USUAL_PATH = ['/usr/local/bin', '/usr/bin', '/bin', '/usr/local/sbin', '/usr/sbin', '/sbin', '/usr/games'];
const CLOSE_ON_EXEC = 0o2000000;

export interface Isolated {
  /** Its first process. The kernel ends all the others with it. */
  pid: number;
  /** Resolves to the server's exit status, once no process of the sandbox is left. */
  ended: Promise<number | null>;
  end(): void;
}

/** Few of the person's variables, as the others may hold keys, or name their display and session. */
function environment(shares: string[], shell: string): NodeJS.ProcessEnv {
  const language = Object.entries(process.env).filter(([name]) => /^(LANG|LANGUAGE|LC_\w+|TZ)$/.test(name));
  const isVisible = (path: string): boolean => [...SYSTEM_FOLDERS, ...shares].some((each) => isWithin(path, each));
  const path = (process.env.PATH ?? '').split(':').filter((each) => each.startsWith('/') && isVisible(each));
  return {
    ...Object.fromEntries(language),
    PATH: [...new Set([...path, ...USUAL_PATH])].join(':'),
    HOME: INSIDE.home,
    USER: INSIDE.user,
    LOGNAME: INSIDE.user,
    SHELL: shell,
  };
}

/** Files that whoever ran `create` had left open would be inherited, and be a way out. Node's own are not. */
function closeInheritedFiles(): void {
  for (const fd of readdirSync('/proc/self/fd').map(Number)) {
    const info = `/proc/self/fdinfo/${fd}`;
    const flags = fd > 2 && existsSync(info) && /^flags:\s*(\d+)/m.exec(readFileSync(info, 'utf8'))?.[1];
    if (flags && !(Number.parseInt(flags, 8) & CLOSE_ON_EXEC)) closeSync(fd);
  }
}

/** Left to itself, bubblewrap would nest a second user namespace, from which slirp4netns cannot reach the network's. */
function mapUser(pid: number): void {
  writeFileSync(`/proc/${pid}/uid_map`, `${INSIDE.id} ${process.getuid?.()} 1`);
  writeFileSync(`/proc/${pid}/setgroups`, 'deny');
  writeFileSync(`/proc/${pid}/gid_map`, `${INSIDE.id} ${process.getgid?.()} 1`);
}

function serverCommand(name: string, { size }: SandboxSettings): string[] {
  return [
    ...[process.execPath, COMMAND_LINE, 'serve', `--sandbox=${formatSize(size)}`, `--sandbox-name=${name}`],
    ...[`--data-dir=${INSIDE.data}`, `--token-file=${INSIDE.token}`, `--socket=${INSIDE.data}/${SOCKET_FILE}`],
    ...['--port=0', '--no-mcp'],
  ];
}

export async function startIsolated(bubblewrap: string, folder: string, settings: SandboxSettings): Promise<Isolated> {
  const name = basename(folder);
  const shell = ['/bin/bash', '/bin/sh'].find(existsSync) as string;
  const args = [
    ...NAMESPACES,
    ...['--uid', String(INSIDE.id), '--gid', String(INSIDE.id), '--cap-drop', 'ALL', '--hostname', name],
    ...['--die-with-parent', '--new-session', '--chdir', INSIDE.home],
    ...['--info-fd', '3', '--userns-block-fd', '4', '--seccomp', '5'],
    ...mountArguments(folder, settings.shares, shell),
    ...['--', ...serverCommand(name, settings)],
  ];
  closeInheritedFiles();
  // Its variables are given here and not by --setenv, as the sandbox can read those of bubblewrap's own process.
  const child = spawn(bubblewrap, args, {
    env: environment(settings.shares, shell),
    stdio: ['pipe', 1, 2, 'pipe', 'pipe', 'pipe'],
  });
  const ended = once(child, 'exit').then(([status]) => status as number | null);
  const [info, block, filter] = child.stdio.slice(3) as unknown as [Readable, Writable, Writable];
  filter.on('error', ignore).end(systemCallFilter(process.getuid?.() === 0));
  const { 'child-pid': pid } = (await json(info)) as { 'child-pid': number };
  mapUser(pid);
  block.on('error', ignore).end('\n');
  // Until bubblewrap has ended, the pid is that of its child.
  const end = (): void => void (child.exitCode === null && child.signalCode === null && kill(pid).catch(ignore));
  return { pid, ended, end };
}
