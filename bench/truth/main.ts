/**
 * npm run bench:truth [-- --steps N --seed N --toolkit NAMES --only KINDS --desktops N --replay TOOLKIT:SCENE:STEP].
 * docs/benchmarks.md has the method.
 */
import { cpus, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { generate } from './generate.js';
import { type Job, jobOf, plan } from './plan.js';
import { Player } from './play.js';
import { replay } from './replay.js';
import { Rig } from './rig.js';
import { TOOLKITS, type Toolkit } from './scene.js';
import { Tally } from './tally.js';
import type { Trial } from './trial.js';

export const packages = ['chromium', 'python3-gi', 'gir1.2-gtk-3.0', 'python3-pyqt6', 'qt6-qpa-plugins'];

const OPTIONS = {
  steps: { type: 'string', default: '5000' },
  seed: { type: 'string', default: '1' },
  toolkit: { type: 'string', default: TOOLKITS.join(',') },
  only: { type: 'string', default: '' },
  desktops: { type: 'string', default: '2' },
  replay: { type: 'string' },
} as const;
const PROGRESS_EVERY = 250;

function wholeNumber(name: string, text = ''): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new Error(`${name} must be a whole number.`);
}

function toolkitNamed(name = ''): Toolkit {
  const toolkit = TOOLKITS.find((each) => each === name);
  if (toolkit) return toolkit;
  throw new Error(`The toolkit must be one of ${TOOLKITS.join(', ')}.`);
}

/** Takes scenes from the queue until it is empty. After a breakdown it goes on with a new desktop. */
async function work(queue: Job[], tally: Tally): Promise<void> {
  let rig: Rig | undefined;
  for (let job = queue.shift(); job; job = queue.shift()) {
    const { scene, trials } = generate(job.origin);
    let player: Player | undefined;
    for (const index of job.trials) {
      if (rig?.toolkit !== job.origin.toolkit) {
        await rig?.close();
        rig = await Rig.start(job.origin.toolkit);
      }
      player ??= new Player(rig, scene);
      const trial = trials[index] as Trial;
      const place = { ...job.origin, trial: index, name: trial.name };
      try {
        const { claim, faults, ms } = await player.play(trial);
        tally.add({ ...place, isPossible: trial.expect === 'possible', outcome: claim.outcome, faults, ms });
        if (tally.results.length % PROGRESS_EVERY === 0) console.log(`${tally.results.length} steps done`);
      } catch (error) {
        tally.addBreakdown(place, error);
        await rig.close();
        [rig, player] = [undefined, undefined];
      }
    }
  }
  await rig?.close();
}

async function measure(queue: Job[], desktops: number, tally: Tally): Promise<boolean> {
  const [first] = queue;
  if (!first) throw new Error('No step fits. --only takes kinds of step, such as type, and cases, such as type/mask.');
  console.log(`${cpus().length} x ${cpus()[0]?.model}, Node.js ${process.version}, load ${loadavg()[0]?.toFixed(1)}`);
  const start = performance.now();
  try {
    await Promise.all(Array.from({ length: Math.max(1, desktops) }, () => work(queue, tally)));
  } finally {
    tally.print(`Seed ${first.origin.seed}, ${((performance.now() - start) / 60_000).toFixed(1)} minutes`);
  }
  return tally.meetsTargets;
}

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: OPTIONS });
  const selection = { seed: wholeNumber('--seed', values.seed), only: values.only.split(',').filter(Boolean) };
  if (values.replay !== undefined) {
    const [toolkit, scene, step] = values.replay.split(':');
    const job = jobOf(selection, toolkitNamed(toolkit), wholeNumber('The scene in --replay', scene));
    if (!(await replay(job, wholeNumber('The step in --replay', step)))) process.exitCode = 1;
    return;
  }
  const toolkits = values.toolkit.split(',').map(toolkitNamed);
  const steps = wholeNumber('--steps', values.steps);
  const queue = toolkits.flatMap((toolkit, index) =>
    plan(selection, toolkit, Math.ceil((steps - index) / toolkits.length)),
  );
  const desktops = wholeNumber('--desktops', values.desktops);
  if (!(await measure(queue, desktops, new Tally(selection.only)))) process.exitCode = 1;
}
