import { describe, expect, test } from 'vitest';
import { ScreenControlError } from '../../../src/protocol/errors.js';
import { failure, memoryServer, SESSION } from './memory-server.js';

describe('chords', () => {
  test('a hotkey is released in reverse, and leaves a held modifier held', async () => {
    const { desktop, key } = memoryServer();
    await key({ action: 'down', key: 'shift' });
    await key({ action: 'hotkey', keys: ['ctrl', 'shift', 'a'] });
    expect(desktop.events).toEqual(['down ShiftLeft', 'down ControlLeft', 'down KeyA', 'up KeyA', 'up ControlLeft']);
  });

  test('the Shift that a held capital needs goes up with it', async () => {
    const { desktop, key } = memoryServer();
    await key({ action: 'down', key: 'W' });
    await key({ action: 'up', key: 'W' });
    expect(desktop.events).toEqual(['down ShiftLeft', 'down KeyW', 'up KeyW', 'up ShiftLeft']);
  });

  test('a release that fails spares no other, and is tried again', async () => {
    const { desktop, key, send } = memoryServer();
    await key({ action: 'down', key: 'a' });
    await key({ action: 'down', key: 'b' });
    desktop.onEvent = (event) => {
      if (event === 'up KeyB') throw new ScreenControlError('SESSION_LOCKED', 'Locked');
    };
    expect(await failure(send('POST /api/release_all'))).toMatchObject({ code: 'SESSION_LOCKED' });
    expect(await send('GET /api/held')).toMatchObject({ keys: ['b'] });
    desktop.onEvent = () => {};
    expect(await send('POST /api/release_all')).toEqual({ released: ['b'] });
  });
});

describe('typing', () => {
  test('CRLF is one Enter, and held modifiers are lifted meanwhile', async () => {
    const { desktop, key } = memoryServer();
    await key({ action: 'down', key: 'shift' });
    await key({ action: 'down', key: 'w' });
    desktop.events.length = 0;
    expect(await key({ action: 'type', text: 'a\r\n🙂' })).toEqual({ chars: 4, released: ['w'] });
    expect(desktop.events).toEqual([
      'up KeyW',
      'up ShiftLeft',
      'text a',
      'down Enter',
      'up Enter',
      'text 🙂',
      'down ShiftLeft',
    ]);
  });

  test('a popup stops guarded typing before the next Enter, and the error counts what was sent', async () => {
    const { desktop, key } = memoryServer();
    desktop.onEvent = (event) => {
      if (event.includes('two')) desktop.focused = 2;
    };
    const error = await failure(key({ action: 'type', text: 'one two\nthree', expect_hwnd: 1 }));
    expect(error).toMatchObject({ code: 'FOCUS_MISMATCH', sent: 7, error: expect.stringMatching(/^Focus mismatch/) });
    expect(desktop.typed).toBe('one two');
  });

  test('a paste that nobody takes is an error, and the clipboard is restored either way', async () => {
    const { desktop, key } = memoryServer();
    await key({ action: 'type', text: 'a\r\nb', method: 'paste' });
    desktop.takesPastes = false;
    expect(await failure(key({ action: 'type', text: 'c', method: 'paste' }))).toMatchObject({
      code: 'INPUT_FAILED',
      sent: 0,
    });
    expect([desktop.typed, desktop.clipboard]).toEqual(['a\nb', 'before']);
  });

  test('physical typing turns Caps Lock off and on, and refuses whole what it cannot type', async () => {
    const { desktop, key } = memoryServer();
    desktop.capsLock = true;
    expect(await failure(key({ action: 'type', text: 'aç', method: 'physical' }))).toMatchObject({ field: 'text' });
    await key({ action: 'type', text: 'A', method: 'physical' });
    const downs = desktop.events.filter((event) => event.startsWith('down'));
    expect(downs).toEqual(['down CapsLock', 'down ShiftLeft', 'down KeyA', 'down CapsLock']);
  });

  test('text that no window was known to get has a note', async () => {
    const { desktop, key } = memoryServer();
    desktop.focused = null;
    expect(await key({ action: 'type', text: 'a' })).toEqual({ chars: 1, note: expect.stringContaining('focus') });
  });

  test('a call that runs out of time says how far it got', async () => {
    const { desktop, key } = memoryServer();
    const error = await failure(
      key({ action: 'type', text: 'x'.repeat(5000), interval: 0.02 }, { timeoutSeconds: 0.01 }),
    );
    expect(error).toMatchObject({ code: 'OPERATION_TIMEOUT', sent: desktop.typed.length });
  });
});

