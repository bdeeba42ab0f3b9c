/** A stop that comes at the worst moment. */
import { expect, onTestFinished, test, vi } from 'vitest';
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
