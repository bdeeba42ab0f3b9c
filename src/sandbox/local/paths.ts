/** Where a local sandbox's parts are: in its folder on this machine, and as it sees them. */
import { join, relative } from 'node:path';
import { SANDBOX_HOME } from '../files/home-path.js';

export const INSIDE = {
  home: SANDBOX_HOME,
  data: '/run/screen-control/data',
  token: '/run/screen-control/token',
  user: 'sandbox',
  /** Not 0, as which Chromium does not start. Outside, its files belong to the person. */
  id: 1000,
};

/** In the server's data folder. */
export const SOCKET_FILE = 'server.sock';

/** The two folders that the sandbox can write to. Nothing in them is trusted. */
export function writableFolders(folder: string): { home: string; data: string } {
  return { home: join(folder, 'home'), data: join(folder, 'data') };
}

export function isWithin(path: string, folder: string): boolean {
  return !/^\.\.(\/|$)/.test(relative(folder, path));
}
