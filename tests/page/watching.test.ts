/** The page while it shows one window. */
import { execFileSync } from 'node:child_process';
import { expect } from 'vitest';
import { locate, test, Ui } from '../e2e/web/ui.js';
import type { Api } from '../support/api.js';
import type { Desktop } from '../support/desktop.js';
import { runScript } from '../support/script.js';
import { until } from '../support/wait.js';
import { alertOf, NOTES, rectOf, showsNoAlert, watch } from './support.js';

/** Opens a window that has the handle of one that has just closed. X gives the lowest free range to a new program. */
async function openWithHandle(desktop: Desktop, api: Api, hwnd: number) {
  const receiver = await desktop.receiver({ title: 'Successor' });
  expect((await api.window('Successor')).hwnd).toBe(hwnd);
  return receiver;
}

test('a window that gives no picture takes no place among the streams', async ({ receiver, ui, api }) => {
  const { hwnd } = await api.window(receiver.title);
  await watch(ui, 'Receiver');
  await api.post('/api/window', { action: 'minimize', hwnd });
  await ui.shows('minimised');
  for (let count = 0; count < 12; count++)
    expect((await api.tryGet(`/api/stream?hwnd=${hwnd}`)).body.code).toBe('CAPTURE_FAILED');
  await api.post('/api/window', { action: 'restore', hwnd });
  await ui.showsPicture();
  expect((await api.get('/api/audit')).entries.filter(({ takeover }: { takeover?: true }) => takeover)).toEqual([]);
});

test('a window that gets the handle of a closed one is neither watched nor typed into', async ({
  desktop,
  ui,
  api,
}) => {
  const first = await desktop.receiver({ title: 'First' });
  const { hwnd } = await api.window('First');
  await watch(ui, 'First');
  await ui.panel('Keyboard');
  await ui.page.getByLabel('Send to').selectOption({ label: 'First' });
  await first.close();
  await ui.shows('The window has closed');
  const successor = await openWithHandle(desktop, api, hwnd);
  await ui.page.getByLabel('Send to').getByRole('option', { name: 'Successor' }).waitFor({ state: 'attached' });
  expect((await ui.page.waitForResponse(/api\/stream/)).status()).toBe(404);

  await ui.button('Take control').click();
  await ui.button('Enter').click();
  await ui.shows('That window has closed', alertOf(ui));
  expect((await successor.settle()).input).toEqual([]);
  await ui.page.getByLabel('Send to').selectOption({ label: 'Successor' });
  await showsNoAlert(ui);
});

test("a watched window's menus and dialogs are shown, and take input", async ({ desktop, ui, api }) => {
  const entered = runScript(NOTES, desktop.env, '400');
  const area = await rectOf(api, 'Notes');
  const click = async (x: number, y: number) =>
    ui.page.mouse.click(...(await ui.place({ x: area.x + x, y: area.y + y }, area)));
  const colourAt = (x: number, y: number) => ui.colourAt(x / area.width, y / area.height);
  await watch(ui, 'Notes');
  await ui.takeControl();
  await click(20, 35);
  await expect.poll(() => colourAt(150, 140)).toBe('#0f0');
  await click(150, 80);
  await expect.poll(() => colourAt(250, 270)).toBe('#00f');

  const cover = await desktop.receiver({ title: 'Cover', at: { x: area.x + 50, y: area.y + 80 } });
  await ui.page.keyboard.type('in the dialog\n');
  await expect.poll(() => entered).toEqual(['in the dialog']);
  expect((await cover.settle()).input).toEqual([]);
  expect(await ui.page.getByText('reaches beyond').count()).toBe(0);
});

