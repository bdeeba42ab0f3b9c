import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Size } from '../../src/util/geometry.js';
import { Desktop } from '../../tests/support/desktop.js';
import { startServer, type TestServer } from '../../tests/support/server.js';
import { Client } from './client.js';
import { Stage } from './stage.js';

export const FULL_HD: Size = { width: 1920, height: 1080 };

export interface Scene {
  desktop: Desktop;
  server: TestServer;
  ours: Client;
  stage: Stage;
  /** The lines that have reached the terminal, which has the focus. */
  typed(): Promise<string>;
}

/** A new desktop and a new server, so that no measurement inherits another's caches or memory. */
export async function withScene<T>(size: Size, work: (scene: Scene) => Promise<T>, stageSize = size): Promise<T> {
  const desktop = await Desktop.start(size);
  const server = await startServer({ env: desktop.env });
  try {
    const file = join(desktop.home, 'typed.txt');
    desktop.xterm('Receiver', file);
    await server.api.post('/api/window', { action: 'focus', hwnd: (await server.api.window('Receiver')).hwnd });
    const stage = await Stage.open(desktop.env, stageSize);
    const scene = {
      desktop,
      server,
      stage,
      ours: new Client(server.url, server.api.token),
      typed: () => readFile(file, 'utf8'),
    };
    return await work(scene).finally(() => stage.close());
  } finally {
    await server.close();
    await desktop.close();
  }
}

/** Lines of 100 characters, the line feed included. */
export function prose(characters: number): string {
  const line = `${'The quick brown fox, 42 years old, jumps over the lazy dog! '.repeat(2).slice(0, 99)}\n`;
  return line.repeat(characters / 100);
}
