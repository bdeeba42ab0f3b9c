/** The person's keys and mouse against an agent's input, on every way of sending it. */
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import type { Windows } from '../../../src/platform/types.js';
import type { Route } from '../../../src/protocol/operation.js';
import { sleep } from '../../../src/util/async.js';
import { type MemoryDesktop, memoryWindow } from '../core/memory-backend.js';
import { node, scene } from './scene.js';

const TEXT = 'abcdefgh'.repeat(40);
const ACTIVE = { code: 'PERSON_ACTIVE' };
const vendor = (input: object) => ({ type: 'tool_use', id: '1', name: 'computer', input });

function every100Ms(work: () => void, times = Number.POSITIVE_INFINITY): void {
  let isOver = false;
  onTestFinished(() => {
    isOver = true;
  });
  void (async () => {
    for (let count = 0; count < times && !isOver; count++) {
      work();
      await sleep(100);
    }
  })();
}

function afterFirst(desktop: MemoryDesktop, start: string, work: () => void): void {
  desktop.onEvent = (event) => {
    if (!event.startsWith(start)) return;
    desktop.onEvent = () => {};
    work();
  };
}

const TYPING: [string, Route, object][] = [
  ['REST', 'POST /api/key', { action: 'type', text: TEXT }],
  ['a post to a window', 'POST /api/window/post', { action: 'type', hwnd: 1, mode: 'focused', text: TEXT }],
  ['a batch', 'POST /api/act', { steps: [{ do: 'type', text: TEXT }] }],
];

const PRESSES: [string, Route, object][] = [
  ['a press', 'POST /api/key', { action: 'press', key: 'enter' }],
  ['a press for one window', 'POST /api/key', { action: 'press', key: 'enter', expect_hwnd: 1 }],
  ['a chord', 'POST /api/key', { action: 'hotkey', keys: ['ctrl', 'enter'] }],
  ['a key held down', 'POST /api/key', { action: 'down', key: 'enter' }],
  ['a post to a window', 'POST /api/window/post', { action: 'key', hwnd: 1, mode: 'focused', key: 'enter' }],
  ['a batch', 'POST /api/act', { steps: [{ do: 'key', keys: 'enter' }] }],
];

describe('a request for the focus that is on its way', () => {
  test.each([
    [
      'clicks',
      3,
      (desktop: MemoryDesktop) => desktop.person?.activity({ kind: 'press', control: 'left', isButton: true }),
    ],
    ['types', 1, (desktop: MemoryDesktop) => desktop.tapPhysically('KeyZ')],
  ])('leaves it in the window where the person %s', async (_name, theirs, work) => {
    const { desktop, send } = scene();
    desktop.windows.push(memoryWindow(3));
    const windows = Object.assign(desktop.backend.windows as Windows, { surfaceAt: async () => 3 });
    const { focus } = windows;
    vi.spyOn(windows, 'focus').mockImplementationOnce((...request) => {
      work(desktop);
      return focus(...request);
    });
    expect(await send('POST /api/window', { action: 'focus', hwnd: 2 })).toMatchObject(ACTIVE);
    expect(desktop.focused).toBe(theirs);
  });
});

