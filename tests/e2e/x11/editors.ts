/** Three real programs that take text, each with a way to read back what it holds. */
import { once } from 'node:events';
import { mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { poll } from '../../../src/util/async.js';
import type { Api } from '../../support/api.js';
import type { Desktop } from '../../support/desktop.js';
import { until } from '../../support/wait.js';

export const MIXED_TEXT = '////azqw {}@€~^`\'" Spaß øÀÉ ğİı ação Привет αβγ 你好 é🙁中';

const PAGE = `<!doctype html><meta charset="utf-8"><title>Loading</title>
<textarea autofocus spellcheck="false" style="width: 90%; height: 90vh"></textarea>
<script type="module">
  const field = document.querySelector('textarea');
  field.focus();
  document.title = 'Page';
  field.addEventListener('keydown', () => (document.title = 'Page that takes keys'), { once: true });
  for (let sent; ; await new Promise((wake) => setTimeout(wake, 50))) {
    if (sent !== field.value) await fetch('/', { method: 'POST', body: (sent = field.value) });
  }
</script>`;

class Editor {
  private expected = '';

  constructor(
    readonly hwnd: number,
    readonly pid: number,
    private readonly read: () => Promise<string>,
  ) {}

  /** Waits until it holds all the text expected so far, and nothing else. */
  async expectMore(text: string, label?: string): Promise<void> {
    this.expected += text;
    let held = '';
    const arrived = async (): Promise<boolean> => {
      held = await this.read();
      return held === this.expected || !this.expected.startsWith(held);
    };
    await poll(arrived, { timeoutMs: 45_000, intervalMs: 100 });
    expect(held, label).toBe(this.expected);
  }
}

export async function focus(api: Api, hwnd: number): Promise<void> {
  await api.post('/api/window', { action: 'focus', hwnd });
}

async function emptyFile(desktop: Desktop): Promise<{ file: string; name: string }> {
  const folder = await mkdtemp(join(desktop.home, 'text-'));
  const file = join(folder, `${basename(folder)}.txt`);
  await writeFile(file, '');
  return { file, name: basename(file) };
}

async function editor(api: Api, title: string, read: (hwnd: number) => Promise<string>): Promise<Editor> {
  const { hwnd, pid } = await api.window(title);
  await focus(api, hwnd);
  return new Editor(hwnd, pid, () => read(hwnd));
}

/** A character may be half written when the file is read. */
const readWhole = async (file: string): Promise<string> =>
  new TextDecoder().decode(await readFile(file), { stream: true });

async function xterm(desktop: Desktop, api: Api): Promise<Editor> {
  const { file, name } = await emptyFile(desktop);
  const script = 'stty raw; printf "\\033]2;%s\\007" "$2"; exec cat >"$1"';
  desktop.launch('xterm', ['-u8', '-title', 'Starting', '-e', '/bin/sh', '-c', script, 'sh', file, name]);
  return editor(api, name, () => readWhole(file));
}

async function mousepad(desktop: Desktop, api: Api): Promise<Editor> {
  const { file, name } = await emptyFile(desktop);
  desktop.mousepad(file);
  return editor(api, name, async (hwnd) => {
    await api.post('/api/window/post', { hwnd, action: 'hotkey', keys: ['ctrl', 's'], mode: 'focused' });
    await until('mousepad to save', async () => !(await api.window(name)).title.startsWith('*'));
    return readWhole(file);
  });
}

async function chromium(desktop: Desktop, api: Api): Promise<Editor> {
  let value = '';
  const site = createServer(async (request, response) => {
    if (request.method === 'POST') value = await readAll(request);
    response.setHeader('content-type', 'text/html').end(request.method === 'POST' ? '' : PAGE);
  });
  await once(site.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void site.close().closeAllConnections());
  await desktop.chromium(`http://127.0.0.1:${(site.address() as AddressInfo).port}/`, ['--window-size=600,400']);
  const page = await editor(api, 'Page', async () => value);
  // Chromium shows the title first, and drops input until it has painted the page.
  await until('the page to take keys', async () => {
    await api.post('/api/key', { key: 'end' });
    return (await api.window('Page')).title.includes('takes keys');
  });
  return page;
}

export const open = { xterm, mousepad, chromium };
