import { expect } from 'vitest';
import { type Api, refusal } from '../../support/api.js';
import { auditFromNow, mcpStatus, newKey } from '../../support/keys.js';
import { MIDDLE, test } from './fixtures.js';

const CLICK = { do: 'click', ...MIDDLE, frame: 'screen' };
const MOVE = 'route="POST /api/mouse",action="move"';

/** Each value by its name and labels, without the common prefix. */
async function scrape(api: Api): Promise<Record<string, number>> {
  const samples = String(await api.get('/metrics')).matchAll(/^(?!#)(?:screen_control_)?(.+) (\S+)$/gm);
  return Object.fromEntries([...samples].map(([, name, value]) => [name, Number(value)]));
}

test('/metrics needs a credential, takes a view key as a Bearer token, and stays out of the audit log', async ({
  api,
}) => {
  expect(await api.tryGet('/metrics', { headers: { 'x-auth-token': undefined } })).toMatchObject(
    refusal(401, 'UNAUTHORIZED'),
  );
  const { key } = await newKey(api, { access: 'view' });
  const recorded = await auditFromNow(api);
  const reply = await api.tryGet('/metrics', {
    headers: { 'x-auth-token': undefined, authorization: `Bearer ${key}` },
  });
  expect(reply).toMatchObject({ status: 200, headers: { 'content-type': 'text/plain; version=0.0.4; charset=utf-8' } });
  expect(String(reply.bytes)).toContain('{route="GET /metrics",action="",outcome="refused",code="UNAUTHORIZED"} 1');
  expect(await recorded()).toEqual([]);
});

test("counts begin at the start, go on from scrape to scrape, and hold no caller's text", async ({ api, server }) => {
  const move = () => api.post('/api/mouse', { action: 'move', ...MIDDLE });
  await Promise.all([move(), move()]);
  await api.tryPost('/api/mouse', { action: 'PRIVATE' });
  await api.tryGet('/PRIVATE');
  await api.tryPost('/api/act', { steps: [{ do: 'PRIVATE' }] });
  await api.tryPost('/api/act', { steps: [{ do: 'wait', condition: 'window', label: 'PRIVATE', timeout: 0 }, CLICK] });
  await mcpStatus(`${server.mcpUrl}/PRIVATE`);
  const { user } = process.cpuUsage();
  const first = await scrape(api);
  expect(first).toMatchObject({
    [`requests_total{${MOVE},outcome="ok",code=""}`]: 2,
    [`request_duration_seconds_bucket{le="+Inf",${MOVE}}`]: 2,
    'requests_total{route="POST /api/mouse",action="",outcome="failed",code="INVALID_ARGUMENT"}': 1,
    'requests_total{route="GET (unknown path)",action="",outcome="failed",code="NOT_FOUND"}': 1,
    'requests_total{route="MCP",action="",outcome="refused",code="UNAUTHORIZED"}': 1,
    'steps_total{do="wait",outcome="failed"}': 1,
    'steps_total{do="click",outcome="skipped"}': 1,
  });
  expect(first[`request_duration_seconds_sum{${MOVE}}`]).toBeGreaterThan(0);
  expect(first.process_cpu_user_seconds_total).toBeGreaterThanOrEqual(user / 1e6);
  expect(Object.keys(first).join()).not.toContain('PRIVATE');

  await move();
  expect(await scrape(api)).toMatchObject({
    [`requests_total{${MOVE},outcome="ok",code=""}`]: 3,
    [`request_duration_seconds_count{${MOVE}}`]: 3,
  });
});

test('the queue, the pause and the streams are read at each scrape', async ({ api }) => {
  const never = { steps: [{ do: 'wait', condition: 'window', label: 'Never', timeout: 100 }] };
  const waiting = [api.tryPost('/api/act', never), api.tryPost('/api/act', never)];
  const stream = await api.open('GET', '/api/stream');
  await expect.poll(() => scrape(api)).toMatchObject({ queue_length: 2, paused: 0, streams: 1 });
  stream.destroy();
  await api.post('/api/pause');
  await Promise.all(waiting);
  await expect.poll(() => scrape(api)).toMatchObject({ queue_length: 0, paused: 1, streams: 0 });
});
