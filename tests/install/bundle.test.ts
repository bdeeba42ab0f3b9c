import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { getMcpConfigForManifest, type McpbUserConfigValues } from '@anthropic-ai/mcpb';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { test } from '../support/fixtures.js';
import { textOf } from '../support/mcp.js';
import { isRunning } from '../support/processes.js';
import { apiOf, ISOLATION, readRuntime, removeFolder, temporaryFolder } from '../support/server.js';
import { until } from '../support/wait.js';
import { ROOT, run } from './npm.js';
import { expectToRead } from './smoke.js';

const AS_ELECTRON = ['--require', fileURLToPath(new URL('electron.cjs', import.meta.url))];
const mcpb = (...args: string[]) => run(ROOT, [join(ROOT, 'node_modules/.bin/mcpb'), ...args]);

const scratch = await temporaryFolder();
const extensionPath = join(scratch, "José's Claude Extensions");

beforeAll(async () => {
  const file = await run(ROOT, ['npm', 'run', '--silent', 'bundle', '--', '--out', scratch]);
  await mcpb('unpack', file.trim(), extensionPath);
  await mcpb('validate', join(extensionPath, 'manifest.json'));
});
afterAll(() => removeFolder(scratch));

/** Starts the manifest's own command, as the official library fills it in. */
async function connect(userConfig: McpbUserConfigValues, variables: NodeJS.ProcessEnv): Promise<Client> {
  const manifest = JSON.parse(await readFile(join(extensionPath, 'manifest.json'), 'utf8'));
  const host = { systemDirs: {}, pathSeparator: '/' };
  const config = await getMcpConfigForManifest({ manifest, extensionPath, userConfig, ...host });
  const { command = '', args = [] } = config ?? {};
  const env = { ...variables, ...ISOLATION, ...config?.env, PATH: `${dirname(process.execPath)}:/usr/bin:/bin` };
  const client = new Client({ name: 'screen-control-tests', version: '1' });
  onTestFinished(() => client.close());
  await client.connect(
    new StdioClientTransport({ command, args: [...AS_ELECTRON, ...args], env, cwd: '/', stderr: 'ignore' }),
  );
  return client;
}

test('the unpacked bundle serves look, with its native modules, until its client goes', async ({
  desktop,
  dataDir,
}) => {
  await desktop.receiver({ title: 'Seen from the bundle' });
  const client = await connect({}, { ...desktop.env, SCREEN_CONTROL_DATA_DIR: dataDir, ELECTRON_RUN_AS_NODE: '1' });
  expect((await client.listTools()).tools).toHaveLength(19);
  const { content } = await client.callTool({ name: 'look', arguments: { title: 'bundle', image: true } });
  expect(content).toMatchObject([{ text: expect.stringContaining('"Seen from the bundle"') }, { type: 'image' }]);
  await expectToRead(await apiOf(dataDir));

  const pid = (await readRuntime(dataDir))?.pid as number;
  const loaded = (await readFile(`/proc/${pid}/maps`, 'utf8')).match(/\/.*\.node$/gm) ?? [];
  expect(loaded).toContainEqual(expect.stringContaining('/sharp-linux-'));
  expect(loaded.filter((path) => !path.startsWith(extensionPath))).toEqual([]);
  expect(await readFile(`/proc/${pid}/environ`, 'utf8')).not.toContain('ELECTRON_');
  await client.close();
  await until('the server to end', () => !isRunning(pid));
});

test('without a Node that fits, look tells what to do', async () => {
  const client = await connect({ node: join(scratch, 'node') }, {});
  const result = await client.callTool({ name: 'look', arguments: {} });
  expect(result.isError).toBe(true);
  expect(textOf(result)).toMatch(/needs Node\.js 20\.19 or later .*node does not exist\. Install it/);
});
