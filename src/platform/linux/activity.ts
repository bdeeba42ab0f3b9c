/** What the kernel tells of how busy a program is. */
import { readdir, readFile } from 'node:fs/promises';
import { ignore, poll } from '../../util/async.js';

export interface Activity {
  asleep: boolean;
  stopped: boolean;
  /** How often its main thread has gone to sleep. */
  sleepCount: number;
  threads: number;
}

const readProc = (pid: number | string, file: string) => readFile(`/proc/${pid}/${file}`, 'latin1').catch(ignore);

export async function activityOf(pid: number | string): Promise<Activity | undefined> {
  const status = await readProc(pid, 'status');
  const field = (name: string): string | undefined => status?.match(new RegExp(`^${name}:\\s*(\\w+)`, 'm'))?.[1];
  const sleepCount = field('voluntary_ctxt_switches');
  if (sleepCount === undefined) return undefined;
  return {
    asleep: /[SZ]/.test(field('State') ?? ''),
    stopped: field('State') === 'T',
    sleepCount: Number(sleepCount),
    threads: Number(field('Threads')),
  };
}

/** Each thread has children of its own, and Firefox starts none from its main one. */
async function childrenOf(pid: number | string): Promise<string[]> {
  const threads = (await readdir(`/proc/${pid}/task`).catch(ignore)) ?? [];
  const lists = await Promise.all(threads.map((thread) => readProc(pid, `task/${thread}/children`)));
  return lists.join(' ').match(/\d+/g) ?? [];
}

/** Chromium names a helper's job in an option, and Firefox in the last word. */
function jobOf(commandLine = ''): string | undefined {
  return (/--type=(\w+)/.exec(commandLine) ?? /-contentproc\b.*[\0 ](\w+)[\0 ]*$/s.exec(commandLine))?.[1];
}

/** The processes that run the pages of Firefox, Chromium or an Electron program. */
export async function renderersOf(pid: number | string): Promise<string[]> {
  const found = (await childrenOf(pid)).map(async (child) => {
    const job = jobOf(await readProc(child, 'cmdline'));
    if (job === 'renderer' || job === 'tab') return [child];
    return job === 'zygote' || job === 'forkserver' ? renderersOf(child) : [];
  });
  return (await Promise.all(found)).flat();
}

/**
 * A browser answers a ping once it has queued the keys for the page, which may be seconds behind. False if some page
 * is still busy after `timeoutMs`.
 */
export async function awaitPages(pid: number, timeoutMs: number, signal: AbortSignal): Promise<boolean> {
  return awaitIdle(await renderersOf(pid), timeoutMs, signal);
}

/** Waits for each of `renderers`, and gives those that fell idle in time. */
export async function thoseFallingIdle(renderers: string[], timeoutMs: number, signal: AbortSignal): Promise<string[]> {
  const idle = await Promise.all(renderers.map((renderer) => awaitIdle([renderer], timeoutMs, signal)));
  return renderers.filter((_, index) => idle[index]);
}

async function awaitIdle(renderers: string[], timeoutMs: number, signal: AbortSignal): Promise<boolean> {
  if (renderers.length === 0) return true;
  // Between two keys a renderer does sleep for a moment.
  let quietLooks = 0;
  const idle = async (): Promise<boolean> => {
    const activities = await Promise.all(renderers.map(activityOf));
    quietLooks = activities.every((activity) => activity?.asleep ?? true) ? quietLooks + 1 : 0;
    return quietLooks >= 3;
  };
  return (await poll(idle, { timeoutMs, intervalMs: 10, signal })) ?? false;
}
