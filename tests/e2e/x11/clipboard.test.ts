import { randomBytes } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { selectionOwner } from '../../../src/platform/x11/clipboard/owner.js';
import { u32 } from '../../../src/platform/x11/wire/bytes.js';
import { createHiddenWindow, getText, setProperty } from '../../../src/platform/x11/wire/properties.js';
import { refusal } from '../../support/api.js';
import type { Desktop } from '../../support/desktop.js';
import { forThisTest, test } from '../../support/fixtures.js';
import { needs } from '../../support/needs.js';
import { commandLine, descendants, isRunning } from '../../support/processes.js';
import { startServer } from '../../support/server.js';
import { until } from '../../support/wait.js';
import { open } from './editors.js';
import { connectTo, freeze } from './x-server.js';

const SELECTION_NOTIFY = 31;
/** Far more than one X request holds, so it travels in pieces. */
const LONG_TEXT = 'çğ 你好 🙁\n'.repeat(100_000);

test.beforeEach(({ skip, task }) => needs({ skip, task }, 'xclip'));

/** Another program takes a selection. Gives its pid. */
async function copy(
  desktop: Desktop,
  selection: string,
  contents: string | Buffer,
  target = 'UTF8_STRING',
): Promise<number> {
  const x = await connectTo(desktop);
  const owner = async () => x.call('GetSelectionOwner', await x.atom(selection.toUpperCase()));
  const before = await owner();
  const file = join(desktop.home, `copied-${selection}`);
  await writeFile(file, contents);
  const { pid } = desktop.launch('xclip', ['-quiet', '-selection', selection, '-target', target, file]);
  await until('xclip to take the selection', async () => ![0, before].includes(await owner()));
  return pid;
}

async function paste(desktop: Desktop, selection: string, target = 'UTF8_STRING'): Promise<Buffer> {
  await desktop.run('/bin/sh', ['-c', 'xclip -out -selection "$1" -target "$2" >pasted', 'sh', selection, target]);
  return readFile(join(desktop.home, 'pasted'));
}

test('long text passes to and from another program', async ({ desktop, api }) => {
  const longest = '🙁中'.repeat(5000);
  await api.post('/api/clipboard', { text: longest });
  expect((await paste(desktop, 'clipboard')).toString() === longest).toBe(true);
  await copy(desktop, 'clipboard', LONG_TEXT);
  expect((await api.get('/api/clipboard')).text === LONG_TEXT).toBe(true);
});

test('a picture reads as no text, and is back after a paste, as is the primary selection', async ({ desktop, api }) => {
  const editor = await open.xterm(desktop, api);
  const picture = randomBytes(2_000_000);
  await copy(desktop, 'clipboard', picture, 'image/png');
  await copy(desktop, 'primary', 'selected words');
  expect(await api.get('/api/clipboard')).toMatchObject({ text: '' });
  await api.post('/api/key', { action: 'type', text: 'pasted 你好', method: 'paste' });
  await editor.expectMore('pasted 你好');
  expect((await paste(desktop, 'clipboard', 'image/png')).equals(picture)).toBe(true);
  expect((await paste(desktop, 'primary')).toString()).toBe('selected words');
});

test('a clipboard whose owner is frozen is not overwritten for a paste', async ({ desktop, api, receiver }) => {
  const thaw = freeze(await copy(desktop, 'clipboard', 'precious'));
  const reply = await api.tryPost('/api/key', { action: 'type', text: 'new', method: 'paste' });
  thaw();
  expect(reply).toMatchObject(refusal(409, 'OPERATION_FAILED', { error: expect.stringContaining('not answering') }));
  expect((await receiver.settle()).input).toEqual([]);
  expect(await api.get('/api/clipboard')).toMatchObject({ text: 'precious' });
});

test('text that only another program fetches does not count as pasted', async ({ desktop, api, receiver }) => {
  const pasting = api.tryPost('/api/key', { action: 'type', text: 'unwanted', method: 'paste' });
  await until('the chord', () => receiver.input.includes('down v'));
  await paste(desktop, 'clipboard').catch(() => 'already restored');
  expect(await pasting).toMatchObject(refusal(409, 'INPUT_FAILED', { sent: 0 }));
});

