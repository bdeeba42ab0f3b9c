/** One of the soak's clients, with a record of what the replies say that it has sent. */
import assert from 'node:assert/strict';
import { ignore } from '../../src/util/async.js';
import type { Body } from '../../tests/support/api.js';
import { Client, Refusal } from '../lib/client.js';
import type { Random } from '../lib/random.js';
import type { Scene } from '../lib/scene.js';
import type { Orders, Way } from './orders.js';
import type { NoteTaker } from './person.js';

export interface World extends Scene {
  /** The terminal's. */
  hwnd: number;
  orders: Orders;
  person: NoteTaker;
}

const READS = ['/api/info', '/api/held', '/api/windows', '/api/cursor', '/api/clipboard'];

export class Visitor {
  /** In order. `sent` counts the characters that went out. */
  readonly lines: { text: string; isOk: boolean; sent: number }[] = [];
  readonly clicks = { ok: 0, inDoubt: 0 };
  private readonly client: Client;

  constructor(
    readonly name: string,
    private readonly world: World,
    private readonly random: Random,
  ) {
    this.client = new Client(world.server.url, world.server.api.token);
  }

  /** Each kind of visit, with its weight. It gives the number of requests that it made, if that is not one. */
  private readonly mix: [weight: number, visit: () => Promise<unknown>][] = [
    [800, () => this.typeLine(1)],
    [50, () => this.typeLine(2)],
    [1200, () => this.click()],
    [800, () => this.input('/api/mouse', { x: 10 + this.random.below(1000), y: 10 + this.random.below(600) })],
    [300, () => this.holdShift()],
    [6, () => this.enterOrder('batch')],
    [6, () => this.enterOrder('routine')],
    [1000, () => this.client.call(`/api/screenshot?region=${this.random.below(900)},0,320,200`)],
    [25, () => this.world.stage.flip().then(() => this.client.call('/api/vision/frame?format=base64&fit=1'))],
    [25, () => this.world.stage.touchUp().then(() => this.client.call('/api/screenshot'))],
    [600, () => this.client.call('/api/vision/diff', { grab: 'gray', region: [this.random.below(50), 0, 400, 300] })],
    [50, () => this.client.call(`/api/window/capture?hwnd=${this.world.hwnd}`)],
    [30, () => this.client.call('/api/ocr', { region: [280, 80 + this.random.below(400), 300, 50] })],
    [30, () => this.dropStream()],
    [200, () => this.input('/api/clipboard', { text: this.name })],
    [4000, () => this.client.call(this.random.pick(READS))],
    [600, () => this.pressBadKey()],
  ];

  async makeRequests(count: number): Promise<void> {
    const total = this.mix.reduce((sum, [weight]) => sum + weight, 0);
    for (let made = 0; made < count; ) {
      let left = this.random.below(total);
      for (const [weight, visit] of this.mix) {
        left -= weight;
        if (left >= 0) continue;
        const requests = await visit();
        made += typeof requests === 'number' ? requests : 1;
        break;
      }
    }
  }

  /** The person is the one good reason to fail. What they have lifted is told at the next request, however late. */
  private isForPerson({ code, released }: Body, sentAt: number): boolean {
    return code === 'PERSON_ACTIVE' && (released !== undefined || this.world.person.wasActiveSince(sentAt));
  }

  /** Gives the error's body if the person stopped it, or the terminal has lost the focus to them or to the form. */
  private async input(path: string, fields: object, headers = {}): Promise<Body> {
    const sentAt = performance.now();
    return this.client.call(path, fields, headers).then(ignore, (error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      const body = JSON.parse(error.body);
      if (this.isForPerson(body, sentAt) || (body.code === 'FOCUS_MISMATCH' && 'expect_hwnd' in fields)) return body;
      throw error;
    });
  }

  /** Its copies are sent at once, under one idempotency key. */
  private async typeLine(copies: number): Promise<number> {
    const { hwnd } = this.world;
    const text = `${this.name} ${this.lines.length}.\n`;
    const headers = copies > 1 ? { 'idempotency-key': `${this.name}-${this.lines.length}` } : {};
    const type = () => this.input('/api/key', { action: 'type', text, expect_hwnd: hwnd }, headers);
    const [stop, ...others] = await Promise.all(Array.from({ length: copies }, type));
    for (const other of others) assert.deepEqual(other, stop, 'Two replies under one key differ.');
    this.lines.push({ text, isOk: !stop, sent: stop ? (stop.sent ?? 0) : text.length });
    if (stop?.code !== 'FOCUS_MISMATCH') return copies;
    await this.input('/api/window', { action: 'focus', hwnd });
    return copies + 1;
  }

  private async click(): Promise<void> {
    const stop = await this.input('/api/mouse', { action: 'click', x: 10 + this.random.below(1000), y: 300 });
    if (!stop) this.clicks.ok++;
    else if (stop.sent !== 0) this.clicks.inDoubt++;
  }

  /** A blocked key is refused in its turn, so the person may stop it first. */
  private async pressBadKey(): Promise<void> {
    const pressing = this.input('/api/key', { key: this.random.pick(['win', 'nonsense']) });
    assert.ok(
      await pressing.catch((error: Error) => /answered 40[03]/.test(error.message)),
      'A bad key was not refused.',
    );
  }

  private async holdShift(): Promise<number> {
    for (const action of ['down', 'up']) await this.input('/api/key', { action, key: 'shift' });
    return 2;
  }

  private async enterOrder(way: Way): Promise<void> {
    const { orders, server } = this.world;
    const sentAt = performance.now();
    const { status, body, bytes } = await orders.send(server.api, orders.next(way));
    assert.ok(status === 200 || this.isForPerson(body, sentAt), `A ${way} failed: ${bytes}`);
  }

  private async dropStream(): Promise<void> {
    const stream = await this.client.open('/api/stream?region=0,0,320,200');
    stream.on('error', ignore).destroy();
  }
}
