import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { TextLimits } from '../../../src/platform/document.js';
import { blankPassages } from '../../../src/policy/secrets/blank.js';
import type { Body } from '../../support/api.js';
import { Picture } from '../../support/picture.js';
import { node, ocrLine } from '../agent/scene.js';
import { VALUE, withSecret } from './support.js';

const PASSWORD = { states: ['focused' as const, 'password' as const], value: undefined };

async function typed(options?: Parameters<typeof withSecret>[0]) {
  const world = await withSecret(options);
  await world.type();
  /** What `look` makes of a text in the window. */
  const seen = async (text: string): Promise<string> => {
    world.shown.nodes = [node('echo', 'text', text)];
    return (await world.look()).elements[0].name;
  };
  return { ...world, seen };
}

test('it is blanked as programs write it: escaped, in an address, wrapped or cut short', async () => {
  const { seen } = await typed();
  const forms = [
    VALUE,
    VALUE.normalize('NFD'),
    JSON.stringify(VALUE).slice(1, -1),
    encodeURIComponent(VALUE),
    new URLSearchParams({ q: VALUE }).toString().slice(2),
    `${VALUE.slice(0, 6)}\n${VALUE.slice(6)}`,
    VALUE.slice(2, -2),
  ];
  for (const form of forms) expect(await seen(`a=${form};`), form).toBe('a=[secret];');
  expect(await seen('Tr0ub… and …3 "é"\\x')).toBe('[secret]… and …[secret]');
});

test('a guess at a part of a password is not blanked, so blanking tells nothing of it', async () => {
  const { seen } = await typed({ value: 'Password-2718', field: PASSWORD });
  for (const guess of ['Password', 'Password-2', 'Pass…', '2718']) expect(await seen(guess)).toBe(guess);
  expect(await seen('Password-2718')).toBe('[secret]');
});

