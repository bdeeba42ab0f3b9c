import { PassThrough, Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { newestFrames, serverEvents } from '../../../src/sdk/feeds.js';

const part = (jpeg: string): string => `Content-Type: image/jpeg\r\n\r\n${jpeg}\r\n--frame\r\n`;
const byteByByte = (text: string): Readable => Readable.from([...Buffer.from(text)].map((byte) => Buffer.of(byte)));

async function all<T>(items: AsyncIterable<T>): Promise<T[]> {
  const found: T[] = [];
  for await (const item of items) found.push(item);
  return found;
}

test('a frame is whole however it was split, and one that was cut short is dropped', async () => {
  const body = byteByByte(`--frame\r\n${part('one\r\n\r\n--')}${part('two').slice(0, -12)}`);
  expect((await all(newestFrames(body))).map(String)).toEqual(['one\r\n\r\n--']);
});

test('a slow reader gets the newest frame', async () => {
  const body = new PassThrough();
  const frames = newestFrames(body);
  body.write(`--frame\r\n${part('1')}`);
  expect(String((await frames.next()).value)).toBe('1');
  for (const jpeg of ['2', '3', '4']) body.write(part(jpeg));
  await setImmediate();
  expect(String((await frames.next()).value)).toBe('4');
});

test('a broken connection ends the events without an error', async () => {
  const body = new PassThrough();
  const events = serverEvents(body);
  body.write('event: state\r\ndata:{"paused":\r\ndata:true}\r\n\r\n');
  expect((await events.next()).value).toEqual({ type: 'state', state: { paused: true } });
  body.destroy(new Error('reset'));
  expect(await all(events)).toEqual([]);
});

test('comments, unknown kinds and an event that was cut short are passed over', async () => {
  const text =
    ': still here\n\nevent: later\ndata: {}\n\nevent: audit\nid: 7\ndata: {"caller":"é\u2028"}\n\nevent: state\ndata: {"ke';
  expect(await all(serverEvents(byteByByte(text)))).toEqual([{ type: 'audit', entry: { caller: 'é\u2028' } }]);
});
