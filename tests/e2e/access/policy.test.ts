import { spawn } from 'node:child_process';
import { symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import sharp from 'sharp';
import { expect, onTestFinished } from 'vitest';
import { type Api, refusal } from '../../support/api.js';
import type { Desktop } from '../../support/desktop.js';
import { test as base, MIDDLE } from '../../support/fixtures.js';
import { Picture, RECEIVER_CORNERS } from '../../support/picture.js';
import { removeFolder, startServer, type TestServer, temporaryFolder } from '../../support/server.js';
import { endProcess, lengthenUntilInTime, until } from '../../support/wait.js';

const PRIVATE = refusal(403, 'PRIVATE_WINDOW');
const IN_SECRET = { x: 150, y: 150 };
const POLICY = `\uFEFF{
  // As typed in Notepad.
  "Private_Windows": [{ "title": "my bank" }, { "process": "xterm" }],
  "allow_keys": ["delete"], "block_keys": ["ctrl+w"],
  "protected_processes": ["sleep"], "launch_allow": ["true"], "yield": false,
}`.replaceAll('\n', '\r\n');

/** `api` is a server with no policy, on the same desktop: it shows what there is to hide. */
const test = base.extend<{ $file: { guarded: Api } }>({
  guarded: [
    async ({ sharedDesktop }, use) => {
      const dataDir = await temporaryFolder();
      await writeFile(join(dataDir, 'policy.json'), POLICY, 'utf16le');
      const server = await startServer({ env: sharedDesktop.env, dataDir });
      await use(server.api);
      await server.close();
      await removeFolder(dataDir);
    },
    { scope: 'file' },
  ],
});

async function usePolicy({ dataDir }: TestServer, policy: object): Promise<void> {
  const path = join(dataDir, 'policy.json');
  onTestFinished(() => writeFile(path, '{}'));
  await writeFile(path, JSON.stringify(policy));
}

async function openSecret({ env }: Desktop) {
  const script = fileURLToPath(new URL('secret.py', import.meta.url));
  const child = spawn('/usr/bin/python3', [script], { env: { ...env, NO_AT_BRIDGE: '1' } });
  onTestFinished(() => endProcess(child, 'SIGKILL'));
  let said = '';
  child.stdout.setEncoding('utf8').on('data', (text) => {
    said += text;
  });
  const hear = (line: string) => until(line, () => said.includes(line));
  await hear('shown My Bank');
  await hear('focused My Bank');
  return { hear, said: () => said, tell: (word: string) => child.stdin.write(`${word}\n`) };
}

async function magentaIn(picture: Buffer): Promise<number> {
  const rgb = await sharp(picture).removeAlpha().raw().toBuffer();
  let count = 0;
  for (let at = 0; at < rgb.length; at += 3) {
    if (rgb.readUInt8(at) > 180 && rgb.readUInt8(at + 1) < 80 && rgb.readUInt8(at + 2) > 180) count++;
  }
  return count;
}

async function firstFrame(api: Api): Promise<Buffer> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of await api.open('GET', '/api/stream')) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.includes('\r\n--frame')) break;
  }
  return bytes.subarray(bytes.indexOf('\r\n\r\n') + 4, bytes.indexOf('\r\n--frame'));
}

test('a private window, its dialog and its popup are in no picture, text or list', async ({
  guarded,
  api,
  desktop,
  receiver,
}) => {
  const secret = await openSecret(desktop);
  secret.tell('dialog');
  await secret.hear('shown Confirm');
  secret.tell('popup');
  await secret.hear('shown Menu');
  await expect.poll(async () => magentaIn(await api.get('/api/screenshot'))).toBeGreaterThan(150_000);

  const shot = await guarded.get('/api/screenshot');
  const others = [await firstFrame(guarded), await guarded.get('/api/vision/frame?region=100,100,400,600&scale=2')];
  for (const picture of [shot, ...others]) expect(await magentaIn(picture)).toBe(0);
  expect((await Picture.decode(shot)).findReceiver()).toBeDefined();
  for (const { text } of [await guarded.post('/api/ocr'), await guarded.post('/api/look', { screen: true })]) {
    expect(text).toContain('Hello World');
    expect(text).not.toMatch(/Balance|Bank|Confirm/);
  }
  expect((await guarded.windows()).map(({ title }) => title)).toEqual([receiver.title]);
  expect((await guarded.tryGet('/api/window/wait?title=bank&timeout=0')).status).toBe(408);

  expect(await guarded.tryPost('/api/mouse', { action: 'click', x: 200, y: 640 })).toMatchObject(PRIVATE);

  const { hwnd } = await api.window('Confirm');
  await guarded.post('/api/vision/diff', { region: [950, 580, 200, 100], grab: 'gray' });
  await api.post('/api/window', { action: 'move', hwnd, x: 930, y: 530 });
  expect(await guarded.post('/api/vision/diff', { region: [950, 580, 200, 100] })).toMatchObject({ changed: false });
});

