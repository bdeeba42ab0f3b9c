import { expect } from 'vitest';
import { refusal } from '../../support/api.js';
import type { Receiver } from '../../support/receiver.js';
import { locate, test } from './ui.js';

const presses = (receiver: Receiver): string[] =>
  receiver.of('button').map(({ down, button, x, y }) => `${down ? 'down' : 'up'} ${button} ${x},${y}`);
const click = (what: string): string[] => [`down ${what}`, `up ${what}`];

test('it only watches until the person takes control, and only Resume resumes', async ({ receiver, ui, api }) => {
  const at = await locate(receiver, api);
  await expect.poll(() => ui.colourAt(at(50, 50).x / 1280, at(50, 50).y / 800)).toBe('#f00');
  await ui.page.mouse.click(...(await ui.place(at(50, 50))));
  await ui.page.keyboard.type('no');

  await api.post('/api/key', { action: 'down', key: 'shift' });
  await ui.shows('shift', ui.page.locator('.status-bar'));
  await ui.button('Stop').dblclick();
  await ui.hasState('Paused');
  await expect.poll(() => receiver.input).toEqual(['down Shift', 'up Shift']);

  await ui.button('Resume').click();
  await ui.hasState('Live');
  await ui.takeControl();
  expect(await api.tryPost('/api/key', { key: 'a' })).toMatchObject(refusal(423, 'PAUSED'));
  await api.post('/api/resume');
  await ui.hasState('Live');
  await ui.page.mouse.click(...(await ui.place(at(50, 50))));

  await ui.takeControl();
  await ui.page.reload();
  await ui.hasState('Paused');
  expect((await receiver.settle()).input).toEqual(['down Shift', 'up Shift']);
});

test('a resume that comes while control is being taken leaves the page watching', async ({ ui, api }) => {
  const { page } = ui;
  await page.route('**/api/pause', async (route) => {
    const response = await route.fetch();
    await ui.hasState('Paused');
    await api.post('/api/resume');
    await ui.hasState('Live');
    await route.fulfill({ response });
  });
  const answered = page.waitForEvent('requestfinished', (request) => request.url().endsWith('/api/pause'));
  await ui.button('Take control').click();
  await answered;
  await page.waitForEvent('requestfinished', (request) => request.url().endsWith('/api/windows'));
  await page.evaluate("fetch('/icon.svg').then(() => new Promise(requestAnimationFrame))");
  expect(await page.getByRole('status', { name: 'State' }).innerText()).toContain('Live');
});

test('clicks, drags and the wheel land on the pixel at any zoom', async ({ receiver, ui, api }) => {
  const at = await locate(receiver, api);
  const { mouse, keyboard } = ui.page;
  await ui.takeControl();
  for (const zoom of ['Fit', '50%', '200%']) {
    await ui.page.getByLabel('Zoom').selectOption(zoom);
    await ui.page.evaluate("document.querySelector('.scroller').scrollTo(900, 500)");
    receiver.clear();
    await mouse.click(...(await ui.place(at(31, 47))), { button: 'right' });
    await mouse.dblclick(...(await ui.place(at(120, 90))));
    await ui.drag(at(20, 120), at(201, 33));
    await expect
      .poll(() => presses(receiver), { message: zoom })
      .toEqual([
        ...click('right 31,47'),
        ...click('left 120,90'),
        ...click('left 120,90'),
        'down left 20,120',
        'up left 201,33',
      ]);
  }

  receiver.clear();
  await mouse.wheel(0, 240);
  await expect.poll(() => receiver.input).toEqual(['wheel 0,-1', 'wheel 0,-1']);
  receiver.clear();
  await keyboard.down('Control');
  await mouse.wheel(0, -120);
  await mouse.click(...(await ui.place(at(5, 5))));
  await expect
    .poll(() => receiver.input)
    .toEqual(['down Control', 'wheel 0,1', 'up Control', 'down Control', ...click('mouse:left'), 'up Control']);
});

