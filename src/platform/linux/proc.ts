/** Facts about processes and sockets, read from /proc. What is gone or unreadable counts as absent. */
import { readdir, readFile, readlink, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { ignore } from '../../util/async.js';

/** The kernel keeps only this much of a process's name. */
const SHORT_NAME_LENGTH = 15;
const KERNEL_THREAD_FLAG = 0x200000;

interface ProcessFacts {
  /** The whole name of the program, as it was started. */
  name: string;
  /** The name of the file that runs: for a script, its interpreter. */
  executable: string | undefined;
  parent: number;
  kernelThread: boolean;
}

export class Proc {
  constructor(private readonly root = '/proc') {}

  async process(pid: number): Promise<ProcessFacts | undefined> {
    const [short, , parent, , , , , flags] = await this.status(pid);
    if (short === undefined) return undefined;

    const link = await readlink(this.path(pid, 'exe')).catch(ignore);
    const executable = link && basename(link).replace(/ \(deleted\)$/, '');
    return {
      name: await this.wholeName(pid, short, executable),
      executable,
      parent: Number(parent),
      kernelThread: (Number(flags) & KERNEL_THREAD_FLAG) !== 0,
    };
  }

  /** The newest first, as far as their numbers tell. */
  async pidsOf(uid: number): Promise<number[]> {
    const pids = (await readdir(this.root).catch(() => [])).map(Number).filter(Number.isInteger);
    const owners = await Promise.all(pids.map((pid) => stat(this.path(pid)).catch(ignore)));
    return pids.filter((_, index) => owners[index]?.uid === uid).sort((a, b) => b - a);
  }

  /** This user's processes in the session that `leader` began. */
  async membersOfSession(leader: number): Promise<number[]> {
    const pids = await this.pidsOf(process.getuid?.() ?? 0);
    const sessions = await Promise.all(pids.map(async (pid) => Number((await this.status(pid))[4])));
    return pids.filter((_, index) => sessions[index] === leader);
  }

  async shortName(pid: number): Promise<string> {
    return (await this.read(pid, 'comm')).trimEnd();
  }

  /** The values that it was started with, of the named variables only. */
  async environment(pid: number, names: string[]): Promise<NodeJS.ProcessEnv> {
    const entries = (await this.read(pid, 'environ')).split('\0').map((entry) => entry.split(/=(.*)/s, 2));
    return Object.fromEntries(entries.filter(([name = '']) => names.includes(name)));
  }

  /** The inodes of the sockets that it has open. */
  async socketsOf(pid: number): Promise<string[]> {
    const descriptors = await readdir(this.path(pid, 'fd')).catch(() => []);
    const links = await Promise.all(descriptors.map((fd) => readlink(this.path(pid, 'fd', fd)).catch(ignore)));
    return links.flatMap((link) => /^socket:\[(\d+)\]$/.exec(link ?? '')?.[1] ?? []);
  }

  /** The rows of a table in /proc/net, split into columns. */
  async socketTable(name: 'tcp' | 'tcp6' | 'unix'): Promise<string[][]> {
    const [, ...rows] = (await this.read('net', name)).trim().split('\n');
    return rows.map((row) => row.trim().split(/\s+/));
  }

  /** The columns of `stat` from the name on. None for a process that has ended. */
  private async status(pid: number): Promise<string[]> {
    // The name may itself hold spaces and brackets, so it ends at the last bracket.
    const [, short, rest = ''] = /^\d+ \((.*)\) (.*)$/s.exec(await this.read(pid, 'stat')) ?? [];
    return short === undefined || /^[ZX]/.test(rest) ? [] : [short, ...rest.split(' ')];
  }

  /** A script keeps its own name, so the arguments are searched as well as the executable. */
  private async wholeName(pid: number, short: string, executable: string | undefined): Promise<string> {
    const words = (await this.read(pid, 'cmdline')).split('\0', 3).map((word) => basename(word));
    const cut = Buffer.byteLength(short) >= SHORT_NAME_LENGTH;
    const start = short.replace(/\uFFFD$/, '');
    const whole = [executable, ...words].find((name) => (cut ? name?.startsWith(start) : name === short));
    // With no match the process has renamed itself, as Node and Firefox do.
    return whole ?? executable ?? short;
  }

  private path(...parts: (string | number)[]): string {
    return join(this.root, ...parts.map(String));
  }

  private read(...parts: (string | number)[]): Promise<string> {
    return readFile(this.path(...parts), 'utf8').catch(() => '');
  }
}
