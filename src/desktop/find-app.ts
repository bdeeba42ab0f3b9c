/** From the `app` of a launch to the command that starts it, as far as the owner's rules allow. */
import { distance } from 'fastest-levenshtein';
import type { FoundProgram, MenuEntry } from '../platform/host.js';
import { checkAppName, checkAppTarget, checkConfinement, checkMenuEntry, isBareName } from '../policy/launch-rules.js';
import { invalidArgument, type ScreenControlError } from '../protocol/errors.js';
import type { ReplyOf } from '../protocol/index.js';
import { quote } from '../protocol/operation.js';
import { ignore } from '../util/async.js';
import { caseless } from '../util/caseless.js';
import type { DesktopContext } from './context.js';

const MOST_SUGGESTIONS = 5;

export interface Command extends FoundProgram {
  /** Names that the program of its window may have. */
  programs: string[];
  variables?: Record<string, string> | undefined;
}

const titleOf = ({ names, program }: MenuEntry): string => `${quote(names[0] ?? '')} (${program})`;

/** By its own name in any language, or else by its kind, such as "Text Editor" for Mousepad. */
function entryNamed(app: string, menu: MenuEntry[]): MenuEntry | undefined {
  const has = (names: string[]): boolean => names.some((name) => caseless(name) === caseless(app.trim()));
  const named = menu.filter(({ names }) => has(names));
  const matches = named.length > 0 ? named : menu.filter(({ kinds }) => has(kinds));
  const distinct = [...new Map(matches.map((each) => [JSON.stringify([each.path, each.args]), each])).values()];
  if (distinct.length <= 1) return distinct[0];
  throw invalidArgument('app', `${quote(app)} fits ${distinct.map(titleOf).join(' and ')}`, 'Name one of these.');
}

function notFound(app: string, menu: MenuEntry[]): ScreenControlError {
  const wanted = caseless(app);
  const isClose = (name: string): boolean => name.includes(wanted) || distance(name, wanted) <= wanted.length / 4;
  const close = menu.filter(({ names, kinds }) => [names[0] ?? '', kinds[0] ?? ''].map(caseless).some(isClose));
  const titles = close.slice(0, MOST_SUGGESTIONS).map(({ names }) => quote(names[0] ?? ''));
  const remediation = titles.length > 0 ? `The menu has ${titles.join(', ')}.` : undefined;
  return invalidArgument('app', `${quote(app)} was not found on PATH or in the system's menu`, remediation);
}

/** By name. Left out is what a launch would refuse, also for a name that fits two programs. */
export async function listPrograms({ host, env, policy }: DesktopContext): Promise<ReplyOf<'programs'>['programs']> {
  const menu = (await host.listMenu?.(env)) ?? [];
  const ifAllowed = async (name: string) => {
    const entry = entryNamed(name, menu) as MenuEntry;
    checkConfinement(entry.program, policy.current);
    await checkMenuEntry(entry, [], policy.current.launchAllow);
    return { name, kind: entry.kinds[0] };
  };
  const names = [...new Set(menu.flatMap((entry) => entry.names.slice(0, 1)))].sort((a, b) => a.localeCompare(b));
  const programs = await Promise.all(names.map((name) => ifAllowed(name).catch(ignore)));
  return programs.filter((program) => program !== undefined);
}

/** Throws if it is refused, and gives the error if it is only missing. */
export async function findApp(
  app: string,
  args: string[],
  { host, env, policy }: DesktopContext,
): Promise<Command | ScreenControlError> {
  const { launchAllow } = policy.current;
  const path = isBareName(app) ? await host.findProgram(app, env) : undefined;
  const menu = path ? [] : ((await host.listMenu?.(env)) ?? []);
  const entry = entryNamed(app, menu);
  checkConfinement(entry?.program ?? app, policy.current);
  if (entry) {
    await checkMenuEntry(entry, args, launchAllow);
    const [before, after] = entry.args;
    return { ...entry, args: [...before, ...args, ...after], programs: entry.windowPrograms };
  }
  checkAppName(app, args, launchAllow);
  if (!path) return notFound(app, launchAllow || policy.current.onlyWindows ? [] : menu);
  await checkAppTarget(path, args, launchAllow);
  return { path, args, programs: [app] };
}
