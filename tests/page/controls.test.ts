import { expect } from 'vitest';
import { locate, test, Ui } from '../e2e/web/ui.js';
import { Api } from '../support/api.js';
import { forThisTest } from '../support/fixtures.js';
import { runScript } from '../support/script.js';
import { until } from '../support/wait.js';
import { alertOf, NOTES, rectOf, showsNoAlert } from './support.js';

test('leaving the Game panel lets go of what it holds', async ({ receiver, ui, api }) => {
  await ui.takeControl();
  await ui.panel('Game');
  for (const name of ['Start game mode', 'W', 'Ctrl', 'Left click']) await ui.button(name).click();
  await expect.poll(() => receiver.input).toContain('down mouse:left');
  await ui.panel('Activity');
  await expect.poll(() => receiver.input.slice(-3)).toEqual(['up mouse:left', 'up w', 'up Control']);
  await expect.poll(() => api.get('/api/held')).toMatchObject({ game_mode: false, keys: [], buttons: [] });
});

test('a double click closes one window and adds one desktop, however slow it is', async ({ desktop, ui, api }) => {
  const receivers = [await desktop.receiver({ title: 'A' }), await desktop.receiver({ title: 'B' })];
  const panel = await ui.panel('Windows');
  await ui.takeControl();
  await expect.poll(() => panel.getByRole('listitem').count()).toBe(2);
  await ui.button('Close', panel).click();
  await ui.shows('Closed', panel);
  for (const clickCount of [2, 1]) {
    await ui.page.mouse.down({ clickCount });
    await ui.page.mouse.up({ clickCount });
  }

  const before = (await api.get('/api/desktops')).desktops.length;
  await ui.button('New desktop').dblclick({ delay: 200 });
  await ui.button('Desktop 2').click();
  await ui.shows('On desktop 1', panel);
  await ui.page.getByRole('option', { name: 'On desktop 1' }).waitFor({ state: 'attached' });
  expect((await api.get('/api/desktops')).desktops).toHaveLength(before + 1);
  expect(receivers.filter(({ ended }) => ended)).toHaveLength(1);
  await ui.button('Desktop 1').click();
  await ui.shows('Focused', panel);
});

test('a refused key does not take those behind it along, and its error goes', async ({ receiver, ui }) => {
  const { page } = ui;
  await ui.takeControl();
  let letThrough = (): void => {};
  const typed = new Promise<void>((resolve) => {
    letThrough = resolve;
  });
  await page.route('**/api/key', (route) => typed.then(() => route.continue()));
  await page.locator('.input-layer textarea').dispatchEvent('keydown', { key: 'Hiragana9', code: 'Lang4' });
  await page.keyboard.type('kept\n');
  letThrough();
  await ui.shows('Hiragana9', alertOf(ui));
  await expect.poll(() => receiver.text).toBe('kept\n');
  await showsNoAlert(ui);
});

test('Switch leaves no switcher open, and text that a menu takes is kept', async ({ receiver, desktop, ui, api }) => {
  const other = await desktop.receiver({ title: 'Other', at: { x: 50, y: 50 } });
  await ui.takeControl();
  await ui.panel('Keyboard');
  for (let press = 0; press < 14; press++) {
    await ui.button('Switch').click();
    await until(
      `press ${press + 1} to move the focus`,
      async () => (await api.window(press % 2 ? 'Other' : 'Receiver')).focused,
    );
  }
  const field = ui.page.getByRole('textbox', { name: 'Text', exact: true });
  await field.fill('nine keys');
  await ui.button('Type it').click();
  await expect.poll(() => [receiver.text, other.text]).toEqual(['', 'nine keys']);

  runScript(NOTES, desktop.env, '400');
  await until('the program', async () => (await api.window('Notes')).focused);
  await ui.page.getByLabel('Another shortcut').fill('f10');
  await ui.button('Press').click();
  const { x, y } = await rectOf(api, 'Notes');
  await expect.poll(() => ui.colourAt((x + 150) / 1280, (y + 140) / 800)).toBe('#0f0');
  await field.fill('lost');
  await ui.button('Type it').click();
  await ui.shows('had the keyboard', alertOf(ui));
  expect(await field.inputValue()).toBe('lost');
});

test('a new key and a draft outlast a change of panel', async ({ ui, api }) => {
  await ui.takeControl();
  const keyboard = await ui.panel('Keyboard');
  await keyboard.getByRole('textbox', { name: 'Text', exact: true }).fill('half a thought');
  const connect = await ui.panel('Connect');
  await connect.getByLabel('Key name').fill('kept');
  await ui.button('Create key').click();
  await connect.getByRole('figure', { name: 'New key' }).waitFor();
  await ui.panel('Keyboard');
  expect(await keyboard.getByRole('textbox', { name: 'Text', exact: true }).inputValue()).toBe('half a thought');
  await ui.panel('Connect');
  await new Api(api.url, await connect.getByRole('figure', { name: 'New key' }).locator('pre').innerText()).get(
    '/api/info',
  );
  await ui.button('I have saved it').click();
  await connect.getByRole('figure', { name: 'New key' }).waitFor({ state: 'detached' });
});

test("Stop or Take control on a second device ends the first one's control, and a key's pause does not", async ({
  receiver,
  ui,
  api,
}) => {
  const second = await new Ui(await ui.page.context().newPage()).open(api.url);
  await ui.takeControl();
  await new Api(api.url, (await api.post('/api/keys', { action: 'create' })).key).post('/api/pause');
  await ui.shows(/^Key .* paused the agent/);
  await ui.page.keyboard.type('mine');
  await expect.poll(() => receiver.text).toBe('mine');
  await second.button('Stop').click();
  await ui.hasState('Paused');
  await ui.shows('You no longer have control', alertOf(ui));
  await second.takeControl();
  await ui.takeControl();
  await second.hasState('Paused');
});

test('on a phone a tap is explained, two fingers move a zoomed picture, and one clicks', async ({
  receiver,
  launch,
  api,
}) => {
  const at = await locate(receiver, api);
  const phone = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };
  const context = await forThisTest((await launch()).newContext(phone));
  const ui = await new Ui(await context.newPage()).open(api.url);
  await ui.page.locator('.picture').tap();
  await ui.shows('Press Take control', alertOf(ui));
  await ui.takeControl();
  await ui.page.getByLabel('Zoom').selectOption('100%');

  const touch = await context.newCDPSession(ui.page);
  const scrolled = () =>
    ui.page.locator('.scroller').evaluate((it) => [it.scrollLeft, it.scrollTop].map((by) => Math.round(by / 50) * 50));
  const top = (await ui.page.locator('.scroller').boundingBox())?.y ?? 0;
  const fingers = (way: number) => [300, 350].map((x, id) => ({ id, x: x - 25 * way, y: top + 170 - 12.5 * way }));
  for (let swipe = 0; swipe < 2; swipe++) {
    await touch.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: fingers(0) });
    for (let way = 1; way <= 8; way++)
      await touch.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: fingers(way) });
    await touch.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  }
  await expect.poll(scrolled).toEqual([400, 200]);
  await ui.page.touchscreen.tap(...(await ui.place(at(40, 20))));
  await expect.poll(() => receiver.of('button')).toMatchObject([{ down: true, x: 40, y: 20 }, { down: false }]);
});
