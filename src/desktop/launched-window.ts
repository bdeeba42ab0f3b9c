/** Tells the window of a program that was just launched from those that the person had open. */

import type { WindowInfo } from '../platform/types.js';
import type { DesktopContext } from './context.js';
import type { WindowsAndFocus } from './find-window.js';
import { pollWindows, titleHas, windowsAndFocus } from './find-window.js';
import type { Launched } from './launch.js';

export interface ExpectedWindow {
  before: WindowsAndFocus;
  /** A part of its title, if the caller knows one. */
  title: string | undefined;
  timeoutMs: number;
  /** Whether a window that was open counts if it comes to the front, or changes its title there. */
  acceptsReused: boolean;
}

/** A window that has opened since, or one that has got the expected title since. */
function findNew(
  { windows, focused }: WindowsAndFocus,
  { before, title }: ExpectedWindow,
  pid: number | null,
): WindowInfo | undefined {
  return windows.find((window) => {
    const old = before.windows.find(({ id }) => id === window.id);
    if (title !== undefined) return titleHas(window, title) && !(old && titleHas(old, title));
    return !old && (window.id === focused || window.pid === pid);
  });
}

function findReused({ windows, focused }: WindowsAndFocus, { before, title }: ExpectedWindow): WindowInfo | undefined {
  const window = windows.find(({ id }) => id === focused);
  if (!window || (title !== undefined && !titleHas(window, title))) return undefined;
  const old = before.windows.find(({ id }) => id === focused);
  return old?.title !== window.title || focused !== before.focused ? window : undefined;
}

/** Undefined if none came in time. If the program has failed by then, that is thrown. */
export async function awaitLaunchedWindow(
  context: DesktopContext,
  launched: Launched,
  expected: ExpectedWindow,
): Promise<WindowInfo | undefined> {
  const find = async (hasHandedOver: boolean): Promise<WindowInfo | undefined> => {
    const now = await windowsAndFocus(context);
    const fresh = findNew(now, expected, launched.pid);
    if (fresh || !hasHandedOver || !expected.acceptsReused) return fresh;
    const reused = findReused(now, expected);
    if (reused) launched.checkExit();
    return reused;
  };
  // A program that was already running shows the document in a window that it has, and the one that we started ends.
  const found = (await pollWindows(context, expected.timeoutMs, () => find(launched.hasEnded()))) ?? (await find(true));
  if (!found) launched.checkExit();
  return found;
}
