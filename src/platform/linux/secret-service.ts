import { existsSync } from 'node:fs';
import { BUS_DAEMON, Bus, sessionSocket } from './dbus.js';
import { findLogin, PRIVATE_DESKTOP } from './login.js';

const SERVICE = 'org.freedesktop.secrets';

/** Left to itself, the keychain's library would start a new bus where none is named. */
async function withBusAddress(given: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv | undefined> {
  const env = (await findLogin(given))?.env ?? given;
  if (env.DBUS_SESSION_BUS_ADDRESS) return env;
  const folder = env.XDG_RUNTIME_DIR ?? (env[PRIVATE_DESKTOP] ? undefined : `/run/user/${process.getuid?.()}`);
  if (!folder || !existsSync(`${folder}/bus`)) return undefined;
  return { ...env, DBUS_SESSION_BUS_ADDRESS: `unix:path=${folder}/bus` };
}

/** The variables that lead to the user's Secret Service. Undefined if there is none. */
export async function findSecretService(given: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv | undefined> {
  const env = await withBusAddress(given);
  // Containers and build machines set "disabled:" or "/dev/null" to say that there is no bus.
  if (!env?.DBUS_SESSION_BUS_ADDRESS?.includes('unix:')) return undefined;
  const bus = new Bus({ socket: sessionSocket(env) });
  try {
    if (await bus.call<boolean>(BUS_DAEMON, 'NameHasOwner', 's', [SERVICE])) return env;
    // One that a private desktop's bus started would open the keyrings of the user's own login.
    if (env[PRIVATE_DESKTOP]) return undefined;
    return (await bus.call<string[]>(BUS_DAEMON, 'ListActivatableNames')).includes(SERVICE) ? env : undefined;
  } finally {
    bus.close();
  }
}
