import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync, ftruncateSync, writeSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import type { Message } from 'dbus-native';
import { ignore } from '../../../util/async.js';
import { memoryFile } from '../wire/libc.js';

const { marshall } = createRequire(import.meta.url)('dbus-native/lib/message') as {
  marshall(message: Message): Buffer;
};

const NO_REPLY = 1;
/** Far from those that the connection counts up itself. */
const FIRST_SERIAL = 2 ** 31;
/**
 * A shell script whose input closes when this process ends, in whatever way. It then writes the file to the socket, and
 * keeps that open for 3 s, so that the portal handles the calls before it sees the caller disconnect.
 */
const WRITE_ON_EXIT = `trap '' INT TERM HUP; read -r _; [ -s /dev/fd/4 ] && cat <&4 >&3 && sleep 3`;

/**
 * D-Bus calls that are made on our own connection if this process dies. A portal's session belongs to its connection,
 * so the guardian could not make them without asking the person anew.
 */
export class CallsOnExit {
  private readonly file = memoryFile(0);
  private readonly writer: ChildProcess;

  constructor(socket: number) {
    this.writer = spawn('/bin/sh', ['-c', WRITE_ON_EXIT], {
      stdio: ['pipe', 'ignore', 'ignore', socket, this.file],
      detached: true,
    });
    this.writer.on('error', ignore).unref();
    (this.writer.stdin as Socket | null)?.on('error', ignore).unref();
  }

  set(calls: Message[]): void {
    const bytes = Buffer.concat(
      calls.map((call, index) => marshall({ ...call, flags: NO_REPLY, serial: FIRST_SERIAL + index })),
    );
    writeSync(this.file, bytes, 0, bytes.length, 0);
    ftruncateSync(this.file, bytes.length);
  }

  /** Sends the calls now, and lets go of the connection. */
  close(): void {
    this.writer.stdin?.destroy();
    closeSync(this.file);
  }
}
