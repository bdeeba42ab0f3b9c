import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { readIfExists } from '../../src/util/files.js';
import { locate, test } from '../e2e/web/ui.js';
import { Api, refusal } from '../support/api.js';
import { alertOf } from './support.js';

const MARKUP = '<img src=x onerror=alert(1)>';

test('a key made on the page works, shows in the feed and on the picture, and is revoked', async ({
  receiver,
  ui,
  api,
}) => {
  const at = await locate(receiver, api);
  const connect = await ui.panel('Connect');
  await connect.getByLabel('MCP client').selectOption('Codex');
  await ui.button('Copy').click();
  await ui.shows('Copied');
  const { clients } = await api.get('/api/mcp-config');
  expect(await ui.page.evaluate('navigator.clipboard.readText()')).toBe(clients.at(-1).text);

  await connect.getByLabel('Key name').fill(MARKUP);
  await ui.button('Create key').click();
  // An agent's keys could still be on their way to a tab that has just come to the front.
  await connect.getByRole('figure', { name: 'New key' }).waitFor();
  const offeredAtOnce = await ui.page.evaluate(`(async () => {
    document.dispatchEvent(new Event('visibilitychange'));
    await new Promise((resolve) => setTimeout(resolve));
    return document.querySelector('[aria-label="Key name"]') !== null;
  })()`);
  expect(offeredAtOnce).toBe(false);
  const agent = new Api(api.url, await connect.getByRole('figure', { name: 'New key' }).locator('pre').innerText());
  const feed = await ui.panel('Activity');
  await agent.tryPost('/api/key', { action: 'hotkey', keys: 'alt+f4' });
  await ui.shows(/Refused: .*blocked/i, feed);
  // A mark fades, so a slow machine may need more than one click.
  const isMarked = async (): Promise<boolean> => {
    await agent.post('/api/mouse', { action: 'click', ...at(80, 60) });
    const [mark] = await ui.page.locator('.click').elementHandles();
    return mark !== undefined && ui.isOver(mark, at(80, 60));
  };
  await expect.poll(isMarked, { interval: 300 }).toBe(true);
  await ui.shows(`Key “${MARKUP}” clicked`, feed);

  await ui.panel('Connect');
  await ui.button('Revoke…').click();
  await ui.button('Revoke').click();
  await expect.poll(() => agent.tryGet('/api/info')).toMatchObject(refusal(401, 'UNAUTHORIZED'));
  await connect.getByRole('listitem').waitFor({ state: 'detached' });
});

test('windows are focused, typed into, closed, and killed only once confirmed', async ({
  receiver,
  desktop,
  ui,
  api,
}) => {
  const other = await desktop.receiver({ title: MARKUP, at: { x: 50, y: 50 } });
  const panel = await ui.panel('Windows');
  const row = (title: string) => panel.getByRole('listitem').filter({ hasText: title });
  expect(await ui.button('Close', row(MARKUP)).isDisabled()).toBe(true);
  await ui.takeControl();

  await ui.button('Send keys', row('Receiver')).click();
  await ui.page.getByRole('textbox', { name: 'Text', exact: true }).fill('behind');
  await ui.button('Type it').click();
  await ui.button('Enter').click();
  await expect.poll(() => receiver.text).toBe('behind\n');
  expect(await api.window(MARKUP)).toMatchObject({ focused: true });
  await ui.page.getByLabel('Send to').selectOption('The focused window');
  await ui.button('Select all').click();
  await expect.poll(() => other.input).toEqual(['down Control', 'down a', 'up a', 'up Control']);

  await ui.panel('Windows');
  await ui.button('Focus', row('Receiver')).click();
  await ui.shows('Focused', row('Receiver'));
  await ui.button('Kill…', row(MARKUP)).click();
  await ui.page.keyboard.press('Enter');
  await ui.button('Close', row('Receiver')).click();
  await expect.poll(() => receiver.of('close')).toHaveLength(1);
  expect(other.ended).toBe(false);
  await ui.button('Kill…', row(MARKUP)).click();
  await ui.button('Kill').click();
  await expect.poll(() => other.child.signalCode).toBe('SIGKILL');

  const current = () => desktop.run('xprop', ['-root', '_NET_CURRENT_DESKTOP']);
  await ui.button('New desktop').click();
  await ui.button('Desktop 5').click();
  await expect.poll(current).toContain('= 4');
  await ui.button('Desktop 1').click();
  await expect.poll(current).toContain('= 0');
});

