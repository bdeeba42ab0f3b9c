import { cp, mkdir, readdir, symlink } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { refusal } from '../support/api.js';
import { forThisTest, test } from '../support/fixtures.js';
import { connectMcp } from '../support/mcp.js';
import { MAIN, startServer } from '../support/server.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** An installation in `folder` as `npm install` leaves it when these packages fail. Gives its program. */
async function installWithout(folder: string, ...missing: string[]): Promise<string> {
  for (const path of ['dist', 'package.json']) await cp(join(ROOT, path), join(folder, path), { recursive: true });
  await mkdir(join(folder, 'node_modules'));
  for (const name of await readdir(join(ROOT, 'node_modules'))) {
    if (!missing.includes(name)) await symlink(join(ROOT, 'node_modules', name), join(folder, 'node_modules', name));
  }
  return join(folder, relative(ROOT, MAIN));
}

test('without the optional packages OCR is 503 with a hint, and the rest works', async ({ desktop, folder }) => {
  const main = await installWithout(folder, 'onnxruntime-node', '@gutenye');
  const { api } = await forThisTest(startServer({ env: desktop.env, main }));
  expect(await api.get('/api/info')).toMatchObject({ ocr_available: false });
  const hint = { remediation: expect.stringMatching(/install/i) };
  expect(await api.tryPost('/api/ocr')).toMatchObject(refusal(503, 'OCR_UNAVAILABLE', hint));
  await api.get('/api/screenshot');
});

test('when no native addon loads, tools are listed, and typing and pictures still work', async ({
  desktop,
  receiver,
  dataDir,
}) => {
  const mcp = await forThisTest(connectMcp({ env: { ...desktop.env, NODE_OPTIONS: '--no-addons' }, dataDir }));
  expect((await mcp.tools()).length).toBeGreaterThanOrEqual(16);
  await mcp.json('keyboard', { action: 'type', text: 'still here' });
  await expect.poll(() => receiver.text).toBe('still here');
  expect((await mcp.call('screenshot')).content[0]).toMatchObject({ type: 'image' });
});

test('when the image library does not load, a picture says why not', async ({ desktop, folder }) => {
  const { api } = await forThisTest(startServer({ env: desktop.env, main: await installWithout(folder, 'sharp') }));
  const why = { error: expect.stringMatching(/sharp/) };
  expect(await api.tryGet('/api/screenshot')).toMatchObject(refusal(501, 'BACKEND_UNAVAILABLE', why));
  await api.get('/api/windows');
});