test('it stays hidden while it moves', async ({ guarded, api, desktop }) => {
  const secret = await openSecret(desktop);
  secret.tell('roam');
  const places = new Set<string>();
  for (let count = 0; count < 25 || places.size < 3; count++) {
    expect(await magentaIn(await guarded.get('/api/screenshot?scale=0.25'))).toBe(0);
    places.add(String((await api.window('My Bank')).rect));
  }
});

test('it takes no input or request, and a window above it can be seen and used', async ({
  guarded,
  api,
  desktop,
  receiver,
}) => {
  const secret = await openSecret(desktop);
  const [{ hwnd, pid }, above] = [await api.window('My Bank'), await api.window('Receiver')];
  await api.post('/api/mouse', IN_SECRET);
  const reads = ['window/capture', 'window/children', 'window/input-mode', 'stream'];
  for (const path of reads) expect(await guarded.tryGet(`/api/${path}?hwnd=${hwnd}`), path).toMatchObject(PRIVATE);
  const requests: [string, object][] = [
    ...['focus', 'minimize', 'close', 'kill'].map((action): [string, object] => ['window', { action, hwnd, pid }]),
    ['window/post', { action: 'type', hwnd, text: 'x', mode: 'background' }],
    ['key', { key: 'a' }],
    ['key', { action: 'type', text: 'x' }],
    ['key', { action: 'type', text: 'x', method: 'paste' }],
    ['mouse', { action: 'click' }],
    ['mouse', { action: 'scroll', clicks: 1 }],
    ['mouse', { action: 'click', ...IN_SECRET }],
    ['mouse', { action: 'click', x: 150, y: 68 }],
    ['mouse', { action: 'drag', x1: MIDDLE.x, y1: MIDDLE.y, ...IN_SECRET }],
    ['game', { action: 'start' }],
    ['look', { hwnd }],
    ['act', { steps: [{ do: 'type', text: 'x' }], reply: 'none' }],
    ['act', { steps: [{ do: 'click', frame: 'screen', ...IN_SECRET }], reply: 'none' }],
  ];
  for (const [path, body] of requests) {
    expect(await guarded.tryPost(`/api/${path}`, body), JSON.stringify(body)).toMatchObject(PRIVATE);
  }
  const mismatch = await guarded.tryPost('/api/key', { key: 'a', expect_hwnd: above.hwnd });
  expect(mismatch).toMatchObject(refusal(409, 'FOCUS_MISMATCH', { error: expect.not.stringContaining('Bank') }));
  expect((await receiver.settle()).input).toEqual([]);

  await guarded.post('/api/window', { action: 'move', hwnd: above.hwnd, x: 100, y: 100 });
  await guarded.post('/api/window', { action: 'focus', hwnd: above.hwnd });
  await guarded.post('/api/mouse', { action: 'click', ...IN_SECRET });
  await expect.poll(() => receiver.input).toEqual(['down mouse:left', 'up mouse:left']);
  const inside = { x: 110, y: 140, width: 380, height: 270 };
  const corners = async () => (await Picture.decode(await guarded.get('/api/screenshot'))).corners(inside);
  await expect.poll(corners).toEqual(RECEIVER_CORNERS);
  expect(secret.said()).not.toContain('input');
});

test('typing stops when it takes the focus, and a held key is still let go', async ({
  guarded,
  api,
  desktop,
  receiver,
}) => {
  const secret = await openSecret(desktop);
  await guarded.post('/api/window', { action: 'focus', hwnd: (await api.window('Receiver')).hwnd });
  await guarded.post('/api/mouse', { action: 'down', button: 'middle', ...MIDDLE });
  const typing = guarded.tryPost('/api/key', { action: 'type', text: 'x'.repeat(1000), interval: 0.05 });
  await until('some text', () => receiver.text.length > 0);
  secret.tell('present');
  const reply = await typing;
  expect(reply.body.code).toMatch(/^(FOCUS_MISMATCH|PRIVATE_WINDOW)$/);
  // One character may be on its way as the focus moves.
  expect(reply.body.sent - (await receiver.settle()).text.length).toBeLessThanOrEqual(1);
  await guarded.post('/api/mouse', { action: 'up', button: 'middle' });
  await expect.poll(() => receiver.input).toContain('up mouse:middle');
});

