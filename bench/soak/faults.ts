/** Faults at random moments of running input. After each: no key is down, no credential is lost, nothing hangs,
 * no order is lost or doubled, and the person still wins. */
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { join } from 'node:path';
import { ignore, sleep, withDeadline } from '../../src/util/async.js';
import { Api } from '../../tests/support/api.js';
import { until } from '../../tests/support/wait.js';
import { printTable } from '../lib/measure.js';
import { Random } from '../lib/random.js';
import { type Entry, Orders, WAYS } from './orders.js';
import { NoteTaker } from './person.js';
import { Rig } from './rig.js';
import { isAnythingDown } from './x-probe.js';

const HANG_MS = 90_000;
/** The form and the person's window lie to the right of the terminal. */
const BESIDE_TERMINAL = 560;
/** Long enough for a fault to come at any step of a batch. */
const BATCH_MS = 1500;
const PROOF = 'ação ğ 日本 ok\n';

/** `hangUp` drops the connections of the input that is running. */
type Fault = (rig: Rig, hangUp: () => void) => Promise<unknown>;

const kill = (pid: number): boolean => process.kill(pid, 'SIGKILL');
const allLifted = ({ env }: Rig): Promise<unknown> =>
  until('every key to go up', async () => !(await isAnythingDown(env)));

const FAULTS: Record<string, Fault> = {
  'kill the server': async (rig) => {
    await rig.childOfServer('guardian');
    await rig.server.crash();
    await allLifted(rig);
    await rig.startServer();
  },
  'kill the guardian, then the server': async (rig) => {
    const first = await rig.childOfServer('guardian');
    kill(first);
    await until('a new guardian', async () => (await rig.childOfServer('guardian')) !== first);
    await FAULTS['kill the server']?.(rig, ignore);
  },
  'kill both at once': async (rig) => {
    kill(await rig.childOfServer('guardian'));
    await rig.server.crash();
    await rig.startServer();
    await allLifted(rig);
  },
  'kill the OCR process': async (rig) => kill(await rig.childOfServer('/ocr/')),
  'kill the window manager': async (rig) => {
    kill(rig.manager.pid);
    await rig.startManager();
  },
  'kill the X server': async (rig) => {
    kill(rig.display.pid);
    await rig.display.ended;
    await rig.startDisplay();
  },
  'hang up in the middle of an action': async (_rig, hangUp) => hangUp(),
  'hang up in the middle of a body': async ({ server }) => {
    const socket = connect(Number(new URL(server.url).port), '127.0.0.1');
    const head = `POST /api/key HTTP/1.1\r\nHost: localhost\r\nX-Auth-Token: ${server.api.token}\r\n`;
    socket.end(`${head}Content-Type: application/json\r\nContent-Length: 999\r\n\r\n{"action":"down","key":"a"}`);
    await once(socket.on('error', ignore).resume(), 'close');
  },
  'fill the disk': async ({ server: { api }, dataDir }) => {
    const filler = join(dataDir, 'filler');
    await assert.rejects(writeFile(filler, Buffer.alloc(32 * 2 ** 20)), { code: 'ENOSPC' });
    await api.post('/api/release_all');
    await api.post('/api/key', { action: 'down', key: 'shift' });
    assert.equal((await api.tryPost('/api/keys', { action: 'create' })).body.code, 'STORAGE_FAILED');
    await rm(filler);
  },
};

class Trial {
  readonly orders: Orders;
  readonly person: NoteTaker;
  private readonly keys: string[] = [];

  constructor(
    private readonly rig: Rig,
    private readonly random: Random,
  ) {
    this.orders = new Orders(join(rig.folder, 'orders'));
    this.person = new NoteTaker(rig, BESIDE_TERMINAL);
  }

  async openPrograms(): Promise<void> {
    const { rig } = this;
    await this.person.open(rig.server.api);
    await this.orders.open(rig, rig.server.api, BESIDE_TERMINAL);
  }

  /** The fault comes during batches, or else while keys are held. */
  async round(number: number, fault: Fault, duringBatches: boolean): Promise<void> {
    const { rig } = this;
    const { server, display } = rig;
    const [connections, faulted] = [new AbortController(), new AbortController()];
    const running = duringBatches
      ? { ended: this.enterOrders(faulted.signal, connections.signal) }
      : await this.startInput(number, connections.signal);
    await sleep(this.random.below(duringBatches ? BATCH_MS : 300));
    faulted.abort();
    await fault(rig, () => connections.abort());
    // A batch is left to end by itself.
    if (duringBatches) await running.ended;
    await rig.server.api.post('/api/release_all');
    const unanswered = await running.ended;
    // A server that has restarted knows no key, so there the order stays in doubt.
    if (unanswered && rig.server === server) await this.orders.send(server.api, unanswered);
    await allLifted(rig);
    if (rig.display !== display) await this.openPrograms();
    if (duringBatches) await this.provePersonWins();
    await this.proveHealthy(number);
    await this.orders.enter(rig.server.api, this.random.pick(WAYS));
  }

