import { expect } from 'vitest';
import { z } from 'zod';
import { ROUTES, splitRoute } from '../../../src/protocol/index.js';
import { ignoresUnknownFields } from '../../../src/protocol/lenient-routes.js';
import { nothing, operation, parseInput } from '../../../src/protocol/operation.js';
import { refusal } from '../../support/api.js';
import { connectMcp } from '../../support/mcp.js';
import { MIDDLE, test } from './fixtures.js';

const naming = (field: string, more = {}): object => refusal(400, 'INVALID_ARGUMENT', { field, ...more });

test('a misspelt or misplaced limit makes no key', async ({ api }) => {
  const create = { action: 'create', name: 'viewer' };
  const attempts: [query: string, body: object, expected: object][] = [
    ['', { acces: 'view' }, naming('acces', { remediation: 'Did you mean access?' })],
    ['', { ...create, acces: 'view' }, naming('acces', { remediation: 'Did you mean access?' })],
    ['', { ...create, expires_in: 1 }, naming('expires_in', { remediation: 'Did you mean expires_in_hours?' })],
    ['', { actoin: 'revoke' }, naming('actoin', { remediation: 'Did you mean action?' })],
    ['', { access: 'view' }, naming('access', { remediation: 'Did you mean action "create"?' })],
    ['?scope=mcp', create, naming('scope', { remediation: 'Did you mean scopes?' })],
    ['?access=view', create, naming('access', { error: expect.stringContaining('belongs in the body') })],
  ];
  for (const [query, body, expected] of attempts) {
    expect.soft(await api.tryPost(`/api/keys${query}`, body), query + JSON.stringify(body)).toMatchObject(expected);
  }
  expect(await api.post('/api/keys')).toMatchObject({ count: 0 });
  expect(await api.post('/api/keys', { ...create, access: 'view', expires_in_hours: null })).toMatchObject({
    access: 'view',
  });
});

test('every route of our own refuses an unknown field, in the body and in the query', async ({ api }) => {
  for (const { route, action } of [...ROUTES.values()].flat()) {
    if (ignoresUnknownFields(route)) continue;
    const { method, path } = splitRoute(route);
    const body = method === 'POST' ? { action } : undefined;
    expect
      .soft(await api.send(method, `${path.replace(':name', 'any')}?stray=1`, body), route)
      .toMatchObject(naming('stray'));
    if (body) expect.soft(await api.tryPost(path, { ...body, stray: 1 }), route).toMatchObject(naming('stray'));
  }
  expect(await api.get('/api/held?stray=1')).toMatchObject({ paused: false });
});

test('an act with a misspelt field sends nothing over MCP either', async ({ server }) => {
  const mcp = await connectMcp({ url: server.mcpUrl, token: server.api.token });
  const steps = [{ do: 'click', ...MIDDLE, frame: 'screen' }];
  const result = await mcp.call('act', { steps, backgrund: true });
  await mcp.close();
  expect(result).toMatchObject({ isError: true, content: [{ text: expect.stringContaining('backgrund') }] });
  expect(server.desktop.events).toEqual([]);
});

test('a new route is strict without asking for it', () => {
  const record = { route: 'POST /api/new', summary: '', needs: 'view', output: nothing } as const;
  const { input } = operation({ ...record, input: z.object({ limit: z.number().optional() }) });
  expect(() => parseInput(input, { limt: 1 })).toThrow(/^limt: is not a field/);
});
