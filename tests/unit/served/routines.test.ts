import { expect } from 'vitest';
import { ScreenControl } from '../../../src/sdk/index.js';
import { refusal } from '../../support/api.js';
import { filled } from '../../support/filler.js';
import { forThisTest } from '../../support/fixtures.js';
import { connectMcp } from '../../support/mcp.js';
import { serveInMemory, test } from './fixtures.js';

const steps = [{ do: 'copy', text: 'Ada' } as const];

test('over MCP, with the lean tools and every unused field filled, a batch is saved, listed and run', async () => {
  const { mcpUrl, api, desktop } = await serveInMemory({ tools: 'lean' });
  const mcp = await forThisTest(connectMcp({ url: mcpUrl, token: api.token }));
  const tools = await mcp.tools();
  const call = async (name: string, args: Record<string, unknown>) =>
    (await mcp.call(name, filled(tools.find((each) => each.name === name).inputSchema, args))).content[0].text;
  await call('act', { steps, reply: 'none' });
  expect(await call('routines', { name: 'copy', params: '{"who":"Ada"}' })).toContain('1 copy text="{{who}}"');
  expect(await call('routines', {})).toContain('routine "copy": 1 step; blanks "who"');
  await call('act', { routine: 'copy', with: '{"who":"Bob"}', reply: 'none' });
  expect(desktop.clipboard).toBe('Bob');
});

test('a name in any script goes through a path, and no value reaches the audit log', async ({ server, api }) => {
  const client = new ScreenControl({ dataDir: server.dataDir });
  const name = 'Sipariş 注文';
  await client.saveRoutine({ name, steps, params: { who: 'Ada' } });
  await client.act({ routine: name, with: { who: 'Grace' }, reply: 'none' });
  expect((await client.call('routine', { name })).routine.steps).toEqual([{ do: 'copy', text: '{{who}}' }]);
  await client.removeRoutine({ name });
  expect((await client.routines()).routines).toEqual([]);
  const { entries } = await api.get('/api/audit');
  expect(entries.filter(({ routine }: { routine?: string }) => routine === name)).toHaveLength(4);
  expect(JSON.stringify(entries)).not.toMatch(/Ada|Grace/);
  expect(await api.send('DELETE', '/api/routines/none')).toMatchObject(refusal(404, 'NOT_FOUND'));
  expect(await api.send('DELETE', '/api/routines/..%2Fpolicy')).toMatchObject(refusal(400, 'INVALID_ARGUMENT'));
  expect(await api.tryPost('/api/routines/none', {})).toMatchObject(refusal(405, 'METHOD_NOT_ALLOWED'));
});
