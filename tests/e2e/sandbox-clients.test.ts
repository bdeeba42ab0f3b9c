import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { forThisTest, test } from '../support/fixtures.js';
import { connectMcp } from '../support/mcp.js';
import { descendants, isRunning } from '../support/processes.js';
import { NO_DESKTOP, readRuntime, runCommand } from '../support/server.js';
import { until } from '../support/wait.js';

test('a sandbox with a program open outlives a killed client, and ends once it is empty', async ({ dataDir }) => {
  const env = { ...NO_DESKTOP, HOME: dataDir };
  const connect = () => forThisTest(connectMcp({ env, dataDir, args: ['--sandbox=800x600'] }));
  const read = (name: string) => readFile(join(dataDir, name), 'utf8');
  const first = await connect();
  await first.json('keyboard', { action: 'type', text: 'cat >note\n' });
  await expect.poll(() => read('note')).toBe('');
  await first.json('keyboard', { action: 'type', text: 'not yet ' });
  const { pid } = await until('the server', () => readRuntime(dataDir));

  // Some clients end all that their relay has started.
  const relay = first.pid as number;
  for (const each of [...descendants(relay), relay]) process.kill(each, 'SIGKILL');
  await expect.poll(() => read('server.log')).toContain('stays for the next');
  expect((await runCommand(['status', '--data-dir', dataDir], env)).stdout).toMatch(/Terminal.*screen-control stop/s);

  const second = await connect();
  await second.json('keyboard', { action: 'type', text: 'saved\n' });
  await expect.poll(() => read('note')).toBe('not yet saved\n');
  await second.json('keyboard', { action: 'hotkey', keys: ['ctrl', 'd'] });
  await second.close();
  await expect.poll(() => isRunning(pid)).toBe(false);
});
