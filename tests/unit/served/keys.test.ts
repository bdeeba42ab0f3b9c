import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { Api, refusal } from '../../support/api.js';
import { forThisTest } from '../../support/fixtures.js';
import { auditFromNow, mcpStatus, newKey, statusWith } from '../../support/keys.js';
import { connectMcp, textOf } from '../../support/mcp.js';
import { until } from '../../support/wait.js';
import { MIDDLE, test } from './fixtures.js';

describe('keys', () => {
  test('a key is shown once, stored as a hash, listed and revoked', async ({ api, server }) => {
    const made = await api.post('/api/keys', { action: 'create', expires_in_hours: '0.5' });
    expect(made).toMatchObject({
      name: 'key-1',
      scopes: ['mcp', 'rest'],
      key: expect.stringMatching(/^[0-9a-f]{48}$/),
    });
    const hash = createHash('sha256').update(made.key).digest('hex');
    const file = join(server.dataDir, '.apikeys');
    expect(await readFile(file, 'utf8')).toBe(`${hash}\tkey-1\t${made.expires_utc}\tmcp,rest\tcontrol\n`);
    expect((await stat(file)).mode & 0o777).toBe(0o600);
    const listed = { name: 'key-1', hash: hash.slice(0, 8), expired: false, expires_at: made.expires_at };
    expect(await api.post('/api/keys')).toMatchObject({ count: 1, keys: [listed] });
    expect([await statusWith(api, made.key), await statusWith(api, hash)]).toEqual([200, 401]);

    expect(await api.post('/api/keys', { action: 'revoke', name: 'key-1' })).toEqual({ ok: true, revoked: 'key-1' });
    expect([await statusWith(api, made.key), await mcpStatus(`${server.mcpUrl}/${made.key}`)]).toEqual([401, 401]);
    expect(await api.tryPost('/api/keys', { action: 'revoke', name: 'key-1' })).toMatchObject(
      refusal(404, 'NOT_FOUND'),
    );
  });

  test('a tab in a name, and other bad terms, make no key', async ({ api }) => {
    const before = await api.post('/api/keys');
    const names = ['a\tb', 'a\nb', '\u001b[2J', 'Session', 'x'.repeat(65)].map((name) => ({ name }));
    const hours = [0, -1, '', 1e9].map((expires_in_hours) => ({ expires_in_hours }));
    for (const terms of [...names, ...hours, { scopes: [] }, { scopes: ['admin'] }, { access: 'root' }]) {
      const field = expect.stringContaining(Object.keys(terms)[0] as string);
      const reply = await api.tryPost('/api/keys', { action: 'create', ...terms });
      expect(reply).toMatchObject(refusal(400, 'INVALID_ARGUMENT', { field }));
    }
    expect(await api.post('/api/keys')).toEqual(before);
  });

  test('scopes, expiry and the place of the credential decide as the contract says', async ({ api, server }) => {
    const statuses = async (key: string) => [
      await statusWith(api, key),
      await mcpStatus(`${server.mcpUrl}/${key.toUpperCase()}`),
      await mcpStatus(`${server.mcpUrl}?token=${key}`),
    ];
    expect(await statuses((await newKey(api)).key)).toEqual([200, 200, 401]);
    expect(await statuses((await newKey(api, { scopes: ['mcp'] })).key)).toEqual([403, 200, 401]);
    expect(await statuses((await newKey(api, { scopes: ['rest'] })).key)).toEqual([200, 403, 401]);
    expect(await statuses((await newKey(api, { expires_in_hours: 1e-9 })).key)).toEqual([401, 403, 401]);
    expect(await statuses(api.token)).toEqual([200, 403, 401]);
  });

  test('no key manages keys, reads logs, resumes, takes over or opens a tunnel', async ({ api }) => {
    const { api: agent } = await newKey(api);
    const replies = [
      ...['/api/audit', '/api/events', '/api/session', '/api/tunnel'].map((path) => agent.tryGet(path)),
      ...['/api/keys', '/api/resume', '/api/shutdown', '/api/tunnel'].map((path) => agent.tryPost(path)),
      agent.tryPost('/api/mouse', MIDDLE, { headers: { 'x-takeover': '1' } }),
    ];
    for (const reply of await Promise.all(replies)) expect(reply).toMatchObject(refusal(403, 'FORBIDDEN'));
  });

  test('a view-only key sees, and sends nothing over REST or MCP', async ({ api, server, desktop }) => {
    const { key, api: viewer } = await newKey(api, { access: 'view' });
    const { hwnd } = await viewer.window('Window 1');
    for (const path of ['screenshot', 'monitors', 'desktops', `window/capture?hwnd=${hwnd}`])
      await viewer.get(`/api/${path}`);
    expect(await viewer.tryGet('/api/clipboard')).toMatchObject(refusal(403, 'FORBIDDEN'));
    expect(await viewer.tryPost('/api/key', { key: 'a' })).toMatchObject(refusal(403, 'FORBIDDEN'));
    const mcp = await forThisTest(connectMcp({ url: server.mcpUrl, token: key }));
    expect((await mcp.call('screenshot')).isError).toBeFalsy();
    expect(textOf(await mcp.call('mouse', { action: 'click', ...MIDDLE }))).toContain('FORBIDDEN');
    expect(desktop.events).toEqual([]);
  });

  test("revoking ends the key's streams, tickets, actions and held keys, and nobody else's", async ({
    api,
    server,
    desktop,
  }) => {
    const { name, key, api: agent } = await newKey(api);
    const stream = await agent.open('GET', '/api/stream?fps=1&scale=0.1');
    const streamEnded = once(stream.resume(), 'close');
    const { ticket } = await agent.post('/api/stream/ticket');
    await api.post('/api/key', { action: 'down', key: 'shift' });
    await agent.post('/api/key', { action: 'down', key: 'ctrl' });
    const mcp = await forThisTest(connectMcp({ url: `${server.mcpUrl}/${key}` }, 2025));
    const holding = mcp.call('keyboard', { action: 'press', key: 'left', hold: 40 });
    await until('the hold', () => desktop.events.includes('down ArrowLeft'));

    await api.post('/api/keys', { action: 'revoke', name });
    expect(textOf(await holding)).toMatch(/revoked.*CANCELLED/);
    await streamEnded;
    await expect.poll(() => desktop.events.slice(-2).sort()).toEqual(['up ArrowLeft', 'up ControlLeft']);
    expect((await api.get('/api/held')).keys).toEqual(['shift']);
    const withTicket = await api.tryGet(`/api/stream?ticket=${ticket}`, { headers: { 'x-auth-token': undefined } });
    expect(withTicket.status).toBe(401);
  });
});

