/** The one suite that every backend runs unchanged, through a real server's HTTP API. */
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import type { Api, Reply } from '../support/api.js';
import type { Receiver } from '../support/receiver.js';
import { type CheckContext, expectNamedRefusal } from './check.js';
import type { Capability, PlatformDesktop, PlatformFixture, PlatformServer } from './fixture.js';
import { keyboard } from './keyboard.js';
import { pointer } from './pointer.js';
import { seeing } from './seeing.js';
import { windows } from './windows.js';

const CHECKS = [...seeing, ...pointer, ...keyboard, ...windows];

/** For each capability, a request that must be refused by name where it is absent. */
const PROBES: Record<Exclude<Capability, 'accessibility'>, (api: Api, context: CheckContext) => Promise<Reply>> = {
  screen_capture: (api) => api.tryGet('/api/screenshot'),
  mouse_control: (api) => api.tryPost('/api/mouse', { x: 100, y: 100 }),
  keyboard_control: (api) => api.tryPost('/api/key', { action: 'press', key: 'a' }),
  window_enumeration: (api) => api.tryGet('/api/windows'),
  game_mode: (api) => api.tryPost('/api/game', { action: 'start' }),
  virtual_desktops: (api) => api.tryGet('/api/desktops'),
  clipboard: (api) => api.tryGet('/api/clipboard'),
  background_input: async (api, { open }) => {
    const { title } = await open();
    await open();
    const canList = (await api.tryGet('/api/windows')).status === 200;
    const hwnd = canList ? (await api.window(title)).hwnd : 1;
    return api.tryPost('/api/window/post', { hwnd, action: 'type', text: 'a', mode: 'background' });
  },
};

export function conformance(fixture: PlatformFixture): void {
  const { absent = [], cannotRun = {} } = fixture;
  const unknown = Object.keys(cannotRun).filter((name) => !CHECKS.some((check) => check.name === name));
  if (unknown.length > 0) throw new Error(`cannotRun names no check: ${unknown.join('; ')}`);

  describe(`conformance: ${fixture.name}`, () => {
    const context = shareDesktop(fixture);

    test('capabilities say what is here, and why the rest is not', async () => {
      const { backend, capabilities, limits } = await context().api.get('/api/capabilities');
      const system = fixture.backend === 'x11' || fixture.backend === 'wayland' ? 'linux' : fixture.backend;
      expect([backend, capabilities.platform]).toEqual([system, system]);
      expect(Object.keys(PROBES).filter((name) => !capabilities[name])).toEqual(
        Object.keys(PROBES).filter((name) => absent.includes(name as Capability)),
      );
      for (const name of absent) expect(limits[name] ?? limits.platform, name).toBeTruthy();
    });

    for (const [name, probe] of Object.entries(PROBES)) {
      if (!absent.includes(name as Capability)) continue;
      test(`${name} is absent, and refused by name`, async () =>
        expectNamedRefusal(await probe(context().api, context())));
    }

    for (const { name, needs, run } of CHECKS) {
      if (needs.some((capability) => absent.includes(capability))) continue;
      test(name, async ({ skip }) => {
        const reason = cannotRun[name];
        if (reason) process.stderr.write(`SKIPPED on ${fixture.name}, "${name}": ${reason}\n`);
        skip(reason !== undefined, reason);
        await run(context());
      });
    }
  });
}

/** Keeps one desktop and one server for the whole suite, and clears up after each check. */
function shareDesktop(fixture: PlatformFixture): () => CheckContext {
  let desktop: PlatformDesktop;
  let server: PlatformServer | undefined;
  let crashed = false;
  let opened = 0;
  const receivers: Receiver[] = [];

  beforeAll(async () => {
    desktop = await fixture.start();
  });
  beforeEach(async () => {
    server ??= await desktop.startServer();
  });
  afterEach(async () => {
    if (crashed) {
      await server?.close();
      server = undefined;
      crashed = false;
    }
    await server?.api.post('/api/release_all');
    await Promise.all(receivers.splice(0).map((receiver) => receiver.close()));
  });
  afterAll(async () => {
    await server?.close();
    await desktop?.close();
  });

  return () => ({
    api: (server as PlatformServer).api,
    async open(options) {
      opened += 1;
      const receiver = await desktop.openReceiver({ title: `Receiver (${opened})`, ...options });
      receivers.push(receiver);
      return receiver;
    },
    async crashServer() {
      crashed = true;
      await server?.crash();
    },
  });
}
