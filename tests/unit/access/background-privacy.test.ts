import { expect, test } from 'vitest';
import type { WindowInfo } from '../../../src/platform/types.js';
import { DEFAULT_POLICY } from '../../../src/policy/policy.js';
import { hidePrivateWindows } from '../../../src/policy/privacy/index.js';
import { MemoryDesktop } from '../core/memory-backend.js';

const { signal } = new AbortController();

test('a window that has become private takes no action of its tree, but gets its focus back', async () => {
  const desktop = new MemoryDesktop();
  const pressed: string[] = [];
  const accessibility = {
    read: async () => ({ nodes: [], truncated: false }),
    perform: async (_window: WindowInfo, id: string) => pressed.push(id) > 0,
  };
  const policy = { current: { ...DEFAULT_POLICY, privateWindows: [{ title: 'bank' }] } };
  const backend = hidePrivateWindows({ ...desktop.backend, accessibility }, policy, { process: async () => undefined });
  const asRead = { ...desktop.windows[1] } as WindowInfo;
  const press = async (id: string) => backend.accessibility?.perform?.(asRead, id, { do: 'press' }, signal);
  await press('before');
  Object.assign(desktop.windows[1] as object, { title: 'My Bank' });
  await expect(press('after')).rejects.toMatchObject({ code: 'PRIVATE_WINDOW' });
  expect(pressed).toEqual(['before']);

  await expect(backend.windows?.focus(2, signal)).rejects.toMatchObject({ code: 'PRIVATE_WINDOW' });
  await backend.windows?.focus(2, signal, true);
  expect(desktop.focused).toBe(2);
});
