import { lookup } from 'node:dns/promises';
import { access } from 'node:fs/promises';
import { messageOf } from '../../../protocol/errors.js';
import { ignore, withDeadline } from '../../../util/async.js';
import { findCookie } from './cookie.js';
import { displayStalled, displayUnavailable } from './errors.js';
import { type ClientOptions, library, type Setup } from './library.js';

const HANDSHAKE_MS = 5000;

export interface HandshakeResult {
  name: string;
  setup: Setup;
  screen: { root: number; root_depth: number };
}

async function remoteAddresses(host: string): Promise<string[]> {
  const addresses = (await lookup(host, { all: true })).map(({ address }) => address);
  return addresses.filter((address) => !address.startsWith('127.') && address !== '::1');
}

async function optionsFor(name: string, env: NodeJS.ProcessEnv): Promise<ClientOptions> {
  const { host, displayNum } = library.parseDisplay(name);
  const local = host === '' || host === 'unix';
  // Without its socket, the package would offer the cookie to whatever listens on the display's TCP port.
  if (local) await access(`/tmp/.X11-unix/X${displayNum}`).catch(() => Promise.reject(new Error('it is not running')));
  return {
    display: local ? `:${displayNum}` : name,
    auth: await findCookie(env, String(displayNum), local ? [] : await remoteAddresses(host)),
    // All requests of one turn of the event loop leave in one write: waking the server costs more than most of them.
    bufferRequests: { shouldFlush: () => false },
    disableBigRequests: true,
  };
}

function openConnection(options: ClientOptions, timeoutError: () => Error): Promise<Setup> {
  let abandon = ignore as () => void;
  const opened = new Promise<Setup>((resolve, reject) => {
    const client = library.createClient(options, (error, setup) => (error ? reject(error) : resolve(setup)));
    client.on('error', reject);
    abandon = () => client.stream?.destroy();
  });
  return withDeadline(opened, HANDSHAKE_MS, timeoutError).catch((error) => {
    abandon();
    throw error;
  });
}

/** Connects to the display that `env` names. */
export async function handshake(env: NodeJS.ProcessEnv): Promise<HandshakeResult> {
  const name = env.DISPLAY;
  if (!name) throw displayUnavailable('(none)', 'DISPLAY is not set');
  const stalled = displayStalled(name);
  try {
    const setup = await openConnection(await optionsFor(name, env), () => stalled);
    const screen = setup.screen[Number(library.parseDisplay(name).screenNum)];
    if (screen) return { name, setup, screen };
    setup.client.stream?.destroy();
    throw new Error('it has no such screen');
  } catch (error) {
    throw error === stalled ? error : displayUnavailable(name, messageOf(error).trim());
  }
}