test('on an empty desktop a program starts from the menu, an address opens, and the rules hold', async ({
  desktop,
  server,
  blank: ui,
  api,
  needs,
}) => {
  await needs('xdg-open');
  const [entries, opened] = [join(desktop.home, '.local/share/applications'), join(desktop.home, 'opened')];
  const policy = join(server.dataDir, 'policy.json');
  const entry = (lines: string) => `[Desktop Entry]\nType=Application\n${lines}\n`;
  await mkdir(entries, { recursive: true });
  await writeFile(join(entries, 'jotter.desktop'), entry(`Name=${MARKUP}\nExec=xterm -title Jotter`));
  await writeFile(join(entries, 'web.desktop'), entry(`Name=Web\nExec=${opened}.sh %u`));
  await writeFile(`${opened}.sh`, `#!/bin/sh\nprintf %s "$1" >'${opened}'\n`, { mode: 0o755 });
  await writeFile(join(entries, 'mimeapps.list'), '[Default Applications]\nx-scheme-handler/https=web.desktop\n');
  onTestFinished(() => rm(policy, { force: true }));
  await expect.poll(() => api.windows()).toEqual([]);
  const panel = await (await ui.open(server.url)).panel('Windows');
  const field = panel.getByLabel('Program or address');
  expect(await ui.button(MARKUP).isDisabled()).toBe(true);
  await ui.takeControl();

  await field.fill('onerror');
  await ui.button('Web').waitFor({ state: 'detached' });
  await ui.button(MARKUP).click();
  await ui.shows(`Started ${MARKUP}.`, alertOf(ui));
  const { hwnd } = await api.window('Jotter');
  await api.post('/api/window', { action: 'close', hwnd }, { headers: { 'x-takeover': '1' } });

  await field.fill('example.test/a b');
  await ui.button('Open').click();
  await ui.shows('Opened', alertOf(ui));
  await expect.poll(() => readIfExists(opened)).toBe('https://example.test/a%20b');

  await writeFile(policy, JSON.stringify({ launch_allow: ['Web'] }));
  await field.fill('xterm');
  await field.press('Enter');
  await ui.shows(`"xterm" is not in the owner's launch_allow list.`, alertOf(ui));
  await ui.shows('It must be added to that list', alertOf(ui));
  expect(await field.inputValue()).toBe('xterm');
  await expect.poll(() => api.windows()).toEqual([]);
});

test('text in a dragged region is read and boxed, and motion is found', async ({ receiver, ui, api }) => {
  const at = await locate(receiver, api);
  const text = await ui.panel('Text');
  await ui.takeControl();
  await ui.button('Read a region').click();
  await ui.drag(at(205, 180), at(395, 270));
  expect(await text.locator('pre').innerText()).toBe('Hello World');
  expect(await ui.isOver(ui.page.locator('.mark.text'), at(300, 225))).toBe(true);
  expect((await receiver.settle()).input).toEqual([]);

  await ui.panel('Motion');
  await ui.button('Compare').click();
  await ui.shows('First frame stored');
  await receiver.close();
  await ui.button('Keep comparing').click();
  await ui.page.locator('.mark.motion').first().waitFor();
});

test('on a phone every panel fits the width, with Stop in sight', async ({ ui }) => {
  await ui.page.setViewportSize({ width: 340, height: 600 });
  for (const name of await ui.page.getByRole('tab').allInnerTexts()) {
    await ui.panel(name);
    const overflow = await ui.page.evaluate(`{
      scrollTo(0, 9999);
      [document.documentElement, document.querySelector('[role=tabpanel]')].map((it) => it.scrollWidth - it.clientWidth);
    }`);
    expect(overflow, name).toEqual([0, 0]);
    expect((await ui.button('Stop').boundingBox())?.y).toBeGreaterThan(0);
  }
});

test('keys for a window that has closed go nowhere, and the next step is one for a person', async ({
  receiver,
  desktop,
  ui,
}) => {
  const other = await desktop.receiver({ title: 'Other', at: { x: 50, y: 50 } });
  await ui.panel('Keyboard');
  await ui.takeControl();
  await ui.page.getByLabel('Send to').selectOption({ label: 'Other' });
  await other.close();
  await ui.page.getByRole('option', { name: 'Closed window' }).waitFor({ state: 'attached' });
  await ui.button('Enter').click();
  await ui.shows('Choose another in the Windows panel.', ui.page.getByRole('alert'));
  expect((await receiver.settle()).input).toEqual([]);
});
