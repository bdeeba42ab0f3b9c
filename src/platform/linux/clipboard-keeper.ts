/**
 * On Linux the clipboard's contents live in the program that owns it, and would go with the server. So a second
 * process is told what we hold, and offers that once its pipe from us closes, which any end of the server does.
 */
import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { deserialize, serialize } from 'node:v8';
import { ignore, poll } from '../../util/async.js';

const TAKE_OVER_MS = 3000;
/** The display may not have noticed yet that the server is gone. */
const VACATED_MS = 1000;
const TOOK_OVER = 'took over\n';

/** The server's side. The keeper is started when there is first something to keep. */
export class ClipboardKeeper<Name, Contents> {
  private child: ChildProcessByStdio<Writable, Readable, null> | undefined;
  private readonly kept = new Map<Name, Contents | undefined>();
  private releasing: Promise<unknown> | undefined;

  constructor(
    private readonly script: URL,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  /** Undefined for nothing, as when another program has taken the selection. Never fails. */
  async keep(selection: Name, contents: Contents | undefined): Promise<void> {
    if (this.kept.get(selection) === contents) return;
    this.kept.set(selection, contents);
    const { stdin } = this.child ?? this.start();
    await new Promise((sent) => stdin.write(`${serialize([selection, contents]).toString('base64')}\n`, sent));
  }

  /** For when our connection to the display has ended. Resolves once the keeper has taken our place. */
  async close(): Promise<void> {
    const { child } = this;
    if (child) {
      const answered = once(child.stdout, 'readable', { signal: AbortSignal.timeout(TAKE_OVER_MS) });
      this.releasing = answered.catch(ignore).then(() => child.stdout.destroy());
      child.stdin.end();
      child.unref();
      this.forget();
    }
    await this.releasing;
  }

  private start(): ChildProcessByStdio<Writable, Readable, null> {
    const child = spawn(process.execPath, [fileURLToPath(this.script)], {
      env: this.env,
      cwd: '/',
      detached: true,
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    child.stdin.on('error', ignore);
    for (const ending of ['error', 'exit']) child.on(ending, () => this.child === child && this.forget());
    this.child = child;
    return child;
  }

  private forget(): void {
    this.child = undefined;
    this.kept.clear();
  }
}

/** One selection, on a connection of its own. */
export interface KeptSelection<Contents> {
  isVacant(): Promise<boolean>;
  /** Closes the connection when another program takes the selection. */
  take(contents: Contents): Promise<void>;
  close(): void;
}

async function readUntilServerEnds<Name, Contents>(): Promise<[Name, Contents][]> {
  const kept = new Map<Name, Contents>();
  for await (const line of createInterface(process.stdin)) {
    try {
      const [selection, contents] = deserialize(Buffer.from(line, 'base64'));
      if (contents) kept.set(selection, contents);
      else kept.delete(selection);
    } catch {
      // A server that is killed may leave half a line.
    }
  }
  return [...kept];
}

/** The keeper's side. It lives as long as one of its connections does. */
export async function runKeeper<Name, Contents>(
  open: (selection: Name) => Promise<KeptSelection<Contents>>,
): Promise<void> {
  process.stdout.on('error', ignore);
  for (const [name, contents] of await readUntilServerEnds<Name, Contents>()) {
    const selection = await open(name);
    if (await poll(() => selection.isVacant(), { timeoutMs: VACATED_MS })) await selection.take(contents);
    else selection.close();
  }
  process.stdout.write(TOOK_OVER);
}
