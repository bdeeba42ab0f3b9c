/** What the trace's pictures add to a batch. Two servers, each with its own desktop, take turns. */
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { sleep } from '../../src/util/async.js';
import { Desktop } from '../../tests/support/desktop.js';
import { startServer } from '../../tests/support/server.js';
import { medians, printTable } from '../lib/measure.js';
import { FULL_HD } from '../lib/scene.js';

const FORM = fileURLToPath(new URL('../../tests/e2e/agent/order.py', import.meta.url));
/** Before each batch, so that one server has done its encoding before the other is timed. */
const REST_MS = 500;

const BATCHES = {
  'One click': [{ do: 'click', label: 'I accept' }],
  'A form, 5 steps': [
    { do: 'type', label: 'Name', text: 'Ada Lovelace', replace: true },
    { do: 'select', label: 'Country', option: 'Portugal' },
    { do: 'click', label: 'I accept' },
    { do: 'click', label: 'Courier' },
    { do: 'click', label: 'Post' },
  ],
  '10 keys': Array.from({ length: 10 }, (_, index) => ({ do: 'key', keys: index % 2 ? 'shift+tab' : 'tab' })),
};

async function openForm(args: string[]) {
  const desktop = await Desktop.start(FULL_HD);
  const server = await startServer({ env: desktop.env, args });
  desktop.launch('/usr/bin/python3', [FORM, join(desktop.home, 'order.json')]);
  const { hwnd } = await server.api.window('Order');
  return {
    act: (steps: object[]) => server.api.post('/api/act', { hwnd, steps }),
    click: () => server.api.post('/api/mouse', { action: 'click', x: 20, y: 500 }),
    close: () => server.close().then(() => desktop.close()),
  };
}

type Form = Awaited<ReturnType<typeof openForm>>;

export async function tracing(): Promise<void> {
  const forms = [await openForm(['--no-trace-pictures']), await openForm([])];
  try {
    const compare = async (name: string, call: (form: Form) => Promise<unknown>) => {
      const calls = forms.map((form) => () => call(form));
      const [without = 0, traced = 0] = await medians(calls, { rounds: 20, before: () => sleep(REST_MS) });
      return [name, without, traced, `${((100 * (traced - without)) / without).toFixed(1)}%`];
    };
    const rows = [];
    for (const [name, steps] of Object.entries(BATCHES)) rows.push(await compare(name, (form) => form.act(steps)));
    rows.push(await compare('A lone /api/mouse click', (form) => form.click()));
    printTable("The trace's pictures", ['Batch', 'Without, ms', 'With, ms', 'Added'], rows);
  } finally {
    for (const form of forms) await form.close();
  }
}
