/** Windows as the REST API lists them. */

import { requireDevice } from '../platform/require.js';
import type { WindowInfo } from '../platform/types.js';
import type { WindowEntry } from '../protocol/operations/windows.js';
import { ignore } from '../util/async.js';
import type { Rect } from '../util/geometry.js';
import type { DesktopContext } from './context.js';

export async function processNameOf({ host }: DesktopContext, pid: number): Promise<string> {
  return (pid > 0 ? (await host.process(pid).catch(ignore))?.name : undefined) ?? '?';
}

export function edgesOf({ x, y, width, height }: Rect): number[] {
  return [x, y, x + width, y + height];
}

export async function describeWindows(context: DesktopContext, windows: WindowInfo[]): Promise<WindowEntry[]> {
  const pids = [...new Set(windows.map(({ pid }) => pid))];
  const [focused, ...names] = await Promise.all([
    requireDevice(context.backend, 'windows').focused(),
    ...pids.map((pid) => processNameOf(context, pid)),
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
