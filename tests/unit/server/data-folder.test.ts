import { stat } from 'node:fs/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { Host } from '../../../src/platform/host.js';
import { prepareDataFolder } from '../../../src/server/data-folder.js';
import { removeFolder, temporaryFolder } from '../../support/server.js';

test.runIf(process.platform !== 'win32')("an empty folder is made private, unless it is someone else's", async () => {
  const folder = await temporaryFolder();
  onTestFinished(() => removeFolder(folder));
  const restrictToOwner = vi.fn();
  const prepare = () => prepareDataFolder(folder, { restrictToOwner } as Partial<Host> as Host);
  await prepare();
  expect(restrictToOwner.mock.calls).toEqual([[folder]]);

  const user = vi.spyOn(process as { getuid(): number }, 'getuid').mockReturnValue((await stat(folder)).uid + 1);
  await prepare().finally(() => user.mockRestore());
  expect(restrictToOwner).toHaveBeenCalledOnce();
});
