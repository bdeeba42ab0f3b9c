import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { inWords } from '../../../src/access/trace/words.js';
import { saveTrace } from '../../../src/cli/trace.js';
import { Api, refusal } from '../../support/api.js';
import { serveInMemory, test } from './fixtures.js';

const lastEntry = async (api: Api) => (await api.get('/api/trace')).entries.at(-1);

test('only the session token gets the trace, which has no typed text', async ({ api }) => {
  await api.post('/api/act', { steps: [{ do: 'type', text: 'hunter2' }], reply: 'none' });
  await api.post('/api/key', { action: 'type', text: 'hunter2' });
  await api.post('/api/act', {
    steps: [
      { do: 'copy', text: 'hunter2' },
      { do: 'read', source: 'clipboard' },
    ],
    reply: 'none',
  });
  const { entries } = await api.get('/api/trace');
  expect(JSON.stringify(entries)).not.toContain('hunter2');
  const picture = `/api/trace/picture?id=${entries.at(-2).after}`;
  expect((await api.tryGet(picture)).headers['content-type']).toBe('image/jpeg');
  const agent = new Api(api.url, (await api.post('/api/keys', { action: 'create' })).key);
  for (const path of ['/api/trace', picture, '/api/events?trace=1']) {
    expect(await agent.tryGet(path)).toMatchObject(refusal(403, 'FORBIDDEN'));
  }
});

test("no picture is kept of the person's input, nor of any when pictures are off", async ({ api }) => {
  await api.post('/api/mouse', { action: 'click', x: 9, y: 9 }, { headers: { 'x-takeover': '1' } });
  const { api: plain } = await serveInMemory({ tracePictures: false });
  await plain.post('/api/mouse', { action: 'click', x: 9, y: 9 });
  for (const { action, before, after } of [await lastEntry(api), await lastEntry(plain)]) {
    expect([action, before, after]).toEqual(['click', undefined, undefined]);
  }
});

test('pictures and titles are forgotten when a window is made private', async ({ server, api }) => {
  await api.post('/api/act', { steps: [{ do: 'type', text: 'a' }], reply: 'none' });
  const [{ after }] = (await lastEntry(api)).steps;
  await api.get(`/api/trace/picture?id=${after}`);
  await writeFile(join(server.dataDir, 'policy.json'), JSON.stringify({ private_windows: { title: 'Bank' } }));
  expect(await api.tryGet(`/api/trace/picture?id=${after}`)).toMatchObject(refusal(404, 'NOT_FOUND'));
  expect((await lastEntry(api)).steps).toBeUndefined();
});

test("the event stream gives signs of life during the person's input, of which it tells nothing", async ({ api }) => {
  let heard = '';
  const events = (await api.open('GET', '/api/events?trace=1')).on('data', (text) => {
    heard += text;
  });
  const moveAndListen = async (): Promise<string> => {
    await api.post('/api/mouse', { action: 'move', x: 9, y: 9 }, { headers: { 'x-takeover': '1' } });
    return heard;
  };
  await expect.poll(moveAndListen).toContain(': still here');
  events.destroy();
});

test('after a restart, a refusal still has its reason in words', async ({ server, api }) => {
  await api.post('/api/pause');
  await api.tryPost('/api/key', { key: 'a' });
  await server.stop();
  const restarted = await serveInMemory({ dataDir: server.dataDir });
  expect(await lastEntry(restarted.api)).toMatchObject({ code: 'PAUSED', reason: 'Agents were paused.' });
});

test('an export is refused where it cannot go', async ({ server: { dataDir } }) => {
  await expect(saveTrace(join(dataDir, 'policy.json'), { dataDir })).rejects.toThrow('must end in .html');
  await expect(saveTrace(join(dataDir, 'no', 'a.html'), { dataDir })).rejects.toThrow('could not be written');
});

test('one repeat is one more time', () => {
  const entry = { seq: 1, time: '', caller: 'session', action: 'look', outcome: 'ok' } as const;
  expect([1, 2].map((count) => inWords({ ...entry, count }).particulars)).toEqual(['1 more time', '2 more times']);
});

test('streams that fail before their first frame hold no place', async ({ api }) => {
  for (let count = 0; count < 12; count++) {
    expect(await api.tryGet('/api/stream?monitor=9')).toMatchObject(refusal(400, 'INVALID_ARGUMENT'));
  }
});