test('a password is not read, and stays with its manager until that clears it', async ({ desktop, api }) => {
  const editor = await open.xterm(desktop, api);
  const x = await connectTo(desktop);
  const [manager, clipboard, type] = await Promise.all([selectionOwner(x), x.atom('CLIPBOARD'), x.atom('UTF8_STRING')]);
  const hint = await x.atom('x-kde-passwordManagerHint');
  const value = (text: string) => ({ type, format: 8 as const, data: Buffer.from(text) });
  const conceal = (text: string) =>
    manager.offer(clipboard, { contents: new Map().set(type, value(text)).set(hint, value('secret')) });
  const typing = { action: 'type', text: 'pasted', method: 'paste' };

  await conceal('hunter2');
  expect(await api.tryGet('/api/clipboard')).toMatchObject(refusal(403, 'CLIPBOARD_CONCEALED'));
  expect(await api.tryPost('/api/key', typing)).toMatchObject(refusal(403, 'CLIPBOARD_CONCEALED', { sent: 0 }));
  expect(await manager.current(clipboard)).toBeDefined();

  await conceal('');
  expect(await api.get('/api/clipboard')).toMatchObject({ text: '' });
  await api.post('/api/key', typing);
  await editor.expectMore('pasted');
});

test('at exit, the contents go to a clipboard manager', async ({ desktop }) => {
  const x = await connectTo(desktop);
  const [manager, clipboard, multiple, pairs] = await Promise.all([
    createHiddenWindow(x),
    x.atom('CLIPBOARD'),
    x.atom('MULTIPLE'),
    x.atom('PAIRS'),
  ]);
  await setProperty(x, manager, 'PAIRS', 'ATOM_PAIR', [await x.atom('UTF8_STRING'), await x.atom('SAVED')]);
  await x.call('SetSelectionOwner', manager, await x.atom('CLIPBOARD_MANAGER'), 0);
  x.on('SelectionRequest', ({ time, requestor, selection, target, property }) => {
    const done = Buffer.concat([u32(SELECTION_NOTIFY, time, requestor, selection, target, property)], 32);
    x.on('SelectionNotify', () => x.call('SendEvent', requestor, 0, 0, done).catch(() => 'it has given up'));
    x.call('ConvertSelection', manager, clipboard, multiple, pairs, time);
  });
  const server = await forThisTest(startServer({ env: desktop.env }));
  await server.api.post('/api/clipboard', { text: 'kept 你好' });
  await server.close();
  expect(await getText(x, manager, 'SAVED')).toBe('kept 你好');
});

function keeperOf(server: number): Promise<number> {
  return until('the keeper', () => descendants(server).find((pid) => commandLine(pid).includes('keeper')));
}

test('copied text outlives the server, until something else is copied', async ({ desktop }) => {
  const server = await forThisTest(startServer({ env: desktop.env }));
  await server.api.post('/api/clipboard', { text: 'kept 你好' });
  const keeper = await keeperOf(server.pid);
  await server.close();
  await expect.poll(async () => String(await paste(desktop, 'clipboard'))).toBe('kept 你好');
  await copy(desktop, 'clipboard', 'newer');
  await expect.poll(() => isRunning(keeper)).toBe(false);
});

test("the person's picture is back after a server is killed in mid-paste", async ({ desktop, receiver }) => {
  const server = await forThisTest(startServer({ env: desktop.env }));
  const picture = randomBytes(500_000);
  await copy(desktop, 'clipboard', picture, 'image/png');
  server.api.tryPost('/api/key', { action: 'type', text: 'lent', method: 'paste' }).catch(() => 'it was killed');
  await until('the chord', () => receiver.input.includes('down v'));
  await server.crash();
  await expect.poll(async () => (await paste(desktop, 'clipboard', 'image/png')).equals(picture)).toBe(true);
});
