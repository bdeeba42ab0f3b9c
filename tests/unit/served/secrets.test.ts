import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { WindowInfo } from '../../../src/platform/types.js';
import { SecretStore } from '../../../src/policy/secrets/store.js';
import { forThisTest } from '../../support/fixtures.js';
import { connectMcp, textOf } from '../../support/mcp.js';
import { node } from '../agent/scene.js';
import { test } from './fixtures.js';

/** Letters alone, which only the blanking of the screen's text catches, and not that of whole replies. */
const VALUE = 'zebraquilt';

test("a typed secret is not in MCP's replies, a vendor's, the event stream, a routine, a log or a file", async ({
  server,
  api,
  desktop,
}) => {
  await new SecretStore(server.dataDir).set('pin', { title: 'Window 1' }, VALUE, { inFile: true });
  const field = node('code', 'textbox', 'Code', { value: '', states: ['focused'] });
  const read = async () => ({ nodes: [node('root', 'window', ''), { ...field }], truncated: false });
  Object.assign(desktop.backend.accessibility ?? {}, { read });
  desktop.onEvent = () => {
    field.value = desktop.typed;
    desktop.windows[0] = { ...(desktop.windows[0] as WindowInfo), title: `Window 1 ${desktop.typed}` };
  };
  let heard = '';
  const events = (await api.open('GET', '/api/events?trace=1')).on('data', (text) => {
    heard += text;
  });
  onTestFinished(() => void events.destroy());
  const mcp = await forThisTest(connectMcp({ url: server.mcpUrl, token: api.token }));

  const steps = [
    { do: 'type', secret: 'pin' },
    { do: 'read', label: 'Code', as: 'code' },
  ];
  const texts = [textOf(await mcp.call('act', { steps })), textOf(await mcp.call('list_windows'))];
  expect(desktop.typed).toBe(VALUE);
  const saved = await api.post('/api/routines', { name: 'in', last: 1 });
  texts.push(JSON.stringify(await api.post('/api/act', { steps: steps.slice(1), reply: 'none' })));
  await expect.poll(() => heard).toContain('Window 1 [secret]');
  for (const text of texts) expect(text).toContain('[secret]');

  const vendor = await api.post('/api/computer', {
    type: 'function_call',
    id: 'a',
    name: 'take_screenshot',
    arguments: {},
  });
  const logs = await Promise.all(['trace', 'audit', 'session'].map((name) => api.get(`/api/${name}`)));
  const names = (await readdir(server.dataDir, { recursive: true })).filter((name) => /\.jsonl?$/.test(name));
  const kept = names.filter((name) => name !== 'secrets.values.json' && !name.startsWith('held-'));
  const files = await Promise.all(kept.map((name) => readFile(join(server.dataDir, name), 'utf8')));
  expect(JSON.stringify([texts, saved, heard, vendor, logs, files, server.logged()])).not.toContain(VALUE);
});
