/** Tells the window of a program that was just launched from those that the person had open. */

import type { WindowId, WindowInfo } from '../platform/types.js';
import type { DesktopContext } from './context.js';
import { focusedId, listWindows, pollWindows, titleHas } from './find-window.js';
import type { Launched } from './launch.js';

export interface WindowsAtLaunch {
  windows: WindowInfo[];
  focused: WindowId | null;
}

export async function windowsAndFocus(context: DesktopContext): Promise<WindowsAtLaunch> {
  const [windows, focused] = await Promise.all([listWindows(context), focusedId(context)]);
  return { windows, focused };
}

export interface ExpectedWindow {
  before: WindowsAtLaunch;
  /** A part of its title, if the caller knows one. */
  title: string | undefined;
  timeoutMs: number;
}

/** Undefined if none came in time. If the program has failed by then, that is thrown. */
export async function awaitLaunchedWindow(
  context: DesktopContext,
  launched: Launched,
  { before, title, timeoutMs }: ExpectedWindow,
): Promise<WindowInfo | undefined> {
  const find = async (mayBeReused: boolean): Promise<WindowInfo | undefined> => {
    const { windows, focused } = await windowsAndFocus(context);
    const fitting = windows.filter((window) => title === undefined || titleHas(window, title));
    const earlier = ({ id }: WindowInfo): WindowInfo | undefined => before.windows.find((old) => old.id === id);
    const isNew = (window: WindowInfo): boolean => {
      const old = earlier(window);
      if (title !== undefined) return !old || !titleHas(old, title);
      return !old && (window.id === focused || window.pid === launched.pid);
    };
    const isReused = (window: WindowInfo): boolean =>
      window.id === focused && (earlier(window)?.title !== window.title || focused !== before.focused);
    return fitting.find(isNew) ?? (mayBeReused ? fitting.find(isReused) : undefined);
  };
  // A program that was already running shows the document in a window that it has, and the one that we started ends.
  const found = await pollWindows(context, timeoutMs, () => find(launched.hasEnded()));
  if (found && !before.windows.some(({ id }) => id === found.id)) return found;
  launched.checkExit();
  return found ?? find(true);
}
