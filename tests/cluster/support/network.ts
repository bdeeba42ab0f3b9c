/**
 * A network namespace with nothing but its own loopback device. The API server does not proxy to 127.0.0.1, so pods
 * get other addresses, and in here those lead nowhere else.
 */
import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { endProcess } from '../../support/wait.js';
import { splice } from './splice.mjs';

/** Reserved for documentation. The namespace holds every address of it. */
export const SUBNET = '192.0.2';
const RELAY = fileURLToPath(new URL('./relay.mjs', import.meta.url));
const DIE_WITH_US = ['--pdeathsig', 'KILL'];

export interface Network {
  /** Runs a program within. */
  spawn(command: string[], options?: SpawnOptions): ChildProcess;
  /** A connection to an address within. */
  connect(host: string, port: number): Socket;
  /** A port of this machine's loopback that leads to one within. `cut` breaks the connections that it has. */
  publish(port: number): Promise<{ port: number; cut(): void }>;
  close(): Promise<void>;
}

export async function startNetwork(folder: string): Promise<Network> {
  const socketFile = join(folder, 'relay');
  const setUp = `ip link set lo up && ip address add ${SUBNET}.1/24 dev lo && exec "$@"`;
  const unshare = ['unshare', '--user', '--map-root-user', '--net', 'sh', '-c', setUp, 'sh'];
  const holder = spawn('setpriv', [...DIE_WITH_US, ...unshare, process.execPath, RELAY, socketFile], {
    env: { PATH: `${process.env.PATH}:/usr/sbin:/sbin` },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const [first] = await Promise.race([once(holder.stdout, 'data'), once(holder, 'exit')]);
  if (!Buffer.isBuffer(first)) throw new Error('Cannot make a network namespace. User namespaces must be allowed.');
  const enter = ['--target', String(holder.pid), '--user', '--net', '--preserve-credentials'];
  const closers: (() => void)[] = [];

  const network: Network = {
    spawn: (command, options = {}) => spawn('nsenter', [...enter, 'setpriv', ...DIE_WITH_US, ...command], options),
    connect(host, port) {
      const socket = connect(socketFile);
      socket.write(`${host} ${port}`.padEnd(32));
      return socket;
    },
    async publish(port) {
      const open = new Set<Socket>();
      const server = createServer({ noDelay: true }, (socket) => {
        open.add(socket.once('close', () => open.delete(socket)));
        splice(socket, network.connect('127.0.0.1', port));
      });
      await once(server.listen(0, '127.0.0.1'), 'listening');
      const cut = (): void => {
        for (const socket of open) socket.destroy();
      };
      closers.push(cut, () => server.close());
      return { port: (server.address() as AddressInfo).port, cut };
    },
    async close() {
      for (const close of closers) close();
      await endProcess(holder, 'SIGKILL');
    },
  };
  return network;
}
