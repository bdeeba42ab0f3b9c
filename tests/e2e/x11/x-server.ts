/** The X server's own account of things, and X servers that a test can end or cripple. */
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { XConnection } from '../../../src/platform/x11/wire/connection.js';
import { listDevices } from '../../../src/platform/x11/wire/devices.js';
import { newCookie, writeAuthority, xvfbArguments } from '../../../src/sandbox/desktop/x-server.js';
import { DependentProcess } from '../../../src/util/dependent-process.js';
import type { Desktop } from '../../support/desktop.js';
import { forThisTest } from '../../support/fixtures.js';
import { NO_DESKTOP } from '../../support/server.js';

/** Xvfb's own keyboard, which stands for the person's. */
export const PHYSICAL_KEYBOARD = '7';
const XTEST_KEYBOARD = '5';

/** The whole keymaps of the seat's keyboard and of both devices behind it. */
export function keymaps(desktop: Desktop): Promise<string[]> {
  const dump = (device: string[]) => desktop.run('xkbcomp', ['-w', '0', ...device, desktop.env.DISPLAY ?? '', '-']);
  return Promise.all([[], ['-i', XTEST_KEYBOARD], ['-i', PHYSICAL_KEYBOARD]].map(dump));
}

/** Also for the rest of the test. `args` are those of setxkbmap. */
export async function setLayout(desktop: Desktop, ...args: string[]): Promise<void> {
  const set = (...more: string[]) => desktop.run('setxkbmap', ['-option', '', '-variant', '', ...more]);
  onTestFinished(async () => void (await set('-layout', 'us')));
  await desktop.run('setxkbmap', ['-option', '', ...(args.includes('-variant') ? [] : ['-variant', '']), ...args]);
}

export function connectTo(desktop: { env: NodeJS.ProcessEnv }): Promise<XConnection> {
  return forThisTest(XConnection.open(desktop.env));
}

export async function secondSeatDevices(x: XConnection): Promise<string[]> {
  return (await listDevices(x)).map(({ name }) => name).filter((name) => name.startsWith('screen-control'));
}

/** Stops a process until the returned function is called, or the test ends. */
export function freeze(pid: number): () => void {
  let frozen = true;
  const thaw = (): void => {
    if (frozen) process.kill(pid, 'SIGCONT');
    frozen = false;
  };
  onTestFinished(thaw);
  process.kill(pid, 'SIGSTOP');
  return thaw;
}

export interface BareServer {
  env: NodeJS.ProcessEnv;
  xvfb: DependentProcess;
  launch(program: string, args: string[]): DependentProcess;
}

/** An 800 by 600 Xvfb with a cookie and no window manager, for the rest of the test. */
export async function startBareServer(folder: string, args: string[] = [], display?: string): Promise<BareServer> {
  const env: NodeJS.ProcessEnv = { ...NO_DESKTOP, HOME: folder, XAUTHORITY: join(folder, 'cookie'), LANG: 'C.UTF-8' };
  const launch = (program: string, programArgs: string[]): DependentProcess => {
    const running = new DependentProcess(program, programArgs, { env });
    onTestFinished(() => running.stop());
    return running;
  };
  await writeAuthority(join(folder, 'cookie'), newCookie());
  const xvfb = launch('Xvfb', [
    ...xvfbArguments({ width: 800, height: 600 }, join(folder, 'cookie'), display),
    ...args,
  ]);
  env.DISPLAY = `:${await xvfb.firstLine()}`;
  return { env, xvfb, launch };
}
