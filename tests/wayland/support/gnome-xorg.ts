import { Bus, sessionSocket } from '../../../src/platform/linux/dbus.js';
import { hasManager } from '../../../src/platform/x11/windows/manager.js';
import { XConnection } from '../../../src/platform/x11/wire/connection.js';
import { Desktop } from '../../support/desktop.js';
import { until } from '../../support/wait.js';
import { startedUp, withoutIbus, writeQuietSettings } from './gnome.js';
import { leaveFirstOverview } from './person.js';
import { Session } from './session.js';

/** If it were only replaced, it would delete its successor's hints as it left. */
async function endOpenbox(desktop: Desktop): Promise<void> {
  const x = await XConnection.open(desktop.env);
  await desktop.run('openbox', ['--exit']);
  await until('openbox to end', async () => !(await hasManager(x))).finally(() => x.close());
}

/** GNOME Shell as the window manager of a private X server, as in "GNOME on Xorg". */
export async function startGnomeOnXorg() {
  const desktop = await Desktop.start();
  const { DISPLAY, XAUTHORITY, DBUS_SESSION_BUS_ADDRESS } = desktop.env;
  const session = await Session.start({ XDG_SESSION_TYPE: 'x11', LIBGL_ALWAYS_SOFTWARE: '1' });
  const bus = new Bus({ socket: sessionSocket(desktop.env) });
  const close = async (): Promise<void> => {
    bus.close();
    await session.close();
    await desktop.close();
  };
  try {
    await Promise.all([writeQuietSettings(session), endOpenbox(desktop)]);
    const variables = { ...(await withoutIbus(session)), DISPLAY, XAUTHORITY, DBUS_SESSION_BUS_ADDRESS };
    const shell = session.launch('gnome-shell', ['--x11'], variables);
    await startedUp(shell);
    await shell.until(leaveFirstOverview(bus));
    return { desktop, bus, close };
  } catch (error) {
    await close();
    throw error;
  }
}
