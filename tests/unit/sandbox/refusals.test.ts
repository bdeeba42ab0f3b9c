import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { Command } from 'commander';
import { describe, expect, test } from 'vitest';
import { withKubeFlag } from '../../../src/cli/options.js';
import { parseTtl } from '../../../src/cli/sandbox/commands.js';
import { notRunningError } from '../../../src/client/find-server.js';
import { sandboxFolder } from '../../../src/sandbox/folder.js';
import { LocalSandboxes } from '../../../src/sandbox/local/index.js';
import { isolationFix } from '../../../src/sandbox/local/requirements.js';
import { checkShare, recheckShare } from '../../../src/sandbox/local/shares.js';
import { Sandbox } from '../../../src/sdk/sandbox.js';
import { scratchFolder } from '../access/saved.js';

test.for(['', '..', 'a/b', 'Job', '-a', 'a b', 'a\n', 'a'.repeat(41)])('%j names no sandbox', (name) => {
  expect(() => sandboxFolder('data', name)).toThrow('cannot name a sandbox');
});

test.for([
  [['--kube', 'job'], true, 'job'],
  [['job', '--kube'], true, 'job'],
  [['--kube=staging', 'job'], 'staging', 'job'],
  [['--', '--kube'], undefined, '--kube'],
] as const)('%j has the context %s and the name %s', ([args, kube, name]) => {
  const program = new Command().exitOverride();
  const create = withKubeFlag(program.command('create <name>'));
  program.parse(['create', ...args], { from: 'user' });
  expect([create.opts().kube, create.args]).toEqual([kube, [name]]);
});

test('a misspelt option is refused, as it may have been meant to shut something off', async () => {
  const options = { dataDir: scratchFolder(), noNetwork: true };
  await expect(Sandbox.create(options)).rejects.toThrow('noNetwork');
});

test("a client of a sandbox that has ended is not told to start the desk's server", () => {
  expect(notRunningError(sandboxFolder('data', 'job'))).toMatchObject({
    message: 'The sandbox job is not running.',
    remediation: expect.stringContaining('sandbox list'),
  });
});

test('a time needs its unit', () => {
  expect(['90s', '1h30m', '0.5H', '7d'].map(parseTtl)).toEqual([90, 5400, 1800, 604_800]);
  for (const text of ['', '2', '0s', '-1h', '2h5', '1 h', '400d']) expect(() => parseTtl(text), text).toThrow('unit');
});

describe.skipIf(process.platform !== 'linux')('on Linux', () => {
  test('a folder that would give away a token or the screen is not shared, by any name', () => {
    const root = scratchFolder();
    const [data, work] = [join(root, 'data'), join(root, 'work')];
    for (const folder of [join(data, 'sandboxes'), work]) mkdirSync(folder, { recursive: true });
    symlinkSync(data, join(work, 'link'));
    for (const path of [
      root,
      data,
      join(data, 'sandboxes'),
      join(work, 'link'),
      homedir(),
      '/',
      '/tmp',
      '/run',
      '/etc',
      join(root, 'typo'),
      '',
    ])
      expect(() => checkShare(path, data), path).toThrow('--share');
    expect(checkShare(`${work}/`, data)).toBe(work);
    symlinkSync(work, join(root, 'swapped'));
    expect(() => recheckShare(join(root, 'swapped'), data)).toThrow('has become a link');
    expect(() => recheckShare(join(root, 'gone'), data)).toThrow(/shared folder .* does not exist/);
  });

  test.for([
    [
      'kernel/apparmor_restrict_unprivileged_userns',
      '1',
      'profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }',
    ],
    ['kernel/unprivileged_userns_clone', '0', 'kernel.unprivileged_userns_clone=1'],
    ['user/max_user_namespaces', '0', 'user.max_user_namespaces='],
  ])('with %s at %s, the fix is given', async ([name = '', value, fix]) => {
    const settings = scratchFolder();
    mkdirSync(dirname(join(settings, name)));
    writeFileSync(join(settings, name), `${value}\n`);
    expect(await isolationFix('/usr/bin/bwrap', settings)).toContain(fix);
  });

  test('a sandbox whose record is damaged is listed, and can be removed', async () => {
    const data = scratchFolder();
    mkdirSync(sandboxFolder(data, 'one'), { recursive: true });
    writeFileSync(join(sandboxFolder(data, 'one'), 'sandbox.json'), '{"vers');
    const sandboxes = new LocalSandboxes(data);
    expect(await sandboxes.list()).toMatchObject([
      { state: 'crashed', reason: expect.stringContaining('sandbox.json') },
    ]);
    await sandboxes.remove('one');
    expect(await sandboxes.list()).toEqual([]);
  });
});
