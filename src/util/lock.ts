/** A lock on a folder that the system frees when its holder dies: a listening local socket named after the folder. */
import { createHash } from 'node:crypto';
import { realpathSync, rmSync } from 'node:fs';
import { connect, createServer, type Server } from 'node:net';
import { errnoOf } from './files.js';

export interface Lock {
  release(): void;
}

/** The Python SDK works out the same address, in `_lock.py`. */
function addressOf(folder: string, purpose: string): string {
  const hash = createHash('sha256')
    .update(`${realpathSync.native(folder)}\n${purpose}`)
    .digest('hex');
  const name = `screen-control-${hash.slice(0, 24)}`;
  if (process.platform === 'win32') return `\\\\.\\pipe\\${name}`;
  // Node versions pad a short abstract name differently, so it fills the whole address.
  if (process.platform === 'linux') return `\0${name}`.padEnd(107, '.').concat('.');
  // Not the temporary folder of the environment, which differs between a terminal and an MCP client.
  return `/tmp/${name}.sock`;
}

function listen(address: string): Promise<Server | undefined> {
  return new Promise((resolve, reject) => {
    const server = createServer((socket) => socket.destroy());
    server.on('error', (error) => (errnoOf(error) === 'EADDRINUSE' ? resolve(undefined) : reject(error)));
    server.listen(address, () => resolve(server.unref()));
  });
}

export async function isLocked(folder: string, purpose: string): Promise<boolean> {
  return new Promise((resolve, reject) => {
    try {
      const socket = connect(addressOf(folder, purpose), () => {
        socket.destroy();
        resolve(true);
      });
      socket.on('error', (error) => resolve(!['ENOENT', 'ECONNREFUSED'].includes(errnoOf(error) ?? '')));
    } catch (error) {
      if (errnoOf(error) === 'ENOENT') resolve(false);
      else reject(error);
    }
  });
}

/** Undefined when another process holds it. The folder must exist. */
export async function tryLock(folder: string, purpose: string): Promise<Lock | undefined> {
  const address = addressOf(folder, purpose);
  let server = await listen(address);
  // Only where the socket is a file does a dead holder leave something behind.
  if (!server && address.startsWith('/') && !(await isLocked(folder, purpose))) {
    rmSync(address, { force: true });
    server = await listen(address);
  }
  return server && { release: () => void server.close() };
}
