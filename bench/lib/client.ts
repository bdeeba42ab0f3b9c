import { Agent, type IncomingMessage, request } from 'node:http';

export class Refusal extends Error {
  constructor(
    path: string,
    status: number | undefined,
    readonly body: string,
  ) {
    super(`${path} answered ${status}: ${body}`);
  }
}

/** The same client for every server measured: it keeps its connection where the server allows, and reads each reply whole. */
export class Client {
  private readonly agent = new Agent({ keepAlive: true });

  constructor(
    private readonly url: string,
    private readonly token = '',
  ) {}

  open(path: string, body?: object, more = {}): Promise<IncomingMessage> {
    const headers = { 'X-Auth-Token': this.token, 'Content-Type': 'application/json', ...more };
    return new Promise((resolve, reject) => {
      request(this.url + path, { method: body ? 'POST' : 'GET', headers, agent: this.agent }, resolve)
        .on('error', reject)
        .end(body && JSON.stringify(body));
    });
  }

  async call(path: string, body?: object, headers = {}): Promise<Buffer> {
    const response = await this.open(path, body, headers);
    const chunks: Buffer[] = [];
    await new Promise((resolve, reject) =>
      response
        .on('data', (chunk) => chunks.push(chunk))
        .on('end', resolve)
        .on('error', reject),
    );
    const reply = Buffer.concat(chunks);
    if (response.statusCode !== 200) throw new Refusal(path, response.statusCode, String(reply));
    return reply;
  }
}
