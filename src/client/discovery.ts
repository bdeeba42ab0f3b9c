import { ScreenControlError } from '../protocol/errors.js';
import { DEFAULT_PORT } from '../protocol/limits.js';
import { type Runtime, readRuntime, readToken } from '../util/data-folder.js';
import { isLocked } from '../util/lock.js';

export const SERVER_LOCK = 'server';

export interface Endpoint {
  url: string;
  token: string;
}

/** The server that owns this data folder now. A file left by a dead one does not count, whoever has its pid. */
export async function runningServer(dataDir: string): Promise<Runtime | undefined> {
  return (await isLocked(dataDir, SERVER_LOCK)) ? readRuntime(dataDir) : undefined;
}

/** Read afresh on each use, as the token and the port may change with a restart. */
export async function findEndpoint(
  dataDir: string,
  env: NodeJS.ProcessEnv = process.env,
): Promise<Endpoint | undefined> {
  const given = env.SCREEN_CONTROL_TOKEN?.trim();
  const url = env.SCREEN_CONTROL_URL?.trim().replace(/\/+$/, '') || (await runningServer(dataDir))?.url;
  if (!url) return given ? { url: `http://127.0.0.1:${DEFAULT_PORT}`, token: given } : undefined;
  return { url, token: given || ((await readToken(dataDir)) ?? '') };
}

export function notRunningError(dataDir: string): ScreenControlError {
  return new ScreenControlError('SERVER_UNREACHABLE', `No server is running for the data folder ${dataDir}.`, {
    remediation: 'Start one with `screen-control start`.',
  });
}
