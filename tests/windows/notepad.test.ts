import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import type { ListedWindow } from '../support/api.js';
import { MAIN } from '../support/server.js';
import { withLongTimeouts } from '../support/steps.js';
import { until } from '../support/wait.js';
import { lacking, outputOf, UNDER_WINE } from './machine.js';
import { shareMachine } from './shared-machine.js';

const shared = shareMachine();
const UTF8_MARK = '\ufeff';
const STORE_NOTEPAD = join(process.env.LOCALAPPDATA ?? '', 'Packages', 'Microsoft.WindowsNotepad_8wekyb3d8bbwe');
let opened = 0;

// It would open our files as tabs beside the person's own, and the tests would then kill it.
beforeEach(({ skip, task }) => {
  if (UNDER_WINE || !existsSync(STORE_NOTEPAD)) return;
  const reason = 'it needs the classic Notepad, which the one of Windows 11 replaces';
  if (process.env.CI) throw new Error(`This test cannot run: ${reason}.`);
  process.stderr.write(`SKIPPED "${task.name}": ${reason}\n`);
  skip(reason);
});

/** Opens a new file that begins with a byte order mark, so that every Notepad saves it as UTF-8. */
async function openNotepad(how: 'app' | 'file' = 'app') {
  const name = `çağrı ${++opened}`;
  const file = join(shared.machine.folder, `${name}.txt`);
  await writeFile(file, UTF8_MARK);
  const path = shared.machine.path(file);
  await shared.api.post('/api/launch', how === 'app' ? { app: 'notepad', args: [path] } : { file: path });
  const { hwnd, pid, process } = await shared.api.window(name);
  onTestFinished(async () => void (await shared.api.tryPost('/api/window', { hwnd, action: 'kill', pid })));
  await shared.api.post('/api/window', { hwnd, action: 'focus' });
  const contents = async (): Promise<string> => (await readFile(file, 'utf8')).replace(UTF8_MARK, '');
  const save = (): Promise<unknown> =>
    shared.api.post('/api/key', { action: 'hotkey', keys: ['ctrl', 's'], expect_hwnd: hwnd });
  return { hwnd, pid, process, name, contents, save };
}

function dialogOf({ hwnd, pid }: Pick<ListedWindow, 'hwnd' | 'pid'>): Promise<ListedWindow> {
  const isDialog = (window: ListedWindow): boolean => window.pid === pid && window.hwnd !== hwnd;
  return until('the question about saving', async () => (await shared.api.windows()).find(isDialog));
}

test('open, type Unicode, save, verify, close, and answer "Don\'t save"', async () => {
  const { api } = shared;
  const notepad = await openNotepad();
  const { hwnd } = notepad;
  expect(notepad.process.toLowerCase()).toBe('notepad.exe');
  await api.post('/api/key', { action: 'type', text: 'Merhaba ğüşİıöç\n日本語 😀', expect_hwnd: hwnd });
  await notepad.save();
  await expect.poll(notepad.contents).toBe('Merhaba ğüşİıöç\r\n日本語 😀');

  await api.post('/api/key', { action: 'type', text: ' unsaved', expect_hwnd: hwnd });
  const closing = { hwnd, action: 'close', expect_title: notepad.name, expect_process: 'notepad.exe' };
  expect(await api.post('/api/window', closing)).toMatchObject({ closed: false });
  const dialog = await dialogOf(notepad);
  const behindDialog = await api.tryPost('/api/window/post', { hwnd, action: 'type', text: 'n' });
  expect(behindDialog.body).toMatchObject({ code: 'FOCUS_MISMATCH' });
  await api.post('/api/window', { hwnd: dialog.hwnd, action: 'focus' });
  // The mnemonic of both "No" and "Don't save".
  await api.post('/api/key', { action: 'hotkey', keys: ['alt', 'n'], expect_hwnd: dialog.hwnd });
  await until('Notepad to close', async () => (await api.windows()).every((window) => window.hwnd !== hwnd));
  expect(await notepad.contents()).toBe('Merhaba ğüşİıöç\r\n日本語 😀');
});

test('a document opens in its usual program, and OCR reads what is typed there', async () => {
  const { hwnd } = await openNotepad('file');
  await shared.api.post('/api/key', { action: 'type', text: '\n  Quarterly report 4271\n', expect_hwnd: hwnd });
  const read = async (): Promise<string> => (await shared.api.get(`/api/window/capture?hwnd=${hwnd}&ocr=1`)).text;
  await expect.poll(read).toMatch(/Quarterly\s*report\s*4271/);
});

test.skipIf(lacking(!UNDER_WINE, "a test must not use the tester's own Credential Manager"))(
  'a secret goes from the Credential Manager into Notepad, and reads back blanked',
  async () => {
    const { api, machine, server } = shared;
    const notepad = await openNotepad();
    const secrets = (args: string[], input = '') => {
      const command = machine.spawn(MAIN, ['secrets', ...args, '--data-dir', machine.path(server.dataDir)]);
      command.stdin?.end(input);
      return outputOf(command);
    };
    const { stdout, stderr } = await secrets(['set', 'pin', '--for', 'notepad'], 'Şifre-2718 x\r\n');
    expect(stdout, stderr).toContain('Credential Manager');
    const steps = [{ do: 'type', secret: 'pin' }, { do: 'read' }];
    const reply = await api.post('/api/act', { hwnd: notepad.hwnd, steps, reply: 'none' });
    expect(reply.steps[1].value).toBe('[secret]');
    await notepad.save();
    await expect.poll(notepad.contents).toBe('Şifre-2718 x');
    expect(await secrets(['remove', 'pin'])).toMatchObject({ status: 0 });
  },
);

