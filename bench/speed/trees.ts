/** How the time and memory of `look` and `read` grow with a window's tree. */
import { Driver } from '../../tests/programs/driver.js';
import { openSheet } from '../../tests/programs/office.js';
import { windowWithTree } from '../../tests/programs/tree.js';
import type { Api } from '../../tests/support/api.js';
import { Desktop } from '../../tests/support/desktop.js';
import { startServer } from '../../tests/support/server.js';
import { figure, medians, megabytes, printTable, timed } from '../lib/measure.js';
import { orders, serveSite } from './site.js';

const SIZES = [300, 3000] as const;
const ROUNDS = 3;
const HEAD = ['Median ms', 'Look', 'Look for the last row', 'Read a part', 'Read all parts, once', 'Server MB'];

type Open = (desktop: Desktop, api: Api, rows: number) => Promise<Driver>;

/** `isCut`: the reply said that its time was up before it came to the words. */
interface Cost {
  amount: number;
  isCut?: boolean;
}

/** Each reply must hold `words`, or own up to being partial, so that a quick one is not an empty one. */
async function costOf(call: () => Promise<string>, words: string, rounds = ROUNDS): Promise<Cost> {
  let isCut = false;
  const checked = async (): Promise<void> => {
    const text = await call();
    if (text.includes(words)) return;
    if (!text.includes('only a part was read')) throw new Error(`A reply lacks "${words}": ${text.slice(-2000)}`);
    isCut = true;
  };
  const [amount = 0] = rounds > 1 ? await medians([checked], { rounds }) : [await timed(checked)];
  return { amount, isCut };
}

async function readParts(window: Driver, most: number, offset = 0): Promise<string> {
  const { steps, text } = await window.act({ do: 'read', offset });
  const [{ more }] = steps;
  return more && most > 1 ? text + (await readParts(window, most - 1, more)) : text;
}

/** Each size has a new desktop and server, so that its memory is its own. */
async function measure(open: Open, rows: number): Promise<Cost[]> {
  const desktop = await Desktop.start();
  const server = await startServer({ env: desktop.env });
  try {
    const window = await open(desktop, server.api, rows);
    const last = `Order ${rows}`;
    const look = async (fields?: object): Promise<string> => (await window.look(fields)).text;
    return [
      await costOf(look, 'Order 12'),
      // A reply repeats even what it has not found, so only a part of the words is asked for.
      await costOf(() => look({ find: last.slice(1) }), last),
      await costOf(() => readParts(window, 1), 'Order 12'),
      await costOf(() => readParts(window, Infinity), last, 1),
      { amount: megabytes([server.pid]) },
    ];
  } finally {
    await server.close();
    await desktop.close();
  }
}

async function grow(name: string, open: Open): Promise<string[][]> {
  const [small, large] = [await measure(open, SIZES[0]), await measure(open, SIZES[1])];
  const cell = ({ amount, isCut }: Cost): string => figure(amount) + (isCut ? ', cut short' : '');
  const growth = ({ amount, isCut }: Cost, at: number): string =>
    isCut ? '' : `${figure(amount / (small[at]?.amount ?? 0))}x`;
  return [
    [`${name}, ${figure(SIZES[0])} rows`, ...small.map(cell)],
    [`${name}, ${figure(SIZES[1])} rows`, ...large.map(cell)],
    [`Growth for ${SIZES[1] / SIZES[0]}x the rows`, ...large.map(growth)],
  ];
}

export async function trees(): Promise<void> {
  const site = await serveSite();
  const page: Open = async (desktop, api, rows) => {
    await desktop.chromium(`${site.url}/table?rows=${rows}`, ['--window-size=1200,750']);
    return new Driver(api, await windowWithTree(api, 'Table', /cell "Order 12"/));
  };
  const sheet: Open = async (desktop, api, rows) => (await openSheet(desktop, api, orders(rows))).window;
  try {
    printTable('By size of tree', HEAD, [
      ...(await grow('Chromium', page)),
      ...(await grow('LibreOffice Calc', sheet)),
    ]);
  } finally {
    site.close();
  }
}
