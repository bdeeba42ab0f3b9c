import { fileURLToPath } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { checkNudgedClick } from '../conformance/nudge.js';
import { refusal } from '../support/api.js';
import { forThisTest } from '../support/fixtures.js';
import { needs } from '../support/needs.js';
import { withLongTimeouts } from '../support/steps.js';
import * as checks from './support/checks.js';
import { kdeTest } from './support/fixtures.js';
import * as x11 from './support/xwayland-checks.js';

const QT_FORM = fileURLToPath(new URL('support/qt-form.py', import.meta.url));

const test = kdeTest({ layouts: 'us,fr,ru', xwayland: true });

test('game mode moves the pointer relatively', ({ session, api }) => checks.checkRelativeMotion({ session, api }));

test('a hand that nudges the mouse does not shift a click', async ({ compositor, session, api }) => {
  const receiver = await session.receiver({ title: 'Nudged' });
  // This KWin has no mouse of its own, so a second server plays the hand.
  const hand = await forThisTest(compositor.allowedServer());
  await checkNudgedClick(api, receiver, (to) => hand.api.post('/api/mouse', { action: 'move', ...to }));
});

test('the clipboard is shared with other programs', ({ session, api }) =>
  checks.checkClipboardIsShared({ session, api }));

test('a password on the clipboard is left alone', ({ session, api }) =>
  checks.checkPasswordIsConcealed({ session, api }));

test('copied text outlives a crash of the server', async ({ compositor, session }) =>
  checks.checkClipboardOutlives(session, await forThisTest(compositor.allowedServer()), 'crash'));

test('a paste puts back a picture', ({ session, api }) => checks.checkPasteRestoresPicture({ session, api }));

test('a paste that is not taken fails', ({ session, api }) => checks.checkUncollectedPasteFails({ session, api }));

test('a frozen program is not flooded', ({ session, api }) => checks.checkFrozenProgramIsSpared({ session, api }));

test('a covered window is refused, not captured as its cover', ({ session, api }) =>
  checks.checkCoveredWindowIsRefused({ session, api }, () => session.receiver({ title: 'Above' })));

for (const [index, layout, onItsKeys] of [
  [1, 'French', 'azqw/@1é{€ '],
  [2, 'Russian', 'Привет, 1. '],
] as const) {
  test(`typing and shortcuts are exact while ${layout} is the active layout`, async ({ compositor, session, api }) => {
    const form = await session.form();
    await compositor.useLayout(index);
    onTestFinished(() => compositor.useLayout(0));
    const texts = ['1,. ', 'azqw ', checks.HARD_TEXT];
    for (const text of texts) await api.post('/api/key', { action: 'type', text });
    await expect.poll(() => form.text).toBe(texts.join(''));
    await api.post('/api/key', { action: 'type', text: onItsKeys, method: 'keys' });
    await api.post('/api/key', { action: 'hotkey', keys: ['ctrl', 'a'] });
    await api.post('/api/key', { action: 'hotkey', keys: ['ctrl', 'c'] });
    await expect.poll(async () => (await api.get('/api/clipboard')).text).toBe(texts.join('') + onItsKeys);
  });
}

test('Caps Lock does not change typed text', async ({ session, api }) => {
  const receiver = await session.receiver({ title: 'Receiver' });
  const toggle = async (): Promise<void> => void (await api.post('/api/key', { action: 'press', key: 'capslock' }));
  await toggle();
  onTestFinished(toggle);
  await api.post('/api/key', { action: 'type', text: 'Hello, World 42!' });
  await expect.poll(() => receiver.text).toBe('Hello, World 42!');
});

for (const gtk of [3, 4] as const) {
  test(`look and act fill in a GTK ${gtk} form`, ({ session, api }) => checks.checkLookAndAct({ session, api }, gtk));
}

test('look and act fill in a Qt 6 form, which gets whole notches of the wheel', async ({ session, api }) => {
  const form = await session.openWindow('Order', [QT_FORM]);
  const { hwnd, rect } = await api.window('Order');
  await expect
    .poll(async () => (await api.post('/api/look', { hwnd })).elements)
    .toContainEqual(expect.objectContaining({ role: 'button', name: 'Save', box: expect.any(Array) }));
  expect(JSON.stringify(await api.post('/api/look', { hwnd }))).not.toContain('hunter2');
  const steps = [
    { do: 'type', label: 'Name', text: checks.HARD_TEXT },
    { do: 'select', label: 'Size', option: 'Large' },
    { do: 'click', label: 'Save' },
  ];
  await api.post('/api/act', { hwnd, steps: withLongTimeouts(steps) });
  await expect.poll(() => form.text).toBe(`${checks.HARD_TEXT} saved as Large`);
  await api.post('/api/mouse', { action: 'scroll', x: rect[0] + 50, y: rect[3] - 50, clicks: -3 });
  await expect.poll(() => form.of('wheel').map(({ dy }) => dy)).toEqual([-1, -1, -1]);
});

test("what lies in GTK 4's popovers is hit", ({ session, api }) => checks.checkPopoversAreHit({ session, api }));

test('act fills in a form in Chromium', async ({ session, api, skip, task }) => {
  await needs({ skip, task }, 'chromium');
  await checks.checkActInChromium({ session, api });
});

test('an X11 program is listed, clicked and guarded', ({ session, api }) =>
  x11.checkListedAndGuarded({ session, api }));

test('an X11 program gets exact text, and shares the clipboard', ({ session, api }) =>
  x11.checkTextIsExact({ session, api }));

test('a paste that an X11 program does not take fails', ({ session, api }) =>
  x11.checkUncollectedPasteFails({ session, api }));

test('xterm gets exact text', ({ session, api }) => x11.checkXterm({ session, api }));

test('xterm gets text after a program has closed with its text selected', ({ session, api }) =>
  x11.checkXtermAfterLostSelection({ session, api }));

test('pictures and keys are refused while a private window is open', async ({ compositor, session }) => {
  const { api } = await forThisTest(compositor.allowedServer(await checks.privatePolicy(session)));
  await session.receiver({ title: 'Secret' });
  expect(await api.tryGet('/api/screenshot')).toMatchObject(refusal(403, 'PRIVATE_WINDOW'));
  expect(await api.tryPost('/api/key', { action: 'press', key: 'a' })).toMatchObject(refusal(403, 'PRIVATE_WINDOW'));
});

test('a window that is private by default is black, and the rest stays usable', ({ session, api }) =>
  checks.checkPrivateByDefault({ session, api }));
