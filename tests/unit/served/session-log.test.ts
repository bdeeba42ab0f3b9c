import { expect } from 'vitest';
import { MIDDLE, test } from './fixtures.js';

test('the session log has the events, but no typed text', async ({ api, server, desktop }) => {
  await api.post('/api/session/clear');
  await api.post('/api/mouse', { action: 'click', ...MIDDLE });
  await api.post('/api/key', { action: 'type', text: 'hunter2' });
  expect(desktop.typed).toBe('hunter2');
  const session = await api.get('/api/session');
  expect(session).toMatchObject({ count: 2, session_duration: expect.any(Number) });
  expect(session.events).toMatchObject([
    { t: expect.any(Number), type: 'mouse', data: { action: 'click', ...MIDDLE } },
    { t: expect.any(Number), type: 'key', data: { action: 'type' } },
  ]);
  expect(JSON.stringify(session) + server.logged()).not.toContain('hunter2');
});

test('the session log also has posted input, batches that end or stop, and vendor calls', async ({ api, desktop }) => {
  const { hwnd } = await api.window('Window 1');
  // Each event shows, or a step would wait for an effect.
  desktop.paint = () => (desktop.events.length % 2) * 0xffffff;
  const type = { do: 'type', text: 'hunter2' };
  await api.post('/api/session/clear');
  await api.post('/api/window/post', { hwnd, action: 'type', text: 'hunter2' });
  await api.post('/api/act', { steps: [type], reply: 'none' });
  const never = { do: 'wait', condition: 'window', label: 'hunter2', timeout: 0 };
  await api.tryPost('/api/act', { steps: [type, never, type], reply: 'none' });
  await api.post('/api/computer', { type: 'computer_call', call_id: '1', action: { type: 'type', text: 'hunter2' } });
  expect(desktop.typed).toBe('hunter2'.repeat(4));
  const { events } = await api.get('/api/session');
  expect(events).toMatchObject([
    { type: 'post', data: { kind: 'text', hwnd, mode: 'focused' } },
    { type: 'act', data: { steps: [{ do: 'type' }] } },
    { type: 'act', data: { steps: [{ do: 'type' }, { do: 'wait', outcome: 'failed' }, { outcome: 'skipped' }] } },
    { type: 'computer', data: { actions: ['type'] } },
  ]);
  expect(JSON.stringify(events)).not.toContain('hunter2');
});
