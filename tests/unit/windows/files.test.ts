/** The data folder, where Windows differs. */
import fs, { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Journal } from '../../../src/input/journal.js';
import { PauseFile } from '../../../src/input/pause.js';
import type { Host } from '../../../src/platform/host.js';
import { LOG_FILE, prepareDataFolder } from '../../../src/server/data-folder.js';
import { scratchFolder } from '../access/saved.js';

/** As Node 24.12 behaves on Windows, for a user whose name is not ASCII. */
function breakRmSync(): void {
  const { rmSync } = fs;
  const broken = vi.spyOn(fs, 'rmSync');
  broken.mockImplementation((path, options) => (String(path).includes('ğ') ? undefined : rmSync(path, options)));
  syncBuiltinESMExports();
  onTestFinished(() => {
    broken.mockRestore();
    syncBuiltinESMExports();
  });
}

test('a pause and a journal are removed in a Node whose rmSync does nothing', () => {
  breakRmSync();
  const folder = join(scratchFolder(), 'Çağrı');
  mkdirSync(folder);
  for (const paused of [true, false, false]) new PauseFile(folder).set(paused);
  new Journal(folder, 'windows').close();
  expect(readdirSync(folder)).toEqual([]);
});

test('in a folder that holds other things too, our logs are made private and nothing else is', async () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'logs'));
  for (const name of ['notes.txt', 'server.log', LOG_FILE]) writeFileSync(join(folder, name), '');
  const restrictToOwner = vi.fn();
  await prepareDataFolder(folder, { restrictToOwner } as Partial<Host> as Host);
  expect(restrictToOwner.mock.calls).toEqual([[join(folder, 'server.log')], [join(folder, LOG_FILE)]]);
});
