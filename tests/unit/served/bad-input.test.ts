import { expect } from 'vitest';
import { refusal } from '../../support/api.js';
import { test } from './fixtures.js';

/** A route, a body, and the field that the error must name. */
const badBodies = (hwnd: number): [string, object, string][] => [
  ['mouse', {}, 'x'],
  ['mouse', { x: 5 }, 'y'],
  ['mouse', { action: 'click', x: 5 }, 'y'],
  ['mouse', { x: '', y: 5 }, 'x'],
  ['mouse', { x: 'left', y: 5 }, 'x'],
  ['mouse', { x: true, y: 5 }, 'x'],
  ['mouse', { x: [5], y: 5 }, 'x'],
  ['mouse', { x: 1e300, y: 5 }, 'x'],
  ['mouse', { x: 800, y: 5 }, 'x'],
  ['mouse', { x: 5, y: 5, duration: -1 }, 'duration'],
  ['mouse', { x: 5, y: 5, duration: 1e9 }, 'duration'],
  ['mouse', { action: 'wiggle' }, 'action'],
  ['mouse', { action: 'click', button: 'fourth' }, 'button'],
  ['mouse', { action: 'click', button: 'constructor' }, 'button'],
  ['mouse', { action: 'click', clicks: -1 }, 'clicks'],
  ['mouse', { action: 'click', clicks: 1e9 }, 'clicks'],
  ['mouse', { action: 'scroll', clicks: 1e9 }, 'clicks'],
  ['mouse', { action: 'scroll', direction: 'sideways' }, 'direction'],
  ['mouse', { action: 'drag', x1: 600, y1: 400 }, 'x'],
  ['mouse', { action: 'drag', x1: 600, y1: 400, x: 5000, y: 400 }, 'x'],
  ['mouse', { action: 'drag', x1: 600, x: 500, y: 400 }, 'y1'],
  ['mouse', { action: 'drag', from_x: 600, x: 500, y: 400 }, 'from_x'],
  ['mouse', { action: 'drag', y1: 400, x2: 500, y2: 400 }, 'x1'],
  ['mouse', { action: 'drag', x1: 600, y1: 400, x2: 500 }, 'y2'],
  ['mouse', { action: 'scroll', clicks: 1, y: 400 }, 'x'],
  ['mouse', { action: 'down', x: 400 }, 'y'],
  ['window/post', { hwnd, action: 'drag', x1: 10, x: 50, y: 50 }, 'y1'],
  ['act', { steps: [{ do: 'drag', x: 200, frame: 'screen', dx: 5 }] }, 'y'],
  ['act', { steps: [{ do: 'drag', x: 200, y: 200, frame: 'screen', to_y: 5 }] }, 'to_x'],
  ['act', { steps: [{ do: 'scroll', y: 200, frame: 'screen', direction: 'down' }] }, 'x'],
  ['mouse', { action: 'click', expect_hwnd: 'front' }, 'expect_hwnd'],
  ['mouse', { action: 'click', expect_hwnd: '' }, 'expect_hwnd'],
  ['mouse', { action: 'click', expected_hwnd: hwnd }, 'expected_hwnd'],
  ['key', { action: 'press' }, 'key'],
  ['key', { action: 'press', key: '' }, 'key'],
  ['key', { action: 'press', key: '__proto__' }, 'key'],
  ['key', { action: 'hotkey', keys: ['ctrl', 'nokey'] }, 'keys'],
  ['key', { action: 'hotkey', keys: [null] }, 'keys'],
  ['key', { action: 'type', text: { a: 1 } }, 'text'],
  ['key', { action: 'type', text: 'x'.repeat(10_001) }, 'text'],
  ['key', { action: 'type', text: 'half a pair \ud83d' }, 'text'],
  ['key', { action: 'type', text: 'abc', interval: -1 }, 'interval'],
  ['key', { action: 'type', text: 'abc', method: 'magic' }, 'method'],
  ['key', { action: 'type', text: 'ab中', method: 'physical' }, 'text'],
  ['key', { action: 'type', text: 'abc', expectHwnd: 1 }, 'expectHwnd'],
  ['game', { action: 'fly' }, 'action'],
  ['game', { action: 'start', sensitivity: 'high' }, 'sensitivity'],
  ['window', { action: 'focus' }, 'hwnd'],
  ['window', { action: 'shake', hwnd }, 'action'],
  ['window', { action: 'close', hwnd, expect_titel: 'Other' }, 'expect_titel'],
  ['window', { action: 'move', hwnd, x: 0, y: 0, width: 0, height: 10 }, 'width'],
  ['window/post', { hwnd, action: 'type', text: 'a', mode: 'sly' }, 'mode'],
  ['window/post', { hwnd, action: 'click' }, 'x'],
  ['window/post', { hwnd: 'front', action: 'key', key: 'a' }, 'hwnd'],
  ['window/post', { hwnd, action: 'click', x: 9000, y: 5 }, 'x'],
  ['window/post', { hwnd, action: 'key', key: 'nokey' }, 'key'],
  ['desktop', { action: 'switch' }, 'number'],
  ['clipboard', { text: 'a', txet: 'b' }, 'txet'],
  ['launch', {}, 'app'],
  ['ocr', { region: [0, 0, 0, 10] }, 'region'],
  ['ocr', { region: [0, 0, 10] }, 'region'],
  ['ocr', { b64: 'bm90IGEgcGljdHVyZQ==' }, 'b64'],
  ['vision/diff', { b64_prev: '!!!' }, 'b64_prev'],
];

