import { expect, onTestFinished } from 'vitest';
import { expectNear, locate } from '../conformance/check.js';
import { checkNudgedClick } from '../conformance/nudge.js';
import { refusal } from '../support/api.js';
import { forThisTest } from '../support/fixtures.js';
import { needs } from '../support/needs.js';
import { Picture, RECEIVER_CORNERS } from '../support/picture.js';
import { startServer } from '../support/server.js';
import { until } from '../support/wait.js';
import * as checks from './support/checks.js';
import { swayTest as test } from './support/fixtures.js';

const { HARD_TEXT } = checks;

for (const [setting, scale] of [
  ['scale 2', 2],
  ['scale 1.25', 1.25],
  ['transform 90', 1],
] as const) {
  test(`pictures, windows and the pointer agree at ${setting}`, async ({ compositor, session, api }) => {
    await compositor.command(`output HEADLESS-1 ${setting}`);
    onTestFinished(async () => void (await compositor.command('output HEADLESS-1 scale 1 transform normal')));
    await checks.checkPixelsAgree({ session, api }, scale);
    if (scale === 1.25) await checks.checkLookAndAct({ session, api }, 3);
  });
}

test('game mode moves the pointer relatively', ({ session, api }) => checks.checkRelativeMotion({ session, api }));

test('a hand that nudges the mouse does not shift a click', async ({ session, api }) => {
  const receiver = await session.receiver({ title: 'Nudged' });
  // Sway's own `cursor set` tells no program while a button is down, so a second server plays the hand.
  const hand = await forThisTest(startServer({ env: session.env }));
  await checkNudgedClick(api, receiver, (to) => hand.api.post('/api/mouse', { action: 'move', ...to }));
});

test('the clipboard is shared with other programs', ({ session, api }) =>
  checks.checkClipboardIsShared({ session, api }));

test('a password on the clipboard is left alone', ({ session, api }) =>
  checks.checkPasswordIsConcealed({ session, api }));

test.for(['close', 'crash'] as const)('copied text outlives a %s of the server', async (ending, { session }) =>
  checks.checkClipboardOutlives(session, await forThisTest(startServer({ env: session.env })), ending),
);

test('a paste puts back a picture', ({ session, api }) => checks.checkPasteRestoresPicture({ session, api }));

test('a paste that is not taken fails', ({ session, api }) => checks.checkUncollectedPasteFails({ session, api }));

test('a frozen program is not flooded', ({ session, api }) => checks.checkFrozenProgramIsSpared({ session, api }));

test('a covered window is refused, not captured as its cover', ({ session, api }) =>
  checks.checkCoveredWindowIsRefused({ session, api }, () => session.receiver({ title: 'Above' })));

test('more characters than one keymap holds are typed exactly, with Caps Lock on', async ({ session, api }) => {
  const receiver = await session.receiver({ title: 'Receiver' });
  const text = `Ab ${String.fromCodePoint(...Array.from({ length: 200 }, (_, index) => 0x4e00 + index))} éÉ`;
  await api.post('/api/key', { action: 'press', key: 'capslock' });
  await api.post('/api/key', { action: 'type', text });
  await api.post('/api/key', { action: 'press', key: 'a' });
  await api.post('/api/key', { action: 'press', key: 'capslock' });
  await expect.poll(() => receiver.text).toBe(`${text}A`);
});

test('a terminal takes both keys and a paste', async ({ session, api }) => {
  const typed = await checks.openTerminal({ session, api });
  await until('it to get the focus', async () => (await api.window('Terminal')).focused);
  await api.post('/api/key', { action: 'type', text: HARD_TEXT, method: 'keys' });
  await api.post('/api/key', { action: 'type', text: ' and pasted\n', method: 'paste' });
  await expect.poll(typed).toBe(`${HARD_TEXT} and pasted\n`);
});

for (const gtk of [3, 4] as const) {
  test(`look and act fill in a GTK ${gtk} form`, ({ session, api }) => checks.checkLookAndAct({ session, api }, gtk));
}

test("what lies in GTK 4's popovers is hit", ({ session, api }) => checks.checkPopoversAreHit({ session, api }));