test('a menu that reaches beyond the window is told of, and Ctrl+V pastes what was copied in it', async ({
  desktop,
  ui,
  api,
}) => {
  const entered = runScript(NOTES, desktop.env, '100');
  const area = await rectOf(api, 'Notes');
  await ui.page.evaluate("navigator.clipboard.writeText('from the browser')");
  await watch(ui, 'Notes');
  await ui.takeControl();
  await ui.page.mouse.click(...(await ui.place({ x: area.x + 20, y: area.y + 35 }, area)));
  await ui.shows('reaches beyond this window');
  await ui.button('Watch the monitor').click();
  await ui.showsPicture();
  await ui.page.mouse.click(...(await ui.place({ x: area.x + 150, y: area.y + 145 })));
  await expect.poll(() => entered).toEqual(['copied']);
  await ui.page.keyboard.press('Control+v');
  await ui.page.keyboard.press('Enter');
  await expect.poll(() => entered).toEqual(['copied', 'from the desktop']);
});

test('the Keyboard panel types into the watched window, not one in front of it', async ({ receiver, desktop, ui }) => {
  const cover = await desktop.receiver({ title: 'Cover' });
  await watch(ui, 'Receiver');
  await ui.takeControl();
  await ui.panel('Keyboard');
  await ui.button('Enter').click();
  await expect.poll(() => receiver.text).toBe('\n');
  expect((await cover.settle()).input).toEqual([]);
});

test('a window that stays above the watched one gets no click', async ({ receiver, desktop, ui, api }) => {
  const at = await locate(receiver, api);
  const above = await desktop.receiver({ title: 'Above', at: { x: 300, y: 100 } });
  await api.post('/api/window', { action: 'topmost', hwnd: (await api.window('Above')).hwnd });
  await watch(ui, 'Receiver');
  await ui.takeControl();
  await ui.page.mouse.click(...(await ui.place(at(20, 20), await rectOf(api, 'Receiver'))));
  await ui.shows('Another window stays above', alertOf(ui));
  expect([...(await above.settle()).input, ...(await receiver.settle()).input]).toEqual([]);
});

test("motion is that of the covered window, and nobody else's baseline is touched", async ({
  desktop,
  ui,
  api,
  folder,
}) => {
  execFileSync('mkfifo', [`${folder}/text`]);
  desktop.launch('xterm', ['-title', 'Terminal', '-geometry', '30x8+100+100', '-e', `cat ${folder}/text; sleep 600`]);
  await api.window('Terminal');
  await desktop.receiver({ title: 'Cover', at: { x: 50, y: 50 } });
  const other = await new Ui(await ui.page.context().newPage()).open(api.url);
  for (const each of [ui, other]) {
    await watch(each, 'Terminal');
    await each.panel('Motion');
    await each.button('Compare').click();
    await each.shows('First frame stored');
  }
  await desktop.run('sh', ['-c', `yes WWWWWWWWWWWWWWWWWWWWWWWW | head -8 >${folder}/text`]);
  for (const each of [ui, other]) {
    await until('the text', async () => {
      const answered = each.page.waitForResponse(/vision\/diff/);
      await each.button('Compare').click();
      return (await (await answered).json()).changed;
    });
  }

  await ui.page.getByLabel('What to watch').selectOption({ index: 0 });
  await api.post('/api/vision/diff', { grab: 'gray' });
  await desktop.receiver({ title: 'New', at: { x: 700, y: 400 } });
  await ui.button('Compare').click();
  await ui.shows('First frame stored');
  expect(await api.post('/api/vision/diff', {})).toMatchObject({ changed: true });
});

test('a region of a watched window gives only the words in it', async ({ receiver, ui, api }) => {
  const at = await locate(receiver, api);
  const area = await rectOf(api, 'Receiver');
  await watch(ui, 'Receiver');
  const text = await ui.panel('Text');
  await ui.button('Read a region').click();
  await ui.drag(at(210, 200), at(297, 250), area);
  expect(await text.locator('pre').innerText()).toBe('Hello');
  await ui.panel('Activity');
  await ui.panel('Text');
  expect(await text.locator('pre').innerText()).toBe('Hello');
  await ui.page.getByLabel('What to watch').selectOption({ index: 0 });
  await text.locator('pre').waitFor({ state: 'detached' });
});
