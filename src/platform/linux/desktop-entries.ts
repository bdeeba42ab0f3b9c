/** The files by which programs enter the desktop's menu. */
import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { ignore } from '../../util/async.js';
import { readIfExists } from '../../util/files.js';
import type { MenuEntry } from '../host.js';
import { findProgram } from '../posix/host.js';

/** A key of the main group, with its values in every language. The plain one is first. */
type Keys = (name: string) => string[];

const ESCAPES: Record<string, string> = { s: ' ', n: '\n', t: '\t', r: '\r', '\\': '\\' };
const FILES_CODE = /^%[fFuU]$/;

/** The user's own first. */
function entryFolders(env: NodeJS.ProcessEnv): string[] {
  const own = env.XDG_DATA_HOME || join(env.HOME || homedir(), '.local/share');
  const shared = (env.XDG_DATA_DIRS || '/usr/local/share:/usr/share').split(':');
  return [own, ...shared].filter(isAbsolute).map((folder) => join(folder, 'applications'));
}

function parseEntry(text: string): Keys {
  const group = text.split(/^\[/m).find((each) => each.startsWith('Desktop Entry]')) ?? '';
  const pairs = [...group.matchAll(/^([\w-]+)(\[.+?\])?[ \t]*=[ \t]*(.*?)\s*$/gm)];
  return (name) =>
    pairs
      .filter(([, key]) => key === name)
      .sort((a, b) => Number(!!a[2]) - Number(!!b[2]))
      .map(([, , , value = '']) => value.replace(/\\([sntr\\])/g, (_, letter: string) => ESCAPES[letter] ?? ''));
}

/** The words of its command, apart from any `env` with variables ahead of the program. */
function commandOf(keys: Keys): { words: string[]; variables: Record<string, string> } {
  const parts = keys('Exec')[0]?.match(/(?:"(?:\\.|[^"\\])*"|[^\s"])+/g) ?? [];
  const all = parts.map((part) => part.replace(/"((?:\\.|[^"\\])*)"/g, (_, inner) => inner.replace(/\\(.)/g, '$1')));
  const start = basename(all[0] ?? '') === 'env' ? all.findIndex((word, at) => at > 0 && !/^\w+=/.test(word)) : 0;
  const settings = all.slice(1, start).map((word) => word.split(/=(.*)/s, 2));
  return { words: all.slice(start), variables: Object.fromEntries(settings) };
}

/** Its desktop id, its command and its windows' class. */
function programNames(id: string, keys: Keys): string[] {
  const names = [basename(id, '.desktop'), basename(commandOf(keys).words[0] ?? ''), ...keys('StartupWMClass')];
  return names.filter(Boolean);
}

/** The same for the entry of this id. Only the id if there is none. */
export async function programNamesOf(id: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  const texts = await Promise.all(entryFolders(env).map((folder) => readIfExists(join(folder, id)).catch(ignore)));
  return programNames(id, parseEntry(texts.find(Boolean) ?? ''));
}

function isInMenu(keys: Keys, env: NodeJS.ProcessEnv): boolean {
  const desktops = env.XDG_CURRENT_DESKTOP?.split(':') ?? [];
  const namesThisDesktop = (key: string): boolean | undefined =>
    keys(key)[0]
      ?.split(';')
      .some((each) => desktops.includes(each));
  if (desktops.length > 0 && (namesThisDesktop('OnlyShowIn') === false || namesThisDesktop('NotShowIn'))) return false;
  // A program that needs a terminal would start unseen.
  return (
    keys('Type')[0] === 'Application' && !['Hidden', 'NoDisplay', 'Terminal'].some((key) => keys(key)[0] === 'true')
  );
}

async function toMenuEntry(id: string, keys: Keys, env: NodeJS.ProcessEnv): Promise<MenuEntry | undefined> {
  if (!isInMenu(keys, env)) return undefined;
  const { words, variables } = commandOf(keys);
  const [command = '', ...rest] = words;
  const path = await findProgram(basename(command), isAbsolute(command) ? { PATH: dirname(command) } : env);
  if (!path) return undefined;
  const at = rest.some((word) => FILES_CODE.test(word)) ? rest.findIndex((word) => FILES_CODE.test(word)) : rest.length;
  const expand = (list: string[]): string[] =>
    list
      .filter((word) => !/^%[^%c]$/.test(word))
      .map((word) =>
        word.replace(/%(.)/g, (_, code) => (code === '%' ? '%' : code === 'c' ? (keys('Name')[0] ?? '') : '')),
      );
  // Flatpak only carries the program that it is told to run.
  const carried = basename(command) === 'flatpak' && rest[0] === 'run' ? carriedProgram(id, rest) : undefined;
  return {
    names: keys('Name'),
    kinds: keys('GenericName'),
    program: carried ?? basename(command),
    isCarried: carried !== undefined,
    windowPrograms: programNames(id, keys),
    path,
    args: [expand(rest.slice(0, at)), expand(rest.slice(at))],
    variables,
  };
}

function carriedProgram(id: string, args: string[]): string {
  const command = args.find((word) => word.startsWith('--command='))?.slice('--command='.length);
  return basename(command ?? id, '.desktop');
}

/** An entry hides those of its id in later folders. */
export async function listMenu(env: NodeJS.ProcessEnv): Promise<MenuEntry[]> {
  const files = new Map<string, string>();
  for (const folder of entryFolders(env).reverse()) {
    const names = (await readdir(folder, { recursive: true }).catch(ignore)) ?? [];
    for (const name of names) if (name.endsWith('.desktop')) files.set(name.replaceAll('/', '-'), join(folder, name));
  }
  const read = async ([id, file]: [string, string]): Promise<MenuEntry | undefined> =>
    toMenuEntry(id, parseEntry((await readIfExists(file).catch(ignore)) ?? ''), env);
  return (await Promise.all([...files].map(read))).filter((entry) => entry !== undefined);
}
