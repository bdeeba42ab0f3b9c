/** The one way in which the SDK, the MCP relay and the command line find a server and its token. */

import { basename, dirname } from 'node:path';
import { invalidArgument, ScreenControlError } from '../protocol/errors.js';
import { DEFAULT_PORT } from '../protocol/limits.js';
import type { Runtime } from '../util/data-folder.js';
import { dataFolder, readToken, runningServer, SANDBOXES } from '../util/data-folder.js';
import type { Endpoint } from './request.js';
import { requestJson } from './request.js';

/** What the caller and the environment have settled. The rest is looked up, and may change with a restart. */
export interface ServerChoice {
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

export function serverChoice(
  options: { url?: string | undefined; token?: string | undefined; dataDir?: string | undefined },
  env: NodeJS.ProcessEnv = process.env,
): ServerChoice {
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

/** For a command. Its `--data-dir` does not set the environment's address aside, as the SDK's option does. */
export function commandChoice(dataDir: string): ServerChoice {
  // Commands run as the owner, so a blank variable limits nobody, and must not keep them from pausing.
  const env = { ...process.env, SCREEN_CONTROL_TOKEN: process.env.SCREEN_CONTROL_TOKEN?.trim() };
  return { ...serverChoice({}, env), dataDir, isFolderChosen: dataDir !== dataFolder(undefined, {}) };
}

/** The data folder's own server, whatever the environment says. */
export async function ownEndpoint(dataDir: string, { url }: Runtime): Promise<Endpoint> {
  return { url, token: (await readToken(dataDir)) ?? '' };
}

/**
 * Undefined if no server is named or running. The token file goes only to the server that wrote it, and any other
 * server is asked for its own. Call it afresh after a failure, as the token and the port may change with a restart.
 */
export async function findEndpoint(choice: ServerChoice, signal?: AbortSignal): Promise<Endpoint | undefined> {
  const running = await runningServer(choice.dataDir);
  const usual = choice.token && !choice.isFolderChosen ? `http://127.0.0.1:${DEFAULT_PORT}` : undefined;
  const url = choice.url ?? running?.url ?? usual;
  if (!url) return undefined;
  const token = choice.token ?? (url === running?.url ? await readToken(choice.dataDir) : undefined);
  if (token) return { url, token };
  const given = await requestJson({ url, token: '' }, 'GET /token', {}, { signal });
  return { url, token: String(given.token) };
}

export function notRunningError(dataDir: string): ScreenControlError {
  if (basename(dirname(dataDir)) === SANDBOXES) {
    return new ScreenControlError('SERVER_UNREACHABLE', `The sandbox ${basename(dataDir)} is not running.`, {
      remediation: '`screen-control sandbox list` says why. One that is not listed has been removed.',
    });
  }
  return new ScreenControlError('SERVER_UNREACHABLE', `No server is running for the data folder ${dataDir}.`, {
    remediation: 'Start one with `screen-control start`.',
  });
}

export async function requireEndpoint(choice: ServerChoice, signal?: AbortSignal): Promise<Endpoint> {
  const endpoint = await findEndpoint(choice, signal);
  if (endpoint) return endpoint;
  throw notRunningError(choice.dataDir);
}
