import { type Browser, chromium, type Locator, type Page } from 'playwright-core';
import { expect } from 'vitest';
import { findProgram } from '../../../src/platform/posix/host.js';
import type { Point, Rect } from '../../../src/util/geometry.js';
import type { Api } from '../../support/api.js';
import { test as base, MIDDLE } from '../../support/fixtures.js';
import type { Receiver } from '../../support/receiver.js';
import { until } from '../../support/wait.js';

export const FAR_HOST = 'desk.test';
const SCREEN: Rect = { x: 0, y: 0, width: 1280, height: 800 };

/** The web page, as a person uses it. */
export class Ui {
  /** Uncaught errors, and whatever the content security policy refused. */
  readonly faults: string[] = [];

  constructor(readonly page: Page) {
    page.setDefaultTimeout(45_000);
    page.on('pageerror', (error) => this.faults.push(error.message));
    page.on('console', (line) => /Content Security|Trusted/.test(line.text()) && this.faults.push(line.text()));
  }

  async open(url: string): Promise<this> {
    await this.page.goto(url);
    await this.showsPicture();
    return this;
  }

  showsPicture(): Promise<void> {
    return this.page.locator('.picture[data-stale=false]').waitFor();
  }

  async shows(text: string | RegExp, within: Page | Locator = this.page): Promise<void> {
    await within.getByText(text).first().waitFor();
  }

  hasState(text: string): Promise<void> {
    return this.shows(text, this.page.getByRole('status', { name: 'State' }));
  }

  button(name: string, within: Page | Locator = this.page): Locator {
    return within.getByRole('button', { name, exact: true }).first();
  }

  async panel(name: string): Promise<Locator> {
    await this.page.getByRole('tab', { name }).click();
    return this.page.getByRole('tabpanel', { name });
  }

  async takeControl(): Promise<void> {
    await this.button('Take control').click();
    await this.page.locator('.input-layer textarea:focus').waitFor();
  }

  /** Where the middle of a desktop pixel is on the page, when the picture shows `area`. */
  async place({ x, y }: Point, area = SCREEN): Promise<[number, number]> {
    const box = (await this.page.locator('canvas').boundingBox()) as Rect;
    return [
      box.x + ((x - area.x + 0.5) * box.width) / area.width,
      box.y + ((y - area.y + 0.5) * box.height) / area.height,
    ];
  }

  async drag(from: Point, to: Point, area = SCREEN): Promise<void> {
    await this.page.mouse.move(...(await this.place(from, area)));
    await this.page.mouse.down();
    await this.page.mouse.move(...(await this.place(to, area)), { steps: 5 });
    await this.page.mouse.up();
  }

  /** The colour that the picture has at a share of its width and height, to the nearest primary. */
  colourAt(across: number, down: number): Promise<string> {
    return this.page.evaluate(`{
      const canvas = document.querySelector('canvas');
      const { data } = canvas.getContext('2d').getImageData(canvas.width * ${across}, canvas.height * ${down}, 1, 1);
      '#' + [...data.slice(0, 3)].map((value) => (value > 127 ? 'f' : '0')).join('');
    }`);
  }

  /** Whether the middle of what the page has drawn lies on this desktop point. */
  async isOver(drawn: Pick<Locator, 'boundingBox'>, point: Point): Promise<boolean> {
    const box = await drawn.boundingBox();
    const [x, y] = await this.place(point);
    return box !== null && Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - y) < 8;
  }
}

/** Gives the function that turns a point of the receiver into one of the desktop. */
export async function locate(receiver: Receiver, api: Api): Promise<(x: number, y: number) => Point> {
  await api.post('/api/mouse', { action: 'move', x: MIDDLE.x - 1, y: MIDDLE.y });
  await api.post('/api/mouse', { action: 'move', ...MIDDLE });
  const seen = await until('the pointer', async () => (await receiver.settle()).of('motion').at(-1));
  receiver.clear();
  return (x, y) => ({ x: MIDDLE.x - seen.x + x, y: MIDDLE.y - seen.y + y });
}

interface Fixtures {
  $file: { launch: () => Promise<Browser> };
  $test: {
    /** A headless page that has loaded nothing yet. */
    blank: Ui;
    /** The same, showing the shared server's desktop. */
    ui: Ui;
  };
}

export const test = base.extend<Fixtures>({
  launch: [
    // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      let browser: Browser | undefined;
      await use(async () => {
        // A name that is not this computer's, as far as the browser knows.
        const args = [`--host-resolver-rules=MAP ${FAR_HOST} 127.0.0.1`];
        browser ??= await chromium.launch({ executablePath: await findProgram('chromium', process.env), args });
        return browser;
      });
      await browser?.close();
    },
    { scope: 'file' },
  ],
  blank: async ({ launch, needs }, use) => {
    await needs('chromium');
    const permissions = ['clipboard-read', 'clipboard-write'];
    const context = await (await launch()).newContext({ viewport: { width: 1280, height: 800 }, permissions });
    const ui = new Ui(await context.newPage());
    await use(ui);
    await context.close();
    expect(ui.faults).toEqual([]);
  },
  ui: async ({ blank, server }, use) => use(await blank.open(server.url)),
});