  /** One after another, until the fault. It gives the last, if that got no reply. */
  private async enterOrders(faulted: AbortSignal, connection: AbortSignal): Promise<Entry | undefined> {
    const { api } = this.rig.server;
    // The number of orders differs from run to run, and must not change the faults that follow.
    for (let turn = this.random.below(2); !faulted.aborted; turn++) {
      const entry = this.orders.next(turn % 2 ? 'batch' : 'routine');
      if (!(await this.orders.send(api, entry, connection).catch(ignore))) return entry;
    }
    return undefined;
  }

  private async provePersonWins(): Promise<void> {
    const { server, env } = this.rig;
    const holding = server.api.tryPost('/api/key', { key: 'shift', hold: 20 });
    await until('the key to go down', () => isAnythingDown(env));
    await this.person.visit();
    assert.equal((await holding).body.code, 'PERSON_ACTIVE');
  }

  /** Something is always down: a button, and Shift, or a key in the middle of a long hold. */
  private async startInput(number: number, signal: AbortSignal): Promise<{ ended: Promise<undefined> }> {
    const { api } = this.rig.server;
    await api.post('/api/mouse', { action: 'down', button: 'left', x: 1000, y: 750 });
    await api.post('/api/key', { action: 'down', key: 'shift' });
    const long = this.random.pick([
      { action: 'type', text: 'Olá, 世界! '.repeat(900) },
      { key: 'w', hold: 100 },
    ]);
    const create = api
      .tryPost('/api/keys', { action: 'create', name: `key${number}` })
      .then(({ body }) => body.key && this.keys.push(body.key));
    return {
      ended: Promise.allSettled([
        api.tryPost('/api/key', long, { signal }),
        api.tryPost('/api/ocr', {}, { signal }),
        create,
      ]).then(ignore),
    };
  }

  async proveHealthy(number: number): Promise<void> {
    const { server, folder } = this.rig;
    const file = join(folder, `typed-${number}`);
    await this.rig.openTerminal(`Terminal ${number}.`, file);
    await server.api.post('/api/key', { action: 'type', text: PROOF });
    const typed = await until('the typed line', () => readFile(file, 'utf8').catch(ignore));
    assert.equal(typed, PROOF);
    await server.api.get('/api/screenshot');
    await server.api.post('/api/ocr', { region: [0, 0, 200, 100] });
    for (const key of this.keys) await new Api(server.url, key).get('/api/held');
  }
}

export async function faults(timesEach: number, seed: number): Promise<void> {
  const rig = await Rig.start();
  const random = new Random(seed);
  const names = Object.keys(FAULTS).filter((name) => rig.hasOwnDisk || name !== 'fill the disk');
  if (!rig.hasOwnDisk) console.log('SKIPPED fill the disk: only root can mount the small disk that it needs.');
  const left = names.flatMap((name) =>
    Array.from({ length: timesEach }, (_, time) => ({ name, duringBatches: time % 2 === 1 })),
  );
  const trial = new Trial(rig, random);
  try {
    await trial.openPrograms();
    await trial.orders.teach(rig.server.api);
    await trial.proveHealthy(0);
    for (let number = 1; left.length > 0; number++) {
      const [{ name = '', duringBatches = false } = {}] = left.splice(random.below(left.length), 1);
      await withDeadline(
        trial.round(number, FAULTS[name] as Fault, duringBatches),
        HANG_MS,
        () => new Error('Something hangs.'),
      ).catch((cause: Error) => {
        throw new Error(`Round ${number}, "${name}": ${cause.message}\n${rig.server.command.stderr}`, { cause });
      });
    }
    printTable(
      'Faults survived',
      ['Fault', 'Times', 'Of which during a batch'],
      names.map((name) => [name, String(timesEach), String(Math.floor(timesEach / 2))]),
    );
    console.log(`\n${await trial.orders.check()}\n${await trial.person.check()}`);
  } finally {
    await trial.person.close();
    await rig.close();
  }
}
