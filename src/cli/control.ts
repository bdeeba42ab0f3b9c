/** The commands that talk to a running server. */
import { mkdirSync } from 'node:fs';
import {
  commandChoice,
  findEndpoint,
  notRunningError,
  ownEndpoint,
  type ServerChoice,
  serverChoice,
} from '../client/find-server.js';
import type { Endpoint } from '../client/request.js';
import { requireSandbox } from '../client/require-sandbox.js';
import { ensureServer, type Started } from '../client/start-server.js';
import { PauseFile } from '../input/pause.js';
import { loadHost } from '../platform/select.js';
import { ScreenControlError } from '../protocol/errors.js';
import type { ReplyOf } from '../protocol/index.js';
import { prepareDataFolder } from '../server/data-folder.js';
import { ignore, poll } from '../util/async.js';
import { dataFolder, type Runtime, readToken, runningServer, SERVER_LOCK } from '../util/data-folder.js';
import { distinctPaths, formerFolders, runningServers } from '../util/former-folders.js';
import { isLocked } from '../util/lock.js';
import { ANSWER_MS, ask, askBriefly } from './ask.js';
import { type FolderFlags, type ServeFlags, serveArguments } from './options.js';
import { describeServer, describeWindows, print } from './output.js';
import { tellOfUnpausedSandboxes } from './sandbox/unpaused.js';
import { describeEndpoint, describeTunnel, requireCloudflared } from './tunnel.js';

/** Longer than the server waits for cloudflared, so that its reason arrives. */
const TUNNEL_MS = 90_000;
const EXIT_MS = 20_000;

function describeSandbox(open: ReplyOf<'windows'> | undefined): string[] {
  return [...describeWindows(open), '`screen-control stop` ends the sandbox, with any unsaved work in it.'];
}

async function report(dataDir: string, runtime: Runtime): Promise<void> {
  const [info, tunnel] = await Promise.all([
    ask(dataDir, runtime, 'GET /api/info').catch(ignore),
    ask<ReplyOf<'tunnel'>>(dataDir, runtime, 'GET /api/tunnel').catch(ignore),
  ]);
  print(describeServer(runtime, info?.sandbox === true), ...(tunnel ? describeTunnel(tunnel) : []));
  if (info?.sandbox)
    print(...describeSandbox(await ask<ReplyOf<'windows'>>(dataDir, runtime, 'GET /api/windows').catch(ignore)));
  if (new PauseFile(dataDir).exists()) print('Input is paused. `screen-control resume` lets it through again.');
}

/** A server that was started for a tunnel is not left running without one. */
async function openTunnel(dataDir: string, { runtime, started }: Started, hours?: number): Promise<string> {
  try {
    const fields = { action: 'open', expires_in_hours: hours };
    return describeEndpoint(await ask(dataDir, runtime, 'POST /api/tunnel', fields, TUNNEL_MS));
  } catch (error) {
    if (started) await endServer(dataDir, runtime);
    throw error;
  }
}

export async function start(flags: ServeFlags): Promise<void> {
  const dataDir = dataFolder(flags.dataDir);
  if (flags.tunnel) await requireCloudflared(dataDir);
  // A server that is reused must not hide one on a former folder, or a policy that was left there.
  if (formerFolders(dataDir).length > 0) await prepareDataFolder(dataDir, await loadHost());
  if (flags.apiKey !== undefined) await (await import('./keys.js')).saveGivenKey(dataDir, flags.apiKey);
  const { runtime, started } = await ensureServer(dataDir, serveArguments(flags));
  if (!started && flags.sandbox) await requireSandbox(await ownEndpoint(dataDir, runtime));
  if (!started) print('A server was already running, and keeps the options that it was started with.');
  const endpoint = flags.tunnel && (await openTunnel(dataDir, { runtime, started }, flags.tunnelHours));
  await report(dataDir, runtime);
  if (endpoint) print(endpoint);
}

export async function status(flags: FolderFlags): Promise<void> {
  const own = dataFolder(flags.dataDir);
  const servers = await runningServers(own);
  if (servers.length === 0) throw notRunningError(own);
  for (const { dataDir, runtime } of servers) {
    await report(dataDir, runtime);
    if (dataDir !== own) print(`It runs on the former data folder ${dataDir}. Stop it before you start another.`);
  }
}

async function endServer(dataDir: string, runtime: Runtime): Promise<void> {
  const hasEnded = (timeoutMs: number): Promise<unknown> =>
    poll(async () => !(await isLocked(dataDir, SERVER_LOCK)), { timeoutMs });
  await ask(dataDir, runtime, 'POST /api/shutdown').catch(ignore);
  // It still holds the lock, so the pid is still its own. The guardian lifts what it held.
  if (!(await hasEnded(EXIT_MS)) && (await runningServer(dataDir))?.pid === runtime.pid)
    process.kill(runtime.pid, 'SIGKILL');
  if (!(await hasEnded(ANSWER_MS)))
    throw new ScreenControlError('OPERATION_FAILED', `The server (pid ${runtime.pid}) did not stop.`);
}

/** One that fails keeps no other from being reached. */
async function allTried<T>(tries: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(tries);
  return Promise.all(tries);
}

export async function stop(flags: FolderFlags): Promise<void> {
  const own = dataFolder(flags.dataDir);
  const servers = await runningServers(own);
  if (servers.length === 0) return print(notRunningError(own).message);
  await allTried(servers.map(({ dataDir, runtime }) => endServer(dataDir, runtime)));
  print('Stopped.');
}

export async function token(flags: FolderFlags): Promise<void> {
  const dataDir = dataFolder(flags.dataDir);
  const [server] = await runningServers(dataDir);
  const secret = server && (await readToken(server.dataDir));
  if (!secret) throw notRunningError(dataDir);
  print(secret);
}

/** False if it found no server. It is then noted for the next, which an MCP client may start at any moment. */
async function sendPause(paused: boolean, choice: ServerChoice): Promise<boolean> {
  const { dataDir } = choice;
  const find = (): Promise<Endpoint | undefined> => findEndpoint(choice, AbortSignal.timeout(ANSWER_MS));
  if (!(await find())) new PauseFile(dataDir).set(paused);
  // Asked again, as a server that was just starting may have read the file before it changed.
  await poll(async () => !(await isLocked(dataDir, SERVER_LOCK)) || runningServer(dataDir), { timeoutMs: ANSWER_MS });
  const endpoint = await find();
  const route = paused ? 'POST /api/pause' : 'POST /api/resume';
  if (endpoint) await askBriefly(endpoint, route);
  return endpoint !== undefined;
}

export async function setPaused(paused: boolean, flags: FolderFlags): Promise<void> {
  const dataDir = dataFolder(flags.dataDir);
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  // A pause that was left in a former folder would come back with its data.
  const folders = paused
    ? (await runningServers(dataDir)).map((server) => server.dataDir)
    : distinctPaths(formerFolders(dataDir));
  const former = folders.filter((path) => path !== dataDir).map((path) => serverChoice({ dataDir: path }, {}));
  const reached = await allTried([commandChoice(dataDir), ...former].map((choice) => sendPause(paused, choice)));
  if (paused) await tellOfUnpausedSandboxes(dataDir);
  if (reached.includes(true))
    return print(paused ? 'Paused: no agent can send input until `screen-control resume`.' : 'Resumed.');
  print(
    `No server was reached: none answers for the data folder ${dataDir}.`,
    paused
      ? 'The next one there starts paused. If an agent is at work now, press Ctrl+Alt+Shift+P, or give its --data-dir.'
      : 'The next one there starts without a pause.',
  );
}
