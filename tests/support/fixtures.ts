import { test as base, onTestFinished } from 'vitest';
import type { Api } from './api.js';
import { Desktop } from './desktop.js';
import { needs } from './needs.js';
import { Person } from './person.js';
import type { Receiver } from './receiver.js';
import {
  NO_DESKTOP,
  readRuntime,
  removeFolder,
  runCommand,
  startServer,
  type TestServer,
  temporaryFolder,
} from './server.js';

export const MIDDLE = { x: 640, y: 400 };

interface Fixtures {
  /** The tests of one file share a desktop and a server. Each is started by the first test that names it. */
  $file: { sharedDesktop: Desktop; sharedServer: TestServer };
  $test: {
    /** 1280 by 800, and cleared of programs after the test. */
    desktop: Desktop;
    /** Resumed after the test, with nothing held. A test that ends a server starts its own. */
    server: TestServer;
    api: Api;
    /** Titled "Receiver", focused, and under the middle of the screen. */
    receiver: Receiver;
    person: Person;
    folder: string;
    /** For a server that something else starts. It is stopped after the test. */
    dataDir: string;
    /** Skips the test, loudly, unless these programs are installed. The desktop's own are always checked. */
    needs: (...programs: string[]) => Promise<void>;
  };
}

/** `test` for the X11 desktop. */
export const test = base.extend<Fixtures>({
  needs: [
    async ({ skip, task }, use) => {
      await needs({ skip, task }, 'Xvfb', 'openbox', 'xterm', 'dbus-daemon');
      await use((...programs) => needs({ skip, task }, ...programs));
    },
    { auto: true },
  ],
  sharedDesktop: [
    // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      const desktop = await Desktop.start();
      await use(desktop);
      await desktop.close();
    },
    { scope: 'file' },
  ],
  sharedServer: [
    async ({ sharedDesktop }, use) => {
      // Most MCP clients pass on no locale.
      const server = await startServer({ env: { ...sharedDesktop.env, LANG: undefined } });
      await use(server);
      await server.close();
    },
    { scope: 'file' },
  ],
  desktop: async ({ sharedDesktop }, use) => {
    await use(sharedDesktop);
    await sharedDesktop.clear();
  },
  server: async ({ sharedServer }, use) => {
    await use(sharedServer);
    await sharedServer.api.post('/api/release_all');
    await sharedServer.api.post('/api/resume');
  },
  api: ({ server }, use) => use(server.api),
  receiver: async ({ desktop }, use) => {
    await use(await desktop.receiver({ title: 'Receiver', caption: 'Hello World', at: { x: 500, y: 300 } }));
  },
  person: ({ desktop }, use) => use(new Person(desktop)),
  folder: async ({ task: _task }, use) => {
    const folder = await temporaryFolder();
    await use(folder);
    await removeFolder(folder);
  },
  dataDir: async ({ folder }, use) => {
    await use(folder);
    if (await readRuntime(folder)) await runCommand(['stop', '--data-dir', folder], NO_DESKTOP);
  },
});

/** Closes it when the running test ends. */
export async function forThisTest<T extends { close(): Promise<void> }>(opening: Promise<T>): Promise<T> {
  const opened = await opening;
  onTestFinished(() => opened.close());
  return opened;
}