describe('the queue', () => {
  test('requests run in the order they came, releases too', async () => {
    const { desktop, key, mouse } = memoryServer();
    await Promise.all([
      key({ action: 'down', key: 'a' }),
      mouse({ x: 5, y: 6 }),
      key({ action: 'up', key: 'a' }),
      key({ action: 'type', text: 'z' }),
    ]);
    expect(desktop.events).toEqual(['down KeyA', 'move 5,6', 'up KeyA', 'text z']);
  });

  test('past 100 waiting it refuses, and release_all cancels the rest', async () => {
    const { desktop, key, send } = memoryServer();
    const calls = Array.from({ length: 102 }, () => failure(key({ key: 'a', hold: 200 })));
    await expect.poll(() => [...desktop.down]).toEqual(['KeyA']);
    // A release that overtakes the press on its way is rightly sent twice.
    await new Promise(setImmediate);
    await send('POST /api/release_all');
    const codes = (await Promise.all(calls)).map(({ code }) => code);
    expect(codes).toEqual([...Array(101).fill('CANCELLED'), 'RESOURCE_LIMIT']);
    expect(desktop.events).toEqual(['down KeyA', 'up KeyA']);
  });

  test('a repeated idempotency key acts once, for that credential and request only', async () => {
    const { desktop, key } = memoryServer();
    const once = { idempotencyKey: 'k' };
    const typeA = { action: 'type', text: 'a' };
    await Promise.all([key(typeA, once), key(typeA, once)]);
    expect(await key(typeA, once)).toEqual({ chars: 1 });
    expect(await failure(key({ ...typeA, text: 'b' }, once))).toMatchObject({ field: 'Idempotency-Key' });
    await key(typeA, { ...once, caller: { ...SESSION, id: 'other' } });
    expect(desktop.typed).toBe('aa');
  });
});

describe('the person at the desk', () => {
  test('the corner refuses input, and leaves the server paused', async () => {
    const { desktop, key, send, stored } = memoryServer();
    await key({ action: 'down', key: 'w' });
    desktop.pointer = { x: 0, y: 0 };
    await expect.poll(() => desktop.down.size).toBe(0);
    expect(await failure(key({ key: 'a' }))).toMatchObject({ code: 'FAILSAFE' });
    desktop.pointer = { x: 50, y: 50 };
    expect(await failure(key({ key: 'a' }))).toMatchObject({ code: 'PAUSED' });
    expect(stored.paused).toBe(true);
    await key({ key: 'b' }, { takeover: true });
    await send('POST /api/resume');
    await key({ key: 'c' });
    expect(desktop.events.filter((event) => event.startsWith('down'))).toEqual(['down KeyW', 'down KeyB', 'down KeyC']);
  });

  test('the corner is harmless when the server put the pointer there', async () => {
    const { desktop, mouse } = memoryServer();
    await mouse({ x: 0, y: 0 });
    await mouse({ action: 'click' });
    expect(desktop.events).toEqual(['move 0,0', 'down left', 'up left']);
  });

  test('a pointer that cannot be read is an inactive session, not a failsafe', async () => {
    const { desktop, key, stored } = memoryServer();
    desktop.pointer = new ScreenControlError('SESSION_INACTIVE', 'Disconnected');
    expect(await failure(key({ key: 'a' }))).toMatchObject({ code: 'SESSION_INACTIVE' });
    expect(stored.paused).toBe(false);
  });

  test('a key cannot take over or resume', async () => {
    const { key, send } = memoryServer();
    const caller = { ...SESSION, level: 'control' as const };
    await send('POST /api/pause', {}, { caller });
    expect(await failure(key({ key: 'a' }, { caller, takeover: true }))).toMatchObject({ code: 'FORBIDDEN' });
    expect(await failure(send('POST /api/resume', {}, { caller }))).toMatchObject({ code: 'FORBIDDEN' });
  });

  test.each(['Escape', 'focus', 'watchdog'])('%s ends game mode and lifts its keys', async (cause) => {
    const { desktop, key, send } = memoryServer({ watchdogSeconds: cause === 'watchdog' ? 0.2 : 30 });
    await Promise.all([send('POST /api/game', { action: 'start' }), key({ action: 'down', key: 'w' })]);
    if (cause === 'Escape') desktop.tapPhysically('Escape');
    if (cause === 'focus') desktop.focused = 2;
    await expect.poll(() => [desktop.down.size, desktop.confined], { timeout: 20_000 }).toEqual([0, null]);
    expect(await failure(send('POST /api/game', { action: 'move', dx: 1 }))).toMatchObject({ code: 'GAME_MODE_OFF' });
  });
});

test('virtual desktops that a platform lacks are 503, as in the original', async () => {
  await expect(memoryServer().send('GET /api/desktops')).rejects.toMatchObject({ status: 503 });
});

