/** Text arrives exactly in three toolkits. Each program is started once, as Chromium is slow to. */
import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { forThisTest, test } from '../../support/fixtures.js';
import { needs } from '../../support/needs.js';
import { Receiver } from '../../support/receiver.js';
import { until } from '../../support/wait.js';
import { focus, MIXED_TEXT, open } from './editors.js';
import { keymaps, setLayout } from './x-server.js';

const PROGRAMS = ['xterm', 'mousepad', 'chromium'] as const;

/** `toggle` is a key that the person presses before the text, and again after it. */
const KEYBOARDS = [
  { name: 'French', layout: ['fr'] },
  { name: 'German, with AltGr', layout: ['de'] },
  { name: 'dead keys', layout: ['-layout', 'us', '-variant', 'intl'] },
  { name: 'Turkish, with Caps Lock', layout: ['tr'], toggle: 'Caps_Lock' },
  { name: 'Greek as the second group', layout: ['us,gr', '-option', 'grp:sclk_toggle'], toggle: 'ISO_Next_Group' },
  { name: 'Russian alone', layout: ['ru'] },
];

test.for(PROGRAMS)(
  'typing is exact in %s under any layout, which is as before afterwards',
  async (program, { desktop, api, person, skip, task }) => {
    await needs({ skip, task }, program, 'setxkbmap', 'xkbcomp');
    const editor = await open[program](desktop, api);
    for (const { name, layout, toggle } of KEYBOARDS) {
      await setLayout(desktop, ...layout);
      const before = await keymaps(desktop);
      if (toggle) await person.press(toggle);
      await api.post('/api/key', { action: 'type', text: MIXED_TEXT, method: 'keys' });
      if (toggle) await person.press(toggle);
      await editor.expectMore(MIXED_TEXT, name);
      await until(`the keymap to be ${name} again`, async () => (await keymaps(desktop)).join() === before.join());
    }
  },
);

test.for(PROGRAMS)(
  '%s takes a paste, and text in the background while the focused window gets none',
  async (program, { desktop, api, skip, task }) => {
    await needs({ skip, task }, program);
    const editor = await open[program](desktop, api);
    await api.post('/api/clipboard', { text: 'what the person copied' });
    await api.post('/api/key', { action: 'type', text: MIXED_TEXT, method: 'paste' });
    await editor.expectMore(MIXED_TEXT, 'pasted');
    expect(await api.get('/api/clipboard')).toMatchObject({ text: 'what the person copied' });

    const receiver = await desktop.receiver({ title: 'In front', at: { x: 500, y: 300 } });
    const { hwnd } = await api.window('In front');
    await focus(api, hwnd);
    receiver.clear();
    const reply = await api.post('/api/window/post', {
      hwnd: editor.hwnd,
      action: 'type',
      text: MIXED_TEXT,
      mode: 'background',
    });
    expect(reply).toMatchObject({ mode: 'background', outcome: 'sent' });
    expect((await receiver.settle()).input).toEqual([]);
    expect(receiver.of('focus').filter(({ focused }) => !focused)).toEqual([]);
    expect(await api.window('In front')).toMatchObject({ focused: true });
    await editor.expectMore(MIXED_TEXT, 'in the background');
  },
);

test('a background click reaches an SDL window once, and is called sent, not confirmed', async ({ desktop, api }) => {
  const script = fileURLToPath(new URL('sdl-receiver.py', import.meta.url));
  // Otherwise SDL drops a click that comes within a few milliseconds of the focus.
  const env = { ...desktop.env, SDL_MOUSE_FOCUS_CLICKTHROUGH: '1' };
  const game = await forThisTest(Receiver.watch('Game', spawn('/usr/bin/python3', [script], { env })));
  const { hwnd } = await api.window('Game');
  const front = await desktop.receiver({ title: 'In front', at: { x: 20, y: 40 } });
  const click = (button: string, mode: string) =>
    api.post('/api/window/post', { hwnd, action: 'click', x: 30, y: 40, button, mode });
  expect(await click('left', 'background')).toMatchObject({ mode: 'background', outcome: 'sent' });
  expect(await api.window('In front')).toMatchObject({ focused: true });
  await click('right', 'focused');
  await expect
    .poll(() => game.input)
    .toEqual(['down mouse:left', 'up mouse:left', 'down mouse:right', 'up mouse:right']);
  expect(game.of('button')[0]).toMatchObject({ x: 30, y: 40 });
  expect((await front.settle()).input).toEqual([]);
});

test('a window that is marked as Java marks its own gets emoji by paste, never by keys', async ({ desktop, api }) => {
  const editor = await open.xterm(desktop, api);
  const [child] = (await api.get(`/api/window/children?hwnd=${editor.hwnd}`)).children;
  await desktop.run('xprop', [
    '-id',
    `${child.hwnd}`,
    '-f',
    'WM_CLASS',
    '8s',
    '-set',
    'WM_CLASS',
    'Focus-Proxy-Window',
  ]);
  const byKeys = await api.tryPost('/api/key', { action: 'type', text: 'a🙂', method: 'keys' });
  expect(byKeys.body).toMatchObject({ code: 'INPUT_FAILED', sent: 0 });
  await api.post('/api/key', { action: 'type', text: 'b🙂' });
  await editor.expectMore('b🙂', 'pasted');
});
