import { expect, onTestFinished, test, vi } from 'vitest';
import { memoryServer } from './memory-server.js';

test('an action that is still running is not idleness', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'performance'] });
  vi.setTimerTickMode('nextTimerAsync');
  onTestFinished(() => void vi.useRealTimers());
  const { desktop, key, mouse, send } = memoryServer({ watchdogSeconds: 1 });
  await mouse({ action: 'drag', x1: 200, y1: 200, x: 300, y: 250, duration: 3 });
  expect(desktop.events.filter((event) => !event.startsWith('move'))).toEqual(['down left', 'up left']);
  expect(desktop.events.slice(-2)).toEqual(['move 300,250', 'up left']);
  expect(await send('GET /api/held')).toMatchObject({ watchdog_count: 0 });

  await key({ action: 'down', key: 'shift' });
  await expect.poll(() => send('GET /api/held')).toMatchObject({ keys: [], watchdog_count: 1 });
});
