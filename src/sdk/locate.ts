import { type Endpoint, notRunningError, runningServer } from '../client/discovery.js';
import { requestJson } from '../client/request.js';
import { invalidArgument } from '../protocol/errors.js';
import { DEFAULT_PORT } from '../protocol/limits.js';
import { dataFolder, readToken } from '../util/data-folder.js';
import type { ClientOptions } from './types.js';

/** What the caller and the environment have settled. The rest is looked up, and may change with a restart. */
export interface Target {
  url: string | undefined;
  token: string | undefined;
  dataDir: string;
  /** A chosen folder names one server, so no other is tried in its place. */
  isFolderChosen: boolean;
}

function checkedUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && ['http:', 'https:'].includes(url.protocol)) return url.origin + url.pathname.replace(/\/+$/, '');
  throw invalidArgument('url', 'is not an http or https address', `Write it as http://127.0.0.1:${DEFAULT_PORT}.`);
}

function checkedToken(token: string): string {
  if (/^[ -~]+$/.test(token)) return token;
  throw invalidArgument('token', 'holds characters that no key or token has');
}

export function targetOf(options: ClientOptions, env: NodeJS.ProcessEnv = process.env): Target {
  const url = (options.url || (options.dataDir ? undefined : env.SCREEN_CONTROL_URL))?.trim();
  // A key that was meant to limit the caller and came out blank must not become the session token.
  const token = (options.token ?? (env.SCREEN_CONTROL_TOKEN || undefined))?.trim();
  if (token === '') throw invalidArgument('token', 'is empty', 'Leave it out to use the session token.');
  return {
    url: url ? checkedUrl(url) : undefined,
    token: token && checkedToken(token),
    dataDir: dataFolder(options.dataDir, env),
    isFolderChosen: Boolean(options.dataDir || env.SCREEN_CONTROL_DATA_DIR),
  };
}

/** The token file goes only to the server that wrote it. Any other server is asked for its own. */
export async function locate(target: Target, signal: AbortSignal | undefined): Promise<Endpoint> {
  const running = await runningServer(target.dataDir);
  const usual = target.token && !target.isFolderChosen ? `http://127.0.0.1:${DEFAULT_PORT}` : undefined;
  const url = target.url ?? running?.url ?? usual;
  if (!url) throw notRunningError(target.dataDir);

  const token = target.token ?? (url === running?.url ? await readToken(target.dataDir) : undefined);
  if (token) return { url, token };
  const given = await requestJson({ url, token: '' }, 'GET /token', {}, { signal });
  return { url, token: String(given.token) };
}
