import { renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import * as policyFile from '../../../src/policy/policy-file.js';
import { serveInMemory } from './fixtures.js';

const HIDDEN = { private_windows: [{ title: 'Window 1' }] };

async function served(policy?: object) {
  const server = await serveInMemory({}, policy);
  const path = join(server.dataDir, 'policy.json');
  const save = (rules: object | string) =>
    writeFileSync(path, typeof rules === 'string' ? rules : JSON.stringify(rules));
  const press = (key: string, headers = {}) => server.api.tryPost('/api/key', { action: 'press', key }, { headers });
  const isListed = async () => (await server.api.windows()).some(({ hwnd }) => hwnd === 1);
  return { ...server, path, save, press, isListed };
}

test('a change holds from the next request, even one that keeps the size and the time of the file', async () => {
  const { desktop, path, save, press } = await served({ block_keys: ['f1'] });
  const { atime, mtime } = statSync(path);
  save({ block_keys: ['f2'] });
  utimesSync(path, atime, mtime);
  expect((await press('f2')).body.code).toBe('INPUT_BLOCKED');
  await press('f1');
  expect(desktop.events).toEqual(['down F1', 'up F1']);
});

test('windows and launching follow a file that is made, and then deleted', async () => {
  const { api, path, save, isListed } = await served();
  expect(await isListed()).toBe(true);
  save({ ...HIDDEN, launch_allow: [] });
  expect(await isListed()).toBe(false);
  expect((await api.tryPost('/api/launch', { app: 'absent' })).body.code).toBe('FORBIDDEN');
  rmSync(path);
  expect(await isListed()).toBe(true);
});

test('a broken file keeps the last rules and refuses input, but not a release, a pause or the person', async () => {
  const { api, desktop, save, press, isListed } = await served({ block_keys: 'f1' });
  await api.post('/api/key', { action: 'down', key: 'f3' });
  save('{\n"block_keys": []\n"yield": false}');
  expect((await press('f2')).body).toMatchObject({
    code: 'INPUT_BLOCKED',
    line: 3,
    error: expect.stringContaining('line 3'),
  });
  expect(await isListed()).toBe(true);
  await api.post('/api/key', { action: 'up', key: 'f3' });
  await api.post('/api/pause');
  await press('f4', { 'X-Takeover': '1' });
  await api.post('/api/resume');
  save({});
  await press('f1');
  expect(desktop.events).toEqual(['down F3', 'up F3', 'down F4', 'up F4', 'down F1', 'up F1']);
});

test.each<[string, (path: string) => void]>([
  ['moved away', (path) => renameSync(path, `${path}~`)],
  ['emptied', (path) => writeFileSync(path, '')],
  ['written as far as its first comment', (path) => writeFileSync(path, '// Mine\n')],
])('no rule lapses while a save has the file %s', async (_how, begin) => {
  const { path, save, isListed } = await served(HIDDEN);
  const { loadPolicy } = policyFile;
  vi.spyOn(policyFile, 'loadPolicy').mockImplementationOnce((folder) => {
    begin(path);
    try {
      return loadPolicy(folder);
    } finally {
      save(HIDDEN);
    }
  });
  expect(await isListed()).toBe(false);
});
