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
  await writeFile(path('rows.csv'), 'Name\r\n007\r\nÇağrı\r\nBo\r\n');
  const each = ['--each', path('rows.csv'), '--json'];
  const run = ['run', 'order', ...each, '--out', path('out.csv')];

  const { child } = new Command(run, env);
  await until('the first row', async () => (await names()).length > 1);
  await endProcess(child, 'SIGKILL');
  const { in_doubt: doubts } = JSON.parse((await shell(...run)).stdout);
  // Wherever the kill fell, at most its own row is left to settle, by looking in the program.
  expect(doubts.length).toBeLessThan(2);
  for (const { row } of doubts) {
    const isStored = (await names()).includes(['007', 'Çağrı', 'Bo'][row - 2]);
    await succeed(...run, isStored ? '--done' : '--again', String(row));
  }
  expect((await names()).sort()).toEqual(['007', 'Ada', 'Bo', 'Çağrı']);
  expect((await readFile(path('out.csv'), 'utf8')).match(/,done,/g)).toHaveLength(3);

  const careless = [{ do: 'type', label: 'Name', text: '{{name}}', replace: true }, steps[1]];
  await writeFile(path('careless.json'), JSON.stringify({ title: ORDERS_TITLE, steps: careless }));
  await writeFile(path('rows.csv'), 'Name\nrefuse\n');
  const { status, stdout } = await shell('run', path('careless.json'), ...each);
  expect(status).toBe(1);
  expect(JSON.parse(stdout).text).toMatch(/^Stopped at row 2: .* stayed open.*"Not saved"/s);
});
