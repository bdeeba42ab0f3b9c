/** The runs that are measured. Each is judged by what the program stored, never by what the command said. */
import { sleep } from '../../src/util/async.js';
import type { Order } from '../../tests/programs/orders.js';
import type { Body } from '../../tests/support/api.js';
import { hasEnded } from '../../tests/support/wait.js';
import { megabytes, percentile } from '../lib/measure.js';
import { compare, FIELDS, makeOrders } from './orders.js';
import type { Rig, Run } from './rig.js';

const KILLS = ['command', 'server', 'command', 'server', 'command'] as const;
/** How far into its row each kill comes. The late ones fall about the click that saves it. */
const KILL_POINTS = [0.3, 0.6, 0.98, 1.03, 1.08];
const POLL_MS = 50;
/** Runs that stop by themselves, after which it gives up. */
const MOST_STOPS = 10;

export interface Outcome extends ReturnType<typeof compare> {
  rows: number;
  kills: number;
  /** Those that the program had, and those that were entered again. */
  doubts: { had: number; again: number };
  /** Runs that stopped with no kill. */
  stops: number;
  secondsPerRow: number;
}

/** One list of orders, and the runs that enter it. */
class Trial {
  readonly doubts = { had: 0, again: 0 };
  kills = 0;
  stops = 0;
  private readonly gaps: number[] = [];

  private constructor(
    private readonly rig: Rig,
    private readonly name: string,
    private readonly orders: Order[],
    private readonly storedBefore: number,
  ) {}

  static async of(rig: Rig, name: string, rows: number, fields: string[]): Promise<Trial> {
    const before = (await rig.stored()).length;
    const orders = makeOrders(before + 1000, rows, fields);
    await rig.writeRows(name, orders);
    return new Trial(rig, name, orders, before);
  }

  get rowMs(): number {
    return percentile(this.gaps, 0.5);
  }

  start(flags: string[] = []): Run {
    return this.rig.run(this.name, flags);
  }

  /** Times the rows until the program has stored `count` of them. False if the run ends first. */
  async follow({ command }: Run, count: number): Promise<boolean> {
    let [seen, at] = [(await this.stored()).length, Number.NaN];
    while (seen < count && !hasEnded(command.child)) {
      await sleep(POLL_MS);
      const now = (await this.stored()).length;
      if (now === seen) continue;
      if (at) this.gaps.push((performance.now() - at) / (now - seen));
      [seen, at] = [now, performance.now()];
    }
    return seen >= count;
  }

  /** Goes on from `run` until the program has `count` rows, as a user would after a stop. */
  async reach(run: Run, count: number): Promise<Run> {
    if (await this.follow(run, count)) return run;
    return this.reach(await this.restart(await run.ended), count);
  }

  async finish(run: Run): Promise<Outcome> {
    await this.follow(run, Number.POSITIVE_INFINITY);
    const reply = await run.ended;
    if (!reply.ok) return this.finish(await this.restart(reply));
    const { kills, doubts, stops, orders } = this;
    const secondsPerRow = this.rowMs / 1000;
    return { rows: orders.length, ...compare(orders, await this.stored()), kills, doubts, stops, secondsPerRow };
  }

  private async stored(): Promise<Order[]> {
    return (await this.rig.stored()).slice(this.storedBefore);
  }

  /** Settles each row in doubt by looking for its invoice number among those that the program has. */
  private async restart(reply: Body): Promise<Run> {
    if (!reply.in_doubt) throw new Error(`The run was refused: ${JSON.stringify(reply)}`);
    if (reply.stopped) console.error(reply.text);
    if (reply.stopped && ++this.stops > MOST_STOPS) throw new Error('The run keeps stopping.');
    const invoices = new Set((await this.stored()).map(({ Invoice }) => Invoice));
    const flags = reply.in_doubt.flatMap(({ row }: Body) => {
      const isThere = invoices.has(this.orders[row - 2]?.Invoice);
      this.doubts[isThere ? 'had' : 'again'] += 1;
      return [isThere ? '--done' : '--again', String(row)];
    });
    return this.start(flags);
  }
}

export async function teach(rig: Rig, fields: string[]): Promise<void> {
  await rig.open(fields);
  await rig.teach(makeOrders(1, 1, fields)[0] as Order);
}

export async function withKills(rig: Rig, rows: number): Promise<Outcome> {
  const trial = await Trial.of(rig, 'kills', rows, FIELDS);
  let run = trial.start();
  for (const [index, victim] of KILLS.entries()) {
    run = await trial.reach(run, Math.max(2, Math.floor((rows * (index + 1)) / (KILLS.length + 2))));
    await sleep(trial.rowMs * (KILL_POINTS[index] as number));
    if (hasEnded(run.command.child)) break;
    if (victim === 'command') run.command.child.kill('SIGKILL');
    else process.kill(await rig.serverPid(), 'SIGKILL');
    trial.kills += 1;
    await run.ended;
    run = trial.start();
  }
  return trial.finish(run);
}

export async function undisturbed(rig: Rig, name: string, rows: number): Promise<Outcome> {
  const trial = await Trial.of(rig, name, rows, FIELDS);
  return trial.finish(trial.start());
}

export interface Memory {
  outcome: Outcome;
  samples: { row: number; command: number; server: number }[];
}

export async function memoryUse(rig: Rig, rows: number, fields: string[]): Promise<Memory> {
  const trial = await Trial.of(rig, 'memory', rows, fields);
  const samples: Memory['samples'] = [];
  let run = trial.start();
  for (const part of [0.1, 0.25, 0.5, 0.75, 1]) {
    const row = Math.ceil(rows * part);
    run = await trial.reach(run, row);
    const [command, server] = [run.command.child.pid as number, await rig.serverPid()];
    samples.push({ row, command: megabytes([command]), server: megabytes([server]) });
  }
  return { outcome: await trial.finish(run), samples };
}
