/** Batches and a routine that enter orders in a form, and the check of their replies against what the form stored. */
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { launchOrders, ORDERS_TITLE, type Order, storedOrders } from '../../tests/programs/orders.js';
import type { Api, Body, Reply } from '../../tests/support/api.js';
import type { Desktop } from '../../tests/support/desktop.js';
import { until } from '../../tests/support/wait.js';

export const WAYS = ['batch', 'routine'] as const;
export type Way = (typeof WAYS)[number];

const ROUTINE = 'order';

export interface Entry {
  way: Way;
  order: Order;
  idempotencyKey: string;
  /** Absent if no reply came. */
  reply?: Reply;
}

function requestOf({ way, order }: Entry): object {
  if (way === 'routine') return { routine: ROUTINE, with: { name: order.Name, city: order.City } };
  const typing = Object.entries(order).map(([label, text]) => ({ do: 'type', label, text, replace: true }));
  return { title: ORDERS_TITLE, steps: [...typing, { do: 'click', label: 'Save' }] };
}

/** How often its reply lets an order be stored. */
function timesAllowed({ reply }: Entry): number[] {
  if (reply?.status === 200) return [1];
  const click = reply?.body.steps?.find((step: Body) => step.do === 'click');
  return reply?.body.sent_input === false || click?.outcome === 'skipped' ? [0] : [0, 1];
}

export class Orders {
  private readonly entries: Entry[] = [];

  constructor(private readonly store: string) {}

  /** Starts the form, to the right of `x`. */
  async open(desktop: Pick<Desktop, 'launch'>, api: Api, x: number): Promise<void> {
    launchOrders(desktop, this.store, ['Name', 'City']);
    const { hwnd } = await api.window(ORDERS_TITLE);
    await api.post('/api/window', { action: 'move', hwnd, x, y: 360 });
    await until('the fields of the form', async () =>
      (await api.post('/api/look', { hwnd })).text.includes('textbox "City"'),
    );
  }

  /** Enters one order, and saves that batch. */
  async teach(api: Api): Promise<void> {
    const { order } = await this.enter(api, 'batch');
    await api.post('/api/routines', { name: ROUTINE, params: { name: order.Name, city: order.City } });
  }

  next(way: Way): Entry {
    const number = this.entries.length;
    const entry = { way, order: { Name: `Ada ${number}`, City: `Évora ${number}` }, idempotencyKey: randomUUID() };
    this.entries.push(entry);
    return entry;
  }

  /** It may be sent again, as by a client that got no reply. */
  async send(api: Api, entry: Entry, signal?: AbortSignal): Promise<Reply> {
    const options = { headers: { 'idempotency-key': entry.idempotencyKey }, ...(signal && { signal }) };
    entry.reply = await api.tryPost('/api/act', requestOf(entry), options);
    return entry.reply;
  }

  /** One that must succeed. */
  async enter(api: Api, way: Way): Promise<Entry> {
    const entry = this.next(way);
    const { status, bytes } = await this.send(api, entry);
    assert.equal(status, 200, `A ${way} failed: ${bytes}`);
    return entry;
  }

  /** Gives a sentence for the report. */
  async check(): Promise<string> {
    const stored = (await storedOrders(this.store)).map((order) => JSON.stringify(order));
    const asked = this.entries.map(({ order }) => JSON.stringify(order));
    assert.deepEqual(
      stored.filter((order) => !asked.includes(order)),
      [],
      'Orders that nobody entered were stored.',
    );
    for (const [index, entry] of this.entries.entries()) {
      const times = stored.filter((order) => order === asked[index]).length;
      assert.ok(
        timesAllowed(entry).includes(times),
        `${asked[index]} was stored ${times} times: ${entry.reply?.bytes}`,
      );
    }
    const done = this.entries.filter(({ reply }) => reply?.status === 200);
    const [batches, runs] = WAYS.map((way) => done.filter((entry) => entry.way === way).length);
    const stopped = `${this.entries.length - done.length} were stopped, of which ${stored.length - done.length} had been stored`;
    return `${batches} batches and ${runs} runs of a routine were ok, and each was stored once. ${stopped}.`;
  }
}
