/** `screen-control mcp`: it starts the server, holds a lease on it, and outlives it. */
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { findProgram } from '../../src/platform/posix/host.js';
import { OUTPUT_FILE, SERVER_LOCK } from '../../src/util/data-folder.js';
import { isLocked, tryLock } from '../../src/util/lock.js';
import { inputSoFar } from '../conformance/check.js';
import { forThisTest, test } from '../support/fixtures.js';
import { connectMcp, textOf } from '../support/mcp.js';
import { isRunning } from '../support/processes.js';
import { Command, NO_DESKTOP, readRuntime, runCommand, startServer } from '../support/server.js';
import { LONG_TYPING } from '../support/typing.js';
import { endProcess, until } from '../support/wait.js';

const pidIn = async (dataDir: string): Promise<number> => (await until('a server', () => readRuntime(dataDir))).pid;

test('two relays start one server, which ends after the last of them', async ({ desktop, dataDir }) => {
  const open = () => forThisTest(connectMcp({ env: desktop.env, dataDir }));
  const [first, second] = await Promise.all([open(), open()]);
  await first.json('keyboard', { action: 'down', key: 'shift' });
  await second.json('keyboard', { action: 'down', key: 'ctrl' });
  expect(await second.json('get_held')).toMatchObject({ keys: ['ctrl', 'shift'] });
  const pid = await pidIn(dataDir);

  await first.close();
  await expect.poll(() => second.json('get_held')).toMatchObject({ keys: ['ctrl'] });
  await second.close();
  await expect.poll(() => isRunning(pid)).toBe(false);
});

test('a relay that is killed takes its action and its held input along', async ({ server, receiver, person }) => {
  const mcp = await forThisTest(connectMcp({ env: NO_DESKTOP, dataDir: server.dataDir }));
  await mcp.json('mouse', { action: 'down', x: 600, y: 400 });
  const typing = mcp.call('keyboard', LONG_TYPING);
  await until('typing to begin', () => receiver.text);
  process.kill(mcp.pid as number, 'SIGKILL');
  await expect(typing).rejects.toThrow();
  await expect.poll(() => person.down()).toEqual([]);
  await inputSoFar(server.api, receiver);
  expect(receiver.text.length).toBeLessThan(1500);
});

test('a relay survives a crash and a restart, but does not undo a stop', async ({ desktop, dataDir }) => {
  const mcp = await forThisTest(connectMcp({ env: desktop.env, dataDir }, 2025));
  await mcp.json('get_info');
  await runCommand(['pause', '--data-dir', dataDir], NO_DESKTOP);
  const crashed = await pidIn(dataDir);
  process.kill(crashed, 'SIGKILL');
  await until('it to die', () => !isRunning(crashed));
  // A call that meets the dying server fails, as it may have run.
  await expect.poll(() => mcp.json('get_info')).toMatchObject({ width: 1280, paused: true });

  await runCommand(['stop', '--data-dir', dataDir], NO_DESKTOP);
  expect(textOf(await mcp.call('get_info'))).toMatch(/stopped on purpose.*SERVER_UNREACHABLE/s);
  expect(await readRuntime(dataDir)).toBeUndefined();

  await forThisTest(startServer({ env: desktop.env, dataDir }));
  expect(await mcp.json('get_info')).toMatchObject({ width: 1280 });
});

test('with no display and no Xvfb, tools are listed and each call gives the fix', async ({ dataDir }) => {
  const mcp = await forThisTest(connectMcp({ env: { PATH: dataDir }, dataDir, args: ['--tools', 'classic'] }));
  expect(await mcp.tools()).toHaveLength(16);
  const result = await mcp.call('screenshot');
  expect([result.isError, textOf(result)]).toEqual([true, expect.stringMatching(/apt-get install .*xvfb/)]);
});

