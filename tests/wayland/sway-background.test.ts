import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { FILLED_ORDER, ORDER_OUTCOMES, ORDER_STEPS } from '../e2e/agent/order.js';
import { withLongTimeouts } from '../support/steps.js';
import { swayTest as test } from './support/fixtures.js';

const FORM = fileURLToPath(new URL('../e2e/agent/order.py', import.meta.url));

test('a covered form is filled through its tree alone, and the focus stays', async ({ session, api }) => {
  const file = join(session.folder, 'order.json');
  session.launchForTest('/usr/bin/python3', [FORM, file]);
  const { hwnd } = await api.window('Order');
  const receiver = await session.receiver({ title: 'Letter' });
  receiver.clear();
  const { body } = await api.tryPost('/api/act', { hwnd, background: true, steps: withLongTimeouts(ORDER_STEPS) });
  expect(body.steps, body.text).toMatchObject(ORDER_OUTCOMES);
  expect(JSON.parse(await readFile(file, 'utf8'))).toEqual(FILLED_ORDER);
  expect([(await receiver.settle()).input, receiver.of('focus').filter(({ focused }) => !focused)]).toEqual([[], []]);

  const asking = [
    { do: 'click', label: 'Discard' },
    { do: 'wait', condition: 'window', label: 'Question' },
  ];
  await api.post('/api/act', { hwnd, background: true, steps: withLongTimeouts(asking) });
  expect(await api.window('Letter')).toMatchObject({ focused: true });
  const behind = await api.tryPost('/api/act', {
    hwnd,
    background: true,
    steps: [{ do: 'click', label: 'Post', timeout: 0 }],
  });
  expect(behind.body.error).toContain('behind a modal dialog');
});
