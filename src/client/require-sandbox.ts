import { ScreenControlError } from '../protocol/errors.js';
import type { Endpoint } from './request.js';
import { requestJson } from './request.js';

/** A running server is reused with the options that it has, but the real desktop must not stand in for a sandbox. */
export async function requireSandbox(endpoint: Endpoint): Promise<void> {
  if ((await requestJson(endpoint, 'GET /api/info')).sandbox === true) return;
  const message = `--sandbox was asked for, but the server at ${endpoint.url} drives the real desktop.`;
  throw new ScreenControlError('EXPECTATION_FAILED', message, {
    remediation: 'Give the sandbox a --data-dir of its own, or end that server with `screen-control stop`.',
  });
}
