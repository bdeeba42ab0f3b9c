/** A stop that comes at the worst moment. */
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { HeldInput } from '../../../src/input/held.js';
import { silentLogger } from '../../../src/util/log.js';
import { failure, memoryServer, SESSION } from './memory-server.js';

/** Keeps calls waiting until it is opened, as a backend that first waits for the window manager does. */
class Gate {
  open = (): void => {};
  private arrive = (): void => {};
  readonly reached = new Promise<void>((resolve) => {
    this.arrive = resolve;
  });
  private readonly opened = new Promise<void>((resolve) => {
    this.open = resolve;
  });

  before<A extends unknown[], R>(call: (...args: A) => Promise<R>, when: (...args: A) => unknown) {
    return async (...args: A): Promise<R> => {
      if (when(...args)) {
        this.arrive();
        await this.opened;
      }
      return call(...args);
    };
  }
}

const isPress = (_what: unknown, down: boolean, _count?: number): boolean => down;

test.each([
  ['POST /api/key', { action: 'down', key: 'a' }],
  ['POST /api/key', { action: 'press', key: 'a' }],
  ['POST /api/mouse', { action: 'down' }],
  ['POST /api/mouse', { action: 'click' }],
  ['POST /api/game', { action: 'start' }],
] as const)('a stop that overtakes %s %j leaves nothing held', async (route, fields) => {
  const { desktop, send } = memoryServer();
  const { keyboard, pointer } = desktop.backend;
  const gate = new Gate();
  keyboard.send = gate.before(keyboard.send, isPress);
  pointer.button = gate.before(pointer.button, isPress);
  pointer.confine = gate.before(pointer.confine as NonNullable<typeof pointer.confine>, (rect) => rect);
  const request = send(route, fields).catch((error) => error.code);
  await gate.reached;
  await send('POST /api/release_all');
  gate.open();
  const outcome = await request;
  expect([[...desktop.down], desktop.confined, outcome]).toEqual([[], null, 'CANCELLED']);
});

/** A server that has sent the release of what `route` pressed. The desktop answers with `outcome` once the gate opens. */
async function releasing(route: 'POST /api/key' | 'POST /api/mouse', fields: object, outcome?: Error) {
  const server = memoryServer();
  const { keyboard, pointer } = server.desktop.backend;
  await server.send(route, { ...fields, action: 'down' });
  const gate = new Gate();
  const refuse = outcome && (() => Promise.reject(outcome));
  keyboard.send = gate.before(refuse ?? keyboard.send, () => true);
  pointer.button = gate.before(refuse ?? pointer.button, () => true);
  // Not a queued request, since a stop gives one of those time to end anyway.
  server.send('POST /api/release_all').catch(() => {});
  await gate.reached;
  return { ...server, gate };
}

describe.each([
  ['POST /api/key', { key: 'shift' }, { keys: ['shift'] }],
  ['POST /api/mouse', {}, { buttons: ['left'] }],
] as const)('while the release of %s is unconfirmed', (route, fields, held) => {
  test('it is reported as held', async () => {
    const { gate, send } = await releasing(route, fields);
    const meanwhile = await send('GET /api/held');
    gate.open();
    expect(meanwhile).toMatchObject(held);
    await expect.poll(() => send('GET /api/held')).toMatchObject({ keys: [], buttons: [] });
  });

  test('a stop replies only once it is up, and sends no second release', async () => {
    const { desktop, gate, services } = await releasing(route, fields);
    const downAtReply = services.supervisor.releaseEverything().then(() => [...desktop.down]);
    await new Promise(setImmediate);
    gate.open();
    expect(await downAtReply).toEqual([]);
    expect(desktop.events.filter((event) => event.startsWith('up'))).toHaveLength(1);
  });

  test('a stop fails if that release does', async () => {
    const { gate, send } = await releasing(route, fields, new Error('The desktop has gone'));
    const stop = failure(send('POST /api/release_all'));
    await new Promise(setImmediate);
    gate.open();
    expect((await stop).error).toMatch(/The desktop has gone/);
    expect(await send('GET /api/held')).toMatchObject(held);
  });
});