const BAD_QUERIES = [
  ['screenshot?region=1,2,3', 'region'],
  ['screenshot?region=a,b,c,d', 'region'],
  ['screenshot?region=0,0,10001,10', 'region'],
  ['screenshot?region=0,0,10000,10000', 'region'],
  ['screenshot?region=5000,5000,10,10', 'region'],
  ['screenshot?monitor=9', 'monitor'],
  ['vision/frame?scale=0', 'scale'],
  ['vision/frame?scale=big', 'scale'],
  ['vision/frame?scale=2.1', 'scale'],
  ['stream?scale=9', 'scale'],
  ['stream?region=5000,5000,10,10', 'region'],
  ['window/wait', 'title'],
  ['window/capture', 'hwnd'],
  ['window/children?hwnd=x', 'hwnd'],
] as const;

const naming = (field: string): object => refusal(400, 'INVALID_ARGUMENT', { error: expect.stringContaining(field) });

test('a bad value is 400 naming the field, and nothing reaches the desktop', async ({ api, desktop }) => {
  const before = await api.window('Window 1');
  for (const [route, body, field] of badBodies(before.hwnd)) {
    const { status, body: error } = await api.tryPost(`/api/${route}`, body);
    expect.soft({ status, body: error }, `${route} ${JSON.stringify(body).slice(0, 90)}`).toMatchObject(naming(field));
  }
  for (const [query, field] of BAD_QUERIES) {
    const { status, body } = await api.tryGet(`/api/${query}`);
    expect.soft({ status, body }, query).toMatchObject(naming(field));
  }
  for (const body of ['{"action":', '[]', '"a"', '7', "{'x':1,'y':1}"]) {
    expect.soft(await api.tryPost('/api/mouse', body), body).toMatchObject(refusal(400, 'INVALID_ARGUMENT'));
  }
  expect(desktop.events).toEqual([]);
  expect(await api.window('Window 1')).toEqual(before);
});

test('text that is refused leaves a held key held', async ({ api, desktop }) => {
  await api.post('/api/key', { action: 'down', key: 'shift' });
  const typing = { action: 'type', text: 'ab中', method: 'physical' };
  expect(await api.tryPost('/api/key', typing)).toMatchObject(naming('character 3'));
  expect(desktop.events).toEqual(['down ShiftLeft']);
});

test('errors keep their old statuses and codes, and say what to do', async ({ api }) => {
  expect(await api.tryPost('/api/key', { action: 'tap', key: 'a' })).toMatchObject(refusal(400, 'INVALID_TARGET'));
  expect(await api.tryPost('/api/game', { action: 'move', dx: 1 })).toMatchObject(refusal(409, 'GAME_MODE_OFF'));
  expect(await api.tryGet('/api/window/wait?title=none&timeout=0')).toMatchObject(refusal(408, 'OPERATION_TIMEOUT'));
  const dead = { hwnd: 123456 };
  expect(await api.tryPost('/api/window', { ...dead, action: 'close' })).toMatchObject(
    refusal(404, 'WINDOW_NOT_FOUND'),
  );
  for (const mistake of [{}, { mode: 'sly' }, { key: 'delete' }, { action: 'type', text: [] }, { action: 'click' }]) {
    const reply = await api.tryPost('/api/window/post', { ...dead, action: 'key', key: 'a', ...mistake });
    expect(reply, JSON.stringify(mistake)).toMatchObject(refusal(409, 'WINDOW_NOT_FOUND'));
  }
  expect((await api.tryGet('/api/window/capture?hwnd=123456')).status).toBe(409);
  const misspelt = await api.tryPost('/api/key', { action: 'press', key: 'entre' });
  expect(`${misspelt.body.error} ${misspelt.body.remediation}`).toMatch(/\benter\b/i);
});

test('numbers, booleans and arrays may arrive as strings, and unknown fields are ignored', async ({ api, desktop }) => {
  const { hwnd } = await api.window('Window 1');
  const click = { action: 'click', x: '600', y: 400.9, clicks: '1', expect_hwnd: String(hwnd), note: 'ignored' };
  await api.post('/api/mouse', click);
  await api.post('/api/mouse', { action: 'click', x: null, y: null });
  expect(desktop.events).toEqual(['move 600,400', 'down left', 'up left', 'down left', 'up left']);
  expect(await api.get('/api/cursor')).toMatchObject({ x: 600, y: 400 });
  for (const region of ['[0,0,9,9]', '0, 0, 9, 9', ['0', '0', '9', '9']]) {
    await api.post('/api/vision/diff', { region, grab: 'gray' });
  }
  await api.post('/api/window', { action: 'close', hwnd: String(hwnd), expect_focus: 'false' });
});
