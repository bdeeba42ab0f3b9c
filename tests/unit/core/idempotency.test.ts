import { expect, test } from 'vitest';
import { Idempotency } from '../../../src/api/idempotency.js';

test('the newest reply can be replayed however large it is', async () => {
  const idempotency = new Idempotency();
  const keyed = { callerId: 'session', key: 'one', request: [] };
  const reply = { text: 'a'.repeat(17 * 2 ** 20) };
  idempotency.remember(keyed, Promise.resolve(reply));
  await new Promise(setImmediate);
  expect((await idempotency.recall(keyed)) === reply).toBe(true);
});
