import { readFile } from 'node:fs/promises';
import { expect } from 'vitest';
import { forThisTest, test } from '../support/fixtures.js';
import { commandLine, descendants } from '../support/processes.js';
import { NO_DESKTOP, startServer } from '../support/server.js';

test('an idle sandbox gives back its OCR process and its picture memory, and sees as before', async () => {
  const { api, pid } = await forThisTest(startServer({ env: NO_DESKTOP, args: ['--sandbox=1000x700'] }));
  const shows = async (): Promise<string> => (await api.post('/api/look')).text;
  const isHolding = async (): Promise<boolean[]> => [
    descendants(pid).some((child) => commandLine(child).includes('reader-main')),
    (await readFile(`/proc/${pid}/maps`, 'utf8')).includes('memfd:screen-control'),
  ];
  await shows();
  await expect.poll(isHolding, { interval: 250 }).toEqual([false, false]);
  await api.post('/api/key', { action: 'type', text: 'echo awake' });
  await expect.poll(shows).toContain('echo awake');
  expect(await isHolding()).toEqual([true, true]);
});