test('typing and pasting keep their order, and no key is blocked for the person', async ({ receiver, ui }) => {
  const { keyboard } = ui.page;
  await ui.takeControl();
  await keyboard.type('Fast, Spaß 中🙁\nsecond');
  await keyboard.press('Tab');
  await ui.page.evaluate("navigator.clipboard.writeText('from <here>\\r\\n')");
  await ui.panel('Keyboard');
  await ui.button('Type my clipboard').click();
  await expect.poll(() => receiver.text).toBe('Fast, Spaß 中🙁\nsecond\tfrom <here>\n');
  await expect.poll(() => receiver.input.at(-1)).toBe('up Enter');

  receiver.clear();
  await ui.panel('Activity');
  await ui.button('Type on the picture').click();
  await keyboard.press('Control+c');
  await keyboard.press('Control+v');
  const withControl = (key: string): string[] => ['down Control', ...click(key), 'up Control'];
  await expect.poll(() => receiver.input).toEqual([...withControl('c'), ...withControl('v')]);

  await keyboard.press('Delete');
  await expect.poll(() => receiver.input.slice(-2)).toEqual(click('Delete'));
  await keyboard.press('Shift+Escape');
  await keyboard.press('Tab');
  await keyboard.press('ArrowLeft');
  await ui.page.getByRole('tabpanel', { name: 'Connect' }).waitFor();
  expect((await receiver.settle()).input).toHaveLength(10);
});

test('a watched window is shown and clicked, not the one that covers it', async ({ receiver, desktop, ui, api }) => {
  const at = await locate(receiver, api);
  const { hwnd, rect } = await api.window('Receiver');
  const cover = await desktop.receiver({ title: 'Cover', at: { x: 400, y: 200 } });
  await ui.page.getByLabel('What to watch').selectOption({ label: 'Receiver' });
  await ui.showsPicture();
  await expect.poll(() => ui.colourAt(0.25, 0.25)).toBe('#f00');

  await ui.button('Take control').click();
  await ui.button('Type on the picture').click();
  const [x, y, right, bottom] = rect;
  const place = await ui.place(at(60, 70), { x, y, width: right - x, height: bottom - y });
  await api.post('/api/window', { action: 'move', hwnd, x: x - 30, y: y - 20 }, { headers: { 'x-takeover': '1' } });
  await ui.page.mouse.click(...place);
  await ui.page.keyboard.type('hi');
  await expect.poll(() => receiver.text).toBe('hi');
  expect(presses(receiver)).toEqual(click('left 60,70'));
  expect((await cover.settle()).input).toEqual([]);

  await receiver.close();
  await ui.shows('The window has closed');
  await ui.button('Watch the monitor').click();
  await ui.showsPicture();
});

test('game mode turns the camera and holds keys, and closing the page lets go', async ({ receiver, ui, api }) => {
  await ui.takeControl();
  await ui.panel('Game');
  await ui.page.getByRole('slider').fill('4');
  await ui.button('Start game mode').click();
  await ui.page.getByRole('button', { name: /look around/ }).click();
  await ui.page.keyboard.press('ArrowRight');
  await expect.poll(() => receiver.of('motion').at(-1)).toMatchObject({ x: 220, y: 150 });

  await ui.button('Type on the picture').click();
  await ui.page.keyboard.down('d');
  await expect.poll(() => receiver.input).toEqual(['down d']);
  await ui.button('Shift').click();
  await ui.button('Left click').click();
  await expect.poll(() => receiver.input).toEqual(['down d', 'up d', 'down Shift', 'down mouse:left']);
  await ui.page.waitForRequest((request) => request.postData()?.includes('heartbeat') === true);

  await ui.page.close();
  await expect.poll(() => receiver.input.slice(4)).toEqual(['up mouse:left', 'up Shift']);
  await expect.poll(() => api.get('/api/held')).toMatchObject({ game_mode: false, paused: true });
});

test('Alt by itself is kept from the browser, whose menu bar would take the keyboard', async ({ ui }) => {
  await ui.takeControl();
  await ui.page.evaluate(`window.kept = [];
    for (const type of ['keydown', 'keyup']) addEventListener(type, (event) => kept.push(event.defaultPrevented));`);
  await ui.page.keyboard.press('Alt');
  expect(await ui.page.evaluate('kept')).toEqual([true, true]);
});
