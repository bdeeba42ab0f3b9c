import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import * as apart from '../../../src/client/spawn-apart.js';
import { ensureServer } from '../../../src/client/start-server.js';
import { ignore } from '../../../src/util/async.js';
import { RUNTIME_FILE, SERVER_LOCK } from '../../../src/util/data-folder.js';
import { tryLock } from '../../../src/util/lock.js';
import { scratchFolder } from './shell.js';

test("a killed server's address is not taken for that of the one that is starting", async () => {
  const dataDir = await scratchFolder();
  const file = join(dataDir, RUNTIME_FILE);
  const announce = (pid: number) => writeFileSync(file, JSON.stringify({ pid, url: 'http://127.0.0.1:1' }));
  announce(1);
  const spawned = vi.spyOn(apart, 'spawnApart').mockReturnValue({ hasEnded: () => false, kill: ignore });
  onTestFinished(() => spawned.mockRestore());

  const starting = ensureServer(dataDir, []);
  await expect.poll(() => spawned.mock.calls).toHaveLength(1);
  const isStaleThere = existsSync(file);
  const lock = await tryLock(dataDir, SERVER_LOCK);
  onTestFinished(() => lock?.release());
  announce(2);

  expect(await starting).toMatchObject({ runtime: { pid: 2 } });
  expect(isStaleThere).toBe(false);
});
