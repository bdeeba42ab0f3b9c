import { expect } from 'vitest';
import { centerOf } from '../../src/util/geometry.js';
import { refusal } from '../support/api.js';
import { until } from '../support/wait.js';
import { check, expectNear, hover, inputSoFar, locate, within } from './check.js';
import type { Capability } from './fixture.js';

const MOUSE: Capability[] = ['screen_capture', 'mouse_control', 'keyboard_control'];
const click = (button: string): string[] => [`down mouse:${button}`, `up mouse:${button}`];

export const pointer = [
  check('each button clicks on the pixel that the screenshot showed', MOUSE, async ({ api, open }) => {
    const receiver = await open();
    const client = await locate(api);
    const targets = [
      { button: 'left', x: 30, y: 40 },
      { button: 'right', x: client.width - 30, y: 20 },
      { button: 'middle', x: 50, y: client.height - 30 },
    ];
    for (const { button, x, y } of targets) {
      receiver.clear();
      await api.post('/api/mouse', { action: 'click', button, ...within(client, x, y) });
      await expect.poll(() => receiver.input).toEqual(click(button));
      for (const event of receiver.of('button')) expectNear(event, { x, y });
    }
  }),

  check('a double click is two clicks and no more', MOUSE, async ({ api, open }) => {
    const receiver = await open();
    await api.post('/api/mouse', { action: 'click', clicks: 2, ...centerOf(await locate(api)) });
    await until('two clicks', () => receiver.input.length >= 4);
    expect(await inputSoFar(api, receiver)).toEqual([...click('left'), ...click('left')]);
  }),

  check('the wheel turns by notches, positive up', MOUSE, async ({ api, open }) => {
    const receiver = await open();
    await hover(api);
    const cases = [
      [{ clicks: 2 }, [0, 2]],
      [{ clicks: -3 }, [0, -3]],
      [{ clicks: -240 }, [0, -2]],
      [{ direction: 'right', notches: 2 }, [2, 0]],
    ] as const;
    const total = (axis: 'dx' | 'dy'): number => receiver.of('wheel').reduce((sum, event) => sum + event[axis], 0);
    for (const [request, notches] of cases) {
      receiver.clear();
      await api.post('/api/mouse', { action: 'scroll', ...request });
      await expect.poll(() => [total('dx'), total('dy')]).toEqual(notches);
    }
  }),

  check('a drag presses, moves and lets go, with a held Shift throughout', MOUSE, async ({ api, open }) => {
    const receiver = await open();
    const client = await locate(api);
    const from = within(client, 40, 50);
    await api.post('/api/key', { action: 'down', key: 'shift' });
    await api.post('/api/mouse', {
      action: 'drag',
      x1: from.x,
      y1: from.y,
      ...within(client, 240, 150),
      duration: 0.2,
    });
    await until('the drop', () => receiver.of('button').length === 2);

    const [press, release] = receiver.of('button');
    expectNear(press, { x: 40, y: 50 });
    expectNear(release, { x: 240, y: 150 });
    const dragging = receiver.events.slice(receiver.events.findIndex(({ type }) => type === 'button'));
    const moves = dragging.filter((event) => event.type === 'motion');
    expect(moves.length).toBeGreaterThan(0);
    expect(moves.filter((move) => !move.shift)).toEqual([]);
  }),

  check('the cursor is reported where it was put', MOUSE, async ({ api, open }) => {
    const receiver = await open();
    const client = await hover(api);
    await api.post('/api/mouse', within(client, 70, 60));
    await until('the move', () => Math.abs((receiver.of('motion').at(-1)?.x ?? 0) - 70) <= 3);
    const cursor = await api.tryGet('/api/cursor');
    const readable = (await api.get('/api/info')).failsafe;
    if (readable || cursor.status === 200) expect(cursor.body).toMatchObject(within(client, 70, 60));
    else expect(cursor.body.code).toMatch(/UNAVAILABLE|UNSUPPORTED/);
  }),

  check('a point on no monitor is refused', MOUSE, async ({ api, open }) => {
    const receiver = await open();
    await hover(api);
    const reply = await api.tryPost('/api/mouse', { action: 'click', x: -9000, y: -9000 });
    expect(reply).toMatchObject(refusal(400, 'INVALID_ARGUMENT'));
    expect(await inputSoFar(api, receiver)).toEqual([]);
  }),

  check(
    'game mode lets go of its keys and the pointer when it stops',
    [...MOUSE, 'game_mode'],
    async ({ api, open }) => {
      const receiver = await open();
      await hover(api);
      await api.post('/api/game', { action: 'start', sensitivity: 2 });
      await api.post('/api/game', { action: 'move', dx: 5, dy: 0 });
      await api.post('/api/key', { action: 'down', key: 'w' });
      await until('W to go down', () => receiver.input.includes('down w'));
      expect(await api.post('/api/game', { action: 'stop' })).toMatchObject({ released: ['w'] });
      await expect.poll(() => receiver.input.at(-1)).toBe('up w');

      // The pointer is free again.
      await api.post('/api/mouse', { action: 'click', ...within(await locate(api), 20, 20) });
      expectNear(await until('the click', () => receiver.of('button')[0]), { x: 20, y: 20 });
    },
  ),
];
