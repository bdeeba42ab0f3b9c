/** npm run bench:web [-- --minutes N]: the web page's memory while it watches. docs/benchmarks.md has the method. */
import assert from 'node:assert/strict';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { sleep } from '../../src/util/async.js';
import type { Api } from '../../tests/support/api.js';
import { Desktop } from '../../tests/support/desktop.js';
import { startServer } from '../../tests/support/server.js';
import { until } from '../../tests/support/wait.js';
import { Stage } from '../lib/stage.js';
import { Tab } from './tab.js';

export const packages = ['chromium'];

const SIZE = { width: 640, height: 400 };
const CHANGE_MS = 333;
const MINUTE_MS = 60_000;
const CORNER =
  "document.querySelector('.picture[data-stale=false] canvas')?.getContext('2d').getImageData(600, 70, 1, 1).data[0]";

/** Each second the whole screen changes three times, and an agent clicks or is refused a key. */
async function busyUntil(end: number, stage: Stage, api: Api): Promise<void> {
  for (let turn = 0; performance.now() < end; turn++) {
    await stage.flip();
    if (turn % 6 === 0) await api.post('/api/mouse', { action: 'click', x: 100 + turn, y: 200 });
    if (turn % 6 === 3) await api.tryPost('/api/key', { action: 'hotkey', keys: ['alt', 'f4'] });
    await sleep(CHANGE_MS);
  }
}

/** A page that has stopped watching would not grow either. */
async function proveLive(tab: Tab, stage: Stage): Promise<void> {
  const seen = new Set<boolean>();
  await until('the page to show a light and a dark screen', async () => {
    await stage.flip();
    await sleep(CHANGE_MS);
    const red = await tab.evaluate(CORNER);
    if (typeof red === 'number') seen.add(red > 127);
    return seen.size === 2;
  });
}

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: { minutes: { type: 'string', default: '60' } } });
  const minutes = Number(values.minutes);
  assert(minutes >= 1, '--minutes takes a number from 1.');
  const desktop = await Desktop.start(SIZE);
  const server = await startServer({ env: desktop.env });
  const stage = await Stage.open(desktop.env, SIZE);
  const tab = await Tab.open(desktop, server.url);
  try {
    console.log(`${cpus().length} x ${cpus()[0]?.model}, ${await desktop.run('chromium', ['--version'])}`);
    console.log('minute\theap MB\tnodes\tlisteners\trenderers MB\tall of Chromium MB');
    const start = performance.now();
    for (let minute = 1; minute <= minutes; minute++) {
      await busyUntil(start + minute * MINUTE_MS, stage, server.api);
      await proveLive(tab, stage);
      const { heap, nodes, listeners, renderers, all } = await tab.memory();
      console.log([minute, heap.toFixed(2), nodes, listeners, renderers.toFixed(0), all.toFixed(0)].join('\t'));
    }
  } finally {
    await tab.close();
    await stage.close();
    await server.close();
    await desktop.close();
  }
}