describe('the mouse', () => {
  test.each([
    [{ clicks: -3 }, ['scroll 0,-3']],
    [{ clicks: 240 }, ['scroll 0,2']],
    [{ clicks: -100 }, ['scroll 0,-1']],
    [{ notches: 7, direction: 'left' }, ['scroll -5,0', 'scroll -2,0']],
    [{}, []],
  ])('scroll %j', async (fields, events) => {
    const { desktop, mouse } = memoryServer();
    await mouse({ action: 'scroll', ...fields });
    expect(desktop.events).toEqual(events);
  });

  test('a click is not sent when a program holds the pointer elsewhere', async () => {
    const { desktop, mouse } = memoryServer();
    desktop.onEvent = () => {
      desktop.pointer = { x: 400, y: 300 };
    };
    for (const fields of [{}, { duration: 0.02 }, { action: 'click' }, { action: 'scroll', clicks: 1 }]) {
      expect(await failure(mouse({ x: 20, y: 30, ...fields }))).toMatchObject({ code: 'INPUT_FAILED' });
    }
    expect(desktop.events.filter((event) => !event.startsWith('move'))).toEqual([]);
  });

  test("in game mode a point outside the game's window is refused, and the game may move the pointer", async () => {
    const { desktop, mouse, send } = memoryServer();
    await send('POST /api/game', { action: 'start' });
    desktop.onEvent = () => {
      desktop.pointer = { x: 300, y: 250 };
    };
    expect(await failure(mouse({ action: 'click', x: 700, y: 30 }))).toMatchObject({ code: 'INPUT_FAILED' });
    await mouse({ action: 'click', x: 120, y: 130 });
    expect(desktop.events).toEqual(['move 300,250', 'move 120,130', 'down left', 'up left']);
  });

  test('small turns add up, and a big one is split', async () => {
    const { desktop, send } = memoryServer();
    await send('POST /api/game', { action: 'start', sensitivity: 0.25 });
    for (let turn = 0; turn < 8; turn++) await send('POST /api/game', { action: 'move', dx: 1 });
    await send('POST /api/game', { action: 'move', dx: 150, sensitivity: 1 });
    expect(desktop.events.slice(1)).toEqual(['by 1,0', 'by 1,0', 'by 75,0', 'by 75,0']);
  });

  test('monitors left of and above the primary take clicks, and a gap or a parked window does not', async () => {
    const { desktop, mouse } = memoryServer();
    desktop.monitors.push(
      { rect: { x: -1920, y: 0, width: 1920, height: 1080 }, primary: false, scale: 1 },
      { rect: { x: -1080, y: -627, width: 1080, height: 600 }, primary: false, scale: 1 },
    );
    await mouse({ x: -1795, y: 383 });
    await mouse({ x: -1080, y: -627 });
    for (const [x, y] of [
      [-32000, -32000],
      [500, 900],
    ])
      expect(await failure(mouse({ x, y }))).toMatchObject({ field: 'x, y' });
    expect(desktop.events).toEqual(['move -1795,383', 'move -1080,-627']);
  });
});

describe('a hand on the mouse', () => {
  /** The hand pulls the pointer away after every event but a move. Gives where each of those events went. */
  function nudged() {
    const server = memoryServer();
    const places: string[] = [];
    server.desktop.onEvent = (event) => {
      if (event.startsWith('move')) return;
      const { x, y } = server.desktop.pointer as { x: number; y: number };
      places.push(`${event.split(' ')[0]} ${x},${y}`);
      server.desktop.pointer = { x: 7, y: 9 };
    };
    return { ...server, places };
  }

  test.for([
    [{ action: 'click', x: 50, y: 60, clicks: 2 }, ['down 50,60', 'up 50,60', 'down 50,60', 'up 50,60']],
    [{ action: 'scroll', x: 50, y: 60, clicks: 7 }, ['scroll 50,60', 'scroll 50,60']],
    [{ action: 'click' }, ['down 400,300', 'up 7,9']],
  ] as const)('shifts no part of a request that names a point: %j', async ([request, expected]) => {
    const { send, places } = nudged();
    await send('POST /api/mouse', request);
    expect(places).toEqual(expected);
  });

  test('does not shift a drop', async () => {
    const { desktop, send } = memoryServer();
    desktop.onEvent = (event) => {
      if (event === 'move 150,160') desktop.pointer = { x: 7, y: 9 };
    };
    await send('POST /api/mouse', { action: 'drag', x1: 50, y1: 60, x: 150, y: 160 });
    expect([desktop.events.at(-1), desktop.pointer]).toEqual(['up left', { x: 150, y: 160 }]);
  });
});
