import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { poll } from '../../src/util/async.js';
import { inputSoFar } from '../conformance/check.js';
import type { Body } from '../support/api.js';
import { forThisTest, MIDDLE, test } from '../support/fixtures.js';
import { connectMcp, type Mcp, type ProtocolYear, textOf } from '../support/mcp.js';
import { Picture, RECEIVER_CORNERS } from '../support/picture.js';
import { NO_DESKTOP, type TestServer } from '../support/server.js';
import { LONG_TYPING } from '../support/typing.js';
import { until } from '../support/wait.js';

const ORIGINAL_TOOLS = `get_info ocr_screen screenshot motion_diff mouse keyboard get_held release_all list_windows
  focus_window window_children window_input_mode window_post window_capture_ocr close_window game`.split(/\s+/);

function connect(server: TestServer, transport: 'stdio' | 'http', year: ProtocolYear = 2026): Promise<Mcp> {
  const overHttp = { url: server.mcp_url, token: server.api.token };
  return forThisTest(connectMcp(transport === 'http' ? overHttp : { env: NO_DESKTOP, dataDir: server.dataDir }, year));
}

function pictureOf(result: Body): Promise<Picture> {
  // Some clients drop the picture from a result that also has structured content.
  expect(result.structuredContent).toBeUndefined();
  const image = result.content.find((block: Body) => block.type === 'image');
  return Picture.decode(Buffer.from(image.data, 'base64'));
}

describe.for([
  ['stdio', 2025],
  ['stdio', 2026],
  ['http', 2025],
  ['http', 2026],
] as const)('over %s, for a %i client', ([transport, year]) => {
  test('it sees, acts, explains a failure and can be cancelled', async ({ api, server, receiver, person }) => {
    const mcp = await connect(server, transport, year);
    expect((await mcp.tools()).map(({ name }) => name)).toEqual(expect.arrayContaining(ORIGINAL_TOOLS));
    await expect.poll(async () => (await pictureOf(await mcp.call('screenshot'))).findReceiver()).toBeDefined();

    await mcp.json('mouse', { action: 'click', x: '600', y: '400' });
    await expect.poll(() => receiver.input).toEqual(['down mouse:left', 'up mouse:left']);
    const mismatch = await mcp.call('keyboard', { action: 'type', text: 'no', expect_hwnd: 1 });
    expect(mismatch.isError).toBe(true);
    expect(textOf(mismatch)).toMatch(/FOCUS_MISMATCH.*focus/is);
    const empty = await mcp.call('mouse', { action: 'click', x: '', y: 5 });
    expect([empty.isError, textOf(empty)]).toEqual([true, expect.stringContaining('INVALID_ARGUMENT')]);

    const stop = new AbortController();
    const typing = mcp.call('keyboard', LONG_TYPING, stop.signal);
    await until('typing to begin', () => receiver.text);
    stop.abort();
    await expect(typing).rejects.toThrow();
    await inputSoFar(api, receiver);
    // Left alone, the call would type 2,500 characters before its time ran out.
    expect(receiver.text).toMatch(/^a[a-i ]{0,1500}$/);
    expect(await person.down()).toEqual([]);
  });
});

test('each of the original tools does its job', async ({ server, desktop, receiver }) => {
  const mcp = await connect(server, 'stdio');
  const [{ hwnd }] = (await mcp.json('list_windows')).windows;
  expect(await mcp.json('get_info')).toMatchObject({ width: 1280, height: 800 });
  expect((await mcp.json('ocr_screen', { region: '700,480,200,120', scan_focus: false })).text).toBe('Hello World');
  expect((await mcp.json('window_capture_ocr', { hwnd })).text).toContain('Hello World');
  const capture = await pictureOf(await mcp.call('window_capture_ocr', { hwnd, ocr: 'false' }));
  expect(capture.corners(capture.findReceiver())).toEqual(RECEIVER_CORNERS);
  expect(await mcp.json('window_children', { hwnd })).toMatchObject({ children: expect.any(Array) });

  const changed = async (): Promise<boolean> => (await mcp.json('motion_diff', { region: '0,0,400,280' })).changed;
  await changed();
  await desktop.receiver({ title: 'Front', at: { x: 10, y: 10 } });
  await expect.poll(changed).toBe(true);
  await expect.poll(changed).toBe(false);
  expect(await mcp.json('window_input_mode', { hwnd })).toMatchObject({ mode: 'postmessage' });
  await mcp.json('window_post', { hwnd, action: 'type', text: 'behind' });
  await expect.poll(() => receiver.text).toBe('behind');

  await mcp.json('focus_window', { hwnd });
  await mcp.json('game', { action: 'start' });
  await mcp.json('keyboard', { action: 'down', key: 'shift' });
  expect(await mcp.json('get_held')).toMatchObject({ keys: ['shift'], game_mode: true });
  expect(await mcp.json('release_all')).toMatchObject({ released: ['shift'], game_stopped: true });
  await mcp.json('close_window', { hwnd, expect_title: 'receiver', expect_process: 'python3' });
  await until('the window to close', () => receiver.ended);
});