test('act fills in a form in Chromium, with emoji that keys would lose', async ({ session, api, skip, task }) => {
  await needs({ skip, task }, 'chromium');
  await checks.checkActInChromium({ session, api });
});

test('pictures and keys are refused while a private window is open', async ({ session }) => {
  const { api } = await forThisTest(startServer({ env: session.env, dataDir: await checks.privatePolicy(session) }));
  await api.get('/api/screenshot');
  await session.receiver({ title: 'Secret' });
  expect(await api.tryGet('/api/screenshot')).toMatchObject(refusal(403, 'PRIVATE_WINDOW'));
  expect(await api.tryPost('/api/key', { action: 'press', key: 'a' })).toMatchObject(refusal(403, 'PRIVATE_WINDOW'));
});

test("without sway's socket, windows are still listed, guarded, focused and closed", async ({ session }) => {
  const { api } = await forThisTest(startServer({ env: { ...session.env, SWAYSOCK: undefined } }));
  const first = await session.receiver({ title: 'First' });
  await session.receiver({ title: 'Second' });
  const { hwnd, rect } = await api.window('First');
  expect(rect).toBeNull();
  const typing = { action: 'type', text: 'hello', expect_hwnd: hwnd };
  expect(await api.tryPost('/api/key', typing)).toMatchObject(refusal(409, 'FOCUS_MISMATCH'));
  await api.post('/api/window', { hwnd, action: 'focus' });
  await api.post('/api/key', typing);
  await expect.poll(() => first.text).toBe('hello');
  expect(await api.tryGet(`/api/window/capture?hwnd=${hwnd}`)).toMatchObject(refusal(409, 'CAPTURE_FAILED'));
  await api.post('/api/window', { hwnd, action: 'close' });
  await expect.poll(async () => (await api.windows()).map(({ title }) => title)).toEqual(['Second']);
});

test('two monitors at different scales each keep their own pixels', async ({ compositor, session, api }) => {
  await compositor.command('create_output');
  await compositor.command('output HEADLESS-2 resolution 1200x900 scale 2 position -600 0');
  await compositor.command('focus output HEADLESS-2');
  const receiver = await session.receiver({ title: 'On the left' });
  expect((await api.get('/api/monitors')).monitors).toMatchObject([
    { left: 0, width: 1280, height: 800, is_primary: true },
    { left: -1200, width: 1200, height: 900 },
  ]);
  const client = await until('it to show', async () => {
    const desktop = await Picture.decode(await api.get('/api/vision/frame?monitor=0&quality=95'));
    const found = desktop.findReceiver();
    return found && found.width > 790 && desktop.corners(found).join() === RECEIVER_CORNERS.join() && found;
  });
  await api.post('/api/mouse', { action: 'click', x: client.x - 1200 + 70, y: client.y + 50 });
  expectNear(await until('the click', () => receiver.of('button')[0]), { x: 70, y: 50 });
});

test('nothing is typed into a lock screen', async ({ session, api, skip, task }) => {
  await needs({ skip, task }, 'swaylock');
  const receiver = await session.receiver({ title: 'Receiver' });
  session.launchForTest('swaylock', []);
  await until('the lock', () => !receiver.focused);
  expect(await api.tryPost('/api/key', { action: 'type', text: 'a' })).toMatchObject(refusal(423, 'SESSION_LOCKED'));
});

test('a compositor that ends is a named error, and is found again when it is back', async ({ compositor, api }) => {
  await compositor.quit();
  expect(await api.tryGet('/api/screenshot')).toMatchObject(refusal(501, 'BACKEND_UNAVAILABLE'));
  expect((await api.get('/api/capabilities')).capabilities.screen_capture).toBe(false);
  await compositor.run();
  await api.get('/api/screenshot');
  const receiver = await compositor.session.receiver({ title: 'Again' });
  await locate(api);
  await api.post('/api/key', { action: 'type', text: 'back' });
  await expect.poll(() => receiver.text).toBe('back');
});

test('a window that is private by default is black, and the rest stays usable', ({ session, api }) =>
  checks.checkPrivateByDefault({ session, api }));
