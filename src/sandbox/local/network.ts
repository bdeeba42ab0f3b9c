/**
 * A sandbox has a network of its own, because on the machine's it could reach X's abstract socket, and ask the
 * person's server for its token over loopback. slirp4netns connects it to all else.
 */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { ignore } from '../../util/async.js';

/** Where slirp4netns answers for the machine's own name server. */
export const NAME_SERVER = '10.0.2.3';

export interface Network {
  /** Resolves once it has ended, for whatever reason. */
  ended: Promise<unknown>;
  end(): void;
}

/** It also ends when this process does, which closes its fourth pipe. */
export async function connectNetwork(sandboxPid: number): Promise<Network> {
  const options = ['--configure', '--mtu=65520', '--disable-host-loopback', '--enable-seccomp'];
  // It gives up root's powers. For another user it would need a root within the sandbox, which has none.
  if (process.getuid?.() === 0) options.push('--enable-sandbox');
  const child = spawn('slirp4netns', [...options, '--ready-fd=3', '--exit-fd=4', String(sandboxPid), 'tap0'], {
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
  });
  const said = text(child.stderr as Readable);
  const ended = once(child, 'exit');
  const isReady = await Promise.race([once(child.stdio[3] as Readable, 'data').then(() => true), ended.then(ignore)]);
  if (!isReady) throw new Error(`slirp4netns failed: ${await said}`);
  return { ended, end: () => child.kill('SIGKILL') };
}
