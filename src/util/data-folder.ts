/** Where a server leaves its address and token for local clients. */
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { readIfExists } from './files.js';
import { isLocked } from './lock.js';

export const TOKEN_FILE = '.token';
export const RUNTIME_FILE = 'runtime.json';
/** Holds a folder for each named sandbox. */
export const SANDBOXES = 'sandboxes';
/** What a server in the background prints. */
export const OUTPUT_FILE = 'server.log';
export const SERVER_LOCK = 'server';
/** Held by a client while it starts a server. */
export const START_LOCK = 'start';
/** Only a hang waits this long. A first start on a busy machine, or under a virus scanner, can take a minute. */
export const START_MS = 120_000;
/** The pid of the client that started a server in the background, which counts as its parent. */
export const STARTER_VARIABLE = 'SCREEN_CONTROL_STARTER';

export interface Runtime {
  pid: number;
  url: string;
  mcp_url: string | null;
  display: string | null;
  /** Set if it is in a Windows job that ends with its owner. */
  ends_with_job?: true;
}

function defaultFolder(): string {
  // Not in AppData, where Windows gives a packaged client and all that it starts a private copy.
  if (process.platform === 'win32') return join(homedir(), '.screen-control');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'screen-control');
  // Not XDG_DATA_HOME: MCP clients drop it, and the relay would then miss the running server and its policy.
  return join(homedir(), '.local', 'share', 'screen-control');
}

export function dataFolder(given?: string, env: NodeJS.ProcessEnv = process.env): string {
  const chosen = given || env.SCREEN_CONTROL_DATA_DIR;
  // MCP clients pass arguments without a shell, so nothing else would expand the tilde.
  if (chosen) return resolve(chosen.replace(/^~(?=$|[/\\])/, () => homedir()));
  return defaultFolder();
}

export async function readRuntime(dataDir: string): Promise<Runtime | undefined> {
  const text = await readIfExists(join(dataDir, RUNTIME_FILE));
  try {
    const runtime = JSON.parse(text ?? '') as Runtime;
    return typeof runtime.url === 'string' && Number.isInteger(runtime.pid) ? runtime : undefined;
  } catch {
    return undefined;
  }
}

export async function readToken(dataDir: string): Promise<string | undefined> {
  return (await readIfExists(join(dataDir, TOKEN_FILE)))?.trim();
}

/** The server that owns this data folder now. A file left by a dead one does not count, whoever has its pid. */
export async function runningServer(dataDir: string): Promise<Runtime | undefined> {
  return (await isLocked(dataDir, SERVER_LOCK)) ? readRuntime(dataDir) : undefined;
}
