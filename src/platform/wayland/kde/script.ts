import { randomBytes } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, ScreenControlError } from '../../../protocol/errors.js';
import { ignore, Mutex, withDeadline } from '../../../util/async.js';
import type { Point } from '../../../util/geometry.js';
import { BUS_DAEMON, Bus, sessionSocket } from '../../linux/dbus.js';
import type { BackendContext } from '../../types.js';
import { type Answer, type Command, EXCHANGE, type KWinWindow, scriptSource } from './script-source.js';
import { showsDesktop, showsOverview } from './services.js';

const SCRIPTING = { destination: 'org.kde.KWin', path: '/Scripting', interface: 'org.kde.kwin.Scripting' };
const ANSWER_MS = 5000;
/** The script's call, which waits for a command, would time out after 25 s. */
const KEEP_ALIVE_MS = 10_000;

function failed(reason: string): ScreenControlError {
  return new ScreenControlError('BACKEND_UNAVAILABLE', `KWin's scripting failed: ${reason}.`, {
    remediation: 'Retry. If it fails again, take a screenshot and use the mouse.',
    forPerson: 'Try again. If it fails again, take control and use the mouse.',
  });
}

/** A script of ours in KWin, which tells its windows to scripts and to no ordinary program. */
export class KWinScript {
  private readonly name = `screen-control-${randomBytes(8).toString('hex')}`;
  private readonly turn = new Mutex();
  private readonly keepAlive = setInterval(() => this.ask({ verb: 'wait' }).catch(ignore), KEEP_ALIVE_MS).unref();
  private sendCommand: (command: string) => void = ignore;
  private takeAnswer: (answer: Answer) => void = ignore;
  private closing: Promise<void> | undefined;

  private constructor(private readonly bus: Bus) {}

  static async open({ env, dataDir }: BackendContext): Promise<KWinScript> {
    const script = new KWinScript(new Bus({ socket: sessionSocket(env) }));
    const path = join(env.XDG_RUNTIME_DIR ?? dataDir, `${script.name}.js`);
    try {
      await script.load(path);
      // A KWin that has renamed what the script reads is found out now, while there is another way to choose.
      await script.ask({ verb: 'list' });
      return script;
    } catch (error) {
      await script.close();
      throw error instanceof ScreenControlError ? error : failed(messageOf(error));
    } finally {
      await rm(path, { force: true });
    }
  }

  get closed(): boolean {
    return this.closing !== undefined || this.bus.closed;
  }

  ask(command: Command): Promise<Answer> {
    return this.turn.run(async () => {
      if (this.closed) throw failed('the script has ended');
      const answer = await this.answerTo(async () => this.sendCommand(JSON.stringify(command)));
      if (answer.error !== undefined) throw failed(answer.error);
      return answer;
    });
  }

  /** The topmost first. */
  async windows(): Promise<KWinWindow[]> {
    const [{ windows = [] }, overview, desktop] = await Promise.all([
      this.ask({ verb: 'list' }),
      showsOverview(this.bus).catch(ignore),
      showsDesktop(this.bus).catch(ignore),
    ]);
    return windows.map((window) => ({
      ...window,
      active: window.active && !overview,
      showing: window.showing && !overview && !(desktop && window.ordinary),
    }));
  }

  /** In the compositor's units. */
  async pointer(): Promise<Point> {
    return (await this.ask({ verb: 'pointer' })).pointer as Point;
  }

  close(): Promise<void> {
    clearInterval(this.keepAlive);
    this.closing ??= this.bus
      .call(SCRIPTING, 'unloadScript', 's', [this.name])
      .catch(ignore)
      .then(() => this.bus.close());
    return this.closing;
  }

  private async load(path: string): Promise<void> {
    const { bus } = this;
    const kwin = await bus.call<string>(BUS_DAEMON, 'GetNameOwner', 's', [SCRIPTING.destination]);
    bus.serve(EXCHANGE, kwin, (answer) => {
      return new Promise((resolve) => {
        this.sendCommand = resolve;
        this.takeAnswer(JSON.parse(answer));
      });
    });
    await writeFile(path, scriptSource(bus.name, this.name), { mode: 0o600, flag: 'wx' });
    await this.answerTo(async () => {
      await bus.call(SCRIPTING, 'loadScript', 'ss', [path, this.name]);
      // The number that it gives for running just this script may be another's too, once any has been unloaded.
      await bus.call(SCRIPTING, 'start');
    });
  }

  private answerTo(prompt: () => Promise<void>): Promise<Answer> {
    const answer = new Promise<Answer>((resolve, reject) => {
      this.takeAnswer = resolve;
      prompt().catch(reject);
    });
    return withDeadline(answer, ANSWER_MS, () => {
      // A late answer would be taken for the answer to the next command.
      void this.close();
      return failed('the script did not answer');
    });
  }
}
