import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { serverChoice } from '../../../src/client/find-server.js';
import { ScreenControl } from '../../../src/sdk/index.js';

const read = (path: string): string => readFileSync(new URL(`../../../${path}`, import.meta.url), 'utf8');

test('options come before the environment, and a chosen folder before its address', () => {
  const env = { SCREEN_CONTROL_URL: ' http://a:1/ ', SCREEN_CONTROL_TOKEN: 'key\r\n' };
  expect(serverChoice({}, env)).toMatchObject({ url: 'http://a:1', token: 'key' });
  expect(serverChoice({ url: 'https://b/base/', token: 'own' }, env)).toMatchObject({
    url: 'https://b/base',
    token: 'own',
  });
  expect(serverChoice({ dataDir: 'folder' }, env).url).toBeUndefined();
  expect(serverChoice({}, { SCREEN_CONTROL_URL: '', SCREEN_CONTROL_TOKEN: '' }).token).toBeUndefined();
});

test('mistakes that the compiler would catch are named for callers without one', async () => {
  const client = new ScreenControl({ dataDir: 'no such folder' });
  await expect(client.call('clik' as 'click')).rejects.toMatchObject({ remediation: 'Did you mean click?' });
  await expect(client.type('hello' as never)).rejects.toMatchObject({ details: { field: 'fields' } });
  expect(() => new ScreenControl({ retries: Number.NaN })).toThrow('retries');
});

test('the manual lists every method', () => {
  const names = [...Object.keys(new ScreenControl()), ...Object.getOwnPropertyNames(ScreenControl.prototype)];
  const page = read('docs/sdk.md');
  expect(names.filter((name) => !new RegExp(`\`${name}[\`(]`).test(page))).toEqual(['constructor']);
});

test("the MCP registry's manifest agrees with the package", () => {
  const { name, version, mcpName, description } = JSON.parse(read('package.json'));
  const packages = [{ identifier: name, version }];
  expect(JSON.parse(read('server.json'))).toMatchObject({ name: mcpName, version, description, packages });
  expect(description.length).toBeLessThanOrEqual(100);
});
