/** A private desktop with one form on it, driven only by the commands that a user would type. */
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { launchOrders, ORDERS_TITLE, type Order, storedOrders } from '../../tests/programs/orders.js';
import type { Body } from '../../tests/support/api.js';
import { Desktop } from '../../tests/support/desktop.js';
import { apiOf, Command, readRuntime, runCommand } from '../../tests/support/server.js';
import { until } from '../../tests/support/wait.js';
import { csvOf } from './orders.js';
import { serveWebForm } from './web-form.js';

export type Program = 'web' | 'qt';

export interface Run {
  command: Command;
  /** What it printed, or undefined if it was killed. */
  ended: Promise<Body>;
}

export class Rig {
  private constructor(
    private readonly program: Program,
    private readonly desktop: Desktop,
    private readonly site: Awaited<ReturnType<typeof serveWebForm>>,
  ) {}

  static async with<T>(program: Program, work: (rig: Rig) => Promise<T>): Promise<T> {
    const desktop = await Desktop.start();
    const rig = new Rig(program, desktop, await serveWebForm(join(desktop.home, 'store')));
    try {
      // The server turns accessibility on, which a program must find when it starts.
      await rig.ask('look');
      return await work(rig);
    } finally {
      await runCommand(['stop'], rig.env);
      rig.site.close();
      await desktop.close();
    }
  }

  private path(name: string): string {
    return join(this.desktop.home, name);
  }

  private get env(): NodeJS.ProcessEnv {
    return { ...this.desktop.env, SCREEN_CONTROL_DATA_DIR: this.path('data') };
  }

  stored(): Promise<Order[]> {
    return storedOrders(this.path('store'));
  }

  async serverPid(): Promise<number> {
    return (await until('the server', () => readRuntime(this.path('data')))).pid;
  }

  /** Starts the program anew, with its fields in this order. */
  async open(fields: string[]): Promise<void> {
    await this.desktop.clear();
    if (this.program === 'qt') launchOrders(this.desktop, this.path('store'), fields);
    else await this.desktop.chromium(this.site.urlFor(fields), ['--window-size=900,700']);
    await until('the form', async () => {
      const { stdout } = await runCommand(['look', ORDERS_TITLE], this.env);
      return stdout.includes(`textbox "${fields.at(-1)}"`);
    });
  }

  async resize(width: number, height: number): Promise<void> {
    const api = await apiOf(this.path('data'));
    const { hwnd } = await api.window(ORDERS_TITLE);
    await api.post('/api/window', { action: 'move', hwnd, x: 60, y: 40, width, height });
  }

  /** Enters one order by refs, as a model would, and saves that batch. */
  async teach(order: Order): Promise<void> {
    const { elements } = await this.ask('look', ORDERS_TITLE);
    const refOf = (role: string, name: string): string =>
      elements.find((each: Body) => each.role === role && each.name === name).ref;
    const pairs = Object.entries(order);
    const typing = pairs.map(([name, text]) => ({ do: 'type', ref: refOf('textbox', name), text, replace: true }));
    // The quickest row, for the long run: the form is empty, and Enter saves it.
    const steps =
      pairs.length === 1
        ? typing.map(({ ref, text }) => ({ do: 'type', ref, text: `${text}\n` }))
        : [...typing, { do: 'click', ref: refOf('button', 'Save') }];
    await this.ask('act', JSON.stringify(steps));
    const params = pairs.flatMap(([name, text]) => ['--param', `${name.toLowerCase()}=${text}`]);
    await this.ask('routines', 'save', 'order', ...params);
  }

  writeRows(name: string, orders: Order[]): Promise<void> {
    return writeFile(this.path(`${name}.csv`), csvOf(orders));
  }

  run(name: string, flags: string[] = []): Run {
    const files = ['--each', this.path(`${name}.csv`), '--out', this.path(`${name}-results.csv`)];
    const command = new Command(['run', 'order', ...files, '--json', ...flags], this.env);
    const ended = once(command.child, 'close').then(() => (command.stdout ? JSON.parse(command.stdout) : undefined));
    return { command, ended };
  }

  private async ask(...args: string[]): Promise<Body> {
    const { status, stdout, stderr } = await runCommand([...args, '--json'], this.env);
    if (status !== 0) throw new Error(`${args[0]} failed: ${stdout}${stderr}`);
    return JSON.parse(stdout);
  }
}
