/** What can be known of the image without building it. `npm run test:image` does the rest. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { NAMED_SANDBOX_PACKAGES } from '../../../scripts/lib/install.mjs';
import { NO_DESKTOP, removeFolder, runCommand, temporaryFolder } from '../../support/server.js';

const TEXT = readFileSync(new URL('../../../Containerfile', import.meta.url), 'utf8').replace(/\\\r?\n/g, '');
const wordsOf = (instruction: string): string[] =>
  JSON.parse(new RegExp(`^${instruction} (.*)`, 'm').exec(TEXT)?.[1] ?? '');

test("the server accepts the entry point's arguments", async () => {
  const folder = await temporaryFolder();
  onTestFinished(() => removeFolder(folder));
  const words = [...wordsOf('ENTRYPOINT'), ...wordsOf('CMD')];
  const args = words.slice(words.indexOf('screen-control') + 1);
  // It reads this file once all arguments have passed, and before it starts anything.
  const missing = join(folder, 'missing');
  const { status, stderr } = await runCommand([...args, '--data-dir', folder, '--token-file', missing], NO_DESKTOP);
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining(missing) });
});

test('the image has the packages of a named sandbox, apart from those that wall it in', () => {
  const installed = /apt-get install (.*?)&&/.exec(TEXT)?.[1]?.split(/\s+/) ?? [];
  expect(NAMED_SANDBOX_PACKAGES.filter((name) => !installed.includes(name))).toEqual(['bubblewrap', 'slirp4netns']);
});
