import { BlockList, isIPv6 } from 'node:net';
import { endianness } from 'node:os';
import { ScreenControlError } from '../../protocol/errors.js';
import type { Connection, Host, Opened, ProcessInfo } from '../host.js';
import { findProgram, kill, restrictToOwner, runOpener } from '../posix/host.js';
import { treeVariables } from './atspi/variables.js';
import { defaultProgramNames } from './default-program.js';
import { listMenu } from './desktop-entries.js';
import { Proc } from './proc.js';
import { isSystemProcess } from './system-processes.js';
import { findOpener } from './xdg-utils.js';

const TCP_ESTABLISHED = '01';

export function createHost(proc = new Proc()): Host {
  return {
    os: 'linux',
    process: (pid) => describeProcess(proc, pid),
    kill,
    findProgram,
    listMenu,
    open,
    treeVariables,
    variableOf: async (pid, name) => (await proc.environment(pid, [name]))[name],
    sessionLives: async (leader) => (await proc.membersOfSession(leader)).length > 0,
    trimHeap,
    restrictToOwner,
    peerIsSameUser: (connection) => peerIsSameUser(proc, connection),
  };
}

async function describeProcess(proc: Proc, pid: number): Promise<ProcessInfo | undefined> {
  const facts = await proc.process(pid);
  if (!facts) return undefined;
  const { name, executable = name, parent, kernelThread } = facts;
  const system = pid === 1 || kernelThread || [name, executable].some(isSystemProcess);
  return { pid, name, executable, parent, system };
}

/** Throws without koffi, which is optional, and with another C library than GNU's. */
async function trimHeap(): Promise<void> {
  const { default: koffi } = await import('koffi');
  koffi.load('libc.so.6').func('int malloc_trim(size_t)')(0);
}

async function open(target: string, env: NodeJS.ProcessEnv): Promise<Opened> {
  const opener = await findOpener(env);
  if (opener) {
    const [pid, programs] = await Promise.all([
      runOpener(opener.path, [target], opener.env),
      defaultProgramNames(target, env),
    ]);
    return { pid, programs };
  }
  throw new ScreenControlError('OPERATION_FAILED', 'xdg-open is not installed, so links and files cannot be opened.', {
    remediation: 'Install the xdg-utils package, or launch a program by name with `app`.',
  });
}

/** The peer's own end of the connection is a row of the kernel's socket tables, and that row names its owner. */
async function peerIsSameUser(proc: Proc, connection: Connection): Promise<boolean> {
  const rows = [...(await proc.socketTable('tcp')), ...(await proc.socketTable('tcp6'))];
  const peer = rows.find(
    ([, near = '', far = '', state]) =>
      // The row of a closed socket reads as root's.
      state === TCP_ESTABLISHED &&
      isEndpoint(near, connection.remoteAddress, connection.remotePort) &&
      isEndpoint(far, connection.localAddress, connection.localPort),
  );
  return peer !== undefined && Number(peer[7]) === process.getuid?.();
}

/** `column` is `ADDRESS:PORT` in hexadecimal, the address as 32-bit words in the machine's byte order. */
function isEndpoint(column: string, address: string, port: number): boolean {
  const [hexAddress = '', hexPort = ''] = column.split(':');
  if (Number.parseInt(hexPort, 16) !== port) return false;
  const bytes = Buffer.from(hexAddress, 'hex');
  if (endianness() === 'LE') bytes.swap32();
  const listed = bytes.length === 4 ? bytes.join('.') : bytes.toString('hex').replace(/(.{4})(?!$)/g, '$1:');

  // A BlockList knows every spelling of one address, IPv4 inside IPv6 among them.
  const familyOf = (text: string): 'ipv4' | 'ipv6' => (isIPv6(text) ? 'ipv6' : 'ipv4');
  const spellings = new BlockList();
  spellings.addAddress(address, familyOf(address));
  return spellings.check(listed, familyOf(listed));
}
