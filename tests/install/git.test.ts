import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { needs } from '../support/needs.js';
import { removeFolder, temporaryFolder } from '../support/server.js';
import { gitUrl, install, pack, ROOT } from './npm.js';
import { expectToRead, expectToServe } from './smoke.js';

// Users' folders have spaces and accents.
const scratch = await temporaryFolder();
const folder = (name: string): string => join(scratch, `José's ${name}`);
let repository: string;

beforeAll(async () => {
  repository = await gitUrl(join(scratch, 'repository'));
});
beforeEach((context) => needs(context, 'Xvfb', 'openbox', 'xterm', 'dbus-daemon', 'git'));
afterAll(() => removeFolder(scratch));

test('a git URL builds itself and serves when installed in a project', async () => {
  await expectToRead(await expectToServe(await install(folder('project from git'), [repository])));
});

test('a global install from git, which npm would leave broken, fails with advice that works', async () => {
  await expect(install(folder('prefix from git'), ['--global', repository])).rejects.toThrow('Run `npm pack URL`');
  const packed = await pack(scratch, ROOT);
  expect((await pack(folder('prefix from git'), repository)).files).toEqual(packed.files);
});
