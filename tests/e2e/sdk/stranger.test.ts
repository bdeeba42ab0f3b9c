import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ScreenControl } from '../../../src/sdk/index.js';
import { test } from '../../support/fixtures.js';
import { NO_DESKTOP, runCommand } from '../../support/server.js';
import { serveLocally } from '../../unit/core/local-port.js';
import { pythonClient } from './python-client.js';

const UNREACHABLE = { code: 'SERVER_UNREACHABLE' };

/** Another program on a local port, which notes the credential of each request. */
async function stranger() {
  const credentials: unknown[] = [];
  const url = await serveLocally(({ headers }, response) => {
    credentials.push(headers['x-auth-token'] ?? '');
    response.setHeader('Content-Type', 'application/json').end('{"ok":true,"token":"its-own"}');
  });
  return { url, credentials };
}

test("a program on a dead server's port gets nothing from any client", async ({ folder: dataDir, needs }) => {
  await needs('python3');
  const { url, credentials } = await stranger();
  await writeFile(join(dataDir, 'runtime.json'), JSON.stringify({ pid: process.pid, url }));
  await writeFile(join(dataDir, '.token'), 'of-the-dead');

  await expect(new ScreenControl({ dataDir, retries: 0 }).info()).rejects.toMatchObject(UNREACHABLE);
  const python = await pythonClient(dataDir, 'ScreenControl(retries=0)');
  await expect(python('sc.info()')).rejects.toMatchObject(UNREACHABLE);
  await expect(python('ScreenControl(api_key="key", retries=0).info()')).rejects.toMatchObject(UNREACHABLE);
  for (const command of ['status', 'pause', 'keys list']) {
    await runCommand([...command.split(' '), '--data-dir', dataDir], NO_DESKTOP);
  }
  expect(credentials).toEqual([]);
});

test("another address never gets the running server's token", async ({ server: { dataDir }, needs }) => {
  await needs('python3');
  const { url, credentials } = await stranger();
  await new ScreenControl({ dataDir, url }).info();
  await (await pythonClient(dataDir, `ScreenControl(url="${url}")`))('sc.info()');
  await runCommand(['pause', '--data-dir', dataDir], { ...NO_DESKTOP, SCREEN_CONTROL_URL: url });
  expect(new Set(credentials)).toEqual(new Set(['', 'its-own']));
});
