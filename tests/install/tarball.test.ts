import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { refusal } from '../support/api.js';
import { needs } from '../support/needs.js';
import { removeFolder, temporaryFolder } from '../support/server.js';
import { install, nodeProgram, pack, ROOT, run } from './npm.js';
import { expectToRead, expectToServe } from './smoke.js';

/** Its last three lines are mistakes. */
const CONSUMER = `import { ActError, type Reply, ScreenControl, type Step } from 'screen-control';

const desktop = new ScreenControl();
const steps: Step[] = [{ do: 'click', label: 'Save' }];
const seen: Reply<'look'> = await desktop.look();
export const role: string | undefined = seen.elements[0]?.role;
export const jpeg: Uint8Array = (await desktop.screenshot({ region: [0, 0, 9, 9] })).bytes;
await desktop.act({ steps }).catch((error: unknown) => error instanceof ActError && error.steps[0]?.outcome);
await desktop.pause();

await desktop.move({ x: 1 });
await desktop.call('createKey', { access: 'root' });
seen.absent;
`;

// Users' folders have spaces and accents.
const scratch = await temporaryFolder();
const folder = (name: string): string => join(scratch, `José's ${name}`);
let packed: Awaited<ReturnType<typeof pack>>;

beforeAll(async () => {
  packed = await pack(scratch, ROOT);
});
beforeEach((context) => needs(context, 'Xvfb', 'openbox', 'xterm', 'dbus-daemon'));
afterAll(() => removeFolder(scratch));

test('the tarball holds the product and its manual, and nothing else', () => {
  const expected =
    /^(dist|models|docs|skills|clients\/python|deploy\/helm)\/|^(LICENSE|CHANGELOG\.md|README\.md|package\.json|server\.json)$/;
  const litter = /(^|\/)(\.|__pycache__)|\.(map|tgz)$/;
  expect(packed.files.filter((path) => !expected.test(path) || litter.test(path))).toEqual([]);
  expect(packed.files).toContain('clients/python/screen_control/py.typed');
  expect(packed.files).toContain('skills/screen-control/SKILL.md');
  expect(packed.files).toContain('deploy/helm/screen-control/templates/_pod.tpl');
});

describe('the tarball, installed in a project by the oldest Node, whose engine every package must accept', () => {
  const project = folder('project');
  let command: string;

  beforeAll(async () => {
    command = await install(project, ['--engine-strict', packed.tarball], await nodeProgram('20.19.0'));
  });

  test.for(['20.19.0', '22', 'latest'])('serves on Node %s', async (range) => {
    const node = await nodeProgram(range);
    await expectToRead(await expectToServe(command, node));
    const code = 'import("screen-control").then(({ ScreenControl }) => console.log(ScreenControl.name))';
    expect(await run(project, [node, '--eval', code])).toBe('ScreenControl\n');
  });

  test("has no install script but koffi's, which looks for its prebuilt binary and downloads nothing", async () => {
    const { packages } = JSON.parse(await readFile(join(project, 'package-lock.json'), 'utf8'));
    expect(Object.keys(packages).filter((path) => packages[path].hasInstallScript)).toEqual(['node_modules/koffi']);
  });

  test("has types that need no one else's, and that catch mistakes", async () => {
    await writeFile(join(project, 'consumer.ts'), CONSUMER);
    const tsc = [process.execPath, join(ROOT, 'node_modules/typescript/bin/tsc'), '--strict', '--module', 'nodenext'];
    const report = await run(project, [...tsc, '--noEmit', '--pretty', 'false', 'consumer.ts']).catch(String);
    expect(report.match(/^.+\(\d+(?=,\d+\): error)/gm), report).toEqual(
      [11, 12, 13].map((line) => `consumer.ts(${line}`),
    );
  });
});

test('the tarball serves when installed globally', async () => {
  await expectToRead(await expectToServe(await install(folder('prefix'), ['--global', packed.tarball])));
});

test('without optional packages, OCR says what to do and the rest serves', async () => {
  const api = await expectToServe(await install(folder('lean project'), ['--omit=optional', packed.tarball]));
  const remediation = expect.stringContaining('--omit=optional');
  expect(await api.tryPost('/api/ocr')).toMatchObject(refusal(503, 'OCR_UNAVAILABLE', { remediation }));
});
