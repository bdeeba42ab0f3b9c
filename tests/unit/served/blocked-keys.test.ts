import { expect } from 'vitest';
import { refusal } from '../../support/api.js';
import { test } from './fixtures.js';

const BLOCKED = refusal(403, 'INPUT_BLOCKED');
const BLOCKED_CHORDS = `alt+f4 F4+ALT Alt_R+F4 option+shift+f4 win win+d Super_L MetaRight cmd lwin delete Del KP_Delete
  shift+delete ctrl+alt+delete ctrl+esc ctrl+alt+backspace ctrl+alt+f1 Control_R+alt+F12`.split(/\s+/);

test('a blocked chord is refused under every spelling and on every path', async ({ api, desktop }) => {
  const { hwnd } = await api.window('Window 1');
  for (const chord of BLOCKED_CHORDS) {
    const hotkey = { action: 'hotkey', keys: chord.split('+') };
    expect(await api.tryPost('/api/key', hotkey), chord).toMatchObject(BLOCKED);
    expect(await api.tryPost('/api/key', { action: 'hotkey', keys: [chord] }), chord).toMatchObject(BLOCKED);
    for (const mode of ['background', 'focused']) {
      expect(await api.tryPost('/api/window/post', { ...hotkey, hwnd, mode }), chord).toMatchObject(BLOCKED);
    }
  }
  expect(await api.tryPost('/api/key', { action: 'down', key: 'win' })).toMatchObject(BLOCKED);
  expect((await api.tryPost('/api/key', { action: 'type', text: 'a\x7fb' })).body.ok).toBe(false);
  expect(desktop.events).toEqual([]);
  await api.post('/api/key', { action: 'up', key: 'win' });
  await api.post('/api/key', { action: 'hotkey', keys: ['ctrl', 'shift', 'tab'] });
});

test('a blocked chord cannot be built from separate presses', async ({ api, desktop }) => {
  const { hwnd } = await api.window('Window 1');
  await api.post('/api/key', { action: 'down', key: 'alt' });
  for (const action of ['press', 'down']) {
    expect(await api.tryPost('/api/key', { action, key: 'f4' })).toMatchObject(BLOCKED);
  }
  expect(await api.tryPost('/api/window/post', { hwnd, action: 'key', key: 'f4' })).toMatchObject(BLOCKED);
  await api.post('/api/key', { action: 'up', key: 'alt' });
  await api.post('/api/key', { action: 'down', key: 'ctrl' });
  expect((await api.tryPost('/api/key', { action: 'type', text: '\x1b' })).body.ok).toBe(false);
  await api.post('/api/key', { action: 'up', key: 'ctrl' });
  expect(desktop.events).toEqual(['down AltLeft', 'up AltLeft', 'down ControlLeft', 'up ControlLeft']);
});
