/** Which program the desktop opens a web address or a document with. */
import { execFile } from 'node:child_process';
import { homedir } from 'node:os';
import { basename, isAbsolute, join } from 'node:path';
import { promisify } from 'node:util';
import { ignore } from '../../util/async.js';
import { readIfExists } from '../../util/files.js';

const QUERY_MS = 5000;

async function query(env: NodeJS.ProcessEnv, ...args: string[]): Promise<string> {
  const asking = promisify(execFile)('xdg-mime', ['query', ...args], { env, timeout: QUERY_MS });
  return (await asking.catch(ignore))?.stdout.trim() ?? '';
}

async function readDesktopEntry(file: string, env: NodeJS.ProcessEnv): Promise<string> {
  const own = env.XDG_DATA_HOME || join(env.HOME || homedir(), '.local/share');
  for (const folder of [own, ...(env.XDG_DATA_DIRS || '/usr/local/share:/usr/share').split(':')]) {
    const entry = await readIfExists(join(folder, 'applications', file)).catch(ignore);
    if (entry) return entry;
  }
  return '';
}

/** Its desktop id, its command and its windows' class. Empty if none is set. */
export async function defaultProgramNames(target: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  const type = isAbsolute(target) ? await query(env, 'filetype', target) : `x-scheme-handler/${target.split(':')[0]}`;
  const file = type && (await query(env, 'default', type));
  if (!file) return [];
  const entry = await readDesktopEntry(file, env);
  const command = /^Exec="?(?:env (?:\S+=\S* )*)?([^\s"]+)/m.exec(entry)?.[1] ?? '';
  const windowClass = /^StartupWMClass=(.*)/m.exec(entry)?.[1] ?? '';
  return [basename(file, '.desktop'), basename(command), windowClass].filter(Boolean);
}
