import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { sendError } from '../../../src/http/reply.js';
import { failsafeError } from '../../../src/input/failsafe.js';
import { pausedError } from '../../../src/input/pause.js';
import { cannotCapture, screenLocked } from '../../../src/platform/wayland/errors.js';
import { cancelledError, type ErrorBody, ScreenControlError, windowNotFound } from '../../../src/protocol/errors.js';
import { adviceOn } from '../../../web/src/server/advice.js';

const FROM_PAGE = { 'X-Takeover': '1' };

async function received(error: ScreenControlError, headers = {}): Promise<ErrorBody> {
  const server = createServer((_request, response) => sendError(response, error)).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const response = await fetch(`http://127.0.0.1:${(server.address() as AddressInfo).port}`, { headers });
  return (await response.json()) as ErrorBody;
}

test.each([
  [failsafeError(), /out of the corner/],
  [pausedError(), /Take control/],
  [windowNotFound(7), /Windows panel/],
  [cancelledError('stop'), /Check the picture/],
  [screenLocked(), /unlocked at that computer/],
  [cannotCapture('it is covered').with({ message: 'No picture.' }), /watch a monitor/],
])('the page gives a person a step of their own for %s', async (error, step) => {
  const { message, next } = adviceOn(await received(error, FROM_PAGE));
  expect(next).toMatch(step);
  expect(`${message} ${next}`).not.toMatch(/person|tell them|hwnd|screenshot/);
});

test("the server's advice is shown where it names the fix", async () => {
  const next = 'Start one that follows EWMH, such as openbox.';
  const error = new ScreenControlError('OPERATION_FAILED', 'It failed.', { remediation: next });
  expect(adviceOn(await received(error, FROM_PAGE))).toEqual({ message: 'It failed.', next });
});

test('an agent is not sent the step for a person', async () => {
  for (const body of [await received(screenLocked()), screenLocked().toBody()]) {
    expect(Object.keys(body)).toEqual(['ok', 'error', 'code', 'remediation']);
  }
});
