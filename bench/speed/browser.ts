/** `look` and `act` beside Playwright MCP, both over stdio and on the same Chromium. */
import { deepStrictEqual } from 'node:assert';
import { Desktop } from '../../tests/support/desktop.js';
import { connectMcp, textOf } from '../../tests/support/mcp.js';
import { startServer } from '../../tests/support/server.js';
import { until } from '../../tests/support/wait.js';
import { figure, medians, percentile, printTable, timed } from '../lib/measure.js';
import { toolOf } from './peers.js';
import { attachPlaywright, type Playwright } from './playwright.js';
import { ENTRY, ROWS, type Site, serveSite } from './site.js';

const ROUNDS = 5;
const HEAD = ['Median ms', 'Screen Control', 'Playwright MCP', 'Our share of its time', 'Target'];

type Row = (string | number)[];

interface Rig {
  ours: Playwright['call'];
  theirs: Playwright['call'];
  site: Site;
}

function row(name: string, [ours = 0, theirs = 0]: number[], most: number): Row {
  return [name, ours, theirs, `${figure(ours / theirs)}x`, `${most}x: ${ours / theirs <= most ? 'met' : 'MISSED'}`];
}

/** Each reply must hold `word`, so that a quick one is not an empty one. */
async function looks({ ours, theirs, site }: Rig, path: string, word: string): Promise<number[]> {
  await theirs('browser_navigate', { url: site.url + path });
  await until('the page', async () => (await ours('look')).includes(word));
  const calls = [() => ours('look'), () => theirs('browser_snapshot')].map((call) => async () => {
    const reply = await call();
    if (!reply.includes(word)) throw new Error(`A reply lacks "${word}": ${reply}`);
  });
  return medians(calls, { rounds: ROUNDS });
}

function refOf(reply: string, name: string): string {
  const line = reply.split('\n').find((each) => each.includes(`"${name}"`) && /textbox|button/.test(each));
  const ref = /\b(?:f\d+)?e\d+\b/.exec(line ?? '')?.[0];
  if (!ref) throw new Error(`"${name}" has no ref in: ${reply}`);
  return ref;
}

/** Each gives the work to time, once it has the refs of the page as it is now. */
const FILLERS = [
  async ({ ours }: Rig) => {
    const page = await ours('look');
    const typing = Object.entries(ENTRY).map(([name, text]) => ({ do: 'type', ref: refOf(page, name), text }));
    return () => ours('act', { steps: [...typing, { do: 'click', ref: refOf(page, 'Send') }] });
  },
  async ({ theirs }: Rig) => {
    const page = await theirs('browser_snapshot');
    const fields = Object.entries(ENTRY).map(([name, value]) => ({
      name,
      type: 'textbox',
      target: refOf(page, name),
      value,
    }));
    return async () => {
      await theirs('browser_fill_form', { fields });
      return theirs('browser_click', { element: 'Send', target: refOf(page, 'Send') });
    };
  },
];

async function fills(rig: Rig): Promise<number[]> {
  const { received, url } = rig.site;
  await rig.theirs('browser_navigate', { url: `${url}/form` });
  const samples = FILLERS.map((): number[] => []);
  for (let round = -1; round < ROUNDS; round++) {
    for (const [index, prepare] of FILLERS.entries()) {
      const count = received.length;
      await until('an empty form', async () => (await rig.ours('look')).includes(`Received: ${count}`));
      const ms = await timed(await prepare(rig));
      deepStrictEqual(received.slice(count), [ENTRY], 'The form did not arrive once and whole.');
      if (round >= 0) samples[index]?.push(ms);
    }
  }
  return samples.map((each) => percentile(each, 0.5));
}

export async function browser(): Promise<void> {
  const desktop = await Desktop.start();
  const server = await startServer({ env: desktop.env });
  const site = await serveSite();
  await desktop.chromium(`${site.url}/form`, ['--window-size=1200,750', '--remote-debugging-port=0']);
  const mcp = await connectMcp({ env: desktop.env, dataDir: server.dataDir });
  const playwright = await attachPlaywright(desktop);
  const ours: Rig['ours'] = (name, args) => toolOf(mcp)(name, args).then(textOf);
  try {
    const rig = { ours, theirs: playwright.call, site };
    printTable('Beside Playwright MCP', HEAD, [
      row('Look at a form of eight fields', await looks(rig, '/form', 'Postcode'), 2),
      row(`Look at a table of ${ROWS} rows`, await looks(rig, '/table', 'Order 12'), 1),
      // Last, as Chromium then offers to save the address, and its bubble would be in every look.
      row('Fill the eight and send', await fills(rig), 0.5),
    ]);
  } finally {
    await Promise.all([mcp.close(), playwright.close()]);
    site.close();
    await server.close();
    await desktop.close();
  }
}