describe('running input', () => {
  test('is not ok if the person took the focus as its last key went out', async () => {
    const { desktop, send } = scene();
    afterFirst(desktop, 'down Enter', () => Object.assign(desktop, { focused: 2 }).tapPhysically('KeyZ'));
    expect(await send('POST /api/key', { action: 'type', text: 'a\n', expect_hwnd: 1 })).toMatchObject({
      ...ACTIVE,
      sent: 2,
    });
  });

  test.each(PRESSES)(
    'by %s is not ok if the person took the focus as its key went out',
    async (_name, route, fields) => {
      const { desktop, send, services } = scene();
      afterFirst(desktop, 'down Enter', () => Object.assign(desktop, { focused: 2 }).tapPhysically('KeyZ'));
      const reply = await send(route, fields);
      expect(reply).toMatchObject(ACTIVE);
      expect(reply.error).toContain('may have gone to their window');
      expect(services.supervisor.held.keys).toEqual([]);
    },
  );

  test.each([
    ['the key moves the focus', (desktop: MemoryDesktop) => Object.assign(desktop, { focused: 2 })],
    ['the person types in the same window', (desktop: MemoryDesktop) => desktop.tapPhysically('KeyZ')],
  ])('of one key is ok if only %s', async (_name, work) => {
    const { desktop, send } = scene();
    afterFirst(desktop, 'down Enter', () => work(desktop));
    expect(await send('POST /api/key', { action: 'press', key: 'enter' })).not.toHaveProperty('code');
  });

  test.each(TYPING)("by %s stops at the person's key, and says how far it got", async (_name, route, fields) => {
    const { desktop, send } = scene();
    afterFirst(desktop, 'text', () => desktop.tapPhysically('KeyZ'));
    expect(await send(route, fields)).toMatchObject({ ...ACTIVE, sent: 8 });
    expect(desktop.typed).toBe('abcdefgh');
  });

  test.each(TYPING)('by %s stays with the window in which it began', async (_name, route, fields) => {
    const { desktop, send } = scene();
    afterFirst(desktop, 'text', () => Object.assign(desktop, { focused: 2 }));
    expect(await send(route, fields)).toMatchObject({ code: 'FOCUS_MISMATCH', sent: 8 });
    expect(desktop.typed).toBe('abcdefgh');
  });

  test('that began in no known window does not go on in one', async () => {
    const { desktop, send } = scene();
    desktop.focused = null;
    afterFirst(desktop, 'text', () => Object.assign(desktop, { focused: 2 }));
    expect(await send('POST /api/key', { action: 'type', text: TEXT })).toMatchObject({ code: 'FOCUS_MISMATCH' });
    expect(desktop.typed).toBe('abcdefgh');
  });

  test("in a vendor's format stops at the wheel", async () => {
    const { desktop, send } = scene();
    afterFirst(desktop, 'text', () => desktop.person?.activity({ kind: 'wheel' }));
    const reply = await send('POST /api/computer', vendor({ action: 'type', text: TEXT }));
    expect(String(reply.body)).toMatch(/PERSON_ACTIVE.*Sent 8 of 320/);
    expect(desktop.typed).toBe('abcdefgh');
  });

  test('goes on while the pointer merely moves', async () => {
    const { desktop, send } = scene();
    desktop.onEvent = () => desktop.person?.activity({ kind: 'motion' });
    expect(await send('POST /api/key', { action: 'type', text: TEXT })).toMatchObject({ chars: TEXT.length });
  });

  test('that has all gone out is not called stopped', async () => {
    const { desktop, send } = scene();
    afterFirst(desktop, 'text', () => desktop.tapPhysically('KeyZ'));
    expect(await send('POST /api/key', { action: 'type', text: 'abc' })).toEqual({ chars: 3 });
  });

  test('lets go of a held key, and the next request is not refused for it', async () => {
    const { desktop, send } = scene();
    afterFirst(desktop, 'down', () => desktop.tapPhysically('KeyZ'));
    expect(await send('POST /api/key', { key: 'w', hold: 20 })).toMatchObject(ACTIVE);
    expect([...desktop.down]).toEqual([]);
    expect(await send('POST /api/key', { key: 'a' })).toEqual({});
  });

  test('puts back the Caps Lock that it had turned off', async () => {
    const { desktop, send } = scene();
    desktop.capsLock = true;
    afterFirst(desktop, 'up KeyA', () => desktop.tapPhysically('KeyZ'));
    expect(await send('POST /api/key', { action: 'type', text: 'abc', method: 'physical' })).toMatchObject(ACTIVE);
    expect(desktop.events.filter((event) => event === 'down CapsLock')).toHaveLength(2);
  });

  test('takes with it what was queued behind', async () => {
    const { desktop, send } = scene();
    afterFirst(desktop, 'text', () => desktop.tapPhysically('KeyZ'));
    const replies = [{ action: 'type', text: TEXT }, { key: 'enter' }].map((fields) => send('POST /api/key', fields));
    expect(await Promise.all(replies)).toMatchObject([ACTIVE, { ...ACTIVE, sent: 0 }]);
    expect(desktop.typed).toBe('abcdefgh');
  });

  test('of a batch sends no later step, and closes no window', async () => {
    const { desktop, act } = scene();
    afterFirst(desktop, 'up', () => desktop.tapPhysically('KeyZ'));
    const reply = await act([
      { do: 'key', keys: 'a' },
      { do: 'wait', condition: 'window', label: 'Window 1' },
      { do: 'close' },
    ]);
    expect(reply).toMatchObject({ ...ACTIVE, steps: [{}, {}, { outcome: 'failed' }] });
    expect(desktop.windows).toHaveLength(2);
  });
});

