import { existsSync } from 'node:fs';
import { BUS_DAEMON, Bus, isUnanswered, sessionSocket } from './dbus.js';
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

async function isOffered(bus: Bus, env: NodeJS.ProcessEnv): Promise<boolean> {
  if (await bus.call<boolean>(BUS_DAEMON, 'NameHasOwner', 's', [SERVICE])) return true;
  // One that a private desktop's bus started would open the keyrings of the user's own login.
  return !env[PRIVATE_DESKTOP] && (await bus.call<string[]>(BUS_DAEMON, 'ListActivatableNames')).includes(SERVICE);
}

/** Where nobody has ever logged in at a desktop, the service has nowhere to keep anything. A locked keyring counts. */
async function hasKeyring(bus: Bus): Promise<boolean> {
  const service = {
    destination: SERVICE,
    path: '/org/freedesktop/secrets',
    interface: 'org.freedesktop.Secret.Service',
  };
  return (await bus.call<string>(service, 'ReadAlias', 's', ['default'])) !== '/';
}

/** The variables that lead to the user's Secret Service. Undefined if there is none. */
export async function findSecretService(given: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv | undefined> {
  const env = await withBusAddress(given);
  // Containers and build machines set "disabled:" or "/dev/null" to say that there is no bus.
  if (!env?.DBUS_SESSION_BUS_ADDRESS?.includes('unix:')) return undefined;
  const bus = new Bus({ socket: sessionSocket(env) });
  try {
    return (await isOffered(bus, env)) && (await hasKeyring(bus)) ? env : undefined;
  } catch (error) {
    // An address that has outlived its bus, as in tmux, or a service that cannot start without a desktop.
    if (bus.closed || !isUnanswered(error)) return undefined;
    throw error;
  } finally {
    bus.close();
  }
}
