import { execFile } from 'node:child_process';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { pythonEnv, ROOT } from '../e2e/sdk/programs.js';
import { MAIN } from '../support/server.js';
import { withLongTimeouts } from '../support/steps.js';
import { test } from './support.js';

const run = promisify(execFile);

async function example(language: string): Promise<string> {
  return (await readFile(`${ROOT}docs/sandboxes.md`, 'utf8'))
    .split(`\`\`\`${language}\n`)[1]
    ?.split('```')[0] as string;
}

/** Ends an example's `launch` step, in any of its languages, so that a busy machine has time to show the text. */
const thenWaitFor = (label: string): string =>
  `,"timeout":45},{"do":"wait","condition":"text","label":"${label}","timeout":45}`;

test('a browser with its own sandbox, the clipboard and a routine from the desk work in it', async ({
  machine,
  needs,
}) => {
  await needs('chromium', 'gnome-keyring-daemon', 'curl');
  const box = await machine.create('work', '--no-network');
  await writeFile(join(box.home, 'form.html'), '<meta charset="utf-8"><title>Form</title><label>Name <input></label>');
  const act = (...steps: object[]) => box.api.post('/api/act', { steps: withLongTimeouts(steps) });

  await act({ do: 'launch', app: 'chromium', args: ['form.html'] }, { do: 'wait', condition: 'text', label: 'Name' });
  await box.api.post('/api/clipboard', { text: 'Zoë 東京' });
  await act({ do: 'click', label: 'Name' }, { do: 'key', keys: 'ctrl+v' });
  await expect.poll(async () => (await act({ do: 'read', label: 'Name' })).steps[0].value).toBe('Zoë 東京');
  // A renderer in Chromium's own sandbox is in a namespace of processes below the sandbox's.
  expect(
    await box.shell(
      `for p in $(grep -la 'type=rendere[r]' /proc/[0-9]*/cmdline); do grep NSpid $(dirname $p)/status; done`,
    ),
  ).toMatch(/NSpid:\t\d+\t\d+/);

  await mkdir(join(machine.dataDir, 'routines'));
  const routine = { version: 1, title: 'Terminal', steps: [{ do: 'type', text: 'echo {{word}} > word\n' }] };
  await writeFile(join(machine.dataDir, 'routines', 'note.json'), JSON.stringify(routine));
  expect(await machine.json('run', 'note', '--on', 'work', '--with', 'word=hello')).toMatchObject({ ok: true });
  await expect.poll(() => readFile(join(box.home, 'word'), 'utf8')).toBe('hello\n');

  expect((await readFile(`${ROOT}dist/web/page.js`)).equals(await box.api.get('/page.js'))).toBe(true);
  // The web page signs in by the first, and shows the second.
  expect(await (await fetch(`${box.info.url}/token`)).json()).toMatchObject({ token: box.api.token });
  const { clients } = await box.api.get('/api/mcp-config');
  const printed = await machine.run('mcp-config', clients[0].client, '--on', 'work');
  expect(printed.stdout.trim()).toBe(clients[0].text);
  expect(JSON.parse(clients[0].text).mcpServers['screen-control'].args).toEqual([
    MAIN,
    'mcp',
    '--data-dir',
    machine.dataDir,
    '--on',
    'work',
  ]);
});

test("the manual's shell example runs as printed, and the file manager shows the file", async ({
  machine,
  folder,
  needs,
}) => {
  await needs('pcmanfm', 'xdg-open');
  await writeFile(join(folder, 'orders.csv'), 'id\n1\n');
  const patient = (await example('sh')).replace('"}]', `"${thenWaitFor('orders.csv')}]`);
  const script = `screen-control() { "${process.execPath}" "${MAIN}" "$@"; }\n${patient}`;
  const { stdout } = await run('bash', ['-ec', script], { env: machine.env, cwd: folder });
  expect(stdout).toMatch(/via=accessibility.*cell "orders.csv"/s);
  expect(await readFile(join(folder, 'copy.csv'), 'utf8')).toBe('id\n1\n');
  expect(await machine.list()).toEqual([]);
});

test.for([
  { language: 'js', program: process.execPath, args: ['--input-type=module', '--eval'] },
  { language: 'python', program: 'python3', args: ['-c'] },
])(
  "the manual's $language example runs as printed",
  async ({ language, program, args }, { machine, folder, needs }) => {
    await needs('mousepad', 'python3');
    await writeFile(join(folder, 'notes.txt'), 'Buy milk');
    const code = (await example(language))
      .replace("from 'screen-control'", `from '${ROOT}dist/sdk/index.js'`)
      .replace(/\] ?}]/, `]${thenWaitFor('Buy milk')}]`);
    // The desk's address and token are not for a sandbox.
    const desk = { SCREEN_CONTROL_URL: 'http://127.0.0.1:1', SCREEN_CONTROL_TOKEN: 'of-the-desk' };
    const env = { ...machine.env, ...pythonEnv(machine.dataDir), ...desk };
    expect((await run(program, [...args, code], { env, cwd: folder })).stdout).toContain('Buy milk');
    expect(await machine.list()).toEqual([]);
  },
);