test('numbers, booleans and arrays may arrive as strings, and an empty one is not 0', async ({ server, receiver }) => {
  const mcp = await connect(server, 'http');
  await mcp.json('mouse', { action: 'click', x: '600', y: '400', clicks: '1' });
  const picture = await mcp.call('screenshot', { region: '[0,0,9,9]', scale: '1' });
  expect(await pictureOf(picture)).toMatchObject({ width: 9, height: 9 });
  expect((await mcp.call('look', { image: 'false' })).content).toMatchObject([{ type: 'text' }]);
  expect(textOf(await mcp.call('mouse', { action: 'click', x: '', y: '400' }))).toMatch(/INVALID_ARGUMENT.*\bx\b/s);
  expect(await inputSoFar(server.api, receiver)).toEqual(['down mouse:left', 'up mouse:left']);
});

test('a point in a shrunk picture is clicked through its frame', async ({ server, receiver }) => {
  const mcp = await connect(server, 'http');
  const result = await mcp.call('screenshot', { region: '400,200,600,400', scale: 0.5 });
  const { frame } = JSON.parse(textOf(result));
  await mcp.json('mouse', { action: 'click', frame, x: 120, y: 100 });
  await until('the click', () => receiver.input.length === 2);
  const { x, y } = await server.api.get('/api/cursor');
  expect(Math.max(Math.abs(x - MIDDLE.x), Math.abs(y - MIDDLE.y))).toBeLessThanOrEqual(1);
});

test('parallel calls on stdio run in the order sent', async ({ api, server, receiver }) => {
  const mcp = await connect(server, 'stdio');
  const words = Array.from({ length: 30 }, (_, index) => `w${index} `);
  await Promise.all(words.map((text) => mcp.json('keyboard', { action: 'type', text })));
  await inputSoFar(api, receiver);
  expect(receiver.text).toBe(words.join(''));
});

test('a note is written in mousepad, saved through the dialog and closed', async ({
  server,
  desktop,
  folder,
  needs,
}) => {
  await needs('mousepad');
  const text =
    'Pijamalı hasta yağız şoföre çabucak güvendi. İĞÜ\nAção, coração e pão à noite\n你好，世界 こんにちは 🙂\n';
  const file = join(folder, 'note.txt');
  const mcp = await connect(server, 'stdio');
  const focused = (title: RegExp) =>
    until(`${title} to have the focus`, async () =>
      (await mcp.json('list_windows')).windows.find((window: Body) => window.focused && title.test(window.title)),
    );
  const findText = (word: string, [left, top, right, bottom]: number[]) =>
    until(`the word ${word}`, async () => {
      const region = `${left},${top},${Number(right) - Number(left)},${Number(bottom) - Number(top)}`;
      return (await mcp.json('ocr_screen', { region })).items.find(
        (item: Body) => item.text.replace(/[.…]+$/, '') === word,
      );
    });

  const editor = desktop.mousepad();
  const { hwnd, rect } = await focused(/Mousepad/);
  await mcp.json('keyboard', { action: 'type', text, expect_hwnd: hwnd });
  for (const word of ['File', 'Save As']) {
    const { x, y } = await findText(word, rect);
    await mcp.json('mouse', { action: 'click', x, y });
  }
  const dialog = await focused(/Save As/);
  await mcp.json('keyboard', { action: 'hotkey', keys: ['ctrl', 'a'], expect_hwnd: dialog.hwnd });
  await mcp.json('keyboard', { action: 'type', text: file, expect_hwnd: dialog.hwnd });
  const [, , right, bottom] = dialog.rect;
  const { x, y } = await findText('Save', [right - 300, bottom - 80, right, bottom]);
  // The dialog takes a moment to accept a new name, and ignores Save until it has.
  await until('the file to be saved', async () => {
    await mcp.call('mouse', { action: 'click', x, y, expect_hwnd: dialog.hwnd });
    return poll(() => existsSync(file), { timeoutMs: 2000 });
  });
  await focused(/^[^*]*note\.txt/);
  await mcp.json('close_window', { hwnd, expect_process: 'mousepad' });
  await editor.ended;
  expect(await readFile(file)).toEqual(Buffer.from(text));
});
