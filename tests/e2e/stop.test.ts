/** Order, stop, pause, the failsafe, limits and retries. */
import { expect } from 'vitest';
import { inputSoFar } from '../conformance/check.js';
import { type Api, type Reply, refusal } from '../support/api.js';
import { MIDDLE, test } from '../support/fixtures.js';
import { startTyping } from '../support/typing.js';
import { until } from '../support/wait.js';

const PRESS = { action: 'press', key: 'z' };
const CORNER = { x: 0, y: 0 };
const isPaused = async (api: Api): Promise<boolean> => (await api.get('/api/info')).paused;

test('parallel calls never interleave', async ({ api, receiver }) => {
  const texts = ['a', 'b', 'c', 'd', 'e'].map((letter) => letter.repeat(40));
  await Promise.all(texts.map((text) => api.post('/api/key', { action: 'type', text, method: 'keys' })));
  await inputSoFar(api, receiver);
  expect(receiver.text.match(/.{40}/g)?.toSorted()).toEqual(texts);
});

test('reads do not wait for input, nor input for reads', async ({ api, receiver }) => {
  const stop = new AbortController();
  const waiting = api.tryGet('/api/window/wait?title=never&timeout=30', { signal: stop.signal });
  const { reply } = await startTyping(api, receiver);
  for (const path of ['screenshot', 'windows', 'held', 'cursor', 'clipboard']) await api.get(`/api/${path}`);
  stop.abort();
  await expect(waiting).rejects.toThrow('aborted');
  await api.post('/api/release_all');
  expect(await reply).toMatchObject(refusal(409, 'CANCELLED'));
});

test('the queue holds 100 inputs, and release_all cancels them all', async ({ api, receiver, person }) => {
  const { reply } = await startTyping(api, receiver);
  const answered: Reply[] = [];
  const queued = Array.from({ length: 105 }, () => api.tryPost('/api/key', PRESS).then((r) => answered.push(r)));
  await until('the surplus to be refused', () => answered.length >= 5);
  expect(answered[0]).toMatchObject(refusal(429, 'RESOURCE_LIMIT'));

  await api.post('/api/release_all');
  await Promise.all(queued);
  expect(answered.filter(({ body }) => body.code === 'CANCELLED')).toHaveLength(100);
  const cancelled = await reply;
  expect(await inputSoFar(api, receiver)).not.toContain('down z');
  expect(cancelled).toMatchObject(refusal(409, 'CANCELLED', { sent: receiver.text.length }));
  expect(await person.down()).toEqual([]);
});

test('a client that disconnects stops its own action, and only that', async ({ api, receiver, person }) => {
  const stop = new AbortController();
  await startTyping(api, receiver, { signal: stop.signal });
  const other = api.post('/api/key', PRESS);
  stop.abort();
  await other;
  await inputSoFar(api, receiver);
  expect(receiver.text).toMatch(/^[a-i ]{3,5000}z$/);
  expect(await person.down()).toEqual([]);
});

test('a cancelled drag lets go of its button', async ({ api, receiver, person }) => {
  const dragging = api.tryPost('/api/mouse', { action: 'drag', x1: 600, y1: 400, x: 800, y: 500, duration: 30 });
  await until('the press', () => receiver.input.includes('down mouse:left'));
  await api.post('/api/release_all');
  expect(await dragging).toMatchObject(refusal(409, 'CANCELLED'));
  await expect.poll(() => receiver.input.at(-1)).toBe('up mouse:left');
  expect(await person.down()).toEqual([]);
});

test('a pause stops input of every kind, but no read or release, until resume', async ({ api, receiver, person }) => {
  const { hwnd, pid } = await api.window(receiver.title);
  await api.post('/api/key', { action: 'down', key: 'shift' });
  const { reply } = await startTyping(api, receiver);
  await api.post('/api/pause');
  expect(await reply).toMatchObject({ body: { code: expect.stringMatching(/CANCELLED|PAUSED/) } });
  expect(await person.down()).toEqual([]);
  (await receiver.settle()).clear();

  const inputs: [string, object][] = [
    ['key', PRESS],
    ['mouse', { action: 'click', ...MIDDLE }],
    ['game', { action: 'start' }],
    ['window/post', { hwnd, action: 'type', text: 'z' }],
    ['window', { hwnd, action: 'close' }],
    ['window', { hwnd, pid, action: 'kill' }],
    ['desktop', { action: 'switch', number: 2 }],
    ['clipboard', { text: 'z' }],
    ['launch', { app: 'mousepad' }],
  ];
  for (const [route, body] of inputs) {
    expect(await api.tryPost(`/api/${route}`, body), route).toMatchObject(refusal(423, 'PAUSED'));
  }
  await api.post('/api/key', { action: 'up', key: 'shift' });
  await api.post('/api/mouse', { action: 'up' });
  await api.post('/api/game', { action: 'stop' });
  await api.post('/api/release_all');
  await api.get('/api/screenshot');
  expect(await api.get('/api/held')).toMatchObject({ paused: true });

  await api.post('/api/key', { action: 'press', key: 't' }, { headers: { 'x-takeover': '1' } });
  await api.post('/api/resume');
  expect(await inputSoFar(api, receiver)).toEqual(['down t', 'up t']);
});

