import { expect, test as plainTest } from 'vitest';
import { parseRelayedReply } from '../../../src/mcp/relayed-reply.js';
import type { Body } from '../../support/api.js';
import { connectMcp } from '../../support/mcp.js';
import { test } from './fixtures.js';

const REGIONS = ['0,0,40,30', '50,20,300,200', '7,9,16,16'];

for (const [way, year] of [
  ['stdio', 2026],
  ['HTTP', 2026],
  ['HTTP', 2025],
] as const) {
  test(`calls made at once over ${way} in ${year} each get their own picture, byte for byte`, async ({ server }) => {
    const { api, desktop, dataDir, mcpUrl } = server;
    desktop.paint = (x, y) => (x * 7919 + y * y * 104_729) & 0xffffff;
    const target = way === 'stdio' ? { env: { PATH: process.env.PATH }, dataDir } : { url: mcpUrl, token: api.token };
    const mcp = await connectMcp(target, year);
    const results = await Promise.all(REGIONS.map((region) => mcp.call('screenshot', { region }))).finally(mcp.close);
    const jpegs = await Promise.all(REGIONS.map((region) => api.get(`/api/screenshot?region=${region}`)));
    expect(results.map(({ content }: Body) => content[0].data)).toEqual(jpegs.map((jpeg) => jpeg.toString('base64')));
  });
}

test("the relay passes on the bytes of the server's picture, however they arrive", async ({ api }) => {
  const { bytes, body } = await api.tryGet('/api/screenshot?region=0,0,16,16&format=base64');
  expect(parseRelayedReply([bytes])).toEqual({ ...body, b64: [Buffer.from(body.b64)] });
  for (let cut = 1; cut < bytes.length; cut++) {
    const { b64, ...fields } = parseRelayedReply([bytes.subarray(0, cut), bytes.subarray(cut)]);
    expect({ ...fields, b64: [b64].flat().join('') }).toEqual(body);
  }
});

plainTest.each([
  { ok: true, b64: 'AAAA', text: 'after it' },
  { ok: true, outputs: { name: 'a', b64: 'AAAA' } },
  { ok: true, text: 'é,"b64":"AAAA' },
])('the relay takes %j as JSON like any other', (reply) => {
  expect(parseRelayedReply([Buffer.from(JSON.stringify(reply))])).toEqual(reply);
});

plainTest.each([
  { ok: true, b64: 'AAAA"}]}}\n{"method":"x' },
  { ok: true, b64: ['AAAA"}]}}\n'] },
  // Written as Latin-1, this letter is a quote.
  { ok: true, b64: 'AAAA\u0122', text: 'after it' },
])("the relay refuses %j, whose picture would break out of the client's message", (reply) => {
  expect(() => parseRelayedReply([Buffer.from(JSON.stringify(reply))])).toThrow('not base64');
});
