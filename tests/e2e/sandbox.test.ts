import { existsSync } from 'node:fs';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { findProgram } from '../../src/platform/posix/host.js';
import { startSandbox } from '../../src/sandbox/desktop/index.js';
import { DependentProcess } from '../../src/util/dependent-process.js';
import { silentLogger } from '../../src/util/log.js';
import { forThisTest, test } from '../support/fixtures.js';
import { descendants, isRunning } from '../support/processes.js';
import { NO_DESKTOP, runCommand, startServer } from '../support/server.js';
import { until } from '../support/wait.js';

test('a machine with no login gets a private desktop with a working terminal, and is told', async ({ folder }) => {
  const { api, command, display } = await forThisTest(startServer({ env: { ...NO_DESKTOP, HOME: folder } }));
  expect(await api.get('/api/info')).toMatchObject({ sandbox: true });
  await expect.poll(() => command.stdout + command.stderr).toMatch(/sandbox/i);
  expect((await api.get('/api/capabilities')).capabilities).toMatchObject({ accessibility: true });
  expect((await api.get('/api/desktops')).desktops).toHaveLength(4);
  expect(await api.windows()).toMatchObject([{ process: 'xterm', focused: true }]);

  const lines = [
    'echo "ğ中 $DISPLAY" >~/out',
    'xprop -root >/dev/null && echo mine >>~/out',
    'XAUTHORITY=/dev/null xprop -root || echo refused >>~/out',
  ];
  await api.post('/api/key', { action: 'type', text: `${lines.join('\n')}\n` });
  await expect.poll(() => readFile(join(folder, 'out'), 'utf8')).toBe(`ğ中 ${display}\nmine\nrefused\n`);
});

test.for(['SIGTERM', 'SIGKILL'] as const)(
  '--sandbox leaves the real desktop alone, and goes with %s',
  async (signal, { desktop, receiver, folder }) => {
    const server = await forThisTest(
      startServer({ env: { ...desktop.env, TMPDIR: folder }, args: ['--sandbox=900x700'] }),
    );
    expect(await server.api.get('/api/info')).toMatchObject({ sandbox: true, width: 900, height: 700 });
    const { pid, window } = await server.api.post('/api/launch', {
      app: 'xmessage',
      args: ['hi'],
      expect_title: 'xmessage',
      timeout: 30,
    });
    expect(window).toMatchObject({ title: 'xmessage' });
    await server.api.post('/api/key', { action: 'down', key: 'a' });
    expect([(await receiver.settle()).input, receiver.focused]).toEqual([[], true]);

    const processes = descendants(server.pid);
    expect(processes).toContain(pid);
    expect(await readdir(folder)).toHaveLength(1);
    server.command.child.kill(signal);
    await expect.poll(() => processes.filter(isRunning)).toEqual([]);
    await expect.poll(() => readdir(folder)).toEqual([]);
  },
);

test('the sandbox leaves the low display numbers to logins, and tries again if its own is taken meanwhile', async ({
  folder,
}) => {
  const xvfb = await findProgram('Xvfb', process.env);
  // The first start loses to a rival, which ends with the test.
  const losesOnce = `#!/bin/sh
    [ -e '${folder}/rival' ] && exec '${xvfb}' "$@"
    setsid '${xvfb}' "$@" >'${folder}/number' 2>/dev/null </dev/null &
    echo $! >'${folder}/rival'
    until [ -s '${folder}/number' ]; do sleep 0.05; done
    exec '${xvfb}' "$@"`;
  await writeFile(join(folder, 'Xvfb'), losesOnce, { mode: 0o755 });
  const numberIn = async (file: string): Promise<number> => Number(await readFile(join(folder, file), 'utf8'));
  const starting = startServer({ env: { PATH: `${folder}:${process.env.PATH}` }, args: ['--sandbox'] });
  const rival = await until('the rival', () => numberIn('rival').catch(() => 0));
  onTestFinished(() => void process.kill(rival));
  const { api, display } = await forThisTest(starting);

  const numbers = [await numberIn('number'), Number(display?.slice(1))];
  expect(Math.min(...numbers)).toBeGreaterThanOrEqual(200);
  expect(numbers[0]).not.toBe(numbers[1]);
  expect(await api.windows()).toMatchObject([{ process: 'xterm' }]);
});

test('a sandbox is in use while it has a window, other than its idle terminal', async ({ folder }) => {
  const env = { PATH: process.env.PATH, HOME: folder };
  const sandbox = await forThisTest(startSandbox({ width: 800, height: 600, env, log: silentLogger }));
  await expect.poll(() => sandbox.isInUse()).toBe(false);
  const program = new DependentProcess('xmessage', ['-iconic', 'unsaved'], { env: sandbox.env });
  await expect.poll(() => sandbox.isInUse()).toBe(true);
  await program.stop();
  await expect.poll(() => sandbox.isInUse()).toBe(false);
});

test('without Xvfb the command prints the line that installs it', async ({ folder }) => {
  const { status, stderr } = await runCommand(['serve', '--sandbox', '--data-dir', folder], {
    PATH: folder,
  });
  expect(status).not.toBe(0);
  expect(stderr).toMatch(/apt-get install -y xvfb openbox xterm/);
  expect(existsSync(join(folder, 'runtime.json'))).toBe(false);
});

test('a sandbox that fails half-way says why and leaves nothing behind', async ({ folder }) => {
  await writeFile(join(folder, 'openbox'), '#!/bin/sh\necho no theme >&2; exit 1\n', { mode: 0o755 });
  const env = { PATH: `${folder}:${process.env.PATH}`, TMPDIR: folder };
  const { status, stderr } = await runCommand(['--sandbox', '--data-dir', join(folder, 'data')], env);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/openbox.*no theme/)]);
  expect((await readdir(folder)).toSorted()).toEqual(['data', 'openbox']);
});
