import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { BUS_DAEMON, withSessionBus } from '../../src/platform/linux/dbus.js';
import { DependentProcess } from '../../src/util/dependent-process.js';
import { until } from './wait.js';

const SERVICE = 'org.freedesktop.secrets';

/** GNOME's keyring, unlocked, on the private bus that `env` names and in its home folder. It ends with the test. */
export async function startKeyring(env: NodeJS.ProcessEnv): Promise<void> {
  const script = 'printf test | exec gnome-keyring-daemon --foreground --unlock --components=secrets';
  const own = { ...env, XDG_DATA_HOME: join(env.HOME as string, 'keyring') };
  const daemon = new DependentProcess('/bin/sh', ['-c', script], { env: own });
  onTestFinished(() => daemon.stop());
  await withSessionBus(env, async (bus) => {
    await daemon.until(until('the keyring', () => bus.call<boolean>(BUS_DAEMON, 'NameHasOwner', 's', [SERVICE])));
  });
}
