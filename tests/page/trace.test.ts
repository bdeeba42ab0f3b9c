import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'vitest';
import { locate, test } from '../e2e/web/ui.js';
import { Api, type Body } from '../support/api.js';
import { forThisTest } from '../support/fixtures.js';
import { Picture } from '../support/picture.js';
import { runScript } from '../support/script.js';
import { NO_DESKTOP, runCommand, startServer } from '../support/server.js';
import { withLongTimeouts } from '../support/steps.js';
import { feedOf, rectOf } from './support.js';

const MARKUP = '<img src=x onerror=alert(1)>';
const lastEntry = async (api: Api): Promise<Body> => (await api.get('/api/trace')).entries.at(-1);
const pictureOf = async (api: Api, id: string) => Picture.decode(await api.get(`/api/trace/picture?id=${id}`));

test('each step shows its label, window, outcome, changes and pictures, on the page and in the export', async ({
  desktop,
  ui,
  server,
  api,
  folder,
}) => {
  runScript(new URL('../e2e/agent/order.py', import.meta.url), desktop.env, join(folder, 'order.json'));
  const { hwnd } = await api.window('Order');
  const steps = withLongTimeouts([
    { do: 'type', label: 'Name', text: MARKUP },
    { do: 'click', label: 'I accept' },
    { do: 'click', label: 'Discard' },
    { do: 'click', label: 'Keep' },
  ]);
  await api.tryPost('/api/act', {
    hwnd,
    steps: [...steps, { do: 'click', label: 'Nowhere', timeout: 0 }, { do: 'key', keys: 'tab' }],
  });
  const [box] = (await api.post('/api/look', { hwnd, find: 'I accept' })).elements.map((each: Body) => each.box);

  const file = join(folder, 'trace.html');
  expect(await runCommand(['trace', file, '--data-dir', server.dataDir], NO_DESKTOP)).toMatchObject({ status: 0 });
  const exported = await ui.page.context().newPage();
  await exported.goto(pathToFileURL(file).href);
  await ui.page.reload();
  for (const items of [
    feedOf(ui).getByRole('list', { name: 'Steps' }).first().getByRole('listitem'),
    exported.getByRole('listitem'),
  ]) {
    await expect
      .poll(() => items.allInnerTexts())
      .toEqual([
        expect.stringMatching(/^type “Name”, 28 characters.*Order.*Confirmed.*= “<img src=x/s),
        expect.stringMatching(/^click “I accept”.*Order.*Confirmed.*Now: checkbox “I accept”, .*checked/s),
        expect.stringMatching(/^click “Discard”.*Order.*opened "Question"/s),
        expect.stringMatching(/^click “Keep”.*Question/s),
        expect.stringMatching(/^click “Nowhere”.*Failed: .*Nowhere/s),
        expect.stringMatching(/^key tab.*Not run/s),
      ]);
    const step = items.nth(1);
    await step.scrollIntoViewIfNeeded();
    await expect
      .poll(() => step.locator('img').evaluateAll((all) => all.map((img) => img.naturalWidth)))
      .toEqual([1280, 1280]);
    const [picture, mark] = await Promise.all([
      step.locator('img').first().boundingBox(),
      step.locator('.press, .mark').boundingBox(),
    ]);
    if (!picture || !mark) throw new Error('The click is not marked.');
    const y = ((mark.y + mark.height / 2 - picture.y) * 800) / picture.height;
    expect(Math.abs(y - (box[1] + box[3] / 2))).toBeLessThan(box[3] / 2);
  }
  await ui.button('Before', feedOf(ui)).click();
  await ui.page.getByRole('dialog', { name: 'Earlier picture' }).locator('img').waitFor();
  await ui.button('Stop').click();
  await ui.hasState('Paused');
  expect(await readFile(join(server.dataDir, 'audit.jsonl'), 'utf8')).not.toMatch(/img|Order|accept|Nowhere/);
});

