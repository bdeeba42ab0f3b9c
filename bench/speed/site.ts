/** The pages on which `look` and `act` are timed. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export const ENTRY: Record<string, string> = {
  Name: 'Ada Lovelace',
  Email: 'ada@example.com',
  Phone: '020 7946 0958',
  Company: 'Analytical Engines',
  Street: '12 Market Square',
  City: 'London',
  Postcode: 'SW1Y 4JH',
  Country: 'United Kingdom',
};
export const ROWS = 300;

export interface Site {
  url: string;
  /** The entries that the form has sent. */
  received: Record<string, string>[];
  close(): void;
}

function form(count: number): string {
  const inputs = Object.keys(ENTRY).map(
    (name) => `<p><label>${name} <input name="${name}" autocomplete="off"></label>`,
  );
  return `<title>Form</title><form method="post">${inputs.join('')}<p><button>Send</button></form><p>Received: ${count}`;
}

export function orders(count: number): string[][] {
  return Array.from({ length: count }, (_, at) => [
    `Order ${at + 1}`,
    `Customer ${(at * 37) % 101}`,
    (at * 13.7).toFixed(2),
  ]);
}

function table(count: number): string {
  const rows = orders(count).map((cells) => `<tr><td>${cells.join('<td>')}<td><button>Open</button>`);
  return `<title>Table</title><table><tr><th>Order<th>Customer<th>Total<th>Details${rows.join('')}</table>`;
}

/** `/form` is posted and then loaded again, empty. `/table` is the long page, or with `?rows=` of any length. */
export async function serveSite(): Promise<Site> {
  const received: Site['received'] = [];
  const server = createServer(async (request, response) => {
    if (request.method === 'POST') {
      received.push(Object.fromEntries(new URLSearchParams(await text(request))));
      return void response.writeHead(303, { location: request.url }).end();
    }
    const { pathname, searchParams } = new URL(request.url ?? '', 'http://127.0.0.1');
    const page = pathname === '/table' ? table(Number(searchParams.get('rows') ?? ROWS)) : form(received.length);
    response.writeHead(200, { 'content-type': 'text/html' }).end(`<!doctype html><html lang="en">${page}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, received, close: () => server.close().closeAllConnections() };
}
