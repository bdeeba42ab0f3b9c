// An MCP server that does no work: it answers every call with one picture, from bytes that it has ready. So the time of
// a call is that of the pipe or socket and of the client's library. bare-mcp.mjs mcp FILE [http]
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';

const [file = '', overHttp] = process.argv.slice(3);
const image = { type: 'image', data: readFileSync(file, 'base64'), mimeType: 'image/jpeg' };
const bytesOf = (/** @type {object} */ result) =>
  Buffer.from(`${JSON.stringify({ resultType: 'complete', ...result })}}\n`);
const PICTURE = bytesOf({ content: [image] });
const ABOUT = bytesOf({
  supportedVersions: ['2026-07-28'],
  capabilities: { tools: {} },
  ttlMs: 0,
  cacheScope: 'private',
});

/** @param {string} line @param {import('node:stream').Writable} output */
function answer(line, output) {
  const { id, method } = JSON.parse(line);
  if (id === undefined) return;
  output.cork();
  output.write(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":`);
  output.write(method === 'tools/call' ? PICTURE : ABOUT);
  output.uncork();
}

if (overHttp) {
  const server = createServer((request, response) => {
    response.setHeader('Content-Type', 'application/json');
    createInterface({ input: request })
      .on('line', (line) => answer(line, response))
      .on('close', () => response.end());
  });
  server.listen(0, '127.0.0.1', () => console.log(/** @type {{ port: number }} */ (server.address()).port));
} else {
  createInterface({ input: process.stdin }).on('line', (line) => answer(line, process.stdout));
}