const NEW_INPUT: [Route, object][] = [
  ['POST /api/key', { key: 'a' }],
  ['POST /api/mouse', { action: 'click', x: 20, y: 20 }],
  ['POST /api/window', { action: 'focus', hwnd: 2 }],
  ['POST /api/window/post', { action: 'key', key: 'a', hwnd: 2, mode: 'focused' }],
  ['POST /api/clipboard', { text: 'agent' }],
  ['POST /api/act', { hwnd: 2, steps: [{ do: 'key', keys: 'a' }], reply: 'none' }],
];

describe('new input', () => {
  const isUntouched = ({ events, focused, clipboard }: MemoryDesktop) =>
    events.length === 0 && focused === 1 && clipboard === 'before';

  test.each(NEW_INPUT)('to %s waits until the person has been still for a second', async (route, fields) => {
    const { desktop, send } = scene();
    every100Ms(() => desktop.tapPhysically('KeyZ'), 31);
    const reply = send(route, fields);
    await sleep(3950);
    expect(isUntouched(desktop)).toBe(true);
    expect((await reply).code).toBeUndefined();
    expect(isUntouched(desktop)).toBe(false);
  });

  test.each(NEW_INPUT)('to %s is refused after ten', async (route, fields) => {
    const { desktop, send } = scene();
    every100Ms(() => desktop.tapPhysically('KeyZ'));
    const start = performance.now();
    expect(await send(route, fields)).toMatchObject({ ...ACTIVE, sent: 0 });
    expect(performance.now() - start).toBeCloseTo(10_000, -3);
    expect(isUntouched(desktop)).toBe(true);
  });

  test('is told to work in the background only if it is a batch', async () => {
    const { desktop, send, act } = scene();
    every100Ms(() => desktop.tapPhysically('KeyZ'));
    expect((await send('POST /api/key', { key: 'a' })).remediation).not.toContain('background');
    expect((await act([{ do: 'key', keys: 'a' }])).text).toMatch(
      /^stopped at step 1 of 1: PERSON_ACTIVE\n.*background/s,
    );
  });

  test('waits for a button that is held still, but not for good', async () => {
    const { desktop, send } = scene();
    desktop.person?.activity({ kind: 'press', control: 'left' });
    expect(await send('POST /api/key', { key: 'a' })).toMatchObject(ACTIVE);
    await sleep(30_000);
    expect(await send('POST /api/key', { key: 'a' })).toEqual({});
  });

  test('is only delayed by motion, and by ten seconds in all', async () => {
    const { desktop, act } = scene();
    every100Ms(() => desktop.person?.activity({ kind: 'motion' }));
    const start = performance.now();
    await act(
      ['a', 'b', 'c'].map((keys) => ({ do: 'hold', keys, seconds: 0.1 })),
      { reply: 'none' },
    );
    expect(desktop.events.filter((event) => event.startsWith('down'))).toHaveLength(3);
    expect(performance.now() - start).toBeCloseTo(10_300, -3);
  });

  test('that names no window does not follow the person to another', async () => {
    const { desktop, send } = scene();
    desktop.tapPhysically('Tab');
    const reply = send('POST /api/key', { action: 'type', text: 'hello' });
    await sleep(100);
    desktop.focused = 2;
    expect(await reply).toMatchObject({ ...ACTIVE, sent: 0 });
    expect(desktop.events).toEqual([]);
  });

  test('is aimed after the wait, at where the target is then', async () => {
    const { desktop, shown, act } = scene([node('a', 'button', 'Save')]);
    desktop.person?.activity({ kind: 'wheel' });
    const reply = act([{ do: 'click', label: 'Save' }]);
    await sleep(500);
    shown.nodes = [node('a', 'button', 'Save', { rect: { x: 20, y: 40, width: 40, height: 10 } })];
    desktop.paint = () => 0;
    await reply;
    expect(desktop.events[0]).toBe('move 40,45');
  });

  test('learns once that what it held was let go', async () => {
    const { desktop, send } = scene();
    await send('POST /api/key', { action: 'down', key: 'ctrl' });
    desktop.tapPhysically('KeyZ');
    expect(await send('POST /api/key', { key: 'c' })).toMatchObject({ ...ACTIVE, released: ['ctrl'] });
    expect(desktop.events).toEqual(['down ControlLeft', 'up ControlLeft']);
    expect(await send('POST /api/key', { key: 'c' })).toEqual({});
  });

  test.each([
    ['a key', 'POST /api/key', { action: 'down', key: 'shift' }, 'shift'],
    ['a button', 'POST /api/mouse', { action: 'down' }, 'mouse:left'],
  ] as const)('does not keep %s that went down just as the person pressed', async (_name, route, fields, name) => {
    const { desktop, send } = scene();
    afterFirst(desktop, 'down', () => desktop.tapPhysically('KeyZ'));
    await send(route, fields);
    expect([...desktop.down]).toEqual([]);
    expect(await send('POST /api/key', { key: 'c' })).toMatchObject({ ...ACTIVE, released: [name] });
  });

  test('keeps a key that it pressed after waiting for the person', async () => {
    const { desktop, send } = scene();
    every100Ms(() => desktop.tapPhysically('KeyZ'), 3);
    expect(await send('POST /api/key', { action: 'down', key: 'shift' })).toEqual({});
    expect([...desktop.down]).toEqual(['ShiftLeft']);
  });

  test('are not told of once the agent has let go, though the person stops a later hold', async () => {
    const { desktop, send } = scene();
    for (const action of ['down', 'up']) await send('POST /api/key', { action, key: 'ctrl' });
    afterFirst(desktop, 'down', () => desktop.tapPhysically('KeyZ'));
    expect(await send('POST /api/key', { key: 'w', hold: 5 })).toMatchObject(ACTIVE);
    expect(await send('POST /api/key', { key: 'c' })).toEqual({});
  });
});

