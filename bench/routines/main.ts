/** npm run bench:routines [-- --rows N] [--only web,qt,memory]. docs/benchmarks.md has the method. */
import { cpus, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { printTable } from '../lib/measure.js';
import { FIELDS } from './orders.js';
import { type Program, Rig } from './rig.js';
import { type Memory, memoryUse, type Outcome, teach, undisturbed, withKills } from './trials.js';

export const packages = ['chromium', 'python3-pyqt6', 'qt6-qpa-plugins'];

const PARTS = ['web', 'qt', 'memory'];
const NAMES = { web: 'Chromium', qt: 'Qt 6' };
const OPTIONS = { rows: { type: 'string', default: '200' }, only: { type: 'string', default: PARTS.join() } } as const;
const LEAST_ROWS = 10;
const MEMORY_FACTOR = 10;
const HEAD = [
  'Run',
  'Rows',
  'Wrong',
  'Lost',
  'Doubled',
  'Kills',
  'In doubt (stored, not)',
  'Other stops',
  'Seconds a row',
];

type Line = [title: string, outcome: Outcome];

/** These have the machine to themselves, so they give the time that a row takes. */
function quietRuns(program: Program, rows: number): Promise<Line[]> {
  return Rig.with(program, async (rig) => {
    await teach(rig, FIELDS);
    const plain = await undisturbed(rig, 'plain', rows);
    await rig.open(FIELDS.toReversed());
    await rig.resize(520, 420);
    return [
      [`${NAMES[program]}, alone`, plain],
      [`${NAMES[program]}, resized and reordered`, await undisturbed(rig, 'reordered', rows)],
    ];
  });
}

function killedRun(program: Program, rows: number): Promise<Line> {
  return Rig.with(program, async (rig) => {
    await teach(rig, FIELDS);
    return [`${NAMES[program]}, with kills`, await withKills(rig, rows)];
  });
}

function longRun(rows: number): Promise<Memory> {
  const fields = FIELDS.slice(0, 1);
  return Rig.with('qt', async (rig) => {
    await teach(rig, fields);
    return memoryUse(rig, rows, fields);
  });
}

function cellsOf([title, { rows, wrong, lost, doubled, kills, doubts, stops, secondsPerRow }]: Line): string[] {
  const counts = [rows, wrong, lost, doubled, kills, `${doubts.had}, ${doubts.again}`, stops];
  return [title, ...counts.map(String), secondsPerRow.toFixed(2)];
}

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: OPTIONS });
  const [rows, only] = [Number(values.rows), values.only.split(',')];
  if (!Number.isInteger(rows) || rows < LEAST_ROWS) throw new Error(`--rows takes a whole number from ${LEAST_ROWS}.`);
  if (only.some((part) => !PARTS.includes(part))) throw new Error(`--only takes some of ${PARTS.join()}.`);
  console.log(`${cpus().length} x ${cpus()[0]?.model}, Node.js ${process.version}, load ${loadavg()[0]?.toFixed(1)}`);
  const programs = (['web', 'qt'] as const).filter((program) => only.includes(program));
  const lines: Line[] = [];
  for (const program of programs) lines.push(...(await quietRuns(program, Math.max(3, Math.round(rows / 20)))));

  // A row is mostly waiting, so the long runs go side by side, each on its own desktop.
  const killedRuns = async (): Promise<void> => {
    for (const program of programs) lines.push(await killedRun(program, rows));
  };
  const long = only.includes('memory') ? longRun(rows * MEMORY_FACTOR) : undefined;
  const both = [long, killedRuns()] as const;
  await Promise.allSettled(both);
  const [memory] = await Promise.all(both);

  if (memory) lines.push(['Qt 6, one field', memory.outcome]);
  printTable('What the programs stored', HEAD, lines.map(cellsOf));
  const samples = memory?.samples.map(({ row, command, server }) => [String(row), command, server]);
  if (samples) printTable('Resident memory in MB', ['After row', 'Command', 'Server'], samples);
  if (lines.some(([, { wrong, lost, doubled }]) => wrong + lost + doubled > 0)) {
    throw new Error('A row was wrong, lost or doubled.');
  }
}
