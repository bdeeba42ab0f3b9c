/** Named sandboxes, driven by the commands that a user would type: their start, many at once, and what they leave. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ignore, sleep } from '../../src/util/async.js';
import { type Box, Machine } from '../../tests/sandboxes/machine.js';
import { commandLine } from '../../tests/support/processes.js';
import { temporaryFolder } from '../../tests/support/server.js';
import { megabytes, percentile, printTable, timed } from '../lib/measure.js';

const FULL_HD = '--size=1920x1080';
const [STARTS, AT_ONCE, CHURN] = [11, 25, 200];
/** Long enough for a server to have let go of what OCR used. */
const REST_MS = 15_000;
const PATIENT = { timeout: 60 };

/** The word passes through the keyboard, the clipboard and a file, each of which could be another sandbox's. */
const ROUTINE = {
  version: 1,
  steps: [
    { do: 'launch', app: 'mousepad', args: ['note.txt'], ...PATIENT },
    { do: 'type', text: '{{word}}' },
    ...['ctrl+a', 'ctrl+c', 'end', 'ctrl+v', 'ctrl+s'].map((keys) => ({ do: 'key', keys })),
  ],
};

async function withMachine(work: (machine: Machine) => Promise<void>): Promise<void> {
  // Each command that is started listens for this process's exit.
  process.setMaxListeners(0);
  const machine = new Machine(await temporaryFolder());
  await work(machine).finally(() => machine.close());
}

async function succeed(machine: Machine, ...args: string[]): Promise<void> {
  const { status, stdout, stderr } = await machine.run(...args);
  if (status !== 0) throw new Error(`${args.join(' ')}: ${stdout}${stderr}`);
}

export function sandboxStart(): Promise<void> {
  return withMachine(async (machine) => {
    const [creating, both]: [number[], number[]] = [[], []];
    for (let round = 0; round < STARTS; round++) {
      const create = await timed(() => succeed(machine, 'sandbox', 'create', 'one'));
      creating.push(create);
      both.push(create + (await timed(() => succeed(machine, 'look', '--on', 'one'))));
      await succeed(machine, 'sandbox', 'remove', 'one');
    }
    const row = (name: string, samples: number[]): (string | number)[] => [
      name,
      percentile(samples, 0.5),
      Math.max(...samples),
    ];
    printTable(
      `A new sandbox, ${STARTS} times`,
      ['From the shell', 'Median, ms', 'Slowest, ms'],
      [row('create', creating), row('create and the first look', both)],
    );
  });
}

async function megabytesEach(boxes: Box[]): Promise<number> {
  const pids = await Promise.all(boxes.map((box) => box.processes()));
  return megabytes(pids.flat(), 'Pss') / boxes.length;
}

async function runEverywhere(machine: Machine, boxes: Box[]): Promise<(string | number)[]> {
  await mkdir(join(machine.dataDir, 'routines'));
  await writeFile(join(machine.dataDir, 'routines', 'note.json'), JSON.stringify(ROUTINE));
  for (const { home } of boxes) await writeFile(join(home, 'note.txt'), '');
  let failed = 0;
  const run = async ({ info: { name } }: Box): Promise<void> =>
    succeed(machine, 'run', 'note', '--on', name, '--with', `word=${name};`).catch((error: unknown) => {
      console.log(String(error));
      failed++;
    });
  const ms = await timed(() => Promise.all(boxes.map(run)));
  // The editors are saving.
  await sleep(5000);
  const notes = await Promise.all(boxes.map(({ home }) => readFile(join(home, 'note.txt'), 'utf8').catch(ignore)));
  const wrong = boxes.filter(({ info: { name } }, at) => notes[at]?.trim() !== `${name};${name};`);
  return [ms / 1000, String(failed), String(wrong.length)];
}

export function manySandboxes(): Promise<void> {
  return withMachine(async (machine) => {
    const boxes: Box[] = [];
    while (boxes.length < AT_ONCE) boxes.push(await machine.create(`box-${boxes.length}`, FULL_HD));
    await sleep(REST_MS);
    const unused = await megabytesEach(boxes);
    for (const { api } of boxes) await api.post('/api/look');
    await sleep(REST_MS);
    const used = await megabytesEach(boxes);
    const head = ['Idle, MB each', 'Idle after a look, MB each', 'All run a routine, s', 'Failed', 'Wrong or crossed'];
    printTable(`${AT_ONCE} sandboxes at 1080p`, head, [[unused, used, ...(await runEverywhere(machine, boxes))]]);
  });
}

/** Of the whole machine, so run it when that is quiet. */
function inventory({ dataDir }: Machine): Record<string, string[]> {
  const rows = (table: string): string[][] =>
    readFileSync(`/proc/net/${table}`, 'utf8')
      .trim()
      .split('\n')
      .map((row) => row.trim().split(/\s+/));
  const listening = rows('tcp').filter((row) => row[3] === '0A');
  const folders = [tmpdir(), '/tmp/.X11-unix', '/dev/shm', join(dataDir, 'sandboxes')];
  const named = (folder: string): string[] =>
    existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
  const pids = readdirSync('/proc').map(Number).filter(Number.isInteger);
  return {
    // The kernel's threads have no command line.
    Processes: pids.filter(commandLine).map((pid) => `${pid} ${commandLine(pid)}`),
    Sockets: [...rows('unix').flatMap((row) => row[7] ?? []), ...listening.map((row) => String(row[1]))],
    Files: folders.flatMap(named),
  };
}

export function sandboxChurn(): Promise<void> {
  return withMachine(async (machine) => {
    const before = inventory(machine);
    const lane = async (name: string): Promise<void> => {
      for (let round = 0; round < CHURN / 2; round++) {
        await succeed(machine, 'sandbox', 'create', name);
        await succeed(machine, 'sandbox', 'remove', name);
      }
    };
    const ms = await timed(() => Promise.all(['left', 'right'].map(lane)));
    const left = Object.entries(inventory(machine)).map(([kind, all]) =>
      all.filter((each) => !before[kind]?.includes(each)),
    );
    const head = ['Seconds', ...Object.keys(before).map((kind) => `${kind} left`)];
    printTable(`${CHURN} creations and removals, two at a time`, head, [
      [ms / 1000, ...left.map(({ length }) => String(length))],
    ]);
    for (const each of left.flat()) console.log(each);
  });
}
