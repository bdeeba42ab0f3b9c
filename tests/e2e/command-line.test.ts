import { readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { refusal } from '../support/api.js';
import { forThisTest, test } from '../support/fixtures.js';
import { isRunning } from '../support/processes.js';
import { apiOf, NO_DESKTOP, readRuntime, runCommand, startServer } from '../support/server.js';

/** One line of cause, perhaps one of advice, and no stack trace. */
const failure = (cause: RegExp): object => ({
  status: 1,
  stdout: '',
  stderr: expect.toSatisfy((text: string) => cause.test(text) && !/\n\s+at /.test(text)),
});

test('a second serve says that the port is busy, and leaves the first token alone', async ({ server, folder }) => {
  const { port } = new URL(server.url);
  const copy = join(folder, 'copy');
  await writeFile(copy, 'first');
  for (const dataDir of [server.dataDir, join(folder, 'other')]) {
    const env = { ...NO_DESKTOP, SCREEN_CONTROL_TOKEN_COPY: copy };
    const second = await runCommand(['serve', '--port', port, '--data-dir', dataDir], env);
    expect(second).toMatchObject(failure(new RegExp(`${port} is already in use`)));
  }
  expect(await readFile(copy, 'utf8')).toBe('first');
  expect(await apiOf(server.dataDir)).toEqual(server.api);
  await server.api.get('/api/info');
});

test('the data folder is private, and each start has a new token', async ({ desktop, folder }) => {
  const [dataDir, copy] = [join(folder, 'new folder', 'çalışma'), join(folder, 'copy')];
  const options = { env: { ...desktop.env, SCREEN_CONTROL_TOKEN_COPY: copy }, dataDir, args: ['--no-mcp'] };
  const first = await forThisTest(startServer(options));
  expect(first).toMatchObject({ display: desktop.env.DISPLAY, mcp_url: null });
  expect(await readFile(copy, 'utf8')).toBe(first.api.token);
  for (const path of [dataDir, copy, ...(await readdir(dataDir)).map((name) => join(dataDir, name))]) {
    expect((await stat(path)).mode & 0o077, path).toBe(0);
  }
  expect(first.command.stdout + first.command.stderr).not.toContain(first.api.token);
  await first.close();
  expect(await readRuntime(dataDir)).toBeUndefined();
  expect((await forThisTest(startServer(options))).api.token).not.toBe(first.api.token);
});

test('token, status, pause and resume find the running server', async ({ api, server }) => {
  const run = (command: string) => runCommand([command], { ...NO_DESKTOP, SCREEN_CONTROL_DATA_DIR: server.dataDir });
  expect(await run('token')).toMatchObject({ status: 0, stdout: `${api.token}\n` });
  expect(await run('status')).toMatchObject({ status: 0, stdout: expect.stringContaining(server.url) });
  expect(await run('pause')).toMatchObject({ status: 0 });
  expect(await api.tryPost('/api/mouse', { x: 9, y: 9 })).toMatchObject(refusal(423, 'PAUSED'));
  expect(await run('resume')).toMatchObject({ status: 0 });
  await api.post('/api/mouse', { x: 9, y: 9 });
});

test('pause says so when it has reached no server', async ({ folder }) => {
  const { stdout } = await runCommand(['pause', '--data-dir', folder], NO_DESKTOP);
  expect(stdout).toMatch(/^No server was reached/);
  expect(stdout).not.toContain('Paused');
});

test('start runs one server in the background, and stop ends it', async ({ desktop, dataDir }) => {
  const run = (...args: string[]) => runCommand([...args, '--data-dir', dataDir], desktop.env);
  expect(await run('start')).toMatchObject({ status: 0 });
  const runtime = await readRuntime(dataDir);
  expect(await run('start')).toMatchObject({ status: 0 });
  expect(await readRuntime(dataDir)).toEqual(runtime);
  expect(await run('start', '--sandbox')).toMatchObject(failure(/sandbox/));
  expect(await run('stop')).toMatchObject({ status: 0 });
  await expect.poll(() => isRunning(runtime?.pid as number)).toBe(false);
  expect(await run('status')).toMatchObject(failure(/No server is running/));
});

test('stop never ends a stranger that has the pid in an old runtime.json', async ({ desktop, folder }) => {
  const { pid } = desktop.launch('sleep', ['600']);
  await writeFile(join(folder, 'runtime.json'), JSON.stringify({ pid, url: 'http://127.0.0.1:0' }));
  expect(await runCommand(['stop', '--data-dir', folder], NO_DESKTOP)).toMatchObject({ status: 0 });
  expect(isRunning(pid)).toBe(true);
});

test('a bad flag or an unusable data folder is a short error', async ({ folder }) => {
  const file = join(folder, 'file');
  await writeFile(file, '');
  const cases: [string[], RegExp][] = [
    [['--port', '70000'], /--port/],
    [['--sandbox=big'], /--sandbox/],
    [['--watchdog', '0'], /--watchdog/],
    [['--backend', 'windows'], /--backend/],
    [['serve', '--data-dir', file], /Cannot write to .*file/],
    [['tokn'], /tokn/],
  ];
  for (const [args, cause] of cases) {
    const env = { ...NO_DESKTOP, SCREEN_CONTROL_DATA_DIR: join(folder, 'data') };
    expect(await runCommand(args, env), args.join(' ')).toMatchObject(failure(cause));
  }
});

test('doctor passes on a working desktop, and names the fault on one that refuses us', async ({ desktop, folder }) => {
  const doctor = async (env: NodeJS.ProcessEnv) => {
    const { status, stdout } = await runCommand(['doctor', '--json', '--data-dir', folder], env);
    return { status, ...JSON.parse(stdout) };
  };
  expect(await doctor(desktop.env)).toMatchObject({ status: 0, ok: true });
  const refused = await doctor({ ...desktop.env, XAUTHORITY: join(folder, 'none') });
  expect(refused).toMatchObject({ status: 1, ok: false });
  expect(JSON.stringify(refused.checks)).toContain('XAUTHORITY');
});

test('a secret comes from standard input, and is refused as an argument or with a second line', async ({ folder }) => {
  const secrets = (args: string, input = '') =>
    runCommand(['secrets', ...args.split(' '), '--data-dir', folder], NO_DESKTOP, input);
  const [asArgument, twoLines, set] = await Promise.all([
    secrets('set one hunter2 --for bank'),
    secrets('set two --for bank', 'hunter2\n\n'),
    secrets('set pin --for bank', ' hunter2 \r\n'),
  ]);
  expect(asArgument).toMatchObject(failure(/never from an argument/));
  expect(twoLines).toMatchObject(failure(/more than one line/));
  expect(set.stdout).toContain('the owner-only file');
  const { values } = JSON.parse(await readFile(join(folder, 'secrets.values.json'), 'utf8'));
  expect(Object.values(values)).toEqual([' hunter2 ']);
  const list = await secrets('list --json');
  expect(JSON.parse(list.stdout).secrets).toEqual([{ name: 'pin', rule: { for: 'bank' }, store: 'file' }]);
  expect(JSON.stringify([asArgument, twoLines, set])).not.toContain('hunter2');
});
