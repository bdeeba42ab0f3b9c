import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { forThisTest } from '../support/fixtures.js';
import { connectMcp, textOf } from '../support/mcp.js';
import { commandLine, isRunning } from '../support/processes.js';
import { until } from '../support/wait.js';
import { test } from './support.js';

test('removing one ends all of its processes and files, and nothing else', async ({ machine, folder }) => {
  const [gone, kept] = await Promise.all([
    machine.create('gone', '--share', folder),
    machine.create('kept', '--size=640x480'),
  ]);
  await gone.shell(`
    setsid nohup sh -c 'trap "" TERM HUP; sleep 1000' >/dev/null 2>&1 &
    echo work > ${folder}/work; ln -s ${folder} link; mkdir -p locked/in; chmod 0 locked`);
  await until('its program to start', async () =>
    (await gone.processes()).map(commandLine).join().includes('sleep 1000'),
  );
  const [ofGone, ofKept] = [await gone.processes(), await kept.processes()];
  expect(await machine.json('sandbox', 'create', 'kept')).toMatchObject({ error: expect.stringContaining('already') });

  expect(await machine.json('sandbox', 'remove', 'gone')).toMatchObject({ ok: true });

  // The keeper's lock goes as it exits, a moment before the process does.
  await until('the keeper to end', () => !isRunning(ofGone[0]));
  expect(ofGone.filter(isRunning)).toEqual([]);
  expect(await readdir(join(machine.dataDir, 'sandboxes'))).toEqual(['kept']);
  expect(await readdir(folder)).toEqual(['work']);
  expect(isRunning(ofKept[0])).toBe(true);
  expect(await kept.shell('hostname')).toBe('kept');
  expect(await kept.api.get('/api/info')).toMatchObject({ sandbox_name: 'kept', width: 640 });
  const [, , right, bottom] = (await kept.api.window('Terminal')).rect;
  expect([right <= 640, bottom <= 480], 'the terminal fits the screen').toEqual([true, true]);
  expect(await machine.json('look', '--on', 'gone')).toMatchObject({ code: 'NOT_FOUND' });
  expect(existsSync(join(machine.dataDir, 'runtime.json'))).toBe(false);
  expect((await machine.run('pause')).stderr).toMatch(/does not pause sandboxes.*: kept\./);
});

test('one that crashed is listed so, keeps its files and starts again; a reset empties its home', async ({
  machine,
  folder,
}) => {
  const box = await machine.create('work');
  await box.shell('echo kept > note');
  const agent = await forThisTest(connectMcp({ env: machine.env, dataDir: machine.dataDir, args: ['--on', 'work'] }));
  expect(textOf(await agent.call('list_windows'))).toContain('Terminal');
  const processes = await box.processes();

  process.kill(processes[0], 'SIGKILL');
  await until('its processes to end', () => !processes.some(isRunning));
  await expect.poll(() => machine.list()).toMatchObject([{ name: 'work', state: 'crashed', url: null }]);
  await machine.run('sandbox', 'cp', 'work:note', folder);
  expect(await readFile(join(folder, 'note'), 'utf8')).toBe('kept\n');
  // The relay starts no server in its place, which would drive the person's desktop.
  expect(textOf(await agent.call('list_windows'))).toContain('sandbox start work');

  expect(await machine.json('sandbox', 'start', 'work')).toMatchObject({ state: 'running' });
  expect(textOf(await agent.call('list_windows'))).toContain('Terminal');
  expect(existsSync(join(box.home, 'note'))).toBe(true);

  const screen = (await box.processes()).find((pid) => commandLine(pid).startsWith('Xvfb'));
  process.kill(screen as number, 'SIGKILL');
  await until('the crash to be listed', async () => (await machine.list())[0]?.state === 'crashed');

  expect(await machine.json('sandbox', 'reset', 'work')).toMatchObject({ state: 'running' });
  expect(await readdir(box.home)).not.toContain('note');
  await agent.close();
});

test('when its time is up, it is removed', async ({ machine }) => {
  const created = await machine.json('sandbox', 'create', 'brief', '--ttl', '1s', '--no-network', '--size', '800x600');
  expect(created).toMatchObject({ ok: true, expires: expect.any(String) });
  await until('its folder to go', () => !existsSync(join(machine.dataDir, 'sandboxes', 'brief')));
  expect(await machine.list()).toEqual([]);
});
