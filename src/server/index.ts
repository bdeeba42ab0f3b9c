/** Puts a server together, and takes it apart again. */
import type { RequestListener } from 'node:http';
import { homedir } from 'node:os';
import type { RequestEnd } from '../access/audit/request-end.js';
import { Dispatcher } from '../api/dispatcher.js';
import type { Leases } from '../api/leases.js';
import type { Services } from '../api/services.js';
import { Listener } from '../http/listener.js';
import { sendError } from '../http/reply.js';
import type { EndpointOptions } from '../mcp/endpoint.js';
import { RELAYED_PREFIX } from '../mcp/paths.js';
import { loadHost, preloadBackend } from '../platform/select.js';
import { LivePolicy } from '../policy/live-policy.js';
import { loadPolicy } from '../policy/policy-file.js';
import { toScreenControlError } from '../protocol/errors.js';
import { ignore } from '../util/async.js';
import type { Runtime } from '../util/data-folder.js';
import type { Logger } from '../util/log.js';
import { loadSharp } from '../vision/codec.js';
import { connectAccess, recordProgress, recordRequest } from './access.js';
import { announce, claimDataFolder, prepareDataFolder, withdraw } from './data-folder.js';
import { DEFAULT_SANDBOX, type OpenDisplay, openDisplay } from './display.js';
import { type DesktopOptions, flagsToRepeat } from './flags.js';
import { IdleWatch } from './idle.js';
import { createServices } from './services.js';
import { Teardown } from './teardown.js';
import { stopWhenUnleased } from './unleased.js';

export interface ServerOptions extends DesktopOptions {
  dataDir: string;
  host: string;
  port: number;
  /** Undefined for no MCP port. */
  mcpPort: number | undefined;
  /** Started for MCP relays: it takes any free ports, and ends after the last relay unless work would be lost. */
  leased: boolean;
  /** By default a new one. */
  sessionToken?: string | undefined;
  /** A Unix socket on which REST is served too. */
  socket?: string | undefined;
  /** Set if it is all that runs in a named sandbox or a pod, whose home folder is then its own. */
  sandboxName?: string | undefined;
  log: Logger;
}

export interface RunningServer {
  runtime: Runtime;
  services: Services;
  /** Resolves once it has stopped, for whatever reason: to an error if that was a fault. */
  stopped: Promise<Error | undefined>;
  /** Unless `onPurpose` is false, relays will not start another. */
  stop(onPurpose?: boolean): Promise<void>;
}

/** MCP's library is a sixth of the time that a start takes, and clients on stdio or REST never need it here. */
function mcpOnDemand(options: EndpointOptions): RequestListener {
  let endpoint: Promise<RequestListener> | undefined;
  return (request, response) => {
    endpoint ??= import('../mcp/endpoint.js').then(({ createMcpEndpoint }) => createMcpEndpoint(options));
    endpoint.then(
      (serve) => serve(request, response),
      (error: unknown) => sendError(response, toScreenControlError(error)),
    );
  };
}

function withRelayedMcp(rest: RequestListener, mcp: RequestListener): RequestListener {
  return (request, response) => {
    if (!request.url?.startsWith(`${RELAYED_PREFIX}/`)) return rest(request, response);
    request.url = request.url.slice(RELAYED_PREFIX.length);
    return mcp(request, response);
  };
}

async function openPort(teardown: Teardown, ...args: Parameters<typeof Listener.open>): Promise<Listener> {
  const listener = await Listener.open(...args);
  teardown.add(() => listener.close());
  return listener;
}

function logOutcome(log: Logger, { caller, route, operation, error }: RequestEnd): void {
  log.debug({ caller: caller.name, route, action: operation?.action, code: error?.code }, 'Request');
}

/** Uses the wait for a sandbox's programs. One at a time, so that the next program can be started in between. */
async function loadAhead(): Promise<void> {
  await import('../http/rest.js');
  await preloadBackend('x11');
  await loadSharp();
}

