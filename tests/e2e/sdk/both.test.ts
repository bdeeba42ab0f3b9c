/** What the two SDKs promise alike: finding the server, and never acting twice. */
import { readFile } from 'node:fs/promises';
import { describe, expect } from 'vitest';
import { type ClientOptions, ScreenControl } from '../../../src/sdk/index.js';
import type { Body } from '../../support/api.js';
import { forThisTest, test } from '../../support/fixtures.js';
import { startServer } from '../../support/server.js';
import { lossyProxy } from './lossy-proxy.js';
import { ROOT, runNode, runPython } from './programs.js';
import { pythonClient } from './python-client.js';

interface Client {
  type(text: string): Promise<unknown>;
  nextEvent(): Promise<Body>;
}

type Options = ClientOptions & { dataDir: string };

async function typeScript(options: Options): Promise<Client> {
  const client = new ScreenControl(options);
  const events = client.events();
  return { type: (text) => client.type({ text }), nextEvent: async () => (await events.next()).value };
}

async function python({ dataDir, url, token, retries = 3 }: Options): Promise<Client> {
  const literal = (text?: string): string => JSON.stringify(text) ?? 'None';
  const options = `url=${literal(url)}, api_key=${literal(token)}, retries=${retries}, timeout=60`;
  const evaluate = await pythonClient(dataDir, `ScreenControl(${options})`);
  await evaluate('(events := sc.events())');
  return { type: (text) => evaluate(`sc.type_text(${literal(text)})`), nextEvent: () => evaluate('next(events)') };
}

const SDKS = [
  { name: 'Node', language: 'js', connect: typeScript, run: runNode },
  { name: 'Python', language: 'python', connect: python, run: runPython },
];

describe.for(SDKS)('from $name', ({ name, language, connect, run }) => {
  test.beforeEach(({ needs }) => needs('python3'));

  test("the manual's example runs as printed, and a proxy in the environment is not used", async ({
    server,
    receiver,
  }) => {
    const page = await readFile(`${ROOT}docs/sdk.md`, 'utf8');
    const code = page.split(`\`\`\`${language}\n`)[1]?.split('```')[0] ?? '';
    const proxy = await lossyProxy(server.url);
    let proxied = false;
    proxy.loseNextReply(async () => {
      proxied = true;
    });
    const env = { http_proxy: proxy.url, HTTP_PROXY: proxy.url, NODE_USE_ENV_PROXY: '1' };

    const printed = await run(code, server.dataDir, env);
    expect(printed).toMatch(/^window \d+ "Receiver".*\nTARGET_NOT_FOUND no_change,failed\na frame of \d+ bytes\n$/s);
    expect((await receiver.settle()).text).toBe(`Hello from ${name}`);
    expect(proxied).toBe(false);
  });

  test('a lost reply is fetched again, and the text is typed once', async ({ server, receiver }) => {
    const proxy = await lossyProxy(server.url);
    const client = await connect({ dataDir: server.dataDir, url: proxy.url, token: server.api.token });
    proxy.loseNextReply();
    expect(await client.type('once')).toMatchObject({ chars: 4 });
    expect((await receiver.settle()).text).toBe('once');
  });

  test('a lost reply that cannot be fetched is an unknown outcome, not a failure', async ({ server, receiver }) => {
    const proxy = await lossyProxy(server.url);
    const client = await connect({ dataDir: server.dataDir, url: proxy.url, token: server.api.token, retries: 0 });
    proxy.loseNextReply();
    await expect(client.type('once')).rejects.toMatchObject({ code: 'OUTCOME_UNKNOWN' });
    expect((await receiver.settle()).text).toBe('once');
  });

  test('with no server, it says how to start one', async ({ folder }) => {
    const client = await connect({ dataDir: folder, token: 'a key', retries: 1 });
    const remediation = expect.stringContaining('screen-control start');
    await expect(client.type('x')).rejects.toMatchObject({ code: 'SERVER_UNREACHABLE', remediation });
  });

  test('a wrong or blank key never becomes the session token', async ({ server: { dataDir } }) => {
    const client = await connect({ dataDir, token: 'f'.repeat(48) });
    await expect(client.type('x')).rejects.toMatchObject({ code: 'UNAUTHORIZED', status: 401 });
    for (const token of ['', ' \n', 'two\nlines']) {
      await expect(connect({ dataDir, token })).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
    }
  });

  test('an address alone is enough for a server of this user', async ({ server, folder, receiver }) => {
    await (await connect({ dataDir: folder, url: `${server.url}/` })).type('hi');
    expect((await receiver.settle()).text).toBe('hi');
    await expect(connect({ dataDir: folder, url: '127.0.0.1:1' })).rejects.toMatchObject({ details: { field: 'url' } });
  });
});

test('across a crash, clients follow the new port and token, and no input is repeated', async ({
  desktop,
  receiver,
  folder: dataDir,
  needs,
}) => {
  await needs('python3');
  const start = () => forThisTest(startServer({ env: desktop.env, dataDir }));
  const first = await start();
  const { key } = await first.api.post('/api/keys', { action: 'create' });
  const followers = await Promise.all(SDKS.map(({ connect }) => connect({ dataDir })));
  for (const client of followers) await client.type('a');
  for (const client of followers) expect(await client.nextEvent()).toMatchObject({ state: { paused: false } });

  // A key outlives the server, so nothing but the missing record keeps these from typing again.
  let lostReplies = 0;
  // The text arrives before its reply leaves, so it is no sign that the server may crash.
  const allLost = expect.poll(() => lostReplies).toBe(SDKS.length);
  const restart = allLost.then(first.crash).then(start);
  const interrupted = SDKS.map(async ({ connect }) => {
    const proxy = await lossyProxy(first.url);
    proxy.loseNextReply(async () => {
      lostReplies++;
      proxy.target = (await restart).url;
    });
    const client = await connect({ dataDir, url: proxy.url, token: key });
    await expect(client.type('b')).rejects.toMatchObject({ code: 'OUTCOME_UNKNOWN', status: 409 });
  });
  await Promise.all(interrupted);

  for (const client of followers) await client.type('c');
  expect((await receiver.settle()).text).toBe('aabbcc');
  await new ScreenControl({ dataDir }).pause();
  for (const client of followers) await expect.poll(async () => (await client.nextEvent()).state?.paused).toBe(true);
});
