/** npm run bench [-- PART...]. docs/benchmarks.md has the method. */
import { cpus, loadavg } from 'node:os';
import { stolenPercent } from '../lib/measure.js';
import { browser } from './browser.js';
import { screenSizes, windowCounts } from './growth.js';
import { idle, stopping, streams } from './load.js';
import { pictures } from './pictures.js';
import { manySandboxes, sandboxChurn, sandboxStart } from './sandboxes.js';
import { tracing } from './tracing.js';
import { trees } from './trees.js';
import { versus } from './versus.js';

/** The browser, what computer-use-mcp needs, to type and to load its native module, GTK for the traced form, and sandboxes. */
export const packages = [
  'chromium',
  'xdotool',
  'libxtst6',
  'python3-gi',
  'gir1.2-gtk-3.0',
  'bubblewrap',
  'slirp4netns',
  'mousepad',
  'libreoffice-calc',
  'libreoffice-gtk3',
];

const PARTS: Record<string, () => Promise<void>> = {
  browser,
  pictures,
  versus,
  streams,
  stopping,
  idle,
  tracing,
  trees,
  sizes: screenSizes,
  windows: windowCounts,
  'sandbox-start': sandboxStart,
  sandboxes: manySandboxes,
  'sandbox-churn': sandboxChurn,
};

export async function run(names: string[]): Promise<void> {
  const unknown = names.find((name) => !Object.hasOwn(PARTS, name));
  if (unknown) throw new Error(`There is no part "${unknown}". The parts are: ${Object.keys(PARTS).join(', ')}.`);
  console.log(
    `${cpus().length} x ${cpus()[0]?.model}, Node.js ${process.version}, load ${loadavg()[0]?.toFixed(1)} at the start`,
  );
  for (const name of names.length > 0 ? names : Object.keys(PARTS)) {
    const stolen = await stolenPercent(async () => PARTS[name]?.());
    console.log(`The host withheld ${stolen.toFixed(0)}% of the CPU time wanted for "${name}".`);
  }
}
