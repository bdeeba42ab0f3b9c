import { expect } from 'vitest';
import { refusal } from '../support/api.js';
import { until } from '../support/wait.js';
import { type Check, check, hover, inputSoFar } from './check.js';
import type { Capability } from './fixture.js';

const KEYS: Capability[] = ['keyboard_control'];
const ALL: Capability[] = ['keyboard_control', 'mouse_control', 'screen_capture'];
const PRINTABLE_ASCII = String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index));
const tap = (key: string): string[] => [`down ${key}`, `up ${key}`];

/** A receiver cannot paste, so the method is named. */
function typesExactly(name: string, text: string, { expected = text, holding = '' } = {}): Check {
  return check(name, KEYS, async ({ api, open }) => {
    const receiver = await open();
    if (holding) await api.post('/api/key', { action: 'down', key: holding });
    await api.post('/api/key', { action: 'type', text, method: 'keys' });
    await api.post('/api/release_all');
    await inputSoFar(api, receiver);
    expect(receiver.text).toBe(expected);
  });
}

export const keyboard = [
  check('named keys arrive under each of their spellings', KEYS, async ({ api, open }) => {
    const receiver = await open();
    const names = {
      ...{ enter: 'Enter', tab: 'Tab', Return: 'Enter', esc: 'Escape', space: 'Space', backspace: 'Backspace' },
      ...{ left: 'ArrowLeft', ArrowDown: 'ArrowDown', Page_Up: 'PageUp', home: 'Home', F5: 'F5', a: 'a' },
    };
    for (const key of Object.keys(names)) await api.post('/api/key', { action: 'press', key });
    expect(await inputSoFar(api, receiver)).toEqual(Object.values(names).flatMap(tap));
  }),

  check('a hotkey goes down in order, once, and comes up in reverse', KEYS, async ({ api, open }) => {
    const receiver = await open();
    await api.post('/api/key', { action: 'hotkey', keys: ['ctrl', 'shift', 'k'] });
    expect(await inputSoFar(api, receiver)).toEqual([
      'down Control',
      'down Shift',
      ...tap('k'),
      'up Shift',
      'up Control',
    ]);
  }),

  typesExactly('every printable ASCII character is typed exactly', PRINTABLE_ASCII),
  typesExactly('accents, other scripts and emoji are typed exactly', 'Spaß øÀÉ ğİı ação Привет 中文 é🙁中 {}@€'),
  typesExactly('a line ending of any kind is one Enter', 'a\r\nb\nc\td', { expected: 'a\nb\nc\td' }),
  typesExactly('a held Shift does not change typed text', 'abc 123 XYZ', { holding: 'shift' }),
  typesExactly('fast text loses and repeats nothing', 'abcdefgh '.repeat(50)),

  check('physical typing uses real key codes', KEYS, async ({ api, open }) => {
    const receiver = await open();
    await api.post('/api/key', { action: 'type', text: 'bing', method: 'physical' });
    expect(await inputSoFar(api, receiver)).toEqual([...'bing'].flatMap(tap));
    expect(receiver.of('key').filter(({ code }) => code === 0)).toEqual([]);
  }),

  check('a blocked key is refused and never arrives', KEYS, async ({ api, open }) => {
    const receiver = await open();
    const reply = await api.tryPost('/api/key', { action: 'hotkey', keys: ['alt', 'f4'] });
    expect(reply).toMatchObject(refusal(403, 'INPUT_BLOCKED'));
    expect(await inputSoFar(api, receiver)).toEqual([]);
  }),

  check('release_all lifts held keys and buttons', ALL, async ({ api, open }) => {
    const receiver = await open();
    await hover(api);
    await api.post('/api/key', { action: 'down', key: 'shift' });
    await api.post('/api/mouse', { action: 'down' });
    await expect.poll(() => receiver.input).toEqual(['down Shift', 'down mouse:left']);
    expect(await api.get('/api/held')).toMatchObject({ keys: ['shift'], buttons: ['left'] });
    expect((await api.post('/api/release_all')).released.toSorted()).toEqual(['mouse:left', 'shift']);
    await expect.poll(() => receiver.input).toEqual(expect.arrayContaining(['up Shift', 'up mouse:left']));
  }),

  check('release_all stops a 10,000-character call', KEYS, async ({ api, open }) => {
    const receiver = await open();
    const text = 'abcdefghi '.repeat(1000);
    const typing = api.tryPost('/api/key', { action: 'type', text, interval: 0.01 });
    await until('typing to begin', () => receiver.text.length > 5);
    await api.post('/api/release_all');
    expect(await typing).toMatchObject(refusal(409, 'CANCELLED'));
    const input = await inputSoFar(api, receiver);
    expect(receiver.text.length).toBeLessThan(text.length);
    expect(receiver.text).toBe(text.slice(0, receiver.text.length));
    expect(input.at(-1)).toMatch(/^up /);
  }),

  check('nothing stays down when the server is killed', ALL, async ({ api, open, crashServer }) => {
    const receiver = await open();
    await hover(api);
    await api.post('/api/key', { action: 'down', key: 'shift' });
    await api.post('/api/mouse', { action: 'down' });
    await expect.poll(() => receiver.input).toEqual(['down Shift', 'down mouse:left']);
    await crashServer();
    await expect.poll(() => receiver.input).toEqual(expect.arrayContaining(['up Shift', 'up mouse:left']));
  }),

  check('the clipboard keeps any text', ['clipboard'], async ({ api, open }) => {
    await open();
    for (const text of ['Türkçe 中文 🙂\nsecond line', 'long '.repeat(1999)]) {
      await api.post('/api/clipboard', { text });
      expect((await api.get('/api/clipboard')).text).toBe(text);
    }
  }),
];
