import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../support/fixtures.js';
import { Command, runCommand } from '../support/server.js';
import { endProcess, until } from '../support/wait.js';
import { launchOrders, ORDERS_TITLE, storedOrders } from './orders.js';

test('from a shell, a Qt form gets each row once, through a kill and an error box', async ({ desktop, dataDir }) => {
  const env = { ...desktop.env, SCREEN_CONTROL_DATA_DIR: dataDir };
  const path = (name: string): string => join(desktop.home, name);
  const names = async () => (await storedOrders(path('store'))).map(({ Name }) => Name);
  const shell = (...args: string[]) => runCommand(args, env);
  const succeed = async (...args: string[]) => expect(await shell(...args)).toMatchObject({ status: 0 });

  // No server runs yet.
  await succeed('routines', 'list');
  launchOrders(desktop, path('store'), ['Name']);
  const [, ref] = await until('the form', async () =>
    /(e\d+) textbox/.exec((await shell('look', ORDERS_TITLE)).stdout),
  );
  const steps = [
    { do: 'type', ref, text: 'Ada', replace: true },
    { do: 'click', label: 'Save' },
  ];
  await succeed('act', JSON.stringify(steps));
  await succeed('routines', 'save', 'order', '--param', 'name=Ada');
  await writeFile(path('rows.csv'), 'Name\r\n007\r\nÇağrı\r\nrefuse\r\n');
  const run = ['run', 'order', '--each', path('rows.csv'), '--out', path('out.csv'), '--json'];

  const { child } = new Command(run, env);
  await until('the first row', async () => (await names()).length > 1);
  await endProcess(child, 'SIGKILL');
  const { status, stdout } = await shell(...run);

  // Wherever the kill fell, a row is either stored once or named.
  const { in_doubt: doubts, stopped, text } = JSON.parse(stdout);
  const isInDoubt = (row: number): boolean => doubts.some((doubt: { row: number }) => doubt.row === row);
  const stored = await names();
  expect(stored).toEqual(['Ada', '007', ...(isInDoubt(3) ? stored.slice(2, 3) : ['Çağrı'])]);
  expect({ status, isLastInDoubt: isInDoubt(4) }).toEqual({ status: 1, isLastInDoubt: true });
  if (stopped) expect(text).toMatch(/Stopped at row 4.*That customer is blocked/s);
  expect(await readFile(path('out.csv'), 'utf8')).toContain('refuse,in doubt');
});
