import { expect, test, vi } from 'vitest';
import type { TreeLimits } from '../../../src/platform/accessibility.js';
import { sleep } from '../../../src/util/async.js';
import { ocrLine, scene } from './scene.js';

test('a frozen program costs a look its deadline, and the server goes on', async () => {
  const { desktop, shown, look, send } = scene();
  shown.lines = [ocrLine('Street', 10, 10)];
  const stopping = vi.fn(() => send('POST /api/release_all', {}));
  let waitedMs = 0;
  const read = async (_window: unknown, { timeoutMs }: TreeLimits) => {
    // A stop that waited for the look would never end.
    await stopping();
    await sleep(timeoutMs);
    waitedMs += timeoutMs;
    return { nodes: [], truncated: true };
  };
  Object.assign(desktop.backend, { accessibility: { read } });

  expect(await look({ hwnd: 1 })).toMatchObject({
    truncated: true,
    via: 'ocr',
    text: expect.stringContaining('Street'),
  });
  expect(stopping).toHaveResolvedWith({ released: [] });
  expect(waitedMs).toBe(5000);
});
