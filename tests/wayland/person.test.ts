import { expect } from 'vitest';
import { BUS_DAEMON } from '../../src/platform/linux/dbus.js';
import { poll } from '../../src/util/async.js';
import { forThisTest } from '../support/fixtures.js';
import { startServer } from '../support/server.js';
import { until } from '../support/wait.js';
import { gnomeTest, kdeTest, swayTest } from './support/fixtures.js';
import { checkPauseShortcut, checkTextWaits, doctorOnPausing, secondKeyboard } from './support/person-checks.js';

const WORKS = { status: 'ok', detail: expect.stringMatching(/^Ctrl\+Alt\+Shift\+P, or `screen-control pause`/) };
const kde = kdeTest();

swayTest("on sway, an agent's text waits for the person's", async ({ api, session }) => {
  await checkTextWaits(api, session, await secondKeyboard(session));
});

swayTest('on sway, the shortcut pauses, and doctor says which ways work', async ({ api, session }) => {
  await checkPauseShortcut(api, await secondKeyboard(session));
  expect(await doctorOnPausing(session)).toMatchObject(WORKS);
  expect(await doctorOnPausing(session, { SWAYSOCK: undefined })).toMatchObject({
    status: 'limited',
    detail: '`screen-control pause`, or Stop on the web page',
  });
});

kde("on KDE, an agent's text waits for the person's", async ({ api, session }) => {
  await checkTextWaits(api, session, await secondKeyboard(session));
});

kde('on KDE, the shortcut pauses', async ({ api, session }) => {
  await checkPauseShortcut(api, await secondKeyboard(session));
  expect(await doctorOnPausing(session)).toMatchObject(WORKS);
});

gnomeTest("on GNOME, an agent's text waits for the person's", async ({ api, session, compositor: { person } }) => {
  await checkTextWaits(api, session, (...keys) => person.press(...keys));
});

gnomeTest(
  "on GNOME, the shortcut pauses, and leaves the person's own as they were",
  async ({ session, compositor, server }) => {
    const { person } = compositor;
    await server.close();
    const list = ['org.gnome.settings-daemon.plugins.media-keys', 'custom-keybindings'];
    const shortcuts = async () => (await session.run('gsettings', ['get', ...list])).trim();
    await session.run('gsettings', ['set', ...list, "['/their/own/']"]);
    session.launch('/usr/libexec/gsd-media-keys');
    const daemon = ['org.gnome.SettingsDaemon.MediaKeys'];
    await until('the daemon', () => person.bus.call<boolean>(BUS_DAEMON, 'NameHasOwner', 's', daemon));
    const { api, crash } = await forThisTest(startServer({ env: session.env }));
    expect((await api.get('/api/capabilities')).limits.pause_hotkey).toBeUndefined();
    // The daemon takes up a new shortcut in its own time.
    await until('the pause', async () => {
      await person.press('ControlLeft', 'AltLeft', 'ShiftLeft', 'KeyP');
      return poll(async () => (await api.get('/api/held')).paused, { timeoutMs: 2000 });
    });
    await crash();
    await expect.poll(shortcuts).toBe("['/their/own/']");
  },
);
