/** The example loops, run as they are against a stand-in for the model, on a screen that must be scaled. */
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import type { Point } from '../../../src/util/geometry.js';
import type { Body } from '../../support/api.js';
import { Desktop } from '../../support/desktop.js';
import { test as base } from '../../support/fixtures.js';
import { Picture } from '../../support/picture.js';
import type { Receiver } from '../../support/receiver.js';
import { startServer, type TestServer } from '../../support/server.js';

const test = base.extend<{ $file: { large: { server: TestServer; receiver: Receiver } } }>({
  large: [
    // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      const desktop = await Desktop.start({ width: 2560, height: 1440 });
      const server = await startServer({ env: desktop.env });
      await use({ server, receiver: await desktop.receiver({ title: 'Receiver', at: { x: 1900, y: 900 } }) });
      await server.close();
      await desktop.close();
    },
    { scope: 'file' },
  ],
});

/** Answers each request with the next turn, and gives the requests and what the example printed. */
async function runExample(name: string, server: TestServer, turns: ((request: Body) => Body)[]) {
  const requests: Body[] = [];
  const model = createServer(async (request, response) => {
    const body = await json(request);
    const reply = await turns[requests.push(body) - 1]?.(body);
    response.setHeader('Content-Type', 'application/json').end(JSON.stringify(reply));
  });
  await once(model.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void model.close());
  const url = `http://127.0.0.1:${(model.address() as AddressInfo).port}`;
  const env = {
    SCREEN_CONTROL_DATA_DIR: server.dataDir,
    ...{ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'none', OPENAI_BASE_URL: url, OPENAI_API_KEY: 'none' },
  };
  const script = fileURLToPath(new URL(`../../../examples/${name}.mjs`, import.meta.url));
  const { stdout } = await promisify(execFile)(process.execPath, [script, 'stand-in', 'Say hello'], { env });
  return { requests, stdout };
}

/** The point of a screenshot that shows 40,40 in the receiver. */
async function pointInReceiver(base64: string): Promise<Point> {
  const picture = await Picture.decode(Buffer.from(base64, 'base64'));
  expect([picture.width, picture.height]).toEqual([1456, 819]);
  const { x = 0, y = 0 } = picture.findReceiver() ?? {};
  const inset = Math.round((40 * 1456) / 2560);
  return { x: x + inset, y: y + inset };
}

async function expectClickAndHello(receiver: Receiver): Promise<void> {
  const [press] = (await receiver.settle()).of('button');
  expect(Math.hypot((press?.x ?? 0) - 40, (press?.y ?? 0) - 40)).toBeLessThan(6);
  expect(receiver.text).toBe('Merhaba ş');
  receiver.clear();
}

test("Anthropic's loop clicks what the screenshot showed, types, and hears of a blocked key", async ({ large }) => {
  const use = (name: string, input = {}) => ({ type: 'tool_use', id: name, toolset_name: 'computer', name, input });
  const { requests, stdout } = await runExample('anthropic', large.server, [
    () => ({ content: [{ type: 'text', text: 'Looking.' }, use('screenshot')] }),
    async ({ messages }) => {
      const { x, y } = await pointInReceiver(messages.at(-1).content[0].content[0].source.data);
      const zoom = use('zoom', { region: [x, y, x + 10, y + 10] });
      const click = use('left_click', { coordinate: [x, y] });
      return { content: [click, use('type', { text: 'Merhaba ş' }), zoom, use('key', { text: 'alt+F4' })] };
    },
    () => ({ content: [{ type: 'text', text: 'Done.' }] }),
  ]);

  await expectClickAndHello(large.receiver);
  const results = requests[2].messages.at(-1).content;
  expect(results.map((result: Body) => result.is_error)).toEqual([undefined, undefined, undefined, true]);
  const zoomed = await Picture.decode(Buffer.from(results[2].content[0].source.data, 'base64'));
  expect(zoomed.colourAt({ x: 20, y: 20 })).toBe('red');
  expect(stdout).toBe('Looking.\nDone.\n');
  const { entries } = await large.server.api.get('/api/audit');
  expect(entries).toContainEqual(expect.objectContaining({ action: 'computer', code: 'INPUT_BLOCKED' }));
  expect(JSON.stringify(entries)).not.toContain('Merhaba');
});

test("OpenAI's loop does the same", async ({ large }) => {
  const turn = (...actions: object[]) => ({
    id: 'response',
    output: [{ type: 'computer_call', call_id: 'call', pending_safety_checks: [], actions }],
  });
  const { requests, stdout } = await runExample('openai', large.server, [
    () => turn({ type: 'screenshot' }),
    async ({ input }) => {
      const click = {
        type: 'click',
        button: 'left',
        ...(await pointInReceiver(input[0].output.image_url.split(',')[1])),
      };
      return turn(click, { type: 'type', text: 'Merhaba ş' }, { type: 'keypress', keys: ['ALT', 'F4'] });
    },
    () => ({ object: 'response', output: [{ type: 'message', content: [{ type: 'output_text', text: 'Done.' }] }] }),
  ]);

  await expectClickAndHello(large.receiver);
  expect(requests[2].input).toMatchObject([
    { type: 'computer_call_output', call_id: 'call' },
    { role: 'user', content: expect.stringMatching(/^INPUT_BLOCKED: Action 3 of 3/) },
  ]);
  expect(stdout).toBe('Done.\n');
});

test('an array of blocks is a body too, and its reply is an array', async ({ large }) => {
  const block = { type: 'tool_use', id: 'a', name: 'computer', input: { action: 'cursor_position' } };
  expect(await large.server.api.post('/api/computer', [block])).toEqual([
    {
      type: 'tool_result',
      tool_use_id: 'a',
      content: [{ type: 'text', text: expect.stringMatching(/^X=\d+,Y=\d+$/) }],
    },
  ]);
});
