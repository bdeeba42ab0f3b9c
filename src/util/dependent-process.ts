/** Programs that end with this process, however it ends. */
import { type ChildProcess, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { ignore, withDeadline } from './async.js';

/**
 * The program shares a process group with a watcher, which reads a pipe from us. Even SIGKILL closes that pipe, and
 * the watcher then ends the group. As long as it lives, the group's number cannot pass to a stranger.
 */
const WATCHER_SCRIPT = `
exec 9<&0 </dev/null
(trap '' TERM; read -r _ <&9; kill -TERM 0; kill -CONT 0; sleep 2; kill -KILL 0) >/dev/null 2>&1 &
exec "$@" 9<&-
`;
const KEPT_ERROR_CHARACTERS = 2000;

export class DependentProcess {
  /** Resolves once the program, and all that it started in its group, has been ended. */
  readonly ended: Promise<void>;
  private readonly child: ChildProcess;
  private errors = '';

  constructor(
    readonly program: string,
    args: string[],
    options: { env: NodeJS.ProcessEnv; cwd?: string | undefined },
  ) {
    this.child = spawn('/bin/sh', ['-c', WATCHER_SCRIPT, 'sh', program, ...args], { ...options, detached: true });
    this.child.stdin?.on('error', ignore);
    this.child.stdout?.resume();
    this.child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.errors = (this.errors + text).slice(-KEPT_ERROR_CHARACTERS);
    });
    this.ended = new Promise((resolve) => {
      this.child.once('error', () => resolve());
      this.child.once('exit', () => {
        this.killGroup();
        resolve();
      });
    });
  }

  get pid(): number {
    return this.child.pid ?? -1;
  }

  get errorOutput(): Readable {
    return this.child.stderr as Readable;
  }

  /** Waits for `ready`. If the program ends or hangs first, the error has its last output. */
  async until<T>(ready: Promise<T>, timeoutMs = 60_000): Promise<T> {
    const failure = (what: string): Error => new Error(`${this.program} ${what}. ${this.errors.trim()}`.trim());
    const died = this.ended.then(async () => {
      // Its last output may still be in the pipe. Between two turns of the event loop, every pipe is read.
      await nextTurn();
      await nextTurn();
      throw failure('ended as it was starting');
    });
    return withDeadline(Promise.race([ready, died]), timeoutMs, () => failure('did not start in time'));
  }

  /** The first line that it prints. Ask before awaiting anything else. */
  firstLine(): Promise<string> {
    const lines = createInterface(this.child.stdout as Readable);
    return this.until(new Promise<string>((resolve) => lines.once('line', resolve)));
  }

  async stop(): Promise<void> {
    this.child.stdin?.destroy();
    await this.ended;
  }

  private killGroup(): void {
    try {
      if (this.child.pid) process.kill(-this.child.pid, 'SIGKILL');
    } catch {
      // The watcher got there first.
    }
  }
}
