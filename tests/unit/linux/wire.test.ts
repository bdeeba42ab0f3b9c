/** dbus-native is at the other end, so each side's bytes are read by code that did not write them. */
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createConnection, type DBusConnection, type Message, messageType } from 'dbus-native';
import { test as base, expect, onTestFinished, vi } from 'vitest';
import { Connection } from '../../../src/platform/linux/atspi/wire/connection.js';
import { Replies } from '../../../src/platform/linux/atspi/wire/replies.js';
import { CALL_TIMEOUT_MS, isUnanswered } from '../../../src/platform/linux/dbus.js';
import { removeFolder, temporaryFolder } from '../../support/server.js';

const test = base.skipIf(process.platform === 'win32');
const TARGET = { destination: ':1.1', path: '/a/b', interface: 'org.example.Thing' };

type Answer = (call: Message, peer: DBusConnection) => Partial<Message> | undefined;

async function connectTo(answer: Answer): Promise<Connection> {
  const folder = await temporaryFolder();
  const server = createServer((stream) => {
    const peer = createConnection({ stream, server: true, plainValues: true });
    peer.on('error', () => stream.destroy());
    peer.on('message', (call) => {
      const reply = answer(call, peer);
      if (reply) peer.message({ type: messageType.methodReturn, serial: 1, replySerial: call.serial ?? 0, ...reply });
    });
  });
  await once(server.listen(join(folder, 's')), 'listening');
  const connection = new Connection(join(folder, 's'), 'peer');
  onTestFinished(() => {
    connection.close();
    server.close();
    return removeFolder(folder);
  });
  return connection;
}

const echo: Answer = ({ signature = '', body = [] }) => ({ signature, body });

test('values come back as they were sent, also in many calls at once and in a long one', async () => {
  const connection = await connectTo(echo);
  const bodies = Array.from({ length: 40 }, (_, at) => [
    'é🙂'.repeat(at === 20 ? 100_000 : at),
    -1 - at,
    [[], 1.5, [['x', '/y']], true],
    2 ** 32 - 1,
  ]);
  const replies = bodies.map((body) => connection.call(TARGET, 'Echo', 'si(aida(so)b)u', body));
  expect(await Promise.all(replies)).toEqual(bodies);
});

test('properties are plain values, and a program’s error has its name', async () => {
  const got: unknown[] = [];
  const connection = await connectTo(({ member, path, body }) => {
    got.push([member, path, body]);
    if (member === 'Set') return {};
    if (member === 'Get') return { signature: 'v', body: [['a{ss}', [['tag', 'td']]]] };
    return { type: messageType.error, errorName: 'org.example.No', signature: 's', body: ['no such thing'] };
  });
  expect(await connection.get(TARGET, 'Facts')).toEqual({ tag: 'td' });
  expect(await connection.set(TARGET, 'Size', ['d', 0.5])).toBeUndefined();
  await expect(connection.call(TARGET, 'Do')).rejects.toMatchObject({ dbusName: 'org.example.No' });
  expect(got[1]).toEqual(['Set', '/a/b', [TARGET.interface, 'Size', 0.5]]);
});

test('a call that cannot be written fails alone', async () => {
  const connection = await connectTo(echo);
  const calls = [
    connection.call(TARGET, 'Echo', 's', ['before']),
    connection.call(TARGET, 'Echo', 'ss', ['long enough', 'a\0b']),
    connection.call({ ...TARGET, path: '/a#1' }, 'Echo'),
    connection.call(TARGET, 'Echo', 'i', [2 ** 40]),
    connection.call(TARGET, 'Echo', 's', ['after']),
  ];
  const ends = await Promise.all(calls.map((call) => call.catch(() => 'failed')));
  expect(ends).toEqual(['before', 'failed', 'failed', 'failed', 'after']);
});

test('a call is unanswered if its program is silent, or ends over it', async () => {
  const connection = await connectTo((call, peer) => {
    if (call.member === 'Quit') peer.stream.destroy();
    return call.member === 'Echo' ? {} : undefined;
  });
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const first = connection.call(TARGET, 'Hang').catch(isUnanswered);
  vi.advanceTimersByTime(CALL_TIMEOUT_MS - 1);
  const [second, third] = [connection.call(TARGET, 'Echo'), connection.call(TARGET, 'Hang').catch(isUnanswered)];
  vi.advanceTimersByTime(1);
  expect([await first, await second]).toEqual([true, undefined]);
  vi.advanceTimersByTime(CALL_TIMEOUT_MS);
  expect(await third).toBe(true);
  expect(await connection.call(TARGET, 'Quit').catch(isUnanswered)).toBe(true);
  expect(await connection.call(TARGET, 'Echo').catch(isUnanswered), 'it was never sent').toBe(false);
});

test('a big-endian reply is read byte by byte, and one that overruns is refused', () => {
  const reply = (body: string): Buffer =>
    Buffer.from(
      `42020001 00000008 00000001 00000010 05017500 00000007 08016700 02616900 ${body}`.replace(/ /g, ''),
      'hex',
    );
  const replies = new Replies();
  const read = [...reply('00000004 fffffffe')].flatMap((byte) => replies.add(Buffer.of(byte)));
  expect(read).toEqual([{ serial: 7, errorName: undefined, body: [[-2]] }]);
  expect(() => replies.add(reply('7fffffff fffffffe'))).toThrow();
});
