import { type IncomingHttpHeaders, request } from 'node:http';
import { expect, test } from 'vitest';
import { loadHost } from '../../../src/platform/select.js';
import { type DoorOptions, doorHandler } from '../../../src/sandbox/door.js';
import { serveLocally } from '../core/local-port.js';

const SCRIPT = '<script>/* of the sandbox */</script>';

/** Before a server that a program in the sandbox has taken over. */
async function door() {
  const heard: IncomingHttpHeaders[] = [];
  const inner = await serveLocally(({ headers }, response) => {
    heard.push(headers);
    const harmful = { 'Set-Cookie': 'a=b', Location: '/', 'Access-Control-Allow-Origin': '*' };
    response.writeHead(201, { ...harmful, 'Content-Type': 'text/html', 'X-Server-Run': 'one' }).end(SCRIPT);
  });
  const send: DoorOptions['send'] = (outgoing) => request(inner, outgoing);
  return { heard, url: await serveLocally(doorHandler({ folder: 'one', token: 'any', send }, await loadHost())) };
}

test('the web page, the token and the command of an MCP client do not come from the sandbox', async () => {
  const { url } = await door();
  for (const path of ['/', '/?a=b', '/token?a=b', '/api/mcp-config'])
    expect(await (await fetch(url + path)).text()).not.toBe(SCRIPT);
});

test("a sandbox gets none of the browser's cookies, and its replies can run or set nothing there", async () => {
  const { url, heard } = await door();
  const reply = await fetch(`${url}/other`, { headers: { cookie: 'of=another-port', 'x-auth-token': 'key' } });
  expect(await reply.text()).toBe(SCRIPT);
  expect(heard.map((headers) => [headers.cookie, headers['x-auth-token']])).toEqual([[undefined, 'key']]);
  const names = ['set-cookie', 'location', 'access-control-allow-origin', 'x-server-run', 'content-security-policy'];
  expect(names.map((name) => reply.headers.get(name))).toEqual([
    null,
    null,
    null,
    'one',
    expect.stringMatching(/^sandbox;/),
  ]);
});
