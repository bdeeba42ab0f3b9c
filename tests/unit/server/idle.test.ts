import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { findOperation } from '../../../src/protocol/index.js';
import { IdleWatch } from '../../../src/server/idle.js';
import { silentLogger } from '../../../src/util/log.js';

const LOOK = { operation: findOperation('POST /api/look', undefined) };
const SCRAPE = { operation: findOperation('GET /metrics', undefined) };

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function watch() {
  const parts = { supervisor: { queueLength: 0 }, streams: { viewers: 0 }, freeMemory: vi.fn(async () => {}) };
  const idle = new IdleWatch({ ...parts, log: silentLogger });
  const freedAfter = (seconds: number): number => {
    parts.freeMemory.mockClear();
    vi.advanceTimersByTime(seconds * 1000);
    return parts.freeMemory.mock.calls.length;
  };
  return { ...parts, idle, freedAfter };
}

test('memory is freed once for each pause, which must be longer each time, up to a limit', () => {
  const { idle, freedAfter } = watch();
  for (const seconds of [5, 10, 20, 40, 80, 80]) {
    expect([freedAfter(seconds - 1), freedAfter(1), freedAfter(600)]).toEqual([0, 1, 0]);
    idle.noteRequest(LOOK);
  }
  idle.close();
  idle.noteRequest(LOOK);
  expect(freedAfter(600)).toBe(0);
});

test('a request, running input and a viewer put it off, and a monitor does not', () => {
  const { idle, supervisor, streams, freedAfter } = watch();
  freedAfter(4);
  idle.noteRequest(LOOK);
  expect(freedAfter(4)).toBe(0);
  supervisor.queueLength = 1;
  expect(freedAfter(60)).toBe(0);
  [supervisor.queueLength, streams.viewers] = [0, 1];
  expect(freedAfter(60)).toBe(0);
  streams.viewers = 0;
  idle.noteRequest(SCRAPE);
  expect(freedAfter(1)).toBe(1);
});