describe('the person does not hold up', () => {
  async function expectAtOnce({ desktop }: ReturnType<typeof scene>, request: () => Promise<{ code?: string }>) {
    every100Ms(() => desktop.tapPhysically('KeyZ'));
    desktop.onEvent = () => desktop.tapPhysically('KeyZ');
    const start = performance.now();
    expect((await request()).code).toBeUndefined();
    expect(performance.now() - start).toBeLessThan(5000);
  }
  const TYPE = { action: 'type', text: TEXT };

  test('their own input from the web page', async () => {
    const set = scene();
    await expectAtOnce(set, () => set.send('POST /api/key', TYPE, { takeover: true }));
  });

  test('game mode', async () => {
    const set = scene();
    await set.send('POST /api/game', { action: 'start' });
    await set.send('POST /api/key', { action: 'down', key: 'w' });
    await expectAtOnce(set, () => set.send('POST /api/key', { key: 'a' }));
    expect([...set.desktop.down]).toEqual(['KeyW']);
  });

  test('a batch that only watches', async () => {
    const set = scene([node('a', 'text', 'Signed in')]);
    await expectAtOnce(set, () => set.act([{ do: 'wait', condition: 'text', label: 'Signed in' }]));
  });

  test('anything, where the owner has turned that off', async () => {
    const set = scene([], { yields: false });
    await expectAtOnce(set, () => set.send('POST /api/key', TYPE));
  });
});

describe('a hand that moves the mouse after the aim', () => {
  test.each([{ do: 'click' }, { do: 'click', clicks: 2 }, { do: 'scroll' }, { do: 'scroll', until: 'End' }])(
    'does not shift %o',
    async (step) => {
      const { desktop, act } = scene([node('a', 'button', 'Save')]);
      const places = new Set<string>();
      desktop.onEvent = (event) => {
        if (!event.startsWith('move')) places.add(JSON.stringify(desktop.pointer));
      };
      // Between any two pieces of input, the batch waits for the program.
      Object.assign(desktop.backend.windows ?? {}, {
        catchUp: async () => Object.assign(desktop, { pointer: { x: 100, y: 60 } }),
      });
      await act([{ ...step, label: 'Save' }]);
      expect([...places]).toEqual(['{"x":40,"y":25}']);
    },
  );
});

test.each([
  ['a window of another program', { hwnd: 2, pid: 5 }, false],
  ["another window of the person's program", { hwnd: 2, pid: 1001 }, true],
  ["the person's own window", { hwnd: 1, pid: 5 }, true],
])('a background post to %s, while they type', async (_name, { hwnd, pid }, givesWay) => {
  const { desktop, send } = scene();
  const { keyboard, pointer } = desktop.backend;
  const open = async () => ({ keyboard, pointer, close: async () => {} });
  Object.assign(desktop.backend, { background: { keysDisturbProgram: true, accepts: async () => true, open } });
  Object.assign(desktop.windows[1] ?? {}, { pid });
  every100Ms(() => desktop.tapPhysically('KeyZ'));
  const reply = await send('POST /api/window/post', { action: 'type', text: 'abc', hwnd, mode: 'background' });
  expect([reply.code, desktop.typed]).toEqual(givesWay ? [ACTIVE.code, ''] : [undefined, 'abc']);
});
