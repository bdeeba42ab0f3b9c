import { EventEmitter } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { Display } from '../../../src/platform/x11/display.js';
import { XPhysicalInput } from '../../../src/platform/x11/physical-input.js';
import { XINPUT } from '../../../src/platform/x11/wire/extensions.js';
import { ignore } from '../../../src/util/async.js';

function connection() {
  const events = new EventEmitter();
  return {
    root: 1,
    ended: new AbortController().signal,
    on: (name: string, listener: () => void) => events.on(name, listener),
    onEnd: (listener: () => void) => events.on('end', listener),
    sync: async () => {},
    events,
  };
}

test('the person is listened for before the first input to an X server that has come back', async () => {
  const spy = vi.spyOn(XINPUT, 'require').mockResolvedValue({ send: async () => {} } as never);
  let x = connection();
  const input = new XPhysicalInput({ connect: async () => x } as unknown as Display);
  onTestFinished(() => input.close().finally(() => spy.mockRestore()));
  input.watch({ activity: ignore, key: ignore, pauseShortcut: ignore });
  await input.catchUp();
  x.events.emit('end');
  x = connection();
  await Promise.all([input.catchUp(), input.catchUp()]);
  expect(x.events.listenerCount('GenericEvent')).toBe(1);
});
