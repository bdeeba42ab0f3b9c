import { type ChildProcess, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { ignore } from '../../src/util/async.js';
import type { Point } from '../../src/util/geometry.js';
import { endProcess, hasEnded, until } from './wait.js';

/**
 * What a receiver program prints, as one line of JSON each. Its client area is four equal quadrants: pure red and
 * green above, pure blue and yellow below, with the caption in black on the yellow one. It swallows every key, and
 * exits when asked to close. Places are physical pixels from the client area's top-left corner. `time`, where
 * given, is the display's own clock, in milliseconds.
 */
export type ReceiverEvent =
  | { type: 'ready' | 'close' | 'synced' }
  | { type: 'focus'; focused: boolean }
  /** `key` is `a`, `1`, `Enter`, `Space`, `ArrowLeft`, `F5`, `Shift`, `Control`, `Alt`...; `code` is the scan code. */
  | { type: 'key'; down: boolean; key: string; code: number; time?: number }
  /** What a text field would insert. Enter is `\n` and Tab is `\t`. */
  | { type: 'text'; text: string }
  | { type: 'button'; down: boolean; button: string; x: number; y: number; time?: number }
  /** Notches. Positive is right, and up. */
  | { type: 'wheel'; dx: number; dy: number }
  | { type: 'motion'; x: number; y: number; shift: boolean };

export interface ReceiverOptions {
  title: string;
  caption?: string;
  /** A wish, which a platform may ignore. */
  at?: Point;
}

/** A window in a process of its own, and the record of what has reached it. */
export class Receiver {
  events: ReceiverEvent[] = [];

  private constructor(
    readonly title: string,
    readonly child: ChildProcess,
  ) {
    child.stdin?.on('error', ignore);
    createInterface(child.stdout as Readable).on('line', (line) => this.events.push(JSON.parse(line)));
  }

  /** Listens to a receiver program that has just been spawned with its stdout piped, and waits for its window. */
  static async watch(title: string, child: ChildProcess): Promise<Receiver> {
    const receiver = new Receiver(title, child);
    let errors = '';
    child.stderr?.on('data', (text) => {
      errors += text;
    });
    await until(`the window "${title}"`, () => {
      if (receiver.ended) throw new Error(`The receiver "${title}" ended as it was starting. ${errors}`);
      return receiver.of('ready').length > 0;
    });
    return receiver;
  }

  of<Type extends ReceiverEvent['type']>(type: Type): (ReceiverEvent & { type: Type })[] {
    return this.events.filter((event): event is ReceiverEvent & { type: Type } => event.type === type);
  }

  get text(): string {
    return this.of('text').reduce((text, event) => text + event.text, '');
  }

  /** Keys, buttons and notches in order, such as `down a`, `up mouse:left` and `wheel 0,-1`, less auto-repeat. */
  get input(): string[] {
    const lines = this.events.flatMap((event) => {
      if (event.type === 'key') return `${event.down ? 'down' : 'up'} ${event.key}`;
      if (event.type === 'button') return `${event.down ? 'down' : 'up'} mouse:${event.button}`;
      return event.type === 'wheel' ? `wheel ${event.dx},${event.dy}` : [];
    });
    return lines.filter((line, index) => !line.startsWith('down') || line !== lines[index - 1]);
  }

  get focused(): boolean {
    return this.of('focus').at(-1)?.focused ?? false;
  }

  get ended(): boolean {
    return hasEnded(this.child);
  }

  /** Waits until it has reported all that the display has for it. Only the GTK receiver answers. */
  async settle(): Promise<this> {
    const before = this.of('synced').length;
    this.child.stdin?.write('\n');
    await until(`"${this.title}" to catch up`, () => this.of('synced').length > before);
    return this;
  }

  /** Forgets what has arrived, apart from where the focus is. */
  clear(): void {
    this.events = this.of('focus').slice(-1);
  }

  close(): Promise<void> {
    return endProcess(this.child, 'SIGKILL');
  }
}

/** Needs the Debian packages python3-gi and gir1.2-gtk-3.0, which only the system's own Python can see. */
export function openGtkReceiver(
  env: NodeJS.ProcessEnv,
  { title, caption = '', at }: ReceiverOptions,
): Promise<Receiver> {
  const script = fileURLToPath(new URL('receiver.py', import.meta.url));
  const args = [script, title, caption, ...(at ? [String(at.x), String(at.y)] : [])];
  return Receiver.watch(title, spawn('/usr/bin/python3', args, { env: { ...env, NO_AT_BRIDGE: '1' } }));
}
