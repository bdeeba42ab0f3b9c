import { EventEmitter, once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { commandChoice } from '../../../src/client/find-server.js';
import { Relay } from '../../../src/mcp/relay.js';
import type { Route } from '../../../src/protocol/operation.js';
import { scratchFolder } from '../access/saved.js';
import { serveLocally } from './local-port.js';
import { failure } from './memory-server.js';

/** A server that neither acknowledges nor finishes input, as when a proxy drops its 102 during a long call. */
async function relayToSlowServer() {
  const arrived: string[] = [];
  const input = new EventEmitter();
  const url = await serveLocally(({ url: path = '', headers }, response) => {
    if (path === '/api/lease') return void response.write('{"lease":"1"}\n');
    arrived.push(path);
    if (path === '/api/key') input.emit('began', headers['x-timeout']);
    else response.end('{"ok":true}');
  });
  vi.stubEnv('SCREEN_CONTROL_URL', url).stubEnv('SCREEN_CONTROL_TOKEN', 'any');
  onTestFinished(() => void vi.unstubAllEnvs().useRealTimers());
  const relay = new Relay('unused', []);
  const call = (route: Route) =>
    relay.request(route, {}, { signal: new AbortController().signal, timeoutSeconds: 50, isRead: route[0] === 'G' });
  return { arrived, call, inputBegan: once(input, 'began') };
}

test('a stop and a read wait behind nothing, and input from before the stop is never sent', async () => {
  const { arrived, call, inputBegan } = await relayToSlowServer();
  const earlier = [call('POST /api/key'), call('POST /api/mouse')].map(failure);
  await inputBegan;
  await call('GET /api/held');
  await Promise.all([call('POST /api/release_all'), call('POST /api/game')]);
  expect(await Promise.all(earlier)).toMatchObject([{ code: 'CANCELLED' }, { code: 'CANCELLED' }]);
  expect(arrived).toEqual(['/api/key', '/api/held', '/api/release_all', '/api/game']);
});

test('the server is told of the 50 s limit, and one that stays silent is given up before the 60th second', async () => {
  const { call, inputBegan } = await relayToSlowServer();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  const reply = failure(call('POST /api/key'));
  expect(await inputBegan).toEqual(['50']);
  await vi.advanceTimersByTimeAsync(59_000);
  expect(await reply).toMatchObject({
    code: 'OPERATION_TIMEOUT',
    remediation: expect.stringContaining('may have run'),
  });
});

test('the token file is not sent to an address that its server did not announce', async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, '.token'), 'of-the-folder');
  const tokens: unknown[] = [];
  const url = await serveLocally(({ url: path, headers }, response) => {
    tokens.push(headers['x-auth-token']);
    if (path === '/token') response.end('{"token":"its-own"}');
    else response.write('{"lease":"1"}\n');
  });
  vi.stubEnv('SCREEN_CONTROL_URL', url).stubEnv('SCREEN_CONTROL_TOKEN', undefined);
  onTestFinished(() => void vi.unstubAllEnvs());
  await new Relay(folder, []).connect();
  expect(tokens).toEqual(['', 'its-own']);
});

test('a command takes a blank token variable for none', () => {
  vi.stubEnv('SCREEN_CONTROL_TOKEN', ' ');
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(commandChoice('unused').token).toBeUndefined();
});
