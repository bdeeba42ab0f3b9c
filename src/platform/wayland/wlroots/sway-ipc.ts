import { createConnection, type Socket } from 'node:net';
import { addAbortSignal } from 'node:stream';
import { messageOf, ScreenControlError } from '../../../protocol/errors.js';
import type { Rect } from '../../../util/geometry.js';

const MAGIC = 'i3-ipc';
const HEADER_BYTES = MAGIC.length + 8;
const MESSAGE = { command: 0, subscribe: 2, tree: 4 };
const REPLY_TIMEOUT_MS = 10_000;

/** A monitor, a workspace, a container or a window. */
export interface SwayNode {
  id: number;
  type: 'root' | 'output' | 'workspace' | 'con' | 'floating_con';
  name: string | null;
  /** Without the title bar. */
  rect: Rect;
  /** The content, from the corner of `rect`. */
  window_rect: Rect;
  deco_rect: Rect;
  focused: boolean;
  fullscreen_mode: number;
  nodes: SwayNode[];
  /** The lowest first. */
  floating_nodes: SwayNode[];
  /** Only on a workspace. */
  num?: number;
  /** The rest are only on a window. */
  pid?: number;
  visible?: boolean;
  shell?: 'xdg_shell' | 'xwayland';
  app_id?: string | null;
  window_properties?: { class?: string };
}

async function* messagesOf<T>(socket: Socket): AsyncGenerator<T> {
  let unread = Buffer.alloc(0);
  for await (const chunk of socket) {
    unread = Buffer.concat([unread, chunk]);
    while (unread.length >= HEADER_BYTES) {
      const end = HEADER_BYTES + unread.readUInt32LE(MAGIC.length);
      if (unread.length < end) break;
      yield JSON.parse(unread.subarray(HEADER_BYTES, end).toString());
      unread = unread.subarray(end);
    }
  }
}

/** Sway's own control socket, which tells what Wayland hides: where windows are, and whose they are. */
export class SwayIpc {
  constructor(private readonly path: string) {}

  tree(): Promise<SwayNode> {
    return this.ask(MESSAGE.tree, '');
  }

  run(id: number, ...commands: string[]): Promise<void> {
    return this.command(`[con_id=${id}] ${commands.join(', ')}`);
  }

  async command(text: string): Promise<void> {
    type Result = { success: boolean; error?: string };
    const results = await this.ask<Result[]>(MESSAGE.command, text);
    const failed = results.find(({ success }) => !success);
    if (failed) throw new ScreenControlError('OPERATION_FAILED', `Sway refused: ${failed.error}`);
  }

  /** Yields each event of these kinds, until `signal` aborts or sway ends. The first thing yielded is the answer. */
  subscribe<T>(kinds: string[], signal: AbortSignal): AsyncGenerator<T> {
    return messagesOf(addAbortSignal(signal, this.open(MESSAGE.subscribe, JSON.stringify(kinds))));
  }

  private open(type: number, text: string): Socket {
    const header = Buffer.alloc(HEADER_BYTES);
    header.write(MAGIC);
    header.writeUInt32LE(Buffer.byteLength(text), MAGIC.length);
    header.writeUInt32LE(type, MAGIC.length + 4);
    const socket = createConnection(this.path);
    socket.write(Buffer.concat([header, Buffer.from(text)]));
    return socket;
  }

  private async ask<T>(type: number, text: string): Promise<T> {
    const socket = this.open(type, text);
    socket.setTimeout(REPLY_TIMEOUT_MS, () => socket.destroy(new Error('no answer')));
    try {
      for await (const reply of messagesOf<T>(socket)) return reply;
      throw new Error('no answer');
    } catch (error) {
      throw new ScreenControlError('BACKEND_UNAVAILABLE', `Sway's control socket failed: ${messageOf(error)}.`, {
        remediation: 'Restart the server, so that it finds the present SWAYSOCK.',
      });
    }
  }
}
