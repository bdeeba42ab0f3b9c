/** No key stays down, whatever becomes of the server or its client. */
import { expect, onTestFinished } from 'vitest';
import { type Api, refusal } from '../support/api.js';
import { forThisTest, MIDDLE, test } from '../support/fixtures.js';
import { commandLine, descendants, isRunning } from '../support/processes.js';
import { startServer } from '../support/server.js';
import { until } from '../support/wait.js';

async function holdInput(api: Api): Promise<void> {
  await api.post('/api/mouse', MIDDLE);
  await api.post('/api/key', { action: 'down', key: 'ctrl' });
  await api.post('/api/key', { action: 'down', key: 'w' });
  await api.post('/api/mouse', { action: 'down' });
}

function guardianOf(server: number): Promise<number> {
  return until('the guardian', () => descendants(server).find((pid) => commandLine(pid).includes('guardian')));
}

test.for(['SIGKILL', 'SIGTERM', 'SIGINT', 'SIGHUP'] as const)(
  'after %s nothing is down, the pointer is free and no process is left',
  async (signal, { desktop, receiver, person }) => {
    const { api, pid, command } = await forThisTest(startServer({ env: desktop.env }));
    await api.post('/api/game', { action: 'start' });
    await api.post('/api/key', { action: 'down', key: 'w' });
    await api.post('/api/mouse', { action: 'down' });
    expect(await person.down()).toHaveLength(2);
    const processes = [pid, await guardianOf(pid)];
    command.child.kill(signal);

    await expect.poll(() => processes.filter(isRunning)).toEqual([]);
    expect(await person.down()).toEqual([]);
    expect((await receiver.settle()).input).toEqual(expect.arrayContaining(['up w', 'up mouse:left']));
    await person.moveMouse({ x: 20, y: 20 });
    expect(await person.pointer()).toEqual({ x: 20, y: 20 });
  },
);

test('a kill in the middle of typing leaves no key down and the keymap as it was', async ({
  desktop,
  receiver,
  person,
  needs,
}) => {
  await needs('xkbcomp');
  const keymap = (): Promise<string> => desktop.run('xkbcomp', [desktop.env.DISPLAY as string, '-']);
  const before = await keymap();
  const server = await forThisTest(startServer({ env: desktop.env }));
  const typing = server.api.tryPost('/api/key', { action: 'type', text: 'Ağ中'.repeat(3000), interval: 0.005 });
  await until('typing to begin', () => receiver.text.length > 6);
  await Promise.all([server.crash(), expect(typing).rejects.toThrow()]);
  await expect.poll(() => person.down()).toEqual([]);
  await expect.poll(async () => (await keymap()) === before).toBe(true);
});

test('a guardian that dies is replaced', async ({ desktop, receiver, person }) => {
  const server = await forThisTest(startServer({ env: desktop.env }));
  await holdInput(server.api);
  const first = await guardianOf(server.pid);
  process.kill(first, 'SIGKILL');
  await until('a new guardian', async () => (await guardianOf(server.pid)) !== first);
  await server.crash();
  await expect.poll(() => person.down()).toEqual([]);
  expect((await receiver.settle()).input).toContain('up Control');
});

test('if the guardian dies with the server, the next start lifts everything', async ({
  desktop,
  receiver,
  person,
  folder,
}) => {
  const options = { env: desktop.env, dataDir: folder };
  const server = await forThisTest(startServer(options));
  await holdInput(server.api);
  const guardian = await guardianOf(server.pid);
  server.command.child.kill('SIGSTOP');
  process.kill(guardian, 'SIGKILL');
  await server.crash();
  expect(await person.down()).toHaveLength(3);

  await forThisTest(startServer(options));
  await expect.poll(() => person.down()).toEqual([]);
  expect((await receiver.settle()).input).toContain('up Control');
});

test('a pause and a launched program both outlive a crash', async ({ desktop, folder, needs }) => {
  await needs('mousepad');
  const options = { env: desktop.env, dataDir: folder };
  const first = await forThisTest(startServer(options));
  const launch = { app: 'mousepad', args: ['--disable-server'], expect_title: 'Mousepad', timeout: 30 };
  const { pid, window } = await first.api.post('/api/launch', launch);
  onTestFinished(() => void process.kill(pid, 'SIGKILL'));
  expect(window).toMatchObject({ pid, process: 'mousepad' });
  await first.api.post('/api/pause');
  await first.crash();

  const { api } = await forThisTest(startServer(options));
  expect(await api.tryPost('/api/key', { action: 'press', key: 'a' })).toMatchObject(refusal(423, 'PAUSED'));
  expect(await api.windows()).toMatchObject([{ pid }]);
});

test('the watchdog lifts forgotten input, however much is read meanwhile', async ({ desktop, receiver, person }) => {
  const { api } = await forThisTest(startServer({ env: desktop.env, args: ['--watchdog', '1'] }));
  await api.post('/api/key', { action: 'down', key: 'shift' });
  const held = await until('the watchdog', async () => {
    await api.post('/api/vision/diff', { region: [0, 0, 8, 8] });
    await api.tryPost('/api/game', { action: 'heartbeat' }, { headers: { 'x-auth-token': 'wrong' } });
    const state = await api.get('/api/held');
    return state.watchdog_count === 1 && state;
  });
  expect(held).toMatchObject({ keys: [], last_watchdog: { released: ['shift'], timeout: 1 } });
  expect(held.last_watchdog.idle).toBeGreaterThanOrEqual(1);
  expect(await person.down()).toEqual([]);
  expect((await receiver.settle()).input).toEqual(['down Shift', 'up Shift']);
});
