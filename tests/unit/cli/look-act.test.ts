import { readdir, readFile } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { expect, test, vi } from 'vitest';
import { harmless } from '../../../src/cli/output.js';
import { showReply } from '../../../src/cli/show-reply.js';
import { serveInMemory } from '../served/fixtures.js';
import { runInProcess, shell } from './shell.js';

const TYPE = '{"do":"type","label":"Name","text":"Zoë","replace":true}';

test('a ref from look works in the next command, and a failure says how far it got', async () => {
  const { command, form } = await shell();
  const ref = /(e\d+) button "Submit"/.exec((await command('look', 'order')).stdout)?.[1];

  const { status, stdout } = await command(
    'act',
    `[${TYPE},{"do":"click","ref":"${ref}"},{"do":"click","label":"No"}]`,
  );

  expect(form.stored).toEqual(['Zoë']);
  expect(status).toBe(1);
  expect(stdout).toMatch(/^stopped at step 3 of 3: TARGET_NOT_FOUND\n1 type confirmed/);
});

test.for([
  ['one step', Buffer.from(TYPE)],
  ['a whole request', Buffer.from(`{"title":"order","steps":[${TYPE}]}`)],
  ['UTF-16', Buffer.from(`\uFEFF[${TYPE}]\r\n`, 'utf16le')],
  ['two byte-order marks', Buffer.from(`\uFEFF\uFEFF[\r\n${TYPE}\r\n]\r\n`)],
] as const)('standard input may hold %s', async ([, bytes]) => {
  const { command, desktop } = await shell();
  vi.spyOn(process, 'stdin', 'get').mockReturnValue(Readable.from([bytes]) as never);
  expect((await command('act')).status).toBe(0);
  expect(desktop.typed).toBe('Zoë');
});

test('steps that have lost their quotes are explained, also as JSON', async () => {
  const { status, stdout } = await (await shell()).command('act', '[{do:key}]', '--json');
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({ ok: false, remediation: expect.stringContaining('double quotes') });
});

test('text from the screen cannot command the terminal, and JSON keeps its meaning', () => {
  const text = 'a\u001b]52;c;x\u0007\u009b2J\r\u202e';
  expect(harmless(`${text}\n`)).toBe('a\\u001b]52;c;x\\u0007\\u009b2J\\u000d\\u202e\n');
  expect(JSON.parse(harmless(JSON.stringify(text)))).toBe(text);
});

test('a picture goes to a file, and only the latest are kept', async () => {
  const { path } = await shell();
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  const now = vi.spyOn(Date, 'now');
  for (let count = 10; count < 22; count++) {
    now.mockReturnValue(count);
    await showReply({ b64: btoa(`picture ${count}`) }, { dataDir: path('data'), json: true });
  }
  const printed = JSON.parse(String(write.mock.lastCall?.[0]));
  expect(printed).toEqual({ path: expect.stringMatching(/\.jpg$/) });
  expect(await readFile(printed.path, 'utf8')).toBe('picture 21');
  expect(await readdir(path('data/pictures'))).toHaveLength(10);
});

test('over HTTP, the commands have only the rights of the key in the environment', async ({ onTestFinished }) => {
  const { api, dataDir, desktop } = await serveInMemory();
  const { key } = await api.post('/api/keys', { action: 'create', access: 'view' });
  onTestFinished(() => void vi.unstubAllEnvs());
  const withKey = async (token: string, ...args: string[]) => {
    vi.stubEnv('SCREEN_CONTROL_TOKEN', token).stubEnv('SCREEN_CONTROL_URL', undefined);
    return JSON.parse((await runInProcess([...args, '--json', '--data-dir', dataDir])).stdout);
  };
  const press = ['act', '{"do":"key","keys":"a"}'];

  expect(await withKey(key, 'look', '--max-elements', '0')).toMatchObject({ window: { hwnd: 1 } });
  expect(await withKey(key, ...press)).toMatchObject({ code: 'FORBIDDEN', sent_input: false });
  expect(await withKey('wrong', ...press)).toMatchObject({ code: 'UNAUTHORIZED', sent_input: false });
  expect(await withKey(' ', ...press)).toMatchObject({ code: 'INVALID_ARGUMENT' });
  expect(desktop.events).toEqual([]);
});
