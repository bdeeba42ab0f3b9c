import { expect } from 'vitest';
import { FUNCTIONAL_KEYS, POSITIONAL_KEYS } from '../../../src/platform/keys.js';
import { KEY_CODES } from '../../../src/platform/macos/key-codes.js';
import { recordPerson } from '../../support/person-listener.js';
import { LONG_WAIT, layout, type PostedEvent, signal, startMac, test } from './stand-in/mac.js';

test('every key code has a known name, and the last key of each run is in its place', () => {
  expect([...POSITIONAL_KEYS, ...FUNCTIONAL_KEYS]).toEqual(expect.arrayContaining([...KEY_CODES.keys()]));
  expect([...KEY_CODES.keys()]).toEqual(expect.arrayContaining([...POSITIONAL_KEYS]));
  expect(Object.fromEntries(KEY_CODES)).toMatchObject({
    KeyR: 0x0f,
    Digit0: 0x1d,
    Backslash: 0x2a,
    Escape: 0x35,
    ControlRight: 0x3e,
    NumpadEnter: 0x4c,
    Numpad7: 0x59,
    NumpadComma: 0x5f,
    F12: 0x6f,
    ArrowUp: 0x7e,
  });
});

test('each character has a down and an up, with no flags from the real keyboard', async () => {
  const { mac, keyboard } = startMac();
  const typist = await keyboard.startTyping('', null, signal);
  await typist.write('é🙁中S ', signal);
  await typist.finish();
  const events = mac.log<PostedEvent>();
  expect(events.map(({ type, text }) => [type, text])).toEqual(
    [...'é🙁中S '].flatMap((character) => [
      [10, character],
      [11, character],
    ]),
  );
  expect(events.filter(({ flags }) => flags !== 0)).toEqual([]);
  expect(events.slice(-4).map(({ code }) => code)).toEqual([1, 1, 0x31, 0x31]);
});

test('characters are found in the layout of the moment, with their modifiers', async () => {
  const { mac, keyboard } = startMac();
  expect(await keyboard.locate('?')).toEqual({ code: 0x2c, modifiers: ['ShiftLeft'] });
  mac.set({ layout: layout('qs·f', 'QS·F', '‡€') });
  expect(await keyboard.locate('q')).toEqual({ code: 0, modifiers: [] });
  expect(await keyboard.locate('€')).toEqual({ code: 1, modifiers: ['AltLeft'] });
  expect(await keyboard.locate('中')).toBeUndefined();
  expect(await keyboard.locate('PrintScreen')).toBeUndefined();
});

test('Latin letters are found for shortcuts under a Russian layout, but not for strict typing', async () => {
  const { keyboard } = startMac({ layout: layout('фыварпячсм') });
  expect(await keyboard.locate('c')).toEqual({ code: 8, modifiers: [] });
  expect(await keyboard.locate('c', { strict: true })).toBeUndefined();
});

test('a modifier stays on while either of its keys is down, and arrows carry their own flags', async () => {
  const { mac, keyboard } = startMac();
  await keyboard.send(0x3b, true);
  await keyboard.send(0x3e, true);
  await keyboard.send(0x3b, false);
  await keyboard.send(0x7b, true);
  expect(mac.log<PostedEvent>().map(({ flags }) => flags)).toEqual([0x4_0001, 0x4_2001, 0x4_2000, 0xa4_2000]);
});

test('a backend that pressed nothing lifts what a dead one held, also on a locked Mac', async () => {
  const session = { kCGSSessionOnConsoleKey: true, CGSSessionScreenIsLocked: true };
  const { mac, keyboard, pointer, recover } = startMac({ session });
  await keyboard.send(0x37, false);
  await pointer.button('left', false, 1);
  await recover({});
  expect(mac.log()).toMatchObject([
    { type: 12, code: 0x37, flags: 0 },
    { type: 2, x: 100, y: 100 },
  ]);
});

test('under an input method, text is pasted and keys are refused', async () => {
  const { mac, keyboard } = startMac({ inputMethod: { ascii: true } });
  expect(keyboard.pasteFrom).toBe(Number.POSITIVE_INFINITY);
  mac.set({ inputMethod: { ascii: false } });
  expect(keyboard.pasteFrom).toBe(1);
  await expect(keyboard.startTyping('ni', null, signal)).rejects.toMatchObject({ code: 'INPUT_FAILED' });
});

test("the person's pause keys are heard, but not ours, their repeats or what else they type", async () => {
  const { mac, keyboard, physicalInput } = startMac();
  const { listener, keys: heard } = recordPerson();
  physicalInput.watch(listener);
  await keyboard.send(0x35, true);
  mac.personKey(12, 0x38, 0x2_0002);
  mac.personKey(10, 0x00);
  mac.personKey(10, 0x23);
  mac.personKey(10, 0x23, 0, true);
  mac.personKey(11, 0x23);
  mac.personKey(12, 0x38, 0x2_0004);
  await expect.poll(() => heard, LONG_WAIT).toEqual(['down ShiftLeft', 'down KeyP', 'up KeyP', 'up ShiftLeft']);
});

test("the person's keys, buttons, wheel and motion are activity, and ours are not", async () => {
  const { mac, keyboard, pointer, physicalInput } = startMac();
  const { listener, activity } = recordPerson();
  physicalInput.watch(listener);
  await keyboard.send(0x00, true);
  await pointer.moveTo({ x: 5, y: 5 });
  await pointer.button('left', true, 1);
  const [keyDown, keyUp, rightDown, rightDragged, rightUp, wheel] = [10, 11, 3, 7, 4, 22];
  for (const type of [keyDown, keyUp, rightDown, rightDragged, rightUp, wheel]) mac.personKey(type, 0);
  await physicalInput.catchUp?.();
  expect(activity).toEqual(['press', 'release', 'press', 'motion', 'release', 'wheel']);
});

test('a tap that the system switches off is switched on again', async () => {
  const { mac, physicalInput } = startMac();
  physicalInput.watch(recordPerson().listener);
  mac.personKey(0xffff_fffe, 0);
  await expect.poll(() => mac.log(), LONG_WAIT).toEqual([{ tapEnabled: true }]);
});

test('the capabilities say so when the pause keys cannot be heard', async () => {
  const { physicalInput, capabilities } = startMac({ refusesTap: true });
  physicalInput.watch(recordPerson().listener);
  expect((await capabilities()).limits.pause_hotkey).toContain('Input Monitoring');
});
