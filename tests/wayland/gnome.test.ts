import { expect, onTestFinished } from 'vitest';
import { checkNudgedClick } from '../conformance/nudge.js';
import { refusal } from '../support/api.js';
import { forThisTest } from '../support/fixtures.js';
import { needs } from '../support/needs.js';
import { until } from '../support/wait.js';
import * as checks from './support/checks.js';
import { gnomeTest as test } from './support/fixtures.js';

const { HARD_TEXT } = checks;

test('game mode moves the pointer relatively', ({ session, api }) => checks.checkRelativeMotion({ session, api }));

test('a hand that nudges the mouse does not shift a click', async ({ compositor, session, api }) => {
  const receiver = await session.receiver({ title: 'Nudged' });
  await checkNudgedClick(api, receiver, () => compositor.person.moveMouseBy(100, 50));
});

test('the clipboard is shared with other programs', ({ session, api }) =>
  checks.checkClipboardIsShared({ session, api }));

test('a password on the clipboard is left alone', ({ session, api }) =>
  checks.checkPasswordIsConcealed({ session, api }, true));

test('copied text outlives a crash of the server', async ({ compositor, session }) =>
  checks.checkClipboardOutlives(session, await forThisTest(compositor.allowedServer()), 'crash'));

test('a paste puts back a picture', ({ session, api }) => checks.checkPasteRestoresPicture({ session, api }));

test("GNOME's own clipboard manager does not pass for the program that should paste", ({ session, api }) =>
  checks.checkUncollectedPasteFails({ session, api }));

test('a frozen program is not flooded', ({ session, api }) => checks.checkFrozenProgramIsSpared({ session, api }));

test('a window covered by a program with no accessibility tree is not captured', ({ session, api }) =>
  checks.checkCoveredWindowIsRefused({ session, api }, async () => session.launchForTest('foot', ['--maximized'])));

test('characters that the layout lacks are pasted, or refused whole', async ({ session, api }) => {
  const form = await session.form();
  const refused = await api.tryPost('/api/key', { action: 'type', text: HARD_TEXT, method: 'keys' });
  expect(refused).toMatchObject(refusal(409, 'INPUT_FAILED', { sent: 0 }));
  await api.post('/api/key', { action: 'type', text: HARD_TEXT });
  await expect.poll(() => form.text).toBe(HARD_TEXT);
});

test("the person's Caps Lock does not change typed text", async ({ compositor: { person }, session, api }) => {
  const receiver = await session.receiver({ title: 'Receiver' });
  await person.press('CapsLock');
  onTestFinished(() => person.press('CapsLock'));
  await until('Caps Lock', () => receiver.input.includes('up CapsLock'));
  await api.post('/api/key', { action: 'type', text: 'Hello, World 42!' });
  await expect.poll(() => receiver.text).toBe('Hello, World 42!');
});

for (const layout of ['fr', 'ru'] as const) {
  test(`typing and shortcuts are exact under the ${layout} layout`, async ({ compositor, session, api }) => {
    const receiver = await session.receiver({ title: 'Receiver' });
    await compositor.useLayout(layout, receiver);
    onTestFinished(() => compositor.set('desktop.input-sources', 'sources', "[('xkb', 'us')]"));
    const form = await session.form();
    for (const text of ['azqw/@1 ', 'é Привет ']) await api.post('/api/key', { action: 'type', text });
    await api.post('/api/key', { action: 'hotkey', keys: ['ctrl', 'a'] });
    await api.post('/api/key', { action: 'hotkey', keys: ['ctrl', 'c'] });
    await expect.poll(async () => (await api.get('/api/clipboard')).text).toBe('azqw/@1 é Привет ');
    expect(form.text).toBe('azqw/@1 é Привет ');
  });
}

test('the guard refuses while a program with no accessibility tree has the focus', async ({ session, api }) => {
  const receiver = await session.receiver({ title: 'Receiver' });
  const { hwnd } = await api.window('Receiver');
  const typed = await checks.openTerminal({ session, api });
  await until('the terminal to take the focus', () => !receiver.focused);
  const typing = { action: 'type', text: 'guarded\n', expect_hwnd: hwnd };
  expect(await api.tryPost('/api/key', typing)).toMatchObject(refusal(409, 'FOCUS_MISMATCH', { sent: 0 }));
  await api.post('/api/key', { action: 'type', text: 'unguarded\n' });
  await expect.poll(typed).toBe('unguarded\n');
});

for (const gtk of [3, 4] as const) {
  test(`look and act fill in a GTK ${gtk} form`, ({ session, api }) => checks.checkLookAndAct({ session, api }, gtk));
}

test("what lies in GTK 4's popovers is hit", ({ session, api }) => checks.checkPopoversAreHit({ session, api }));

test('a tooltip is not counted among the windows on the way to another', async ({ session, api }) => {
  const target = await session.receiver({ title: 'Target' });
  const { hwnd } = await api.window('Target');
  const menus = await session.menus();
  await api.post('/api/act', { title: 'Menus', steps: [{ do: 'move', label: 'Hinted', timeout: 30 }] });
  await until('the tooltip', () => menus.text === 'hint');
  await api.post('/api/window', { hwnd, action: 'focus' });
  await until('the focus', () => target.focused);
});

test('a GTK 4 window is closed without a button named Close', async ({ session, api }) => {
  const menus = await session.menus();
  await api.post('/api/window', { hwnd: (await api.window('Menus')).hwnd, action: 'close' });
  await expect.poll(() => menus.text).toContain('closed');
});

test('act fills in a form in Chromium, with emoji that keys would lose', async ({ session, api, skip, task }) => {
  await needs({ skip, task }, 'chromium');
  await checks.checkActInChromium({ session, api });
});

test('posting to a window two places down focuses it, and the others see no more than Alt', async ({
  session,
  api,
}) => {
  const windows = [];
  for (const title of ['Target', 'Middle', 'Front']) {
    windows.push(await session.receiver({ title }));
    await api.window(title);
  }
  const { hwnd } = await api.window('Target');
  await api.post('/api/window/post', { hwnd, action: 'click', x: 35, y: 45, mode: 'focused' });
  const [target, middle, front] = windows;
  expect(await until('the click', () => target?.of('button')[0])).toMatchObject({ x: 35, y: 45 });
  expect([middle?.input, front?.input]).toEqual([[], ['down Alt']]);
});

test('what GNOME allows no program is refused by name', async ({ session, api }) => {
  await session.receiver({ title: 'Receiver' });
  const { hwnd } = await api.window('Receiver');
  for (const action of ['minimize', 'maximize', 'topmost', 'move']) {
    const reply = await api.tryPost('/api/window', { hwnd, action, x: 5, y: 50 });
    expect(reply).toMatchObject(refusal(501, 'BACKEND_UNAVAILABLE', { remediation: expect.any(String) }));
  }
});

test('pictures, windows and the pointer agree at 200%', async ({ compositor, session, api }) => {
  await compositor.person.setScale(2);
  await compositor.allowing(api.get('/api/screenshot'));
  await checks.checkPixelsAgree({ session, api }, 2);
  await checks.checkLookAndAct({ session, api }, 3);
});

test('a click lands after a monitor was changed and changed back', async ({ compositor, session, api }) => {
  for (const scale of [1, 2]) await compositor.person.setScale(scale);
  await compositor.allowing(api.post('/api/mouse', { action: 'move', x: 800, y: 900 }));
  await checks.checkPixelsAgree({ session, api }, 2);
});

test('a window that is private by default is black, and the rest stays usable', ({ session, api }) =>
  checks.checkPrivateByDefault({ session, api }));