test("a plain request and a vendor's call are pictured, with private windows masked", async ({ receiver, desktop }) => {
  const { api, dataDir } = await forThisTest(startServer({ env: desktop.env }));
  const at = await locate(receiver, api);
  await desktop.receiver({ title: 'Bank', at: { x: 20, y: 20 } });
  const bank = await rectOf(api, 'Bank');
  await writeFile(join(dataDir, 'policy.json'), JSON.stringify({ private_windows: { title: 'Bank' } }));
  const { x, y } = at(50, 50);
  const input = { action: 'left_click', coordinate: [x, y] };
  await api.post('/api/computer', { type: 'tool_use', id: '1', name: 'computer', input });
  const [step] = (await lastEntry(api)).steps;
  expect(step).toMatchObject({ do: 'left_click', marks: [[expect.closeTo(x / 1280), expect.closeTo(y / 800)]] });
  for (const id of [step.before, step.after]) {
    const picture = await pictureOf(api, id);
    expect([at(50, 50), { x: bank.x + 60, y: bank.y + 90 }].map((point) => picture.colourAt(point))).toEqual([
      'red',
      'black',
    ]);
  }

  // Requests in quick succession go without a first picture.
  const click = async () => api.post('/api/mouse', { action: 'click', x, y }).then(() => lastEntry(api));
  await expect.poll(click).toMatchObject({ window: 'Receiver', before: expect.any(String), marks: step.marks });
  await api.post('/api/window', { action: 'close', hwnd: (await api.window('Receiver')).hwnd });
  const closing = await lastEntry(api);
  expect(closing.window).toBe('Receiver');
  expect((await pictureOf(api, closing.after)).colourAt(at(50, 50))).not.toBe('red');
});

test('a batch over two windows names each', async ({ receiver, desktop, api }) => {
  const at = await locate(receiver, api);
  await desktop.receiver({ title: 'Other', at: { x: 50, y: 50 } });
  const steps = [
    { do: 'key', keys: 'a' },
    { do: 'focus', title: 'Receiver' },
    { do: 'close', hwnd: (await api.window('Other')).hwnd },
  ];
  await api.post('/api/act', { steps: withLongTimeouts(steps), reply: 'none' });
  const traced = (await lastEntry(api)).steps;
  expect(traced.map(({ window }: Body) => window)).toEqual(['Other', 'Receiver', 'Other']);
  expect((await pictureOf(api, traced[2].after)).colourAt(at(50, 50))).toBe('red');
});

test('a batch shows while it runs, and how far it got once it is stopped', async ({ receiver, ui, api }) => {
  const steps = [
    { do: 'key', keys: 'a' },
    { do: 'wait', condition: 'window', label: 'Never', timeout: 60 },
  ];
  const running = api.tryPost('/api/act', { title: receiver.title, steps });
  const line = feedOf(ui).locator('> li').first();
  await expect.poll(() => line.innerText()).toMatch(/has begun to run steps.*key.*Sent.*wait “Never”.*Running…/s);
  await ui.button('Stop').click();
  await running;
  await ui.shows('ran some of its steps', feedOf(ui));
  await expect.poll(() => feedOf(ui).innerText()).not.toContain('Running…');
});

test('entries keep the title that their window had, also after a reload', async ({ desktop, ui, api }) => {
  for (const title of ['First', 'Second']) {
    const receiver = await desktop.receiver({ title });
    await api.post('/api/key', { key: 'enter' });
    await ui.shows(title, feedOf(ui));
    await receiver.close();
  }
  await ui.page.reload();
  await expect
    .poll(async () => (await feedOf(ui).locator('.window').allInnerTexts()).slice(0, 2))
    .toEqual(['Second', 'First']);
});

test("the person's typing pushes nothing out, and a refusal is in words", async ({ receiver, ui, api }) => {
  await api.post('/api/pause');
  await api.tryPost('/api/key', { key: 'a' });
  for (let count = 0; count < 225; count++)
    await api.post('/api/key', { action: 'type', text: 'x' }, { headers: { 'x-takeover': '1' } });
  await expect.poll(() => receiver.text).toHaveLength(225);
  await ui.page.reload();
  const lines = feedOf(ui).locator('> li');
  await ui.shows('used the mouse and keyboard', lines.first());
  await ui.shows(/Refused: .*paused/i, lines.nth(1));
  await ui.button('Refused or failed').click();
  await ui.shows('Local agent tried to press a key', lines.first());
});

test('no key passes for the person or the local agent', async ({ ui, api }) => {
  for (const name of ['You', 'Local agent']) {
    await new Api(api.url, (await api.post('/api/keys', { action: 'create', name })).key).post('/api/release_all');
    await ui.shows(`Key “${name}” released everything`, feedOf(ui));
  }
});
