import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Command, Report } from './scene.js';

const PAGE_FILE = /^\/\w+\.(html|css|mjs)$/;
const MEDIA_TYPES: Record<string, string> = { html: 'text/html', css: 'text/css', mjs: 'text/javascript' };

type Answer = Report | { error: string } | null;

/**
 * The way to a program's oracle, which the product knows nothing of. The program posts its answer to the last command
 * to `/next`, and the reply, whenever it comes, is the next command. The page's files are served here too.
 */
export class Channel {
  private readonly server = createServer((request, response) => {
    this.serve(request, response).catch(() => response.writeHead(404).end());
  });
  private waiting: ServerResponse | undefined;
  private onAnswer: (answer: Answer) => void = () => {};
  /** Resolves once the program has called. */
  readonly connected = this.nextAnswer();

  static async open(): Promise<Channel> {
    const channel = new Channel();
    await once(channel.server.listen(0, '127.0.0.1'), 'listening');
    return channel;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  async ask(command: Command): Promise<Report> {
    const answered = this.nextAnswer();
    this.waiting?.end(JSON.stringify(command));
    const answer = await answered;
    if (!answer || 'error' in answer) throw new Error(`The program failed at "${command.do}": ${answer?.error}`);
    return answer;
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private nextAnswer(): Promise<Answer> {
    return new Promise((resolve) => {
      this.onAnswer = resolve;
    });
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.url === '/next') {
      this.waiting = response;
      return this.onAnswer(JSON.parse(await text(request)));
    }
    const [path, extension = ''] = PAGE_FILE.exec(request.url ?? '') ?? [];
    const file = await readFile(new URL(`page${path}`, import.meta.url));
    response.writeHead(200, { 'content-type': `${MEDIA_TYPES[extension]}; charset=utf-8` }).end(file);
  }
}
