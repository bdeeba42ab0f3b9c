import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { Driver } from './driver.js';
import { test } from './pages.js';

test("a menu that opens under the pointer is walked without a click on its parents' links", async ({ open }) => {
  const page = await open('hover-menu.html');
  await page.act({ do: 'menu', path: ['Collections', 'Maps', 'Sea charts'], timeout: 40 });
  await expect.poll(() => page.evaluate('arrived')).toEqual(['#charts']);
});

test("a file chooser shows its own controls, and not its browser's", async ({ open, api, folder }) => {
  const file = join(folder, 'entry.txt');
  await writeFile(file, 'heron');
  const page = await open('file-chooser.html');
  await page.act({ do: 'click', label: 'Attach entry' }, { do: 'wait', condition: 'text', label: 'Cancel' });
  const chooser = new Driver(api, (await api.window('Open')).hwnd);
  expect((await chooser.look()).text).not.toMatch(/Attach entry|Reload/);

  await chooser.act({ do: 'key', keys: 'ctrl+l' }, { do: 'type', text: file }, { do: 'click', label: 'Open' });
  await expect.poll(() => page.evaluate('arrived')).toEqual(['heron']);
});
