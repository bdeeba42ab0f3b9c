import { expect } from 'vitest';
import { centerOf, type Point, type Rect } from '../../src/util/geometry.js';
import type { Api, Reply } from '../support/api.js';
import { Picture, RECEIVER_CORNERS } from '../support/picture.js';
import type { Receiver, ReceiverOptions } from '../support/receiver.js';
import { until } from '../support/wait.js';
import type { Capability } from './fixture.js';

/** What a check works with. Its windows are closed after it, and all input is released. */
export interface CheckContext {
  readonly api: Api;
  open(options?: Partial<ReceiverOptions>): Promise<Receiver>;
  crashServer(): Promise<void>;
}

export interface Check {
  /** Fixtures name checks by this in `cannotRun`. */
  name: string;
  /** The check runs where all of these are present. */
  needs: Capability[];
  run(context: CheckContext): Promise<void>;
}

export function check(name: string, needs: Capability[], run: Check['run']): Check {
  return { name, needs, run };
}

/** Where a screenshot shows the receiver's client area, once it has been drawn and has stopped moving. */
export async function locate(api: Api): Promise<Rect> {
  const { monitors } = await api.get('/api/monitors');
  let previous = '';
  const found = await until('the receiver to show in a screenshot', async () => {
    const picture = await Picture.decode(await api.get('/api/screenshot?quality=95'));
    const rect = picture.findReceiver();
    const still = rect && JSON.stringify(rect) === previous;
    previous = JSON.stringify(rect);
    return still && picture.corners(rect).join() === RECEIVER_CORNERS.join() && rect;
  });
  return { ...found, x: found.x + monitors[0].left, y: found.y + monitors[0].top };
}

/** Puts the pointer over the middle of the receiver, and gives its client area. */
export async function hover(api: Api): Promise<Rect> {
  const client = await locate(api);
  await api.post('/api/mouse', { action: 'move', ...centerOf(client) });
  return client;
}

export function within(client: Rect, x: number, y: number): Point {
  return { x: client.x + x, y: client.y + y };
}

/** JPEG blurs the edges by which a window is located. */
export function expectNear(actual: Point | undefined, expected: Point): void {
  const distance = actual && Math.max(Math.abs(actual.x - expected.x), Math.abs(actual.y - expected.y));
  expect(distance, `${JSON.stringify(actual)} should be at ${JSON.stringify(expected)}`).toBeLessThanOrEqual(3);
}

/** Events keep their order, so once a last key has arrived, all that was sent before it has. Gives that input. */
export async function inputSoFar(api: Api, receiver: Receiver): Promise<string[]> {
  await api.post('/api/key', { action: 'press', key: 'end' });
  await until('the closing key', () => receiver.input.at(-1) === 'up End');
  return receiver.input.slice(0, -2);
}

export function expectNamedRefusal({ status, body }: Reply): void {
  expect(status).toBeGreaterThanOrEqual(400);
  expect(body).toMatchObject({ ok: false, code: expect.stringMatching(/UNAVAILABLE|UNSUPPORTED|PERMISSION_REQUIRED/) });
}