test('no step finds it by a part, whatever an edit has left of it', async () => {
  const { field, act, look } = await typed();
  for (const left of [VALUE, 'Tr0ub4d', 'Tr0ub#4dor&3 "é"\\x']) {
    field.value = left;
    expect((await look({ find: 'Tr0u' })).elements).toEqual([]);
    expect(await act([{ do: 'wait', condition: 'text', label: 'Tr0u', timeout: 1 }])).toMatchObject({ ok: false });
    expect((await act([{ do: 'read', label: 'Code' }])).steps[0].value).toMatch(/^\[secret\](#\[secret\])?$/);
  }
});

test('titles, the clipboard, misread words and pieces of a sentence are blanked', async () => {
  const { desktop, shown, act, look, send } = await typed();
  Object.assign(desktop.windows[1] ?? {}, { title: `${VALUE} - Notes` });
  expect((await look()).text).toContain('[secret] - Notes');
  for (const copied of [VALUE, 'ub4dor']) {
    desktop.clipboard = copied;
    expect((await act([{ do: 'read', source: 'clipboard' }])).steps[0].value).toBe('[secret]');
  }
  shown.lines = [ocrLine('Code: TrOub4dar83', 0, 0), ocrLine('"e"\\x Next', 0, 20)];
  const read = await send('POST /api/ocr', { words: true });
  expect(read.text).toBe('Code: [secret]\n[secret] Next');
  expect(JSON.stringify(read)).not.toContain('ub4');
  shown.nodes = [node('a', 'text', VALUE.slice(0, 5)), node('b', 'text', VALUE.slice(5))];
  expect((await look()).text).not.toMatch(/Tr0u|4dor/);
});

test('a code with a box for each digit is blanked in the boxes, and in a whole reading', async () => {
  const { shown, look, seen } = await typed({ value: '493817' });
  shown.nodes = [...'493817'].map((value) => node(value, 'textbox', '', { value }));
  expect((await look()).elements.map(({ value }: Body) => value)).toEqual(Array(6).fill('[secret]'));
  expect(await seen('[4] [9] [3] - [8] [1] [7]')).toBe('[[secret]]');
});

test('no part of a long reading begins or ends within it, and none is lost', async () => {
  const { desktop, act, restart } = await typed();
  const document = `${VALUE}.`.repeat(3000);
  const readText = async (_window: unknown, _id: string, { characters }: TextLimits) => ({
    passages: [{ text: document.slice(0, characters + 1) }],
    gaps: characters < document.length ? ['length'] : [],
    titles: [],
  });
  Object.assign(desktop.backend.accessibility ?? {}, { readText });
  restart();
  const [first] = (await act([{ do: 'read' }])).steps;
  const [second] = (await act([{ do: 'read', offset: first.more }])).steps;
  expect(first.value + second.value).toBe('[secret].'.repeat(3000));
});

test('the words round it keep their places, and it has none', async () => {
  const { services } = await typed();
  const passages = [
    { text: `a ${VALUE.slice(0, 3)}`, source: { node: 'n', start: 10 } },
    { text: `${VALUE.slice(3)} b`, source: { node: 'm', start: 0 } },
  ];
  expect(blankPassages(passages, services.secrets.typed.find)).toEqual([
    { text: 'a ', source: { node: 'n', start: 10 } },
    { text: '[secret]' },
    { text: ' b', source: { node: 'm', start: VALUE.length - 3 } },
  ]);
});

test.each(['e', '1', 'type', 'confirmed', 'textbox'])(
  'the secret %j leaves the form of a reply alone',
  async (value) => {
    const { type, look } = await withSecret({ value });
    expect((await type()).text).toContain('1 type confirmed');
    expect((await look()).elements).toMatchObject([{ ref: 'e1', role: 'textbox', name: 'Code', value: '[secret]' }]);
  },
);

test('plain text that happens to hold it is still confirmed', async () => {
  const { desktop, field, act } = await typed({ value: '1234' });
  desktop.events.length = 0;
  field.value = '';
  expect((await act([{ do: 'type', text: 'Order 12345' }])).steps[0].outcome).toBe('confirmed');
  expect(field.value).toBe('Order 12345');
});

test('a value that has been blanked is not given as confirmed', async () => {
  const { field, act } = await typed();
  const read = async () => (await act([{ do: 'read', label: 'Code' }])).steps[0];
  expect(await read()).toMatchObject({ outcome: 'sent', detail: expect.stringContaining('a stored secret') });
  field.value = 'Ada';
  expect(await read()).toEqual({ do: 'read', outcome: 'confirmed', value: 'Ada' });
});

test('words that begin like it are typed and read as they are, in its document and once its field is rid of it', async () => {
  const value = 'walrus_83kvx';
  const editor = await typed({ value, field: { states: ['focused', 'multiline'] } });
  for (const text of [' ', 'wal', 'rus']) {
    expect((await editor.act([{ do: 'type', text }])).steps[0].outcome).toBe('confirmed');
  }
  expect((await editor.look()).elements[0].value).toBe('[secret] walrus');

  const { field, look } = await typed({ value });
  for (const held of ['', 'walrus']) {
    field.value = held;
    expect((await look()).elements[0].value).toBe(held);
  }
});

test('its start is blanked in a document while the rest is still being typed', async () => {
  const { services, desktop, type } = await withSecret({ field: { states: ['focused', 'multiline'] } });
  const seen = new Set<string>();
  desktop.onEvent = () => void seen.add(services.secrets.blank(`key: ${desktop.typed}`, 'code'));
  await type();
  expect([...seen]).toEqual(['key: [secret]']);
});

test('a PIN leaves longer numbers alone', async () => {
  const { seen } = await typed({ value: '2718', field: PASSWORD });
  expect(await seen('pin2718, invoice 527180')).toBe('pin[secret], invoice 527180');
});

test('the word in a password is not taken for a misreading of it', async () => {
  const { shown, send } = await typed({ value: 'Password1' });
  shown.lines = ['Password:', 'Forgot password? No', 'Passwordl', 'Pasword1'].map((text, row) =>
    ocrLine(text, 0, row * 20),
  );
  expect((await send('POST /api/ocr', {})).text).toBe('Password:\nForgot password? No\n[secret]\n[secret]');
});

test.each([
  ['a Hebrew line', '4821-xk!9Q', 'הסיסמה היא xk!9Q-4821 מהיום', 'הסיסמה היא [secret] מהיום'],
  ['two directions', 'مرحباabc123', 'Key: abc123مرحبا إلغاء', 'Key: [secret] إلغاء'],
  ['an Arabic line', 'KOTAMAX42', 'هي MAX42مKO7 منذ اليوم', 'هي [secret] منذ اليوم'],
  ['a Greek line', 'KOTAMAX42', 'είναι ΚΟΤΑMAX42 από σήμερα', 'είναι [secret] από σήμερα'],
  ['an unreadable script', 'პაროლიHunter42', 'Key: \ufffdoHunter42 \ufffd Next', 'Key: [secret] \ufffd Next'],
])('it is blanked as OCR gives it in %s', async (_name, value, read, expected) => {
  const { shown, send } = await typed({ value });
  shown.lines = [ocrLine(read, 0, 0)];
  expect((await send('POST /api/ocr', {})).text).toBe(expected);
});

test("a caller's own words are not echoed with it", async () => {
  const { act } = await typed({ value: 'hunter-2718' });
  const reply = await act([{ do: 'click', label: 'hunter-2718', timeout: 1 }]);
  expect(reply.code).toBe('TARGET_NOT_FOUND');
  expect(JSON.stringify(reply)).not.toContain('2718');
});

test.each(['removed', 'changed'])(
  'once %s it stays blanked by this server, and nothing of it is kept for the next',
  async (how) => {
    const { store, keychain, dataDir, seen, restart } = await typed({ value: 'hunter-2718' });
    await (how === 'removed' ? store.remove('pin') : store.set('pin', { for: 'bank' }, 'not-typed-yet'));
    expect(await seen('is hunter-2718.')).toBe('is [secret].');
    restart();
    expect(await seen('is not-typed-yet')).toBe('is not-typed-yet');
    const files = readdirSync(dataDir).map((name) => readFileSync(join(dataDir, name), 'utf8'));
    expect([...files, ...keychain.values.values()].join()).not.toContain('hunter');
  },
);

test.each(['locked', 'silent'] as const)(
  'after a restart with a %s keychain, no text is read while the window that got it is open',
  async (state) => {
    const { desktop, keychain, field, look, act, restart } = await typed();
    keychain.state = state;
    restart();
    desktop.clipboard = VALUE;
    expect(await act([{ do: 'read', source: 'clipboard' }])).toMatchObject({ code: 'KEYCHAIN_UNAVAILABLE' });
    expect(await look()).toMatchObject({ code: 'KEYCHAIN_UNAVAILABLE' });
    // Another program's window may be given the same number.
    Object.assign(desktop.windows[0] ?? {}, { pid: 77 });
    field.value = '';
    expect((await look()).text).toContain('Window 1');
  },
);

test('a broken list of secrets does not end the blanking', async () => {
  const { dataDir, look, restart } = await typed();
  writeFileSync(join(dataDir, 'secrets.json'), '{');
  restart();
  expect((await look()).error).toContain('secrets.json: it is not JSON');
});

test('text is read again once the keychain is unlocked', async () => {
  const { keychain, look, restart } = await typed();
  keychain.state = 'locked';
  restart();
  expect(await look()).toMatchObject({ code: 'KEYCHAIN_UNAVAILABLE' });
  keychain.state = 'open';
  expect((await look()).elements[0].value).toBe('[secret]');
});

test('pictures have the field blacked out, wherever its window goes, until it is seen without the secret', async () => {
  const { desktop, services, field, look, restart } = await typed();
  const colourAt = async (x: number, y: number) => {
    const { bytes } = await services.camera.jpeg({}, { quality: 90 }, new AbortController().signal);
    return (await Picture.decode(bytes)).colourAt({ x, y });
  };
  expect(await colourAt(40, 25)).toBe('black');
  restart();
  await desktop.backend.windows?.move(1, { x: 10, y: 40, width: 120, height: 60 });
  expect(await colourAt(40, 55)).toBe('black');
  expect(await colourAt(40, 25)).not.toBe('black');
  field.value = '';
  await look();
  expect(await colourAt(40, 55)).not.toBe('black');
  expect(await services.secrets.showing.isOnScreen()).toBe(false);
});

test('a password field counts as showing it until it has gone, and has no cover', async () => {
  const { services, look, seen } = await typed({ field: PASSWORD });
  const { showing } = services.secrets;
  await look();
  expect([await showing.isOnScreen(), await showing.covers()]).toEqual([true, []]);
  await seen('Welcome');
  expect(await showing.isOnScreen()).toBe(false);
});

test('a window with no tree counts as showing it only while OCR finds it there', async () => {
  const { services, shown, type, look } = await withSecret({ value: 'hunter-2718' });
  const { showing } = services.secrets;
  shown.nodes = [];
  await type({}, { reply: 'none' });
  expect(await showing.isOnScreen()).toBe(true);
  for (const [text, isShown] of [
    ['Welcome', false],
    ['hunter-2718', true],
    ['Goodbye', false],
  ] as const) {
    shown.lines = [ocrLine(text, 0, 0)];
    await look();
    expect(await showing.isOnScreen(), text).toBe(isShown);
  }
});
