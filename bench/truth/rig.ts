import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { catchUp } from '../../src/platform/x11/windows/catch-up.js';
import { XConnection } from '../../src/platform/x11/wire/connection.js';
import { withDeadline } from '../../src/util/async.js';
import type { DependentProcess } from '../../src/util/dependent-process.js';
import type { Api } from '../../tests/support/api.js';
import { Desktop } from '../../tests/support/desktop.js';
import { startServer } from '../../tests/support/server.js';
import { Channel } from './channel.js';
import { type Command, type Report, type Toolkit, WINDOW_TITLE } from './scene.js';

const ANSWER_MS = 30_000;

/** An offer to save a password would lie over later scenes, and the oracle knows nothing of it. */
async function launchChromium(desktop: Desktop, url: string): Promise<DependentProcess> {
  const profile = join(desktop.home, 'profile');
  await mkdir(join(profile, 'Default'), { recursive: true });
  await writeFile(join(profile, 'Default', 'Preferences'), JSON.stringify({ credentials_enable_service: false }));
  return desktop.chromium(url, ['--window-size=900,700', `--user-data-dir=${profile}`]);
}

async function launch(desktop: Desktop, toolkit: Toolkit, url: string): Promise<DependentProcess> {
  if (toolkit === 'chromium') return launchChromium(desktop, `${url}/index.html`);
  const script = fileURLToPath(new URL(`programs/${toolkit}_scene.py`, import.meta.url));
  return desktop.launch('/usr/bin/python3', ['-B', script, url, WINDOW_TITLE]);
}

interface Parts {
  api: Api;
  hwnd: number;
  x: XConnection;
  channel: Channel;
  program: DependentProcess;
}

/** A private desktop with a server, and one toolkit's program, which shows scene after scene. */
export class Rig {
  private constructor(
    readonly toolkit: Toolkit,
    private readonly parts: Parts,
    readonly close: () => Promise<void>,
  ) {}

  static async start(toolkit: Toolkit): Promise<Rig> {
    const opened: { close(): unknown }[] = [];
    const keep = <T extends { close(): unknown }>(part: T): T => {
      opened.unshift(part);
      return part;
    };
    const close = async (): Promise<void> => {
      for (const part of opened.splice(0)) await part.close();
    };
    try {
      const desktop = keep(await Desktop.start());
      const { api } = keep(await startServer({ env: desktop.env }));
      const x = keep(await XConnection.open(desktop.env));
      const channel = keep(await Channel.open());
      const program = await launch(desktop, toolkit, channel.url);
      await program.until(channel.connected);
      const { hwnd } = await api.window(WINDOW_TITLE);
      return new Rig(toolkit, { api, hwnd, x, channel, program }, close);
    } catch (error) {
      await close();
      throw error;
    }
  }

  get api(): Api {
    return this.parts.api;
  }

  get hwnd(): number {
    return this.parts.hwnd;
  }

  tell(command: Command): Promise<Report> {
    const { channel, program } = this.parts;
    const ended = program.ended.then(() => Promise.reject(new Error('The program has ended.')));
    const stuck = (): Error => new Error(`The program did not answer "${command.do}".`);
    return withDeadline(Promise.race([channel.ask(command), ended]), ANSWER_MS, stuck);
  }

  /** The truth once all input so far has arrived: a ping queues up behind it, and the oracle answers when idle. */
  async report(): Promise<Report> {
    if (!(await catchUp(this.parts.x, this.hwnd, ANSWER_MS))) throw new Error('The program is stuck.');
    return this.tell({ do: 'report' });
  }
}
