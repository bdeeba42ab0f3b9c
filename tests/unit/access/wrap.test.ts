import { expect, test } from 'vitest';
import { UNCHANGED, wrap } from '../../../src/policy/privacy/wrap.js';

class Device {
  pace = 1;
  read = () => 'secret';
  describe() {
    return `pace ${this.pace}`;
  }
}

test('a member that the wrapper does not name cannot be reached through it', () => {
  // @ts-expect-error: leaving a member out does not compile either
  const wrapped = wrap(new Device(), { pace: UNCHANGED, describe: UNCHANGED });
  expect(wrapped.read).toBeUndefined();
});

test('an unchanged member follows the device', () => {
  const device = new Device();
  const { describe, read } = wrap(device, { pace: UNCHANGED, describe: UNCHANGED, read: () => 'masked' });
  device.pace = 2;
  expect([describe(), read()]).toEqual(['pace 2', 'masked']);
});
