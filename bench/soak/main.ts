/** npm run soak [-- --requests N --faults N --seed N --away SECONDS]. It fails on the first thing lost, stuck or leaked. */
import { parseArgs } from 'node:util';
import { faults } from './faults.js';
import { traffic } from './traffic.js';

/** The form, and the person's window. */
export const packages = ['python3-pyqt6', 'qt6-qpa-plugins', 'python3-gi', 'gir1.2-gtk-3.0'];

const OPTIONS = {
  requests: { type: 'string', default: '100000' },
  faults: { type: 'string', default: '5' },
  seed: { type: 'string', default: '1' },
  away: { type: 'string', default: '10' },
} as const;

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: OPTIONS });
  const number = (name: keyof typeof OPTIONS): number => {
    if (/^\d+$/.test(values[name])) return Number(values[name]);
    throw new Error(`--${name} must be a whole number.`);
  };
  const [requests, timesEach, seed] = [number('requests'), number('faults'), number('seed')];
  const start = performance.now();
  if (requests > 0) await traffic({ requests, seed, awaySeconds: number('away') });
  if (timesEach > 0) await faults(timesEach, seed);
  console.log(`\nThe soak took ${Math.round((performance.now() - start) / 1000)} s.`);
}
