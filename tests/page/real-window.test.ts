/** The page in a browser window, for what a headless one cannot show: a real keyboard, hiding, and a shared desktop. */
import { readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { chromium, type Locator } from 'playwright-core';
import { expect } from 'vitest';
import { readIfExists } from '../../src/util/files.js';
import type { Rect } from '../../src/util/geometry.js';
import { locate, test, Ui } from '../e2e/web/ui.js';
import { type Api, type ListedWindow, refusal } from '../support/api.js';
import { Desktop } from '../support/desktop.js';
import { forThisTest } from '../support/fixtures.js';
import { Person } from '../support/person.js';
import { startServer } from '../support/server.js';
import { until } from '../support/wait.js';
import { NEVER } from './support.js';

/** Only the person, in control, is shown the page's own window. */
async function untilPageOpens(api: Api): Promise<ListedWindow> {
  await api.post('/api/pause');
  const page = await until('the page', async () => {
    const { windows } = await api.get('/api/windows', { headers: { 'X-Takeover': '1' } });
    return (windows as ListedWindow[]).find(({ title }) => title.startsWith('Screen Control · '));
  });
  await api.post('/api/resume');
  return page;
}

async function openWindow(desktop: Desktop, api: Api): Promise<Ui> {
  // The home still has the profiles of the tests before this one.
  const earlier = await readdir(desktop.home);
  await desktop.chromium(api.url, ['--remote-debugging-port=0', '--window-position=0,0', '--window-size=480,780']);
  // Playwright's attaching can hang on a browser that is still starting.
  await untilPageOpens(api);
  const profile = (await readdir(desktop.home)).find(
    (name) => name.startsWith('chromium-') && !earlier.includes(name),
  ) as string;
  const port = await until('Chromium', () => readIfExists(join(desktop.home, profile, 'DevToolsActivePort')));
  const connecting = chromium.connectOverCDP(`http://127.0.0.1:${Number.parseInt(port, 10)}`);
  const browser = await forThisTest(connecting);
  const ui = new Ui(await until('the page', () => browser.contexts()[0]?.pages()[0]));
  await ui.showsPicture();
  return ui;
}

/** The server allows ten. */
async function freeStreams(api: Api): Promise<number> {
  const streams = await Promise.all(Array.from({ length: 10 }, () => api.open('GET', '/api/stream?fps=1&scale=0.1')));
  for (const stream of streams) stream.destroy();
  return streams.filter(({ statusCode }) => statusCode === 200).length;
}

// Playwright makes a page seem visible and focused throughout, so a second server drives this browser.
test('AltGr and dead keys arrive as characters, and hiding lets go and stops the stream', async ({
  receiver,
  api,
  needs,
}) => {
  await needs('chromium', 'setxkbmap');
  const elsewhere = await forThisTest(Desktop.start());
  const { api: driver, dataDir } = await forThisTest(startServer({ env: elsewhere.env }));
  await writeFile(join(dataDir, 'policy.json'), JSON.stringify({ public_windows: { title: 'Screen Control' } }));
  await elsewhere.run('setxkbmap', ['de']);
  await elsewhere.chromium(api.url, ['--force-renderer-accessibility', '--start-maximized']);
  const { hwnd } = await driver.window('Screen Control · ');
  const steps = [
    { do: 'click', label: 'Take control', timeout: 45 },
    { do: 'wait', condition: 'text', label: 'Keys go to the desktop', timeout: 45 },
  ];
  await driver.post('/api/act', { hwnd, steps, reply: 'none' });
  const person = new Person(elsewhere);
  const strokes = [['z'], ['ISO_Level3_Shift', 'q'], ['dead_acute'], ['e'], ['Shift_L', 'odiaeresis'], ['Return']];
  for (const keys of strokes) await person.press(...keys);
  await expect.poll(() => receiver.text).toBe('z@éÖ\n');

  const { elements } = await driver.post('/api/look', { hwnd, find: 'Live picture' });
  const [x, y, width, height] = elements[0].box;
  await driver.post('/api/mouse', { action: 'down', x: x + width / 2, y: y + height / 2 });
  await expect.poll(() => receiver.input.at(-1)).toBe('down mouse:left');
  expect(await freeStreams(api)).toBeLessThan(10);
  await driver.post('/api/window', { action: 'minimize', hwnd });
  await expect.poll(() => receiver.input.at(-1)).toBe('up mouse:left');
  await expect.poll(() => freeStreams(api), { interval: 200 }).toBe(10);

  await driver.post('/api/window', { action: 'restore', hwnd });
  const isLive = async (): Promise<boolean> => (await driver.post('/api/look', { hwnd })).text.includes('In control');
  await expect.poll(isLive, { interval: 200 }).toBe(true);
  expect(await api.get('/api/held')).toMatchObject({ paused: true });
});

test('on the desktop that it shows, keys do not echo and the pointer stays put', async ({
  receiver,
  desktop,
  api,
  person,
  needs,
}) => {
  await needs('chromium');
  const at = await locate(receiver, api);
  const ui = await openWindow(desktop, api);
  expect((await api.windows()).map(({ title }) => title)).toEqual([receiver.title]);
  const press = await api.tryPost('/api/mouse', { action: 'click', x: 240, y: 400 });
  expect(press).toMatchObject(refusal(403, 'PRIVATE_WINDOW'));
  await ui.takeControl();
  await person.press('a');
  await ui.shows('Type in the program itself', ui.page.getByRole('alert'));
  await ui.page.mouse.move(...(await ui.place(at(10, 10))));
  await ui.page.mouse.dblclick(...(await ui.place(at(200, 200))));
  await expect.poll(() => receiver.input).toHaveLength(4);
  await ui.drag(at(100, 100), at(300, 100));
  await expect.poll(() => receiver.input).toHaveLength(6);

  const places = receiver.of('button').map(({ x, y }) => [x, y].map((value) => Math.round(value / 10) * 10).join());
  expect(places).toEqual(['200,200', '200,200', '200,200', '200,200', '100,100', '300,100']);
  expect(receiver.of('motion').filter(({ x }) => x < 50)).toEqual([]);
});

test('on the desktop that it shows, the click that starts a routine does not stop it, and the next one does', async ({
  receiver,
  desktop,
  api,
  person,
  needs,
}) => {
  await needs('chromium');
  const steps = [{ do: 'key', keys: 'a' }, NEVER, { do: 'key', keys: 'b' }];
  await api.post('/api/routines', { name: 'letters', steps });
  const ui = await openWindow(desktop, api);
  const clickAsPerson = async (button: Locator): Promise<void> => {
    await button.scrollIntoViewIfNeeded();
    const { x, y, width, height } = (await button.boundingBox()) as Rect;
    const top = await ui.page.evaluate<number>('screenY + outerHeight - innerHeight');
    await person.moveMouse({ x: Math.round(x + width / 2), y: Math.round(top + y + height / 2) });
    await person.click();
  };
  const panel = await ui.panel('Routines');
  await ui.button('Run…').click();
  await panel.getByLabel('Run in').selectOption({ label: receiver.title });
  await clickAsPerson(ui.button('Run'));
  await ui.shows('Step 2 of 3', panel);
  await clickAsPerson(ui.button('Stop', panel));
  await ui.shows('stopped at step 2 of 3', panel);
  expect((await receiver.settle()).text).toBe('a');
});
