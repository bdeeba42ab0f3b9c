/** Many clients at once, with every input accounted for at the receiving end. */
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { ignore, sleep } from '../../src/util/async.js';
import { until } from '../../tests/support/wait.js';
import { Client } from '../lib/client.js';
import { megabytes, percentile, printTable } from '../lib/measure.js';
import { Random } from '../lib/random.js';
import { type Scene, withScene } from '../lib/scene.js';
import { countResources, isAnythingDown } from './x-probe.js';

const CLIENTS = 20;
const ROUNDS = 10;
/** Garbage that is not yet collected comes and goes by this much. */
const MEMORY_NOISE = 1.2;

class Visitor {
  lines = 0;
  clicks = 0;
  private readonly client: Client;

  constructor(
    readonly name: string,
    private readonly scene: Scene,
    private readonly hwnd: number,
    private readonly random: Random,
  ) {
    this.client = new Client(scene.server.url, scene.server.api.token);
  }

  /** Each kind of visit, with its weight and the number of requests that it makes. */
  private readonly mix: [weight: number, requests: number, visit: () => Promise<unknown>][] = [
    [80, 1, () => this.client.call('/api/key', this.nextLine())],
    [5, 2, () => this.typeTwiceUnderOneKey()],
    [120, 1, () => this.click()],
    [80, 1, () => this.client.call('/api/mouse', { x: 10 + this.random.below(1000), y: 10 + this.random.below(600) })],
    [30, 2, () => this.holdShift()],
    [100, 1, () => this.client.call(`/api/screenshot?region=${this.random.below(900)},0,320,200`)],
    [5, 1, () => this.scene.stage.flip().then(() => this.client.call('/api/vision/frame?format=base64&fit=1'))],
    [60, 1, () => this.client.call('/api/vision/diff', { grab: 'gray', region: [this.random.below(50), 0, 400, 300] })],
    [5, 1, () => this.client.call(`/api/window/capture?hwnd=${this.hwnd}`)],
    [3, 1, () => this.client.call('/api/ocr', { region: [280, 80 + this.random.below(400), 300, 50] })],
    [3, 1, () => this.dropStream()],
    [20, 1, () => this.client.call('/api/clipboard', { text: this.name })],
    [
      400,
      1,
      () =>
        this.client.call(this.random.pick(['/api/info', '/api/held', '/api/windows', '/api/cursor', '/api/clipboard'])),
    ],
    [
      60,
      1,
      () =>
        assert.rejects(this.client.call('/api/key', { key: this.random.pick(['win', 'nonsense']) }), /answered 40[03]/),
    ],
  ];

  async makeRequests(count: number): Promise<void> {
    const total = this.mix.reduce((sum, [weight]) => sum + weight, 0);
    for (let made = 0; made < count; ) {
      let left = this.random.below(total);
      for (const [weight, requests, visit] of this.mix) {
        left -= weight;
        if (left >= 0) continue;
        await visit();
        made += requests;
        break;
      }
    }
  }

  private nextLine(): object {
    return { action: 'type', text: `${this.name} ${this.lines++}\n`, expect_hwnd: this.hwnd };
  }

  private async typeTwiceUnderOneKey(): Promise<void> {
    const line = this.nextLine();
    const headers = { 'idempotency-key': `${this.name}-${this.lines}` };
    await Promise.all([1, 2].map(() => this.scene.server.api.post('/api/key', line, { headers })));
  }

  private async click(): Promise<void> {
    await this.client.call('/api/mouse', { action: 'click', x: 10 + this.random.below(1000), y: 300 });
    this.clicks++;
  }

  private async holdShift(): Promise<void> {
    for (const action of ['down', 'up']) await this.client.call('/api/key', { action, key: 'shift' });
  }

  private async dropStream(): Promise<void> {
    const stream = await this.client.open('/api/stream?region=0,0,320,200');
    stream.on('error', ignore).destroy();
  }
}

async function checkReceived({ typed, stage, desktop }: Scene, visitors: Visitor[]): Promise<string> {
  const total = (count: (visitor: Visitor) => number): number => visitors.reduce((sum, each) => sum + count(each), 0);
  const [lineCount, clickCount] = [total(({ lines }) => lines), total(({ clicks }) => clicks)];
  await until('the last line', async () => (await typed()).split('\n').length > lineCount);
  const received = (await typed()).trimEnd().split('\n');
  assert.equal(received.length, lineCount, 'lines received');
  for (const { name, lines } of visitors) {
    const expected = Array.from({ length: lines }, (_, index) => `${name} ${index}`);
    assert.deepEqual(
      received.filter((line) => line.startsWith(`${name} `)),
      expected,
    );
  }
  assert.equal(stage.clicks, clickCount, 'clicks received');
  assert.equal(await isAnythingDown(desktop.env), false, 'a key is still down');
  return `${lineCount} lines and ${clickCount} clicks arrived once each, in order.`;
}

/** The second half of the run against the first, without the round in which caches fill. */
function assertFlat(what: string, samples: number[], allowed: (early: number) => number): void {
  const early = Math.max(...samples.slice(1, ROUNDS / 2));
  const late = percentile(samples.slice(ROUNDS / 2), 0.5);
  assert.ok(late <= allowed(early), `${what} grew from ${early} to ${late}`);
}

export function traffic(requests: number, seed: number): Promise<void> {
  return withScene({ width: 1280, height: 720 }, async (scene) => {
    const { server, desktop } = scene;
    const { hwnd } = await server.api.window('Receiver');
    const visitors = Array.from(
      { length: CLIENTS },
      (_, index) => new Visitor(`client${index}`, scene, hwnd, new Random(seed + index)),
    );
    const rows: [string, number, number, number, number][] = [];
    for (let round = 1; round <= ROUNDS; round++) {
      const start = performance.now();
      await Promise.all(visitors.map((visitor) => visitor.makeRequests(requests / ROUNDS / CLIENTS)));
      const seconds = (performance.now() - start) / 1000;
      await sleep(500);
      const handles = readdirSync(`/proc/${server.pid}/fd`).length;
      rows.push([
        String((round * requests) / ROUNDS),
        seconds,
        megabytes([server.pid]),
        handles,
        await countResources(desktop.env),
      ]);
    }
    printTable(
      `Mixed requests from ${CLIENTS} clients`,
      ['Requests', 'Seconds', 'Server MB', 'Open files', 'X resources'],
      rows,
    );
    console.log(`\n${await checkReceived(scene, visitors)}`);
    assertFlat(
      'Memory',
      rows.map((row) => row[2]),
      (early) => early * MEMORY_NOISE,
    );
    assertFlat(
      'Open files',
      rows.map((row) => row[3]),
      (early) => early + CLIENTS / 2,
    );
    assertFlat(
      'X resources',
      rows.map((row) => row[4]),
      (early) => early + 5,
    );
  });
}
