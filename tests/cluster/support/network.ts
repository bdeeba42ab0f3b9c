/**
 * A network namespace that leads nowhere but to its pods, each of which has a namespace of its own. The API server does
 * not proxy to 127.0.0.1, so they need other addresses.
 */
import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { endProcess } from '../../support/wait.js';
import { splice } from './splice.mjs';

/** Reserved for documentation. */
export const SUBNET = '192.0.2';
/** The namespace's own. */
export const NODE_ADDRESS = `${SUBNET}.1`;
const ROOTS_PATH = `${process.env.PATH}:/usr/sbin:/sbin`;
const RELAY = fileURLToPath(new URL('./relay.mjs', import.meta.url));
const DIE_WITH_US = ['--pdeathsig', 'KILL'];

export interface Published {
  port: number;
  /** How many it has taken or turned away. */
  connections: number;
  /** Breaks the connections that it has, and each new one until `mend`. */
  cut(): void;
  mend(): void;
}

export interface Network {
  /** Runs a program within. */
  spawn(command: string[], options?: SpawnOptions): ChildProcess;
  /** Runs a program in a network of its own, which only this one reaches, at that address. */
  spawnAt(address: string, command: string[], options?: SpawnOptions): ChildProcess;
  /** A connection to an address within. */
  connect(host: string, port: number): Socket;
  /** A port of this machine's loopback that leads to one within. */
  publish(port: number): Promise<Published>;
  close(): Promise<void>;
}

export async function startNetwork(folder: string): Promise<Network> {
  const socketFile = join(folder, 'relay');
  const setUp = `ip link set lo up && ip address add ${NODE_ADDRESS} dev lo && exec "$@"`;
  const unshare = ['unshare', '--user', '--map-root-user', '--net', 'sh', '-c', setUp, 'sh'];
  const holder = spawn('setpriv', [...DIE_WITH_US, ...unshare, process.execPath, RELAY, socketFile], {
    env: { PATH: ROOTS_PATH },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const [first] = await Promise.race([once(holder.stdout, 'data'), once(holder, 'exit')]);
  if (!Buffer.isBuffer(first)) throw new Error('Cannot make a network namespace. User namespaces must be allowed.');
  const enter = ['--target', String(holder.pid), '--user', '--net', '--preserve-credentials'];
  const closers: (() => void)[] = [];

  const network: Network = {
    spawn: (command, options = {}) => spawn('nsenter', [...enter, 'setpriv', ...DIE_WITH_US, ...command], options),
    spawnAt(address, command, options) {
      const device = `pod${address.split('.').at(-1)}`;
      const steps = [
        `ip link add eth0 type veth peer name ${device} netns ${holder.pid}`,
        `ip link set lo up && ip link set eth0 up && ip address add ${address} peer ${NODE_ADDRESS} dev eth0`,
        `nsenter --target ${holder.pid} --net sh -c 'ip link set ${device} up && ip route add ${address} dev ${device}'`,
      ];
      const script = `(PATH=$0; ${steps.join(' && ')}) && exec "$@"`;
      return network.spawn(['unshare', '--net', 'sh', '-c', script, ROOTS_PATH, ...command], options);
    },
    connect(host, port) {
      const socket = connect(socketFile);
      socket.write(`${host} ${port}`.padEnd(32));
      return socket;
    },
    async publish(port) {
      const open = new Set<Socket>();
      let isCut = false;
      const server = createServer({ noDelay: true }, (socket) => {
        published.connections++;
        if (isCut) return void socket.destroy();
        open.add(socket.once('close', () => open.delete(socket)));
        splice(socket, network.connect('127.0.0.1', port));
      });
      await once(server.listen(0, '127.0.0.1'), 'listening');
      const published: Published = {
        port: (server.address() as AddressInfo).port,
        connections: 0,
        cut() {
          isCut = true;
          for (const socket of open) socket.destroy();
        },
        mend() {
          isCut = false;
        },
      };
      closers.push(published.cut, () => server.close());
      return published;
    },
    async close() {
      for (const close of closers) close();
      await endProcess(holder, 'SIGKILL');
    },
  };
  return network;
}