async function assemble(
  options: ServerOptions,
  teardown: Teardown,
  requestShutdown: () => void,
): Promise<Pick<RunningServer, 'runtime' | 'services'> & { desktop: OpenDisplay }> {
  const { dataDir, port, mcpPort, leased: orAny, tools, watchdogSeconds, log } = options;
  const host = await loadHost();
  const endsWithJob = host.endsWithJob?.();
  await prepareDataFolder(dataDir, host);
  const lock = await claimDataFolder(dataDir);
  teardown.add(() => lock.release());
  const policy = new LivePolicy(() => loadPolicy(dataDir));
  const restPort = await openPort(teardown, { host: options.host, port, flag: '--port', orAny });
  const mcpListener =
    mcpPort === undefined
      ? undefined
      : await openPort(teardown, { host: '127.0.0.1', port: mcpPort, flag: '--mcp-port', orAny });

  const socket = options.socket === undefined ? undefined : await Listener.openSocket(options.socket);
  teardown.add(() => socket?.close());

  const named = options.sandboxName === undefined ? undefined : await import('./named-sandbox.js');
  await named?.furnishHome(homedir());
  const desktop = await openDisplay(options, log, () => void loadAhead().catch(ignore));
  teardown.add(() => desktop.close());
  const services = await createServices({
    dataDir,
    desktop,
    host,
    policy,
    mcpUrl: mcpListener?.url,
    sessionToken: options.sessionToken,
    sandboxName: options.sandboxName,
    watchdogSeconds,
    takesPictures: options.tracePictures,
    mcpFlags: flagsToRepeat({
      ...options,
      sandbox: desktop.sandbox ? (options.sandbox ?? DEFAULT_SANDBOX) : undefined,
    }),
    log,
    teardown,
    requestShutdown,
  });
  connectAccess(services);
  teardown.add(() => services.tunnel.close());
  const { credentials, audit, metrics } = services;
  const dispatcher = new Dispatcher(services)
    .on('progress', (request) => recordProgress(services, request))
    .on('outcome', (outcome) => recordRequest(services, outcome))
    .on('outcome', (outcome, seconds) => metrics.countRequest(outcome, seconds))
    .on('outcome', (outcome) => logOutcome(log, outcome));
  if (desktop.sandbox) {
    const idle = new IdleWatch(services);
    teardown.add(() => idle.close());
    dispatcher.on('outcome', (outcome) => idle.noteRequest(outcome));
  }
  const mcp = mcpOnDemand({ credentials, audit, metrics, dispatcher, tools });
  const { createRestHandler } = await import('../http/rest.js');
  const rest = withRelayedMcp(
    await createRestHandler({ services, dispatcher, boundToLoopback: restPort.isLoopback }),
    mcp,
  );
  restPort.serve(named?.withHomeRoutes(services, rest) ?? rest);
  socket?.serve(rest);
  mcpListener?.serve(mcp);
  void loadSharp().catch(ignore);

  const runtime: Runtime = {
    pid: process.pid,
    url: restPort.url,
    mcp_url: mcpListener ? `${mcpListener.url}/mcp` : null,
    display: desktop.display,
    ...(endsWithJob && { ends_with_job: true }),
  };
  teardown.add(() => withdraw(dataDir));
  await announce(dataDir, credentials.sessionToken, runtime, host);
  return { runtime, services, desktop };
}

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const teardown = new Teardown(options.log);
  let leases: Leases | undefined;
  let beginStop: (fault: Error | undefined) => void = ignore;
  const stopped = new Promise<Error | undefined>((resolve) => {
    beginStop = resolve;
  }).finally(() => teardown.run());
  const stop = async (onPurpose = true): Promise<void> => {
    if (onPurpose) leases?.endAllOnPurpose();
    beginStop(undefined);
    await stopped;
  };
  try {
    const { runtime, services, desktop } = await assemble(options, teardown, () => void stop());
    leases = services.leases;
    if (options.leased) stopWhenUnleased(services, desktop, () => void stop(false));
    // Otherwise a sandbox that can do nothing more would be listed as running.
    if (options.sandboxName) void desktop.screenEnded?.then(() => beginStop(new Error("The sandbox's screen ended.")));
    return { runtime, services, stopped, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