test('a program starts by its name in the Start menu, but a shell does not', async () => {
  const { api, machine } = shared;
  const file = join(machine.folder, 'from the menu.txt');
  await writeFile(file, '');
  const shortcuts = JSON.stringify([
    ['Günlük (test)', 'notepad.exe', `"${machine.path(file)}"`],
    ['Prompt (test)', 'cmd.exe', ''],
  ]);
  await machine.run('shortcuts', 'add', shortcuts);
  onTestFinished(() => machine.run('shortcuts', 'remove', shortcuts));

  await api.post('/api/launch', { app: 'günlük (TEST)' });
  const { hwnd, pid } = await api.window('from the menu');
  await api.post('/api/window', { hwnd, action: 'kill', pid });
  expect((await api.tryPost('/api/launch', { app: 'Prompt (test)' })).body.error).toContain('is a shell');
});

test('long text is pasted, and the clipboard gets back every format that it held', async () => {
  const { api, machine } = shared;
  const notepad = await openNotepad();
  const [CF_DIB, CF_UNICODETEXT] = [8, 13];
  const onePixel = '280000000100000001000000010020000000000004000000000000000000000000000000000000001020ff00';
  const held = [
    [CF_UNICODETEXT, Buffer.from('mine\0', 'utf16le').toString('hex')],
    [CF_DIB, onePixel],
    ['Private format', '0102030405060708'],
  ];
  await machine.run('person', 'copy', JSON.stringify(held));
  const before = await machine.run('person', 'clipboard');

  const text = 'Şu köşe yaz köşesi. '.repeat(400);
  await api.post('/api/key', { action: 'type', text, expect_hwnd: notepad.hwnd });
  await notepad.save();
  await expect.poll(notepad.contents).toBe(text);
  expect(before.length).toBeGreaterThanOrEqual(held.length);
  expect(await machine.run('person', 'clipboard')).toEqual(expect.arrayContaining(before));
});

test('a password on the clipboard is not read, and what the agent copies outlives the server', async () => {
  const { machine } = shared;
  const { api, crash } = await machine.startServer();
  const asText = (text: string) => [13, Buffer.from(`${text}\0`, 'utf16le').toString('hex')];
  await machine.run('person', 'copy', JSON.stringify([asText('hunter2'), ['Clipboard Viewer Ignore', '01']]));
  expect((await api.tryGet('/api/clipboard')).body).toMatchObject({ code: 'CLIPBOARD_CONCEALED' });
  await api.post('/api/clipboard', { text: 'kept ğ' });
  await crash();
  expect(await machine.run('person', 'clipboard')).toContainEqual(asText('kept ğ'));
});

test('background text, Enter and a chord reach the field of a Notepad that is behind', async () => {
  const { api, machine } = shared;
  const notepad = await openNotepad();
  const { hwnd } = notepad;
  const front = await machine.openReceiver({ title: 'In front' });
  expect(await api.get(`/api/window/input-mode?hwnd=${hwnd}`)).toMatchObject({ mode: 'postmessage' });

  const typed = await api.post('/api/window/post', { hwnd, action: 'type', text: 'bir\niki 😀\nüç' });
  expect(typed).toMatchObject({ mode: 'background' });
  await api.post('/api/window/post', { hwnd, action: 'hotkey', keys: ['ctrl', 's'], mode: 'background' });
  await expect.poll(notepad.contents).toBe('bir\r\niki 😀\r\nüç');
  // A busy Notepad may answer too late for one reading, which is then only "sent".
  const typeMore = () => api.post('/api/window/post', { hwnd, action: 'type', text: '!' });
  await expect.poll(typeMore).toMatchObject({ outcome: 'confirmed' });
  expect(await api.window(front.title)).toMatchObject({ focused: true });
  expect(front.input).toEqual([]);
});

test('the same story through act, by labels, with the typing read back', async () => {
  const notepad = await openNotepad();
  const { hwnd } = notepad;
  const { elements } = await shared.api.post('/api/look', { hwnd });
  const { ref } = elements.find(({ role }: { role: string }) => role === 'textbox');
  const saving = [
    { do: 'type', ref, text: 'Günaydın\n日本語' },
    { do: 'key', keys: 'ctrl+s' },
  ];
  expect((await shared.api.post('/api/act', { hwnd, steps: withLongTimeouts(saving) })).steps[0]).toMatchObject({
    outcome: 'confirmed',
  });
  await expect.poll(notepad.contents).toBe('Günaydın\r\n日本語');

  await shared.api.post('/api/act', { hwnd, steps: [{ do: 'type', text: ' unsaved' }, { do: 'close' }] });
  const discard = [
    { do: 'click', label: UNDER_WINE ? 'No' : "Don't save", role: 'button' },
    { do: 'wait', condition: 'window_gone', label: notepad.name },
  ];
  await shared.api.post('/api/act', { hwnd: (await dialogOf(notepad)).hwnd, steps: withLongTimeouts(discard) });
  expect(await notepad.contents()).toBe('Günaydın\r\n日本語');
});
