import { expect, test } from 'vitest';
import type { WindowInfo } from '../../../src/platform/types.js';
import { DEFAULT_POLICY } from '../../../src/policy/policy.js';
import { hidePrivateWindows } from '../../../src/policy/privacy/index.js';
import { MemoryDesktop } from '../core/memory-backend.js';

test('the text of a private window is not read, nor that of a private page inside a public one', async () => {
  const desktop = new MemoryDesktop();
  const text = { passages: [{ text: 'Balance' }], gaps: [], titles: ['News'] };
  const accessibility = { read: async () => ({ nodes: [], truncated: false }), readText: async () => text };
  const policy = { current: { ...DEFAULT_POLICY, privateWindows: [{ title: 'bank' }] } };
  const backend = hidePrivateWindows({ ...desktop.backend, accessibility }, policy, { process: async () => undefined });
  const window = { ...desktop.windows[1] } as WindowInfo;
  const limits = { timeoutMs: 1000, characters: 100 };
  const read = async () => backend.accessibility?.readText?.(window, 'page', limits, new AbortController().signal);

  expect(await read()).toEqual(text);
  text.titles.push('My Bank');
  expect(await read()).toBeUndefined();
  Object.assign(desktop.windows[1] as object, { title: 'My Bank' });
  await expect(read()).rejects.toMatchObject({ code: 'PRIVATE_WINDOW' });
});
