/** Many clients at once and a person, with every input accounted for at the receiving end. */
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ignore, sleep } from '../../src/util/async.js';
import { until } from '../../tests/support/wait.js';
import { megabytes, percentile, printTable } from '../lib/measure.js';
import { Random } from '../lib/random.js';
import { type Scene, withScene } from '../lib/scene.js';
import { Orders } from './orders.js';
import { NoteTaker } from './person.js';
import { Visitor, type World } from './visitor.js';
import { countResources, isAnythingDown } from './x-probe.js';

const CLIENTS = 20;
const ROUNDS = 10;
/** Garbage that is not yet collected comes and goes by this much. */
const MEMORY_NOISE = 1.2;
/** The form and the person's window lie beside the stage. */
const [DESKTOP, STAGE] = [
  { width: 1720, height: 720 },
  { width: 1280, height: 720 },
];
const LAST_LINE = 'end\n';

export interface Traffic {
  requests: number;
  seed: number;
  /** The mean time for which the person stays away. */
  awaySeconds: number;
}

type Sample = [requests: string, seconds: number, megabytes: number, files: number, resources: number];

const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each, 0);

/** A line that was stopped leaves its beginning in the terminal, with the next line straight after it. */
async function checkLines({ typed, server, hwnd, person }: World, visitors: Visitor[]): Promise<string> {
  await server.api.post('/api/act', { hwnd, steps: [{ do: 'type', text: LAST_LINE }], reply: 'none' });
  await until('the last line', async () => (await typed()).endsWith(LAST_LINE));
  const received = (await typed()).slice(0, -LAST_LINE.length);
  for (const { name, lines } of visitors) {
    const arrived = new Set(
      lines.filter(({ text, isOk, sent }) => isOk || (sent > 0 && received.includes(text))).map(({ text }) => text),
    );
    assert.deepEqual(received.match(new RegExp(`${name} \\d+\\.\\n`, 'g')) ?? [], [...arrived]);
  }
  const all = visitors.flatMap(({ lines }) => lines);
  assert.equal(
    received.length + person.strays,
    sum(all.map(({ sent }) => sent)),
    'characters received, and said to be sent',
  );
  const ok = all.filter(({ isOk }) => isOk).length;
  return `${ok} lines arrived once each, in order. Of ${all.length - ok} that were stopped, just what their replies said was sent.`;
}

function checkClicks({ stage }: World, visitors: Visitor[]): string {
  const [ok, inDoubt] = [
    sum(visitors.map(({ clicks }) => clicks.ok)),
    sum(visitors.map(({ clicks }) => clicks.inDoubt)),
  ];
  assert.ok(
    stage.clicks >= ok && stage.clicks <= ok + inDoubt,
    `${stage.clicks} clicks arrived, of ${ok} that were ok.`,
  );
  return `${ok} clicks were ok, and ${stage.clicks} arrived. ${inDoubt} were stopped while they ran.`;
}

/** The second half of the run against the first, without the round in which caches fill. */
function assertFlat(what: string, samples: number[], allowed: (early: number) => number): void {
  const early = Math.max(...samples.slice(1, ROUNDS / 2));
  const late = percentile(samples.slice(ROUNDS / 2), 0.5);
  assert.ok(late <= allowed(early), `${what} grew from ${early} to ${late}`);
}

async function furnish(scene: Scene): Promise<World> {
  const { desktop, server } = scene;
  const orders = new Orders(join(desktop.home, 'orders'));
  const person = new NoteTaker(desktop, STAGE.width + 10);
  await person.open(server.api);
  await orders.open(desktop, server.api, STAGE.width + 10);
  await orders.teach(server.api);
  return { ...scene, orders, person, hwnd: (await server.api.window('Receiver')).hwnd };
}

/** The person comes by the clock and not by the count of requests, so also in the middle of a batch. */
async function withPerson({ person }: World, { seed, awaySeconds }: Traffic, work: () => Promise<void>): Promise<void> {
  const random = new Random(seed);
  const done = new AbortController();
  const comeAndGo = async (): Promise<void> => {
    for (;;) {
      await sleep(awaySeconds * (500 + random.below(1000)), done.signal).catch(ignore);
      if (done.signal.aborted) return;
      await person.visit();
    }
  };
  await Promise.all([comeAndGo(), work().finally(() => done.abort())]);
}

async function round(
  { server, desktop }: World,
  visitors: Visitor[],
  requests: number,
  number: number,
): Promise<Sample> {
  const start = performance.now();
  await Promise.all(visitors.map((visitor) => visitor.makeRequests(requests / CLIENTS)));
  const seconds = (performance.now() - start) / 1000;
  await sleep(500);
  const files = readdirSync(`/proc/${server.pid}/fd`).length;
  return [String(number * requests), seconds, megabytes([server.pid]), files, await countResources(desktop.env)];
}

async function soak(world: World, options: Traffic): Promise<void> {
  const visitors = Array.from(
    { length: CLIENTS },
    (_, index) => new Visitor(`client${index}`, world, new Random(options.seed + index)),
  );
  const rows: Sample[] = [];
  await withPerson(world, options, async () => {
    for (let number = 1; number <= ROUNDS; number++)
      rows.push(await round(world, visitors, options.requests / ROUNDS, number));
  });
  printTable(
    `Mixed requests from ${CLIENTS} clients`,
    ['Requests', 'Seconds', 'Server MB', 'Open files', 'X resources'],
    rows,
  );
  assert.equal(await isAnythingDown(world.desktop.env), false, 'a key is still down');
  // Or the last line would be refused, for a Shift that the person has lifted.
  await world.server.api.post('/api/release_all');
  console.log(`\n${await checkLines(world, visitors)}`);
  console.log(checkClicks(world, visitors));
  console.log(await world.orders.check());
  console.log(await world.person.check());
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
}

export function traffic(options: Traffic): Promise<void> {
  const work = async (scene: Scene): Promise<void> => {
    const world = await furnish(scene);
    await soak(world, options).finally(() => world.person.close());
  };
  return withScene(DESKTOP, work, STAGE);
}
