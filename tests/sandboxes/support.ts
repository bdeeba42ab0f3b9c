import { test as base } from 'vitest';
import { needs } from '../support/needs.js';
import { removeFolder, temporaryFolder } from '../support/server.js';
import { Machine } from './machine.js';

export const test = base.extend<{ needs: (...programs: string[]) => Promise<void>; folder: string; machine: Machine }>({
  needs: [
    async ({ skip, task }, use) => {
      await needs({ skip, task }, 'Xvfb', 'openbox', 'xterm', 'dbus-daemon', 'bwrap', 'slirp4netns');
      await use((...programs) => needs({ skip, task }, ...programs));
    },
    { auto: true },
  ],
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
  folder: async ({}, use) => {
    const folder = await temporaryFolder();
    await use(folder);
    await removeFolder(folder);
  },
  // biome-ignore lint/correctness/noEmptyPattern: as above
  machine: async ({}, use) => {
    const machine = new Machine(await temporaryFolder());
    await use(machine);
    await machine.close();
  },
});
