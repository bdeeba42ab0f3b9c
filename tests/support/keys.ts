import { request } from 'node:http';
import { Api, type Body } from './api.js';

let made = 0;

/** A new key, and a client that uses it. */
export async function newKey(api: Api, terms: object = {}): Promise<{ name: string; key: string; api: Api }> {
  const { name, key } = await api.post('/api/keys', { action: 'create', name: `test ${++made}`, ...terms });
  return { name, key, api: new Api(api.url, key) };
}

export async function statusWith(api: Api, key: string): Promise<number> {
  return (await new Api(api.url, key).tryGet('/api/held')).status;
}

/** The status of a request for the tools, with no header but the content type. */
export function mcpStatus(url: string): Promise<number | undefined> {
  return new Promise((resolve, reject) => {
    request(url, { method: 'POST', headers: { 'content-type': 'application/json' }, agent: false }, (response) =>
      resolve(response.resume().statusCode),
    )
      .on('error', reject)
      .end(JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' }));
  });
}

/** Gives a function that returns the entries made since, less the sums that the passing minutes add. */
export async function auditFromNow(api: Api): Promise<() => Promise<Body[]>> {
  const after = (await api.get('/api/audit?limit=1')).entries[0]?.seq ?? 0;
  return async () => (await api.get(`/api/audit?after=${after}`)).entries.filter(({ count }: Body) => !count);
}
