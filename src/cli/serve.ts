import { join, resolve } from 'node:path';
import { isLoopbackHost } from '../http/headers.js';
import { hasCode } from '../protocol/errors.js';
import { TUNNEL_KEY_HOURS } from '../protocol/limits.js';
import { LOG_FILE } from '../server/data-folder.js';
import { type RunningServer, startServer } from '../server/index.js';
import { createLogger } from '../server/log.js';
import { optimiseOnlyHotCode } from '../server/optimiser.js';
import { ignore } from '../util/async.js';
import { dataFolder, TOKEN_FILE } from '../util/data-folder.js';
import type { Logger } from '../util/log.js';
import { saveGivenKey } from './keys.js';
import type { ServeFlags } from './options.js';
import { describeServer, print } from './output.js';
import { readTokenFile } from './token-file.js';
import { describeEndpoint, requireCloudflared } from './tunnel.js';

/** SIGBREAK is Windows' Ctrl+Break, and SIGHUP a closed terminal there too. */
const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGBREAK'];

async function warnOfLimits({ services }: RunningServer, { host }: ServeFlags, log: Logger): Promise<void> {
  if (!isLoopbackHost(host))
    log.warn(
      { host },
      'Listening on the network without encryption: anyone who sees the token controls this computer.',
    );
  if (services.supervisor.isPaused) log.warn({}, 'Input is paused. `screen-control resume` lets it through again.');
  const { platform } = (await services.backend.capabilities()).limits;
  if (platform) log.warn({}, platform);
}

async function openTunnel(server: RunningServer, hours = TUNNEL_KEY_HOURS): Promise<void> {
  const { tunnel, audit } = server.services;
  try {
    print(describeEndpoint(await tunnel.open(hours)));
    audit.add({ caller: 'server', action: 'openTunnel', outcome: 'ok' });
  } catch (error) {
    if (hasCode(error, 'CANCELLED')) return;
    await server.stop();
    throw error;
  }
}

export async function serve(flags: ServeFlags): Promise<never> {
  const dataDir = dataFolder(flags.dataDir);
  const log = createLogger(flags.log === true ? join(dataDir, LOG_FILE) : flags.log && resolve(flags.log));
  if (flags.tunnel) await requireCloudflared(dataDir);
  if (flags.apiKey !== undefined) await saveGivenKey(dataDir, flags.apiKey);
  const sessionToken = flags.tokenFile === undefined ? undefined : await readTokenFile(flags.tokenFile);
  const starting = startServer({
    ...flags,
    dataDir,
    sessionToken,
    sandbox: flags.sandbox,
    mcpPort: flags.mcp ? flags.mcpPort : undefined,
    watchdogSeconds: flags.watchdog,
    leased: flags.leased ?? false,
    log,
  });
  for (const signal of STOP_SIGNALS) process.on(signal, () => void starting.then((server) => server.stop(), ignore));
  // A keeper that died as the sandbox was being set up could not take it along, but its pipe has closed.
  if (flags.socket) process.stdin.resume().once('close', () => process.exit(1));
  // One stray promise must not end every client's work. A thrown exception still does, and the guardian cleans up.
  process.on('unhandledRejection', (err) => log.error({ err }, 'Unhandled rejection'));

  const server = await starting;
  optimiseOnlyHotCode();
  print(describeServer(server.runtime, server.services.sandbox), `  Token    ${join(dataDir, TOKEN_FILE)}`);
  void warnOfLimits(server, flags, log);
  if (flags.tunnel) await openTunnel(server, flags.tunnelHours);
  const fault = await server.stopped;
  if (fault) throw fault;
  process.exit(0);
}
