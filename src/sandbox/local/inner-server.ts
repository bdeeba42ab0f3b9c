/** The keeper's connection to the server within. */
import { once } from 'node:events';
import { constants } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { Agent, type ClientRequest, type IncomingMessage, request } from 'node:http';
import { join } from 'node:path';
import { ignore, poll } from '../../util/async.js';
import { START_MS } from '../../util/data-folder.js';
import type { Outgoing } from '../door.js';
import { SOCKET_FILE, writableFolders } from './paths.js';

/** Linux's flag to hold a file without opening it, which Node does not name. */
const O_PATH = 0o10000000;
const TIMING = { timeoutMs: START_MS, intervalMs: 10 };

export class InnerServer {
  /** Held from the start, so that the sandbox cannot later put a link to one of the person's sockets in its place. */
  private socket: FileHandle | undefined;
  private readonly agent = new Agent({ keepAlive: true, timeout: 5000 });
  readonly socketFile: string;

  constructor(folder: string) {
    this.socketFile = join(writableFolders(folder).data, SOCKET_FILE);
  }

  send(outgoing: Outgoing): ClientRequest {
    return request({ ...outgoing, agent: this.agent, socketPath: `/proc/self/fd/${this.socket?.fd}` });
  }

  async untilListening(): Promise<void> {
    this.socket = await poll(() => open(this.socketFile, O_PATH | constants.O_NOFOLLOW).catch(ignore), TIMING);
    if (!(await this.socket?.stat())?.isSocket()) throw new Error('Its server opened no socket.');
  }

  /** The server takes requests early, and answers them once its desktop is up. */
  async untilReady(token: string): Promise<void> {
    if (!(await poll(() => this.answers(token).catch(ignore), TIMING))) throw new Error('Its server does not answer.');
  }

  private async answers(token: string): Promise<boolean> {
    const asking = this.send({ method: 'GET', path: '/api/held', headers: { 'X-Auth-Token': token } }).end();
    const [reply] = (await once(asking, 'response')) as [IncomingMessage];
    return reply.resume().statusCode === 200;
  }
}
