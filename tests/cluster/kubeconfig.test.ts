/** Here and not among the unit tests, as it loads Kubernetes' client. */
import { writeFile } from 'node:fs/promises';
import { delimiter, join, relative } from 'node:path';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { readKubeconfig } from '../../src/sandbox/kube/kubeconfig.js';
import { loadLibrary } from '../../src/sandbox/kube/library.js';
import { removeFolder, temporaryFolder } from '../support/server.js';

const library = await loadLibrary();
const folder = await temporaryFolder();
afterAll(() => removeFolder(folder));
afterEach(() => vi.unstubAllEnvs());

async function file(name: string, text?: string): Promise<string> {
  const config = {
    'current-context': name,
    contexts: [{ name, context: { cluster: 'shared', user: name } }],
    clusters: [{ name: 'shared', cluster: { server: `https://${name}.invalid` } }],
  };
  await writeFile(join(folder, name), text ?? JSON.stringify(config));
  return join(folder, name);
}

test('of several files the first wins, and a missing one is skipped, as with kubectl', async () => {
  vi.stubEnv('KUBECONFIG', [join(folder, 'missing'), await file('staging'), await file('production')].join(delimiter));
  const config = readKubeconfig(library, undefined);
  expect([config.currentContext, config.getCurrentCluster()?.server]).toEqual(['staging', 'https://staging.invalid']);
  expect(readKubeconfig(library, 'production').currentContext).toBe('production');
  expect(() => readKubeconfig(library, 'prod')).toThrow(
    expect.objectContaining({ code: 'INVALID_ARGUMENT', remediation: expect.stringContaining('staging, production') }),
  );
});

test('a relative path is made whole for the keeper', async () => {
  const path = await file('near');
  vi.stubEnv('KUBECONFIG', relative('.', path));
  readKubeconfig(library, undefined);
  expect(process.env.KUBECONFIG).toBe(path);
});

test('with no file, no cluster is guessed', () => {
  vi.stubEnv('KUBECONFIG', join(folder, 'missing'));
  vi.stubEnv('KUBERNETES_SERVICE_HOST', undefined);
  expect(() => readKubeconfig(library, undefined)).toThrow('there is no kubeconfig');
});

test('a damaged file is named, and not quoted', async () => {
  vi.stubEnv('KUBECONFIG', await file('damaged', 'token: hunter2\n  users: ['));
  expect(() => readKubeconfig(library, undefined)).toThrow(/^(?!.*hunter2).*cannot read .*damaged/s);
});
