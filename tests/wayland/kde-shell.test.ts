import { expect } from 'vitest';
import { refusal } from '../support/api.js';
import { kdeTest } from './support/fixtures.js';

const test = kdeTest({ lockScreen: true });
const NOT_CAPTURED = refusal(409, 'CAPTURE_FAILED');

test('text for a window does not go into the overview', async ({ compositor, session, api }) => {
  const receiver = await session.receiver({ title: 'Receiver' });
  const { hwnd } = await api.window('Receiver');
  const typing = { action: 'type', text: 'mine', expect_hwnd: hwnd };
  await compositor.useShortcut('Overview');
  await expect.poll(() => api.tryGet(`/api/window/capture?hwnd=${hwnd}`)).toMatchObject(NOT_CAPTURED);
  expect(await api.tryPost('/api/key', typing)).toMatchObject(refusal(409, 'FOCUS_MISMATCH'));

  await compositor.useShortcut('Overview');
  await expect.poll(async () => (await api.window('Receiver')).focused).toBe(true);
  await api.post('/api/key', typing);
  await expect.poll(() => receiver.text).toBe('mine');
});

test('the wallpaper is not captured for a window that is hidden to show it', async ({ compositor, session, api }) => {
  await session.receiver({ title: 'Receiver' });
  const { hwnd } = await api.window('Receiver');
  const capture = () => api.tryGet(`/api/window/capture?hwnd=${hwnd}`);
  await compositor.useShortcut('Show Desktop');
  await expect.poll(capture).toMatchObject(NOT_CAPTURED);
  await api.post('/api/window', { hwnd, action: 'focus' });
  expect((await capture()).status).toBe(200);
});

// Last, as nothing here can unlock it.
test('no input is sent to the lock screen', async ({ compositor, api }) => {
  await compositor.lock();
  const locked = { body: { code: 'SESSION_LOCKED' } };
  await expect.poll(() => api.tryPost('/api/key', { action: 'press', key: 'shift' })).toMatchObject(locked);
  expect(await api.tryPost('/api/mouse', { action: 'click', x: 9, y: 9 })).toMatchObject(locked);
});
