import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { ORDERS_TITLE } from '../../tests/programs/orders.js';

function page(fields: string[], status: string): string {
  const inputs = fields.map((name) => `<p><label>${name} <input name="${name}" autocomplete="off"></label>`);
  return `<!doctype html><html lang="en"><meta charset="utf-8"><title>${ORDERS_TITLE}</title>
    <form method="post">${inputs.join('')}<p><button>Save</button></form><p>${status}`;
}

/** A plain form, which is posted and then loaded again. Its address says which fields it has, and in which order. */
export async function serveWebForm(store: string): Promise<{ urlFor(fields: string[]): string; close(): void }> {
  let count = 0;
  const server = createServer(async (request, response) => {
    if (request.method === 'POST') {
      const body = await text(request);
      appendFileSync(store, `${JSON.stringify(Object.fromEntries(new URLSearchParams(body)))}\n`);
      count += 1;
      return void response.writeHead(303, { location: request.url }).end();
    }
    const fields = new URL(request.url ?? '', 'http://127.0.0.1').searchParams.getAll('field');
    response.writeHead(200, { 'content-type': 'text/html' }).end(page(fields, count ? `Saved as R${count}` : 'Ready'));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    urlFor: (fields) => `http://127.0.0.1:${port}/?${fields.map((name) => `field=${name}`).join('&')}`,
    close: () => server.close().closeAllConnections(),
  };
}
