import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findKeychain } from '../../../src/platform/keychain.js';
import { PRIVATE_DESKTOP } from '../../../src/platform/linux/login.js';
import { ruleAllows } from '../../../src/policy/secrets/rule.js';
import { MemoryKeychain, newStore, VALUE } from './support.js';

const RULE = { for: 'bank' };
const allFiles = (folder: string): string =>
  readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), 'utf8'))
    .join();

test('with a keychain no file has the value, and two data folders keep theirs apart', async () => {
  const keychain = new MemoryKeychain();
  const [first, second] = [await newStore(keychain), await newStore(keychain)];
  await first.store.set('pin', RULE, 'first-value');
  await second.store.set('pin', RULE, 'second-value');
  await second.store.set('pin', RULE, 'third-value');
  expect([...keychain.values.values()]).toEqual(['first-value', 'third-value']);
  await second.store.remove('pin');
  expect(await first.store.valueOf(first.store.named('pin'))).toBe('first-value');
  expect(allFiles(first.dataDir)).not.toContain('first-value');
  expect(keychain.values.size).toBe(1);
});

test('with none it is in an owner-only file until it is removed, and commands at once lose nothing', async () => {
  const { store, dataDir } = await newStore();
  await Promise.all(['b', 'a', 'constructor'].map((name) => store.set(name, RULE, `${name}-value`)));
  expect(store.list().map(({ name }) => name)).toEqual(['a', 'b', 'constructor']);
  if (process.platform !== 'win32') expect(statSync(join(dataDir, 'secrets.values.json')).mode & 0o777).toBe(0o600);
  await store.remove('a');
  expect(allFiles(dataDir)).not.toContain('a-value');
  expect(await store.valueOf(store.named('b'))).toBe('b-value');
});

test.runIf(process.platform === 'linux')('an address that has outlived its bus leads to no keychain', async () => {
  const { dataDir } = await newStore();
  const env = { [PRIVATE_DESKTOP]: '1', DBUS_SESSION_BUS_ADDRESS: `unix:path=${dataDir}/bus` };
  expect(await findKeychain(env)).toBeUndefined();
});

test('a locked keychain changes nothing, and is not taken for none', async () => {
  const keychain = new MemoryKeychain();
  const { store, dataDir } = await newStore(keychain);
  await store.set('pin', RULE, 'old-value');
  const before = allFiles(dataDir);
  keychain.state = 'locked';
  await expect(store.set('pin', { for: 'shop' }, VALUE)).rejects.toMatchObject({ code: 'KEYCHAIN_UNAVAILABLE' });
  await expect(store.remove('pin')).rejects.toMatchObject({ code: 'KEYCHAIN_UNAVAILABLE' });
  expect(allFiles(dataDir)).toBe(before);
  expect(await store.set('pin', RULE, VALUE, { inFile: true })).toMatchObject({ stuck: expect.any(Error) });
  expect(await store.valueOf(store.named('pin'))).toBe(VALUE);
});

test.each(['', '  ', 'one\ntwo', 'one\r', 'a\tb', 'a\x7f', 'a\ud800', 'x'.repeat(1001)])(
  'the unusable value %# is refused, also if it was put into the keychain by other means',
  async (value) => {
    const keychain = new MemoryKeychain();
    const { store } = await newStore(keychain);
    await expect(store.set('pin', RULE, value)).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
    await store.set('pin', RULE, VALUE);
    keychain.values.set(store.named('pin').account, value);
    await expect(store.valueOf(store.named('pin'))).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
  },
);

test.each([
  ['{"version":2,"secrets":[]}', 'a newer release wrote it'],
  ['{"version":1,"secrets":[hunter2]}', 'it is not JSON.'],
  ['{"version":1,"secrets":[{"name":"a","rule":{"for":"*"}}]}', 'mistake at secrets.0.rule.for'],
  ['{"version":1,"secrets":[{"name":"a","rule":{}}]}', 'mistake at secrets.0.rule'],
])('the file %s is named as broken, and left as it is', async (contents, why) => {
  const { store, dataDir } = await newStore();
  writeFileSync(join(dataDir, 'secrets.json'), contents);
  await expect(store.set('pin', RULE, VALUE)).rejects.toThrow(why);
  expect(allFiles(dataDir)).toBe(contents);
});

test.each([
  [{ for: 'firefox' }, true],
  [{ for: 'my bank' }, true],
  [{ for: 'chromium' }, false],
  [{ process: 'My Bank' }, false],
  [{ title: 'firefox' }, false],
  [{ process: 'firefox', title: 'sign*bank' }, true],
  [{ process: 'chromium', for: 'bank' }, false],
])('the rule %j allows a page of Firefox: %s', (rule, isAllowed) => {
  const program = { pid: 9, name: 'firefox-esr', parent: 1, system: false };
  expect(ruleAllows(rule, { title: 'Sign in to My Bank', className: '', pid: 9, program })).toBe(isAllowed);
});