test('a physical Ctrl+Alt+Shift+P pauses and resumes, and ours does neither', async ({ api, receiver, person }) => {
  await api.tryPost('/api/key', { action: 'hotkey', keys: ['ctrl', 'alt', 'shift', 'p'] });
  const { reply } = await startTyping(api, receiver);
  await person.press('Control_L', 'Alt_L', 'Shift_L', 'p');
  // The chord's first key already stops the typing, unless the server hears of all four at once.
  expect((await reply).body.code).toMatch(/PERSON_ACTIVE|CANCELLED/);
  await expect.poll(() => isPaused(api)).toBe(true);
  await person.press('Control_L', 'Alt_L', 'Shift_L', 'p');
  await expect.poll(() => isPaused(api)).toBe(false);
});

test('the pointer in the corner stops everything, and leaves the server paused', async ({ api, receiver, person }) => {
  const { hwnd, pid } = await api.window(receiver.title);
  await api.post('/api/mouse', { action: 'down', button: 'middle', ...MIDDLE });
  const { reply } = await startTyping(api, receiver);
  await person.moveMouse(CORNER);
  expect(await reply).toMatchObject(refusal(423, 'FAILSAFE'));
  await expect.poll(() => person.down()).toEqual([]);
  for (const [route, body] of [
    ['key', PRESS],
    ['mouse', MIDDLE],
    ['window', { hwnd, action: 'close' }],
    ['window', { hwnd, pid, action: 'kill' }],
    ['launch', { app: 'mousepad' }],
  ] as const) {
    expect(await api.tryPost(`/api/${route}`, body), route).toMatchObject(refusal(423, 'FAILSAFE'));
  }
  await person.moveMouse(MIDDLE);
  await expect.poll(() => api.tryPost('/api/key', PRESS)).toMatchObject(refusal(423, 'PAUSED'));
  expect((await receiver.settle()).input).not.toContain('down z');
});

test('the corner lifts a key that is merely held', async ({ api, receiver, person }) => {
  await api.post('/api/key', { action: 'down', key: 'shift' });
  await person.moveMouse(CORNER);
  await expect.poll(() => receiver.input).toEqual(['down Shift', 'up Shift']);
  await person.moveMouse(MIDDLE);
  await expect.poll(() => isPaused(api)).toBe(true);
});

test('the corner is harmless if the server went there, or nothing was going on', async ({ api, receiver, person }) => {
  await api.post('/api/mouse', CORNER);
  await api.post('/api/key', PRESS);
  await api.post('/api/mouse', MIDDLE);
  await person.moveMouse(CORNER);
  await person.moveMouse(MIDDLE);
  expect(await inputSoFar(api, receiver)).toEqual(['down z', 'up z']);
});

test('a physical Esc or a change of focus ends game mode', async ({ api, desktop, receiver, person }) => {
  for (const interrupt of [() => person.press('Escape'), () => desktop.receiver({ title: 'Other' })]) {
    await api.post('/api/game', { action: 'start' });
    await api.post('/api/key', { action: 'press', key: 'esc' });
    await api.post('/api/key', { action: 'down', key: 'w' });
    await until('W to go down', () => receiver.input.at(-1) === 'down w');
    expect(await api.get('/api/held')).toMatchObject({ game_mode: true });
    await interrupt();
    await expect.poll(() => api.get('/api/held')).toMatchObject({ game_mode: false, keys: [] });
    expect(await person.down()).toEqual([]);
  }
});

test('in game mode a program that polls every 16 ms would see 100 of 100 taps', async ({ api, receiver }) => {
  await api.post('/api/game', { action: 'start' });
  for (let tap = 0; tap < 50; tap++) {
    await api.post('/api/key', PRESS);
    await api.post('/api/mouse', { action: 'click' });
  }
  for (const type of ['key', 'button'] as const) {
    await expect.poll(() => receiver.of(type)).toHaveLength(100);
    const times = receiver.of(type).map(({ time }) => time as number);
    const gaps = times.slice(1).map((time, index) => time - (times[index] as number));
    expect(Math.min(...gaps), type).toBeGreaterThan(16);
  }
});

test('a repeated Idempotency-Key gets the first reply and types once', async ({ api, receiver }) => {
  const send = (key: string): Promise<Reply> =>
    api.tryPost('/api/key', { action: 'type', text: 'once ', interval: 0.02 }, { headers: { 'idempotency-key': key } });
  const replies = [...(await Promise.all([send('first'), send('first')])), await send('first')];
  expect(replies.map(({ status, body }) => [status, body])).toEqual(Array(3).fill([200, replies[0]?.body]));
  await send('second');
  await inputSoFar(api, receiver);
  expect(receiver.text).toBe('once once ');
});

test('the eleventh stream is refused until one closes', async ({ api }) => {
  const open = () => api.open('GET', '/api/stream?fps=1&region=0,0,8,8');
  const streams = await Promise.all(Array.from({ length: 10 }, open));
  expect(streams.map(({ statusCode }) => statusCode)).toEqual(Array(10).fill(200));
  expect(await api.tryGet('/api/stream')).toMatchObject(refusal(429, 'RESOURCE_LIMIT'));
  for (const stream of streams) stream.destroy();
  await expect.poll(async () => (await open()).destroy().statusCode).toBe(200);
});