test('a drag whose end it comes to cover is let go where it began', async ({
  guarded,
  api,
  server,
  desktop,
  receiver,
}) => {
  // To one server, the other's button is a person's.
  await usePolicy(server, { yield: false });
  const secret = await openSecret(desktop);
  const { hwnd } = await api.window('My Bank');
  const reply = await lengthenUntilInTime(async (duration, msLeft) => {
    await api.post('/api/window', { action: 'move', hwnd, x: 40, y: 60 });
    (await receiver.settle()).clear();
    const drag = { action: 'drag', x1: MIDDLE.x, y1: MIDDLE.y, x: 1100, y: 650, duration };
    const dragging = guarded.tryPost('/api/mouse', drag);
    await until('the press', () => receiver.input.length > 0);
    await api.post('/api/window', { action: 'move', hwnd, x: 950, y: 550 });
    const cameInTime = msLeft() > 0;
    const ended = await dragging;
    return cameInTime && ended;
  });
  expect(reply).toMatchObject(PRIVATE);
  const [down, up] = (await receiver.settle()).of('button');
  expect(up).toMatchObject({ down: false, x: down?.x, y: down?.y });
  expect(secret.said()).not.toContain('input');
});

test('a program is private also when it was started by a link of another name', async ({ guarded, api, desktop }) => {
  const link = join(desktop.home, 'x-terminal');
  await symlink((await desktop.run('which', ['xterm'])).trim(), link);
  desktop.launch(link, ['-title', 'Linked', '-e', 'cat']);
  const { pid, process } = await api.window('Linked');
  expect(process).toBe('x-terminal');
  expect((await guarded.windows()).map(({ title }) => title)).not.toContain('Linked');
  const killing = await guarded.tryPost('/api/window', { action: 'kill', pid });
  expect(killing).toMatchObject(refusal(403, 'PROCESS_PROTECTED'));
});

test('with no policy, a window is hidden once it shows our page, and its program is not killed for a sister window', async ({
  api,
  desktop,
}) => {
  const secret = await openSecret(desktop);
  // It also takes off the title bar, so that nothing is drawn when the title changes.
  secret.tell('sister');
  const { hwnd, pid } = await api.window('Notes');
  const shows = async () => (await magentaIn(await api.get('/api/screenshot?region=60,100,200,100'))) > 0;
  await expect.poll(shows).toBe(true);
  secret.tell('page');
  await expect.poll(async () => (await api.windows()).map(({ title }) => title)).toEqual(['Notes']);
  expect(await shows()).toBe(false);
  expect(await api.tryPost('/api/mouse', { action: 'click', ...IN_SECRET })).toMatchObject(PRIVATE);
  expect(await api.tryPost('/api/window', { action: 'kill', hwnd, pid })).toMatchObject(
    refusal(403, 'PROCESS_PROTECTED'),
  );
  secret.tell('dialog');
  await secret.hear('shown Confirm');
  expect(secret.said()).not.toContain('input');
});

test('only_windows leaves one program, from the request after it is saved', async ({
  api,
  server,
  desktop,
  receiver,
}) => {
  const secret = await openSecret(desktop);
  await usePolicy(server, { only_windows: { title: receiver.title } });
  const shot = await api.get('/api/screenshot');
  expect(await magentaIn(shot)).toBe(0);
  expect((await Picture.decode(shot)).findReceiver()).toBeDefined();
  expect(await api.tryPost('/api/key', { key: 'a' })).toMatchObject(PRIVATE);
  for (const point of [IN_SECRET, { x: 1200, y: 750 }]) {
    expect(await api.tryPost('/api/mouse', { action: 'click', ...point })).toMatchObject(PRIVATE);
  }
  await api.post('/api/act', { title: receiver.title, steps: [{ do: 'key', keys: 'b' }], reply: 'none' });
  await expect.poll(() => receiver.text).toBe('b');
  expect(secret.said()).not.toContain('input');
});

test('the other settings hold too', async ({ guarded, desktop, receiver }) => {
  await guarded.post('/api/key', { key: 'delete' });
  expect(await guarded.tryPost('/api/key', { key: 'ctrl+w' })).toMatchObject(refusal(403, 'INPUT_BLOCKED'));
  expect((await receiver.settle()).input).toEqual(['down Delete', 'up Delete']);
  expect(await guarded.tryPost('/api/launch', { app: 'xterm' })).toMatchObject(refusal(403, 'FORBIDDEN'));
  const sleeper = spawn('sleep', ['100'], { env: desktop.env });
  onTestFinished(() => endProcess(sleeper));
  const killing = await guarded.tryPost('/api/window', { action: 'kill', pid: sleeper.pid });
  expect(killing).toMatchObject(refusal(403, 'PROCESS_PROTECTED'));
});