test('the guardian is not told that a key is up before the desktop has confirmed it', async () => {
  const { backend } = memoryServer().desktop;
  const told: number[][] = [];
  const held = new HeldInput(backend, ({ codes }) => told.push(codes));
  const { signal } = new AbortController();
  for (const code of [1, 2]) await held.pressKey({ key: 'a', code, owner: undefined }, signal);
  const gate = new Gate();
  backend.keyboard.send = gate.before(backend.keyboard.send, (code) => code === 1);
  const slow = held.releaseKey(1);
  await held.releaseKey(2);
  gate.open();
  await slow;
  expect(told).toEqual([[1], [1, 2], [1], []]);
});

test('input that follows a stop waits until everything is lifted', async () => {
  const { desktop, key, mouse, send } = memoryServer();
  await key({ action: 'down', key: 'ctrl+w' });
  const gate = new Gate();
  desktop.backend.keyboard.send = gate.before(desktop.backend.keyboard.send, (_code, down) => !down);
  const requests = [send('POST /api/release_all'), mouse({ action: 'click' }), key({ action: 'down', key: 'ctrl' })];
  await gate.reached;
  await new Promise(setImmediate);
  gate.open();
  await Promise.all(requests);
  expect(desktop.events.slice(2)).toEqual(['up KeyW', 'up ControlLeft', 'down left', 'up left', 'down ControlLeft']);
});

test.each(['session', 'control'] as const)('a pause by %s that comes during a resume holds', async (level) => {
  const { key, send, stored } = memoryServer();
  await send('POST /api/pause');
  const [resumed] = await Promise.all([
    send('POST /api/resume'),
    send('POST /api/pause', {}, { caller: { ...SESSION, level } }),
  ]);
  expect([resumed.paused, stored.paused]).toEqual([true, true]);
  expect(await failure(key({ key: 'a' }))).toMatchObject({ code: 'PAUSED' });
});

test('after a resume with the pointer still in the corner, refused input pauses again', async () => {
  const { desktop, key, send, stored } = memoryServer();
  desktop.pointer = { x: 0, y: 0 };
  await failure(key({ key: 'a' }));
  const gate = new Gate();
  desktop.backend.pointer.position = gate.before(desktop.backend.pointer.position, () => true);
  await gate.reached;
  await send('POST /api/resume');
  gate.open();
  await new Promise(setImmediate);
  expect(stored.paused).toBe(false);
  expect(await failure(key({ key: 'a' }))).toMatchObject({ code: 'FAILSAFE' });
  expect(stored.paused).toBe(true);
});

test('a stop is not refused for a lease that has ended', async () => {
  const { key, send } = memoryServer();
  await key({ action: 'down', key: 'a' });
  expect(await send('POST /api/release_all', {}, { lease: 'gone' })).toEqual({ released: ['a'] });
});

test('a lease that is taken while the server stops is told that the stop is meant', async () => {
  const { leases } = memoryServer().services;
  leases.endAllOnPurpose();
  const lines = leases.grant('session', new AbortController().signal);
  expect(leases.count).toBe(0);
  await lines.next();
  expect((await lines.next()).value).toContain('"stopping":true');
});

test('the pause shortcut lifts keys before it logs, as a Windows console with selected text halts the writer', async () => {
  const { desktop, key } = memoryServer();
  const warn = vi.spyOn(silentLogger, 'warn');
  onTestFinished(() => warn.mockRestore());
  const downAtLog = new Promise((resolve) => warn.mockImplementation(() => resolve([...desktop.down])));
  for (const name of ['w', 'a']) await key({ action: 'down', key: name });
  for (const name of ['ControlLeft', 'AltLeft', 'ShiftLeft', 'KeyP']) desktop.pressPhysically(name, true);
  expect(await downAtLog).toEqual([]);
});

test("a modifier that typing lifted does not come back once its holder's lease has ended", async () => {
  const { desktop, services, key } = memoryServer();
  const connection = new AbortController();
  const { lease } = JSON.parse((await services.leases.grant('session', connection.signal).next()).value);
  await key({ action: 'down', key: 'alt' }, { lease });
  await key({ action: 'down', key: 'shift' });
  const gate = new Gate();
  const { keyboard } = desktop.backend;
  keyboard.startTyping = gate.before(keyboard.startTyping.bind(keyboard), (..._args) => true);
  const typing = key({ action: 'type', text: 'abc' });
  await gate.reached;
  connection.abort();
  gate.open();
  const reply = await typing;
  expect(services.supervisor.state().keys).toEqual(['shift']);
  expect([...desktop.down]).toHaveLength(1);
  expect(reply).toEqual({ chars: 3, released: ['alt'] });
});
