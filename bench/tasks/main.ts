/** npm run bench:tasks [-- --seed N] [--transcript] [--only TEXT]. docs/benchmarks.md has the method. */
import { cpus, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { Agent } from '../../tests/e2e/agent/tasks/agent.js';
import * as tasks from '../../tests/e2e/agent/tasks/index.js';
import { Desktop } from '../../tests/support/desktop.js';
import { connectMcp } from '../../tests/support/mcp.js';
import { startServer } from '../../tests/support/server.js';
import { printTable } from '../lib/measure.js';

export const packages = ['mousepad', 'chromium', 'x11-utils'];

const OPTIONS = {
  seed: { type: 'string', default: '1' },
  only: { type: 'string', default: '' },
  transcript: { type: 'boolean', default: false },
} as const;

function rowOf(title: string, agents: Agent[]): (string | number)[] {
  const sum = (field: 'calls' | 'tokens' | 'milliseconds'): number =>
    agents.reduce((total, agent) => total + agent[field], 0);
  return [title, String(sum('calls')), String(sum('tokens')), (sum('milliseconds') / 1000).toFixed(1)];
}

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: OPTIONS });
  const seed = Number(values.seed);
  console.log(`${cpus().length} x ${cpus()[0]?.model}, Node.js ${process.version}, load ${loadavg()[0]?.toFixed(1)}`);
  const desktop = await Desktop.start({ width: 1920, height: 1080 });
  const server = await startServer({ env: desktop.env });
  const mcp = await connectMcp({ env: desktop.env, dataDir: server.dataDir });
  const rows: (string | number)[][] = [];

  const measure = async (title: string, task: (stage: tasks.TaskContext) => Promise<unknown>): Promise<Agent> => {
    const agent = new Agent(mcp);
    if (!title.includes(values.only)) return agent;
    try {
      await task({ desktop, api: server.api, agent });
    } finally {
      if (values.transcript) console.log(agent.transcript.join('\n'));
    }
    await desktop.clear();
    rows.push(rowOf(title, [agent]));
    return agent;
  };

  try {
    let code = 'none';
    const four = [
      await measure('Write and save a note', tasks.writeNote),
      await measure('Fill in an order form', async (stage) => {
        code = await tasks.placeOrder(stage, seed);
      }),
      await measure('Keep its code in a file', (stage) => tasks.keepCode(stage, code)),
      await measure('Type through a popup', tasks.survivePopup),
    ];
    rows.push(rowOf('All four', four));
    await measure('The form, accessibility off', (stage) => tasks.placeOrderByOcr(stage, seed));
    printTable(`Seed ${seed}`, ['Task', 'Calls', 'Reply tokens', 'Seconds in calls'], rows);
  } finally {
    await mcp.close();
    await server.close();
    await desktop.close();
  }
}
