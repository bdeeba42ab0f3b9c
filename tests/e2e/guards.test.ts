/** The focus guard, and what may be killed or launched. */
import { existsSync } from 'node:fs';
import { copyFile, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { inputSoFar } from '../conformance/check.js';
import { refusal } from '../support/api.js';
import { forThisTest, MIDDLE, test } from '../support/fixtures.js';
import { isRunning } from '../support/processes.js';
import { startServer } from '../support/server.js';
import { LONG_TYPING } from '../support/typing.js';
import { until } from '../support/wait.js';

test('expect_hwnd guards keys and the mouse, but never a release', async ({ api, desktop, receiver }) => {
  const guard = { expect_hwnd: (await api.window(receiver.title)).hwnd };
  const front = await desktop.receiver({ title: 'Front', at: { x: 500, y: 300 } });
  const mismatch = refusal(409, 'FOCUS_MISMATCH', { error: expect.stringMatching(/^Focus mismatch/) });
  expect(await api.tryPost('/api/key', { ...guard, action: 'hotkey', keys: ['ctrl', 'a'] })).toMatchObject(mismatch);
  expect(await api.tryPost('/api/mouse', { ...guard, action: 'click', ...MIDDLE })).toMatchObject(mismatch);
  expect(
    await api.tryPost('/api/window', { hwnd: guard.expect_hwnd, action: 'close', expect_focus: true }),
  ).toMatchObject(refusal(409, 'FOCUS_MISMATCH'));
  await api.post('/api/key', { ...guard, action: 'up', key: 'a' });
  expect(await inputSoFar(api, front)).toEqual([]);
});

test('a popup that steals the focus stops guarded typing', async ({ api, desktop, receiver }) => {
  const { hwnd } = await api.window(receiver.title);
  const text = 'A line of notes\n'.repeat(600);
  const typing = api.tryPost('/api/key', { ...LONG_TYPING, text, interval: 0.01, expect_hwnd: hwnd });
  await until('the second line', () => receiver.text.length > 20);
  const popup = await desktop.receiver({ title: 'Update available' });
  const reply = await typing;
  expect(reply).toMatchObject(refusal(409, 'FOCUS_MISMATCH'));

  await Promise.all([receiver.settle(), popup.settle()]);
  expect(receiver.text + popup.text).toBe(text.slice(0, reply.body.sent));
  // The focus can move between a check and the key after it.
  expect(popup.text.length).toBeLessThanOrEqual(1);
});

test('a window that vanishes ends guarded typing with an error', async ({ api, receiver }) => {
  const typing = api.tryPost('/api/key', { ...LONG_TYPING, expect_hwnd: (await api.window(receiver.title)).hwnd });
  await until('typing to begin', () => receiver.text);
  await receiver.close();
  expect((await typing).body.code).toMatch(/FOCUS_MISMATCH|WINDOW_NOT_FOUND/);
});

test('kill spares the system, the server, its ancestors and the wrong process', async ({
  api,
  server,
  desktop,
  receiver,
  folder,
}) => {
  // A name of more than 15 characters, which the kernel cuts short.
  const impostor = join(folder, 'gnome-keyring-daemon');
  await copyFile('/bin/sleep', impostor);
  const [system, bystander] = [desktop.launch(impostor, ['600']), desktop.launch('sleep', ['600'])];
  await until('them to start', async () => (await readFile(`/proc/${system.pid}/comm`, 'utf8')).startsWith('gnome'));
  const { hwnd, pid } = await api.window(receiver.title);
  const kill = (body: object) => api.tryPost('/api/window', { action: 'kill', ...body });

  const beyondAnyPid = 2 ** 22 + 1;
  for (const target of [0, beyondAnyPid, system.pid, server.pid, process.pid]) {
    expect(await kill({ pid: target }), `pid ${target}`).toMatchObject(refusal(403, 'PROCESS_PROTECTED'));
  }
  expect((await kill({ hwnd, pid: bystander.pid })).status).toBe(409);
  expect((await kill({ hwnd, pid, expect_process: 'python' })).status).toBe(409);
  expect([system.pid, bystander.pid, pid].map(isRunning)).toEqual([true, true, true]);

  expect((await kill({ pid: bystander.pid, expect_process: 'SLEEP' })).status).toBe(200);
  await bystander.ended;
});

test('launch uses no shell, and opens only documents and web pages', async ({ desktop, folder }) => {
  // Every program on this server's PATH only writes down its arguments.
  const record = join(folder, 'record');
  const runners = ['sh', 'bash', 'python3', 'python3.11', 'node', 'env', 'sudo', 'curl'];
  for (const name of [...runners, 'editor', 'xdg-open']) {
    await writeFile(join(folder, name), `#!/bin/sh\nprintf '%s\\n' ${name} "$@" >>'${record}'\n`, { mode: 0o755 });
  }
  for (const name of ['notes.txt', 'run.sh', 'link.desktop']) await writeFile(join(folder, name), '');
  const { api, url } = await forThisTest(startServer({ env: { ...desktop.env, PATH: folder } }));

  const refused = [
    ...[...runners, 'missing', join(folder, 'editor'), 'editor; editor'].map((app) => ({ app })),
    ...[`file://${folder}/run.sh`, 'javascript:void(0)', '--help'].map((url) => ({ url })),
    ...['editor', 'run.sh', 'link.desktop', 'missing.txt'].map((name) => ({ file: join(folder, name) })),
    { file: 'notes.txt' },
    { app: 'editor', url },
    { url, args: ['a'] },
  ];
  for (const body of refused) expect((await api.tryPost('/api/launch', body)).status, JSON.stringify(body)).toBe(400);
  expect(existsSync(record)).toBe(false);

  const args = ['two words', '$(editor)', '; editor', '*'];
  const launches: [object, string[]][] = [
    [{ app: 'editor', args }, ['editor', ...args]],
    [{ url: `${url}/?a=1&b=2` }, ['xdg-open', `${url}/?a=1&b=2`]],
    [{ file: join(folder, 'notes.txt') }, ['xdg-open', join(folder, 'notes.txt')]],
  ];
  for (const [body, lines] of launches) {
    await writeFile(record, '');
    expect(await api.post('/api/launch', body)).toMatchObject({ pid: expect.any(Number) });
    await expect.poll(() => readFile(record, 'utf8')).toBe(`${lines.join('\n')}\n`);
  }
});

test('a posted drag is refused if a window kept on top covers either end', async ({ api, desktop, receiver }) => {
  const cover = await desktop.receiver({ title: 'Cover', at: { x: 600, y: 400 } });
  await api.post('/api/window', { action: 'topmost', hwnd: (await api.window(cover.title)).hwnd });
  const { hwnd } = await api.window(receiver.title);
  const drag = (ends: object) => api.tryPost('/api/window/post', { hwnd, action: 'drag', mode: 'focused', ...ends });
  expect(await drag({ x1: 20, y1: 20, x: 380, y: 280 })).toMatchObject(refusal(409, 'INPUT_FAILED'));
  expect(await drag({ x1: 380, y1: 280, x: 20, y: 20 })).toMatchObject(refusal(409, 'INPUT_FAILED'));
  expect([...(await receiver.settle()).input, ...(await cover.settle()).input]).toEqual([]);
  expect(await drag({ x1: 20, y1: 20, x: 60, y: 40 })).toMatchObject({ status: 200 });
  expect((await receiver.settle()).of('button')).toMatchObject([
    { x: 20, y: 20 },
    { x: 60, y: 40 },
  ]);
});
