import type { Services } from '../api/services.js';
import { requireDevice } from '../platform/require.js';
import type { Backend, WindowId, WindowInfo } from '../platform/types.js';
import { windowNotFound } from '../protocol/errors.js';
import type { WindowEntry } from '../protocol/operations/windows.js';
import { ignore, poll } from '../util/async.js';
import type { Rect } from '../util/geometry.js';

export type Desk = Pick<Services, 'backend' | 'host'>;

/** `status` is for the routes where the original answers a dead handle with 409. */
export async function requireWindow(backend: Backend, hwnd: WindowId, status?: number): Promise<WindowInfo> {
  const window = await requireDevice(backend, 'windows').get(hwnd);
  if (window) return window;
  throw windowNotFound(hwnd).with({ status });
}

export async function processNameOf({ host }: Pick<Desk, 'host'>, pid: number): Promise<string> {
  return (pid > 0 ? (await host.process(pid).catch(ignore))?.name : undefined) ?? '?';
}

export function edgesOf({ x, y, width, height }: Rect): number[] {
  return [x, y, x + width, y + height];
}

export async function describeWindows(desk: Desk, windows: WindowInfo[]): Promise<WindowEntry[]> {
  const pids = [...new Set(windows.map(({ pid }) => pid))];
  const [focused, ...names] = await Promise.all([
    requireDevice(desk.backend, 'windows').focused(),
    ...pids.map((pid) => processNameOf(desk, pid)),
  ]);
  return windows.map(({ id, title, pid, rect, desktop, minimized }) => ({
    hwnd: id,
    title,
    process: names[pids.indexOf(pid)] ?? '?',
    pid,
    // Windows leaves a minimised window in the foreground until another takes over, though it has no keyboard focus.
    focused: id === focused && !minimized,
    rect: rect && edgesOf(rect),
    desktop,
    minimized,
  }));
}

/** Also folds the Turkish dotted and dotless i, and accents typed as one character or two. */
export function caseless(text: string): string {
  return text.normalize('NFC').replace(/[İı]/g, 'i').toLowerCase();
}

export function titleHas({ title }: Pick<WindowInfo, 'title'>, part: string): boolean {
  return caseless(title).includes(caseless(part));
}

/** The first window whose title holds `title`, or undefined once the time is up. */
export function awaitWindow(
  backend: Backend,
  title: string,
  seconds: number,
  signal: AbortSignal,
  except?: ReadonlySet<WindowId>,
): Promise<WindowInfo | undefined> {
  const windows = requireDevice(backend, 'windows');
  const find = async (): Promise<WindowInfo | undefined> =>
    (await windows.list()).find((each) => titleHas(each, title) && !except?.has(each.id));
  return poll(find, { timeoutMs: seconds * 1000, intervalMs: 50, signal });
}