describe('the audit log', () => {
  test('says who did what where, with lengths and never text', async ({ api, server, desktop }) => {
    const { name, key, api: agent } = await newKey(api);
    const { hwnd } = await api.window('Window 1');
    const entries = await auditFromNow(api);
    const { frame } = await agent.get('/api/screenshot?scale=0.5&format=base64');
    await agent.post('/api/mouse', { action: 'click', x: MIDDLE.x / 2, y: MIDDLE.y / 2, frame });
    await agent.post('/api/mouse', { action: 'drag', x1: 200, y1: 210, x: 300, y: 220 });
    await agent.post('/api/key', { action: 'type', text: 'hunter2' });
    await agent.post('/api/key', { key: 'Q' });
    await agent.post('/api/clipboard', { text: 'hunter3' });
    await agent.tryPost('/api/key', { action: 'hotkey', keys: ['alt', 'f4'] });
    await agent.post('/api/act', { steps: [{ do: 'copy', text: 'hunter4' }], reply: 'none' });
    await agent.tryGet(`/api/${key}`);
    await api.tryPost('/api/keys', { action: 'revoke', name: key });

    const time = expect.stringMatching(/^\d{4}-.*Z$/);
    expect(await entries()).toMatchObject([
      { caller: name, action: 'screenshot', outcome: 'ok', time },
      { action: 'click', hwnd, points: [[MIDDLE.x + 1, MIDDLE.y + 1]] },
      {
        action: 'drag',
        hwnd,
        points: [
          [200, 210],
          [300, 220],
        ],
      },
      { action: 'type', hwnd, detail: '7 characters' },
      { action: 'press', hwnd, detail: '1 character' },
      { action: 'writeClipboard', detail: '7 characters' },
      { action: 'hotkey', outcome: 'refused', code: 'INPUT_BLOCKED', detail: 'alt+f4' },
      { action: 'act', detail: expect.stringMatching(/^copy \(7 characters, \w+\)$/) },
      { caller: name, action: 'GET (unknown path)', code: 'NOT_FOUND' },
      { action: 'revokeKey', outcome: 'failed' },
    ]);
    expect([desktop.typed, desktop.events.includes('down KeyQ')]).toEqual(['hunter2', true]);
    const written = (await readFile(join(server.dataDir, 'audit.jsonl'), 'utf8')) + server.logged();
    expect(written).toContain('"7 characters"');
    for (const secret of ['hunter', key, api.token]) expect(written).not.toContain(secret);
  });

  test('is not drowned by polling or by refusals at the gate', async ({ api }) => {
    const { name, api: agent } = await newKey(api);
    const entries = await auditFromNow(api);
    for (let count = 0; count < 20; count++) {
      await agent.get('/api/screenshot?region=0,0,8,8');
      await agent.get('/api/held');
      await new Api(api.url, '').tryGet('/api/held', { headers: { host: 'elsewhere.test' } });
    }
    const stranger = { caller: 'unknown', action: 'GET /api/held', outcome: 'refused', code: 'MISDIRECTED_REQUEST' };
    expect(await entries()).toMatchObject([{ caller: name, action: 'screenshot' }, stranger, stranger, stranger]);
  });

  test('is sent as events, with held keys, pauses and what the person did', async ({ api, desktop }) => {
    const stream = await api.open('GET', '/api/events');
    let heard = '';
    stream.setEncoding('utf8').on('data', (text) => {
      heard += text;
    });
    expect(stream.headers['content-type']).toBe('text/event-stream');
    await api.post('/api/key', { action: 'down', key: 'shift' });
    await expect.poll(() => heard).toMatch(/event: state\ndata: \{"keys":\["shift"\]/);
    await expect.poll(() => heard).toMatch(/event: audit\nid: \d+\ndata: \{.*"action":"keyDown"/);
    await api.post('/api/release_all');
    for (const key of ['ControlLeft', 'AltLeft', 'ShiftLeft', 'KeyP']) desktop.pressPhysically(key, true);
    await expect.poll(() => heard).toContain('"caller":"server","action":"pause_key"');
    await expect.poll(() => heard).toContain('"paused":true');
    stream.destroy();
  });
});
