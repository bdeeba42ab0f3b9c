/** What becomes of the keys and the policy across starts, crashes and disk faults. None of it needs a desktop. */
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ignore } from '../../../src/util/async.js';
import { refusal } from '../../support/api.js';
import { forThisTest, test } from '../../support/fixtures.js';
import { newKey, statusWith } from '../../support/keys.js';
import { NO_DESKTOP, runCommand, startServer, type TestServer } from '../../support/server.js';
import { until } from '../../support/wait.js';

const hashOf = (key: string): string => createHash('sha256').update(key).digest('hex');
const run = (dataDir: string, ...args: string[]) => runCommand([...args, '--data-dir', dataDir], NO_DESKTOP);

/** On a display that does not exist, which spares the start of a sandbox. */
function serve(dataDir: string, ...args: string[]): Promise<TestServer> {
  return forThisTest(startServer({ env: NO_DESKTOP, dataDir, args: ['--backend=wayland', ...args] }));
}

/** The server can write no byte past this one, in any file. */
function limitFiles({ pid }: TestServer, bytes: number | 'unlimited'): void {
  execFileSync('prlimit', [`--pid=${pid}`, `--fsize=${bytes}:`]);
}

test("the original's file works as PowerShell saves it, and a damaged line is reported and kept", async ({
  folder,
}) => {
  const damaged = `${hashOf('damaged')}\tthird\tnext week`;
  const lines = [
    '# keys',
    `${hashOf('live')}\tağ\t2999-01-01T00:00:00.123456`,
    `${hashOf('old')}\told\t1700000000`,
    damaged,
  ];
  await writeFile(join(folder, '.apikeys'), `\uFEFF${lines.join('\r\n')}`, 'utf16le');
  const { api, command } = await serve(folder, '--api-key', 'my own key');
  const statuses = await Promise.all(['live', 'old', 'damaged', 'my own key'].map((key) => statusWith(api, key)));
  expect(statuses).toEqual([200, 401, 401, 200]);
  expect(await api.post('/api/keys')).toMatchObject({
    keys: [{ name: 'ağ' }, { name: 'old', expired: true }, { name: 'cli-provided' }],
    problems: [expect.stringContaining('line 4: the expiry "next week"')],
  });
  expect(command.stderr).toMatch(/short enough to guess.*line 4/s);
  expect(await readFile(join(folder, '.apikeys'), 'utf8')).toContain(`${lines.join('\n')}\n`);
});

test('the command line makes, lists and revokes keys, with or without a server', async ({ folder }) => {
  const [early, refused] = await Promise.all([
    run(folder, 'keys', 'create', 'phone', '--access', 'view', '--scopes', 'rest', '--expires-in-hours', '2'),
    run(folder, 'keys', 'create', '--expires-in-hours', 'soon'),
  ]);
  expect(refused).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('expires_in_hours') });
  expect(early.stdout).toMatch(/^[0-9a-f]{48}\n$/);
  const server = await serve(folder);
  const late = JSON.parse((await run(folder, 'keys', 'create', '--json')).stdout);
  expect(await statusWith(server.api, early.stdout.trim())).toBe(200);
  expect(await run(folder, 'keys', 'revoke', late.name)).toMatchObject({ status: 0 });
  expect(await statusWith(server.api, late.key)).toBe(401);
  await server.close();
  const table = /^HASH .*\n[0-9a-f]{8} {2}view +rest +\d{4}-[\d: -]+ {2}phone\n$/;
  expect((await run(folder, 'keys', 'list')).stdout).toMatch(table);
});

test('a kill amid concurrent creates and revokes loses no key and revives none', async ({ folder }) => {
  const first = await serve(folder);
  const expected = new Map<string, number>();
  const churn = async (): Promise<never> => {
    for (;;) {
      expected.set((await newKey(first.api)).key, 200);
      const { name, key } = await newKey(first.api);
      await first.api.post('/api/keys', { action: 'revoke', name });
      expected.set(key, 401);
    }
  };
  const workers = Array.from({ length: 4 }, () => churn().catch(ignore));
  await until('some keys', () => expected.size >= 12);
  await first.crash();
  await Promise.all(workers);

  const { api } = await serve(folder);
  for (const [key, status] of expected) expect(await statusWith(api, key)).toBe(status);
  expect((await api.post('/api/keys')).problems).toEqual([]);
});

test('on a full disk no key is lost, and a revocation takes effect and says whether it lasts', async ({
  folder,
  needs,
}) => {
  await needs('prlimit');
  const server = await serve(folder);
  const { api } = server;
  const [first, second, third] = [await newKey(api), await newKey(api), await newKey(api)];
  const stored = () => readFile(join(folder, '.apikeys'), 'utf8');
  const before = await stored();

  // The first line can still be changed in place, as on a full disk. The second cannot, as on a read-only one.
  limitFiles(server, 1);
  expect(await api.tryPost('/api/keys', { action: 'create' })).toMatchObject(refusal(507, 'STORAGE_FAILED'));
  await api.post('/api/keys', { action: 'revoke', name: first.name });
  expect(await api.tryPost('/api/keys', { action: 'revoke', name: second.name })).toMatchObject(
    refusal(507, 'STORAGE_FAILED', {
      revoked: second.name,
      saved: false,
      error: expect.stringContaining('refused from'),
    }),
  );
  expect(await Promise.all([first, second, third].map(({ key }) => statusWith(api, key)))).toEqual([401, 401, 200]);
  expect(await stored()).toBe(`#${before.slice(1)}`);

  limitFiles(server, 'unlimited');
  await expect.poll(stored).not.toContain(hashOf(second.key));
  expect(await stored()).toContain(hashOf(third.key));
});

test('a broken policy stops the start, and doctor names it and a damaged key', async ({ folder }) => {
  await writeFile(join(folder, 'policy.json'), '{\n  "block_key": ["f1"]\n}');
  await writeFile(join(folder, '.apikeys'), 'nonsense\n');
  const named = /policy\.json, line 2: "block_key" is not a setting/;
  const [served, doctor] = await Promise.all([
    run(folder, 'serve'),
    run(folder, 'doctor', '--json', '--backend=wayland'),
  ]);
  expect(served).toMatchObject({ status: 1, stderr: expect.stringMatching(named) });
  expect(JSON.parse(doctor.stdout).checks).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ name: 'policy', status: 'failed', detail: expect.stringMatching(named) }),
      expect.objectContaining({ name: 'keys', status: 'limited', detail: expect.stringContaining('line 1') }),
    ]),
  );
});
