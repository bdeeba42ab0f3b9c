import { expect, vi } from 'vitest';
import { refusal } from '../../support/api.js';
import { test } from './fixtures.js';

const ANONYMOUS = { headers: { 'x-auth-token': undefined } };

test('/health follows the desktop, needs no credential, and tells and records nothing', async ({ api, desktop }) => {
  const { entries } = await api.get('/api/audit');
  expect(await api.get('/health', ANONYMOUS)).toEqual({ ok: true });

  const monitors = vi.spyOn(desktop.backend.screen, 'monitors').mockRejectedValue(new Error('Display :7 has gone'));
  const down = await api.tryGet('/health', ANONYMOUS);
  expect(down).toMatchObject(refusal(503, 'BACKEND_UNAVAILABLE'));
  expect(String(down.bytes)).not.toContain(':7');
  monitors.mockRestore();
  expect((await api.get('/api/audit')).entries).toEqual(entries);

  await api.post('/api/pause');
  expect(await api.get('/health', ANONYMOUS)).toEqual({ ok: true });
});
