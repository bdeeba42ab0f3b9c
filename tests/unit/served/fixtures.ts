/** The whole server, on its real ports and data folder, but in this process and on a desktop in memory. */

import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test as base, onTestFinished, vi } from 'vitest';
import * as guardian from '../../../src/input/guardian.js';
import * as select from '../../../src/platform/select.js';
import type { Background, Desktops } from '../../../src/platform/types.js';
import * as display from '../../../src/server/display.js';
import { type ServerOptions, startServer } from '../../../src/server/index.js';
import { ignore } from '../../../src/util/async.js';
import type { Api } from '../../support/api.js';
import { apiOf, removeFolder, temporaryFolder } from '../../support/server.js';
import { MemoryDesktop } from '../core/memory-backend.js';

/** A point in window 1, which has the focus. */
export const MIDDLE = { x: 300, y: 250 };

export interface MemoryServer {
  api: Api;
  desktop: MemoryDesktop;
  mcpUrl: string;
  dataDir: string;
  /** All that it has logged, at every level. */
  logged(): string;
  stop(): Promise<void>;
}

/** Background input and switches of desktop are recorded among the desktop's other events. */
function withAllDevices(desktop: MemoryDesktop): MemoryDesktop {
  const { keyboard, pointer } = desktop.backend;
  const background: Background = {
    accepts: async () => true,
    open: async () => ({ keyboard, pointer, close: async () => {} }),
  };
  const desktops: Desktops = {
    list: async () => [{ number: 1, name: 'Desktop 1', current: true }],
    switchTo: async (number) => void desktop.events.push(`switch ${number}`),
    create: async () => void desktop.events.push('create desktop'),
  };
  const surfaces = async () =>
    desktop.windows.map(({ id, rect, pid, owner }) => ({ id, rect, pid, owner, popup: false }));
  const accessibility = { read: async () => ({ nodes: [], truncated: false }) };
  Object.assign(desktop.backend, {
    accessibility,
    background,
    desktops,
    windows: { ...desktop.backend.windows, surfaces },
  });
  return desktop;
}

/** The rules for keys are those of Linux, wherever the tests run. */
async function replacePlatform({ backend }: MemoryDesktop): Promise<void> {
  const host = Object.create(await select.loadHost(), { os: { value: 'linux' } });
  const opened = { server: 'x11', env: {}, display: null, sandbox: false, close: async () => {} } as const;
  class NoGuardian {
    dismiss = ignore;
  }
  vi.spyOn(select, 'loadHost').mockResolvedValueOnce(host);
  vi.spyOn(select, 'loadBackend').mockResolvedValue(backend);
  vi.spyOn(display, 'openDisplay').mockResolvedValue(opened);
  vi.spyOn(guardian, 'Guardian').mockImplementation(NoGuardian as never);
}

/** It is stopped after the running test. */
export async function serveInMemory(options: Partial<ServerOptions> = {}, policy?: object): Promise<MemoryServer> {
  const desktop = withAllDevices(new MemoryDesktop());
  await replacePlatform(desktop);
  const dataDir = options.dataDir ?? (await temporaryFolder());
  if (policy) await writeFile(join(dataDir, 'policy.json'), JSON.stringify(policy));
  const lines: unknown[] = [];
  const write = (...line: unknown[]): void => void lines.push(line);
  const { runtime, stop } = await startServer({
    ...{ dataDir, host: '127.0.0.1', port: 0, mcpPort: 0, backend: 'auto', sandbox: undefined, leased: false },
    ...{
      tools: 'all',
      watchdogSeconds: 300,
      tracePictures: true,
      log: { debug: write, info: write, warn: write, error: write },
    },
    ...options,
  });
  onTestFinished(() => stop().then(() => removeFolder(dataDir)));
  const mcpUrl = runtime.mcp_url as string;
  return { api: await apiOf(dataDir), desktop, mcpUrl, dataDir, stop, logged: () => JSON.stringify(lines) };
}

/** Each test has a server of its own. */
export const test = base.extend<{ server: MemoryServer; api: Api; desktop: MemoryDesktop }>({
  server: async ({ task: _task }, use) => use(await serveInMemory()),
  api: ({ server }, use) => use(server.api),
  desktop: ({ server }, use) => use(server.desktop),
});
