import { mkdir, symlink, writeFile } from 'node:fs/promises';
import { test as base, expect } from 'vitest';
import { ignore } from '../../src/util/async.js';
import { refusal } from '../support/api.js';
import { forThisTest } from '../support/fixtures.js';
import { withLongTimeouts } from '../support/steps.js';
import { Unpacked } from './unpacked.js';

const HOME = '/home/sandbox';
const TOKEN = 'a-token-from-the-secret-of-the-pod';
const TEXT = 'Grüße, 世界';
const PAGE = `<!doctype html><meta charset="utf-8"><title>Form</title>
  <label>Name <input></label><button onclick="document.title = 'Sent ' + document.querySelector('input').value">Send</button>`;

async function prepare(outside: (path: string) => string): Promise<void> {
  await writeFile(outside(`${HOME}/form.html`), PAGE);
  // As a Secret is mounted: behind a link, and root's, for the pod's group to read.
  await mkdir(outside('/tmp/..data'));
  await writeFile(outside('/tmp/..data/token'), TOKEN, { mode: 0o440 });
  await symlink('..data/token', outside('/tmp/token'));
}

const act = ({ api }: Unpacked, ...steps: object[]) => api.post('/api/act', { steps: withLongTimeouts(steps) });

/** Fills in a page, and gives whether Chromium's renderers had process namespaces of their own. */
async function useBrowser(image: Unpacked): Promise<boolean> {
  await image.api.post('/api/launch', { file: `${HOME}/form.html` });
  await image.api.window('Form');
  await act(
    image,
    { do: 'focus', title: 'Form' },
    { do: 'type', label: 'Name', text: TEXT },
    { do: 'click', label: 'Send' },
  );
  const { pid } = await image.api.window(`Sent ${TEXT}`);
  const numbers = await image.exec('sh', '-c', 'grep --no-messages --no-filename NSpid /proc/[0-9]*/status; true');
  expect(numbers).toContain(`\t${pid}\n`);
  return /\t\d+\t\d+/.test(numbers);
}

/** As the chart starts it. */
const test = base.extend<{ $file: { pod: Unpacked } }>({
  pod: [
    // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      const args = ['--sandbox=1280x800', '--sandbox-name', 'test', '--token-file', '/tmp/token'];
      const pod = await Unpacked.run({ args, prepare, userNamespaces: false });
      await use(pod);
      await pod.close();
    },
    { scope: 'file' },
  ],
});

test('it takes the given size and token, gives no token away, and lacks nothing', async ({ pod }) => {
  expect(pod.api.token).toBe(TOKEN);
  expect((await pod.exec('screen-control', 'token')).trim()).toBe(TOKEN);
  expect(await pod.api.get('/api/info')).toMatchObject({ width: 1280, height: 800, sandbox: true });
  expect((await pod.api.get('/api/capabilities')).limits).toEqual({});
  expect(await pod.api.tryGet('/token')).toMatchObject(refusal(403, 'FORBIDDEN'));
  expect(String(await pod.api.get('/metrics'))).toContain('screen_control_paused 0');
  expect(await pod.exec('find', '/opt/screen-control/node_modules', '-path', '*/@kubernetes/*')).toBe('');
});

test('the terminal runs as the user of the image, who cannot write to the system', async ({ pod }) => {
  const command = 'touch /etc/x 2>&1 | tee result; echo $(id -un) $(id -u) $HOME | tee -a result\n';
  await act(pod, { do: 'focus', title: (await pod.api.windows()).at(-1)?.title }, { do: 'type', text: command });
  await expect.poll(() => pod.read(`${HOME}/result`)).toMatch(/Read-only file system\nsandbox 1000 \/home\/sandbox\n/);
  await expect.poll(async () => (await pod.api.post('/api/ocr')).text).toContain('Read-only file system');
});

test('the editor pastes the clipboard, saves, and copies back', async ({ pod }) => {
  await pod.api.post('/api/clipboard', { text: TEXT });
  await pod.api.post('/api/launch', { app: 'Mousepad', args: [`${HOME}/note.txt`] });
  await pod.api.window('note.txt');
  const menu = (...path: string[]) => ({ do: 'menu', path });
  await act(
    pod,
    { do: 'focus', title: 'note.txt' },
    menu('Edit', 'Paste'),
    { do: 'type', text: '!' },
    menu('File', 'Save'),
  );
  await expect.poll(() => pod.read(`${HOME}/note.txt`)).toBe(`${TEXT}!`);
  await act(pod, menu('Edit', 'Select All'), menu('Edit', 'Copy'));
  await expect.poll(async () => (await pod.api.get('/api/clipboard')).text).toBe(`${TEXT}!`);
});

test('a folder opens in the file manager, whose menus can be read', async ({ pod }) => {
  await pod.api.post('/api/launch', { file: '/usr/share' });
  const { hwnd, process } = await pod.api.window('share');
  expect(process).toBe('pcmanfm');
  await expect.poll(async () => (await pod.api.post('/api/look', { hwnd })).text).toMatch(/menu.*Bookmarks/);
});

test('without user namespaces the browser works, without its own sandbox', async ({ pod }) => {
  expect(await useBrowser(pod)).toBe(false);
});

test('what a program leaves behind is reaped, and SIGTERM ends it all in good order', async ({ pod }) => {
  const orphan = (await pod.exec('sh', '-c', 'true & echo $!')).trim();
  await expect.poll(() => pod.exec('ls', '/proc')).not.toMatch(new RegExp(`^${orphan}$`, 'm'));
  process.kill(pod.pid, 'SIGTERM');
  expect(await pod.exited).toEqual([0, null]);
  expect(await pod.read('/var/lib/screen-control/runtime.json')).toBeUndefined();
});

test('with its own arguments and user namespaces, the browser keeps its sandbox', async () => {
  const image = await forThisTest(Unpacked.run({ prepare, userNamespaces: true }));
  expect(await useBrowser(image)).toBe(true);
});

async function runAndSignal(program: string, signal: string): Promise<Unpacked> {
  const image = await forThisTest(Unpacked.run({ userNamespaces: false }));
  const [, pid = ''] = /(\d+)/.exec(await image.exec('sh', '-c', `grep -lsx ${program} /proc/[0-9]*/comm; true`)) ?? [];
  // The command ends with the container, perhaps before it has returned.
  await image.exec('sh', '-c', 'kill -s "$1" "$2"', 'sh', signal, pid).catch(ignore);
  return image;
}

test('it ends with a failure when its screen dies', async () => {
  const image = await runAndSignal('Xvfb', 'KILL');
  expect(await image.exited).toEqual([1, null]);
});

test.each([
  ['its window manager dies', 'openbox', 'KILL'],
  ['its screen hangs', 'Xvfb', 'STOP'],
])('it turns unhealthy when %s', async (_what, program, signal) => {
  const image = await runAndSignal(program, signal);
  await expect.poll(() => image.isHealthy()).toBe(false);
  expect(await image.api.tryGet('/health')).toMatchObject(refusal(503, 'BACKEND_UNAVAILABLE'));
});
