import { expect, test } from 'vitest';
import { encodeText } from '../../../src/platform/windows/clipboard/store.js';
import * as c from '../../../src/platform/windows/native/constants.js';
import { WM_RENDERFORMAT } from '../../../src/platform/windows/native/messages.js';
import { FakeWindows, never } from './fake-windows.js';

const OUR_WINDOW = 0x20002;
const [CF_HDROP, HTML] = [15, 0xc100];

/** A clipboard on which a format can be promised, and is then asked of its owner. */
function withClipboard(held: [number, Buffer][]) {
  const fake = new FakeWindows({ CreateWindowExW: () => OUR_WINDOW, OpenClipboard: () => 1 });
  const board = { owner: 0, formats: new Map<number, Buffer | undefined>(held) };
  const names: string[] = [];
  const fetch = (format: number): Buffer | undefined => {
    const procedure = fake.callsTo('export')[0]?.[0];
    if (board.formats.has(format) && !board.formats.get(format)) procedure(OUR_WINDOW, WM_RENDERFORMAT, format, 0);
    return board.formats.get(format);
  };
  Object.assign(fake.calls, {
    RegisterClipboardFormatW: (name: string) =>
      0xc000 + (names.includes(name) ? names.indexOf(name) : names.push(name) - 1),
    IsClipboardFormatAvailable: (format: number) => board.formats.has(format),
    GetClipboardOwner: () => board.owner,
    EmptyClipboard: () => Object.assign(board, { owner: OUR_WINDOW, formats: new Map() }).owner,
    EnumClipboardFormats: (last: number) => [...board.formats.keys()][[...board.formats.keys()].indexOf(last) + 1],
    GetClipboardData: (format: number) => fetch(format) && fake.open(fetch(format)),
    SetClipboardData: (format: number, handle: number) => board.formats.set(format, fake.handles.get(handle)) && handle,
    GlobalAlloc: (_flags: number, length: number) => fake.open(Buffer.alloc(length)),
    GlobalLock: (handle: number) => fake.place(fake.handles.get(handle)),
    GlobalSize: (handle: number) => fake.handles.get(handle).length,
    GetEnhMetaFileBits: (handle: number, _size: number, bytes: Buffer | null) =>
      fake.handles.get(handle).copy(bytes ?? Buffer.alloc(99)),
    SetEnhMetaFileBits: (_size: number, bytes: Buffer) => fake.open(bytes),
  });
  return { fake, board, names, paste: () => fetch(c.CF_UNICODETEXT), clipboard: fake.backend().clipboard };
}

test('a loan is collected by the paste, and files, HTML and a metafile come back in order', async () => {
  const held = [HTML, CF_HDROP, c.CF_ENHMETAFILE].map((format): [number, Buffer] => [
    format,
    Buffer.from(`data ${format}`),
  ]);
  const { clipboard, board, paste } = withClipboard([...held, [c.CF_BITMAP, Buffer.from('a handle')]]);
  const loan = await clipboard.lend('one\ntwo', null, never);
  expect(paste()).toEqual(encodeText('one\r\ntwo'));
  expect(await loan.collected(never)).toBe(true);
  await loan.restore();
  expect([...board.formats]).toEqual(held);
});

test('a clipboard manager neither gets lent text nor passes for the paste, and nor does our own read', async () => {
  const { fake, names, paste } = withClipboard([[c.CF_UNICODETEXT, encodeText('mine')]]);
  const helper = fake.helper();
  const options = { timeoutMs: 30_000 };
  const snooped: unknown[] = [];
  fake.calls.PeekMessageW = () => void (snooped.length === 0 && snooped.push(paste()));
  await helper.run('lendClipboard', ['secret'], options);
  expect(snooped).toEqual([undefined]);
  expect(await helper.run('readClipboard', [], options)).toBe('mine');
  expect(await helper.run('loanCollected', [], options)).toBe(false);
  expect(names).toEqual(expect.arrayContaining(['CanIncludeInClipboardHistory', 'CanUploadToCloudClipboard']));
});

test.each([
  ['ExcludeClipboardContentFromMonitorProcessing', Buffer.alloc(0)],
  ['Clipboard Viewer Ignore', Buffer.from('1')],
  ['CanIncludeInClipboardHistory', Buffer.alloc(4)],
])('text with the mark %s is concealed, and stays with its owner', async (mark, data) => {
  const { clipboard, board, fake } = withClipboard([[c.CF_UNICODETEXT, encodeText('hunter2')]]);
  board.formats.set(fake.api.RegisterClipboardFormatW(mark), data);
  expect(await clipboard.isConcealed('clipboard', never)).toBe(true);
  await expect(clipboard.lend('ours', null, never)).rejects.toMatchObject({ code: 'CLIPBOARD_CONCEALED' });
  expect(fake.callsTo('EmptyClipboard')).toEqual([]);
  board.formats.set(c.CF_UNICODETEXT, encodeText(''));
  expect(await clipboard.isConcealed('clipboard', never)).toBe(false);
});

test('neither text that may enter the history nor our own loan is concealed', async () => {
  const { clipboard, board, fake } = withClipboard([[c.CF_UNICODETEXT, encodeText('plain')]]);
  board.formats.set(fake.api.RegisterClipboardFormatW('CanIncludeInClipboardHistory'), Buffer.of(1, 0, 0, 0));
  expect(await clipboard.isConcealed('clipboard', never)).toBe(false);
  await clipboard.lend('ours', null, never);
  expect(await clipboard.isConcealed('clipboard', never)).toBe(false);
});

test("a picture's mark of privacy comes back with it, though it had no data", async () => {
  const { clipboard, board, fake } = withClipboard([[c.CF_ENHMETAFILE, Buffer.from('drawing')]]);
  const mark = fake.api.RegisterClipboardFormatW('ExcludeClipboardContentFromMonitorProcessing');
  board.formats.set(mark, Buffer.alloc(0));
  await (await clipboard.lend('ours', null, never)).restore();
  expect([...board.formats.keys()]).toEqual([c.CF_ENHMETAFILE, mark]);
});

test('what the person copies during a loan is not overwritten', async () => {
  const { clipboard, board } = withClipboard([[c.CF_UNICODETEXT, encodeText('old')]]);
  const loan = await clipboard.lend('ours', null, never);
  Object.assign(board, { owner: 9, formats: new Map([[c.CF_UNICODETEXT, encodeText('new')]]) });
  await loan.restore();
  expect(await clipboard.read(never)).toBe('new');
});

test('a loan that is cancelled while it is made is taken back', async () => {
  const { clipboard, board, fake } = withClipboard([[HTML, Buffer.from('kept')]]);
  const stop = new AbortController();
  fake.calls.CloseClipboard = () => stop.abort(new Error('Stopped'));
  await expect(clipboard.lend('ours', null, stop.signal)).rejects.toThrow('Stopped');
  await expect.poll(() => [...board.formats.keys()]).toEqual([HTML]);
});

test('a clipboard that another program has open is waited for, and always closed again', async () => {
  const { clipboard, fake } = withClipboard([]);
  fake.calls.OpenClipboard = () => fake.callsTo('OpenClipboard').length > 3;
  await clipboard.write('ğ');
  expect(await clipboard.read(never)).toBe('ğ');
  fake.calls.SetClipboardData = () => 0;
  await expect(clipboard.write('lost')).rejects.toMatchObject({ code: 'OPERATION_FAILED' });
  expect([fake.callsTo('CloseClipboard').length, fake.callsTo('GlobalFree').length]).toEqual([3, 1]);
});
