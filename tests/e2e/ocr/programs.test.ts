import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect } from 'vitest';
import type { Api, Body } from '../../support/api.js';
import { test } from '../../support/fixtures.js';
import { until } from '../../support/wait.js';
import { caption } from './pictures.js';

async function itemsOnScreen(api: Api): Promise<Body[]> {
  return (await api.post('/api/ocr', { words: true })).items;
}

async function expectOnScreen(api: Api, texts: string[]): Promise<void> {
  const read = async (): Promise<string[]> => (await itemsOnScreen(api)).map((item) => item.text);
  await expect.poll(read, { interval: 200 }).toEqual(expect.arrayContaining(texts));
}

test("mousepad's menus are separate items, and a click on one opens it", async ({ desktop, api, needs }) => {
  await needs('mousepad');
  desktop.mousepad();
  await expectOnScreen(api, ['File', 'Edit', 'Search', 'View', 'Document', 'Help']);
  const { x, y } = (await itemsOnScreen(api)).find((item) => item.text === 'File');
  await api.post('/api/mouse', { action: 'click', x, y });
  await expectOnScreen(api, ['New Window', 'Open...', 'Save As...', 'Close Tab', 'Ctrl+N', 'Quit']);
});

test("xterm's bitmap font is read", async ({ desktop, api }) => {
  const lines = ['user@host:~$ ls -l /usr/share', 'error: 3 of 128 tests failed (exit status 1)', 'Continue? [Y/n]'];
  desktop.launch('xterm', ['-fn', 'fixed', '-e', '/bin/sh', '-c', 'printf "%s\\n" "$@"; exec cat', 'sh', ...lines]);
  await expectOnScreen(api, lines);
});

test('one word of a line in Chromium can be clicked', async ({ desktop, api, folder, needs }) => {
  await needs('chromium');
  const page = join(folder, 'page.html');
  const link = `<a href="#" onclick="document.title = 'Followed'">terms</a>`;
  await writeFile(page, `<meta charset="utf-8"><p>Please read the ${link} before you go on<p>Привет, это проверка`);
  await desktop.chromium(`file://${page}`);
  await expectOnScreen(api, ['Please read the terms before you go on', 'Привет, это проверка']);
  await until('the link to be followed', async () => {
    const words = (await itemsOnScreen(api)).flatMap((item) => item.words);
    const [x, y, width, height] = words.find((word) => word.text === 'terms').box;
    await api.post('/api/mouse', { action: 'click', x: x + (width >> 1), y: y + (height >> 1) });
    return (await api.windows()).some((window) => window.title.includes('Followed'));
  });
});

test.for(['png', 'jpeg'] as const)('a supplied %s is read', async (format, { api }) => {
  const { data, ...size } = await caption('Invoice 2048 is overdue');
  const encoded = await sharp(data, { raw: { ...size, channels: 3 } })
    .toFormat(format)
    .toBuffer();
  expect((await api.post('/api/ocr', { b64: encoded.toString('base64') })).text).toBe('Invoice 2048 is overdue');
});
