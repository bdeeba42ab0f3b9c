import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Credentials } from '../../../src/access/credentials.js';
import { KeyStore, type NewKey } from '../../../src/access/keys/key-store.js';
import { hashOf } from '../../../src/access/secrets.js';
import { scratchFolder } from './saved.js';

const TERMS: NewKey = { scopes: ['mcp', 'rest'], access: 'control', expires: undefined };

function open() {
  const folder = scratchFolder();
  const store = new KeyStore(folder);
  const credentials = new Credentials(store);
  onTestFinished(() => credentials.close());
  const present = (secret: string) => credentials.authenticate({ secret, scope: 'rest' });
  return { folder, file: join(folder, '.apikeys'), store, credentials, present };
}

function fakeTime(): void {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
}

test('a key ends at its expiry, with no request to prompt it', async () => {
  const { store, present } = open();
  fakeTime();
  const { secret } = store.createTemporary({ ...TERMS, name: 'brief', expires: Date.now() + 2500 });
  const { ended } = await present(secret);
  vi.advanceTimersByTime(2499);
  expect(ended?.aborted).toBe(false);
  vi.advanceTimersByTime(1);
  expect(ended?.reason).toMatchObject({ code: 'CANCELLED', message: 'Cancelled: the key expired.' });
  await expect(present(secret)).rejects.toMatchObject({ status: 401, callerName: 'brief' });
});

test('a key narrowed in an editor loses what it had begun, and goes on with its new rights', async () => {
  const { file, present } = open();
  writeFileSync(file, `${hashOf('k')}\tedited\n`);
  fakeTime();
  const { ended } = await present('k');
  writeFileSync(file, `${hashOf('k')}\tedited\t\t\tview\n`);
  vi.advanceTimersByTime(1000);
  expect(ended?.aborted).toBe(true);
  expect(await present('k')).toMatchObject({ level: 'view', ended: { aborted: false } });
});

test('wrong credentials are slowed, and never delay a right one', async () => {
  const { credentials, present } = open();
  fakeTime();
  const statuses: number[] = [];
  const guess = (): void => void present('wrong').catch((error) => statuses.push(error.status));
  for (let count = 0; count < 70; count++) guess();
  await vi.advanceTimersByTimeAsync(0);
  expect(statuses.toSorted()).toEqual([...Array(10).fill(401), ...Array(10).fill(429)]);
  expect(await present(credentials.sessionToken)).toMatchObject({ level: 'session' });
  await vi.advanceTimersByTimeAsync(2000);
  expect(statuses).toHaveLength(70);

  await vi.advanceTimersByTimeAsync(61_000);
  guess();
  await vi.advanceTimersByTimeAsync(0);
  expect(statuses).toHaveLength(71);
});

test('revoking ends every key of the name, also where its hash has a second name, and keeps all else', async () => {
  const { file, store } = open();
  const kept = `# mine\nnot a key\n${hashOf('c')}\tother\tsoon\n`;
  writeFileSync(file, `${hashOf('a')}\tcafé\n${kept}${hashOf('b')}\tcafé\n${hashOf('a')}\talias\n`);
  await store.revoke('cafe\u0301');
  expect(readFileSync(file, 'utf8')).toBe(kept);
  await expect(store.revoke('café')).rejects.toMatchObject({ code: 'NOT_FOUND' });
});

test('a key file that cannot be read denies its keys, and is not replaced', async () => {
  const { file, store } = open();
  mkdirSync(file);
  expect(store.list()).toEqual({ keys: [], problems: [expect.stringContaining('cannot be read')] });
  await expect(store.create(TERMS)).rejects.toMatchObject({ code: 'STORAGE_FAILED' });
});

test('writers that share a folder lose no key, name no two alike, and clear away a dead draft', async () => {
  const { folder, file, store } = open();
  writeFileSync(`${file}.0123abcd.tmp`, 'half');
  const made = await Promise.all(Array.from({ length: 8 }, () => new KeyStore(folder).create(TERMS)));
  expect(new Set(store.list().keys.map(({ hash }) => hash))).toEqual(new Set(made.map(({ hash }) => hash)));
  expect(new Set(made.map(({ name }) => name)).size).toBe(8);
  expect(readdirSync(folder)).toEqual(['.apikeys']);
});