test('tools are listed while the server is still starting, however long that takes', async ({ dataDir }) => {
  const [go, xvfb] = [join(dataDir, 'go'), await findProgram('Xvfb', process.env)];
  const slow = `#!/bin/sh\nuntil [ -e '${go}' ]; do sleep 0.05; done\nexec '${xvfb}' "$@"\n`;
  await writeFile(join(dataDir, 'Xvfb'), slow, { mode: 0o755 });
  const env = { ...NO_DESKTOP, PATH: `${dataDir}:${process.env.PATH}` };
  const mcp = await forThisTest(connectMcp({ env, dataDir, args: ['--sandbox'] }));
  const info = mcp.json('get_info');
  expect(await mcp.tools()).toHaveLength(19);
  expect(await readRuntime(dataDir)).toBeUndefined();
  await writeFile(go, '');
  expect(await info).toMatchObject({ sandbox: true });
});

test('a relay whose server loses the folder to another waits, and does not fail', async ({ desktop, dataDir }) => {
  const [go, gate] = [join(dataDir, 'go'), join(dataDir, 'gate.cjs')];
  const pause = 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20)';
  await writeFile(gate, `while (process.argv.includes('serve') && !require('fs').existsSync('${go}')) ${pause};`);
  const mcp = await forThisTest(
    connectMcp({ env: { ...desktop.env, NODE_OPTIONS: `--require ${gate}` }, dataDir }, 2025),
  );
  const info = mcp.json('get_info');
  await until('its server to be spawned', () => existsSync(join(dataDir, OUTPUT_FILE)));
  const rival = await tryLock(dataDir, SERVER_LOCK);
  await writeFile(go, '');
  await until('its server to give up', async () => !(await isLocked(dataDir, 'start')));
  rival?.release();
  expect(await info).toMatchObject({ width: 1280 });
});

test('line ends and accented capitals are typed for a client that passes on no LANG', async ({
  desktop,
  receiver,
  dataDir,
}) => {
  const { DISPLAY, XAUTHORITY } = desktop.env;
  const env = { ...NO_DESKTOP, DISPLAY, XAUTHORITY, LANG: undefined, LC_ALL: undefined };
  const mcp = await forThisTest(connectMcp({ env, dataDir }));
  await mcp.json('keyboard', { action: 'type', text: 'ÀÉ\nİĞ\n' });
  await expect.poll(() => receiver.text).toBe('ÀÉ\nİĞ\n');
});

test('a relay that asked for the sandbox never drives the real desktop', async ({ server, receiver }) => {
  const mcp = await forThisTest(connectMcp({ env: NO_DESKTOP, dataDir: server.dataDir, args: ['--sandbox'] }));
  const result = await mcp.call('keyboard', { action: 'press', key: 'a' });
  expect([result.isError, textOf(result)]).toEqual([true, expect.stringContaining('--data-dir')]);
  expect(await inputSoFar(server.api, receiver)).toEqual([]);
});

test('SCREEN_CONTROL_URL and SCREEN_CONTROL_TOKEN name the server', async ({ api, dataDir }) => {
  const env = { ...NO_DESKTOP, SCREEN_CONTROL_URL: api.url, SCREEN_CONTROL_TOKEN: api.token };
  const mcp = await forThisTest(connectMcp({ env, dataDir }));
  expect(await mcp.json('get_info')).toMatchObject({ width: 1280, sandbox: false });
  expect(await readRuntime(dataDir)).toBeUndefined();
});

test('mcp --http serves a port of its own, behind the same token', async ({ server }) => {
  const command = new Command(['mcp', '--http', '--port', '0', '--data-dir', server.dataDir], NO_DESKTOP);
  try {
    const url = await until('its address', () => /http:\S+\/mcp/.exec(command.stdout)?.[0]);
    const mcp = await forThisTest(connectMcp({ url, token: server.api.token }, 2025));
    expect(await mcp.json('get_info')).toMatchObject({ width: 1280 });
    await expect(connectMcp({ url }, 2025)).rejects.toThrow(/401|UNAUTHORIZED/);
  } finally {
    await endProcess(command.child);
  }
});
