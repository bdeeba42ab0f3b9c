/** One Chromium, with its bars, for all the tests of a file. It shows the pages in the folder `pages`. */
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Api, Body } from '../support/api.js';
import { chromiumFlags, type Desktop } from '../support/desktop.js';
import { test as base } from '../support/fixtures.js';
import { until } from '../support/wait.js';
import { Driver } from './driver.js';

/** Added to each page. It asks the test for an expression, and sends the value with its next question. */
const LISTENER = `<script>
  if (window === top) addEventListener('load', async () => {
    const ask = async (value) => (await fetch('/next' + location.search, { method: 'POST', body: JSON.stringify({ value }) })).text();
    for (let value; ; ) value = await (0, eval)(await ask(value));
  });
</script>`;

/** Serves the pages, and runs expressions in the one that shows. */
class Site {
  private readonly server = createServer((request, response) => this.answer(request, response));
  private visits = 0;
  private waiting: ServerResponse | undefined;
  private lastValue: Body;

  async start(): Promise<void> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
  }

  /** Each visit has its own address, so that a page which is on its way out is not taken for the next. */
  nextAddress(file: string): string {
    this.visits += 1;
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/${file}?${this.visits}`;
  }

  async send(expression: string): Promise<void> {
    (await until('the page to listen', () => this.waiting)).end(expression);
    this.waiting = undefined;
  }

  async evaluate(expression: string): Promise<Body> {
    await this.send(expression);
    await until(`the page to give ${expression}`, () => this.waiting);
    return this.lastValue;
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname, search } = new URL(request.url ?? '', 'http://127.0.0.1');
    if (pathname !== '/next') {
      const page = await readFile(new URL(`pages${pathname}`, import.meta.url), 'utf8').catch(() => undefined);
      response.writeHead(page ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' }).end(page && page + LISTENER);
    } else if (search === `?${this.visits}`) {
      this.lastValue = JSON.parse(await text(request)).value;
      this.waiting = response;
    }
  }
}

export class Page extends Driver {
  constructor(
    api: Api,
    hwnd: number,
    private readonly site: Site,
  ) {
    super(api, hwnd);
  }

  /** The value of an expression in the page, such as `arrived`. */
  evaluate(expression: string): Promise<Body> {
    return this.site.evaluate(expression);
  }
}

async function openPage(site: Site, desktop: Desktop, api: Api, file: string): Promise<Page> {
  const address = site.nextAddress(file);
  if (address.endsWith('?1')) {
    desktop.launch('chromium', [...(await chromiumFlags(desktop.home)), '--start-maximized', address]);
  } else {
    await site.send(`new Promise(() => location.assign(${JSON.stringify(address)}))`);
  }
  const [title, firstWord] = await site.evaluate('[document.title, document.body.innerText.match(/\\S+/)[0]]');
  const page = new Page(api, (await api.window(title)).hwnd, site);
  // Until the page is in the tree, steps go by OCR and confirm nothing.
  await until(`the tree of ${file}`, async () => {
    const { elements, via } = await page.look({ find: firstWord });
    return via !== 'ocr' && elements.some(({ role, ref }: Body) => role !== 'tab' && ref);
  });
  return page;
}

/** Do not use the `desktop` fixture in the same file, as it ends the browser. */
export const test = base.extend<{ $file: { site: Site }; $test: { open: (file: string) => Promise<Page> } }>({
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      const site = new Site();
      await site.start();
      await use(site);
      site.close();
    },
    { scope: 'file' },
  ],
  open: async ({ site, sharedDesktop, api, needs }, use) => {
    await needs('chromium');
    await use((file) => openPage(site, sharedDesktop, api, file));
  },
});
