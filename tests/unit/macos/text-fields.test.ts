import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { Pair, UiNode } from './stand-in/library.js';
import { element, listed, running, signal, startMac, tempFolder, test } from './stand-in/mac.js';

const TEXT = 'public.utf8-plain-text';

/** An app in front, whose window 1 has the caret in a field, and whose window 2 has not. */
function editor(world = {}) {
  const field = element('AXTextArea', undefined, { AXValue: 'old', AXSelectedTextRange: new Pair('range', 0, 3) });
  const app = new UiNode({
    AXFocusedWindow: new UiNode({ id: 1 }),
    AXFocusedUIElement: field,
    AXManualAccessibility: true,
  });
  const windows = [listed(1, 500, [0, 0, 99, 99]), listed(2, 500, [0, 0, 99, 99])];
  const system = new UiNode({ AXFocusedApplication: app });
  return { ...startMac({ apps: { 500: app }, system, windows, ...world }), app, field };
}

describe('clipboard', () => {
  test.each(['', '{\\rtf1 é🙁中\r\n\0end'])('%j comes back as written', async (text) => {
    const { clipboard } = startMac({ clipboard: [{ [TEXT]: Buffer.from('before') }] });
    await clipboard.write(text);
    expect(await clipboard.read(signal)).toBe(text);
  });

  test('a picture reads as no text', async () => {
    expect(await startMac({ clipboard: [{ 'public.png': Buffer.of(1) }] }).clipboard.read(signal)).toBe('');
  });

  test('a loan is collected when the field changes, and then every item and format is put back', async () => {
    const { mac, clipboard, field } = editor({
      clipboard: [{ 'public.png': Buffer.of(0, 255), 'public.tiff': Buffer.of(9) }, { [TEXT]: Buffer.from('A') }],
      derivedFormats: { 'public.tiff': true },
    });
    const loan = await clipboard.lend('old', 1, signal);
    expect(loan.chord).toEqual(['MetaLeft', 'v']);
    expect(await clipboard.read(signal)).toBe('old');
    mac.set({ AXSelectedTextRange: new Pair('range', 3, 0) }, field);
    expect(await loan.collected(signal)).toBe(true);
    mac.log();
    await loan.restore();
    expect(mac.log()).toEqual([
      [1, 'public.png', '00ff'],
      [2, TEXT, '41'],
    ]);
  });

  test('a paste that changes nothing is not collected, and what the person copied meanwhile stays', async () => {
    const { mac, clipboard } = editor({ clipboard: [{ [TEXT]: Buffer.from('older') }] });
    const loan = await clipboard.lend('ours', 1, signal);
    expect(await loan.collected(signal)).toBe(false);
    mac.set({ clipboard: [{ [TEXT]: Buffer.from('theirs') }] });
    await loan.restore();
    expect(await clipboard.read(signal)).toBe('theirs');
  });

  test('a password is concealed, and is not taken off the clipboard for a paste', async () => {
    const password = { [TEXT]: Buffer.from('hunter2'), 'org.nspasteboard.ConcealedType': Buffer.alloc(0) };
    const { mac, clipboard } = editor({ clipboard: [password] });
    expect(await clipboard.isConcealed('clipboard', signal)).toBe(true);
    await expect(clipboard.lend('ours', 1, signal)).rejects.toMatchObject({ code: 'CLIPBOARD_CONCEALED' });
    expect(mac.log()).toEqual([]);
    await clipboard.write('plain');
    await clipboard.lend('ours', 1, signal);
    expect(await clipboard.isConcealed('clipboard', signal)).toBe(false);
  });

  test('a paste that could not be checked is refused before the clipboard is touched', async () => {
    const { mac, clipboard, app } = editor();
    mac.set({ AXFocusedUIElement: element('AXGroup') }, app);
    await expect(clipboard.lend('ours', 1, signal)).rejects.toMatchObject({ code: 'INPUT_FAILED' });
    expect(mac.log()).toEqual([]);
  });
});

describe('background input', () => {
  test("only text and keys are accepted, and only by a field in the app's own front window", async () => {
    const { mac, background, app } = editor();
    for (const kind of ['text', 'key'] as const) expect(await background.accepts(1, kind)).toBe(true);
    for (const kind of ['chord', 'click', 'scroll', 'drag'] as const)
      expect(await background.accepts(1, kind)).toBe(false);
    expect(await background.accepts(2, 'text')).toBe(false);
    await expect(background.accepts(3, 'text')).rejects.toMatchObject({ code: 'WINDOW_NOT_FOUND' });
    mac.set({ AXFocusedUIElement: element('AXGroup') }, app);
    expect(await background.accepts(1, 'text')).toBe(false);
  });

  test.each([
    ['Frameworks/Electron Framework.framework', '', false],
    ['Info.plist', '<key>UIDeviceFamily</key>', false],
    ['Frameworks/Sparkle.framework', '', true],
  ])('an app with %s %s accepts text: %s', async (file, text, accepted) => {
    const contents = join(tempFolder(), 'Some.app/Contents');
    mkdirSync(join(contents, 'Frameworks'), { recursive: true });
    writeFileSync(join(contents, file), text);
    const { background } = editor({ processes: { 500: running(join(contents, 'MacOS/Some')) } });
    expect(await background.accepts(1, 'text')).toBe(accepted);
  });

  test('keys go to the process alone, and stop when another of its windows would get them', async () => {
    const { mac, background, keyboard: desktop, app } = editor();
    await desktop.send(0x37, true);
    mac.log();
    const { keyboard, pointer, readText, close } = await background.open(1, signal);
    const typist = await keyboard.startTyping('ab', 1, signal);
    await typist.write('a', signal);
    expect(await readText?.()).toBe('old');

    mac.set({ AXFocusedWindow: new UiNode({ id: 2 }) }, app);
    await expect(typist.write('b', signal)).rejects.toMatchObject({ code: 'FOCUS_MISMATCH' });
    await expect(keyboard.send(0x24, true)).rejects.toMatchObject({ code: 'FOCUS_MISMATCH' });
    await expect(pointer.button('left', true, 1)).rejects.toMatchObject({ code: 'BACKGROUND_UNSUPPORTED' });
    await keyboard.send(0x24, false);
    await close();
    expect(mac.log()).toMatchObject([
      { pid: 500, type: 10, text: 'a', flags: 0 },
      { pid: 500, type: 11, text: 'a', flags: 0 },
      { pid: 500, type: 11, code: 0x24 },
    ]);
  });
});
