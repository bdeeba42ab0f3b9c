/** Requests about a program's top-level window: to the window manager, or straight to the server without one. */
import { ScreenControlError } from '../../../protocol/errors.js';
import type { Rect } from '../../../util/geometry.js';
import type { WindowChange } from '../../types.js';
import type { XConnection } from '../wire/connection.js';
import { getFlags, getNumbers, serverTime, tellManager, tellProgram } from '../wire/properties.js';
import { describeWindow, outerRectOf } from './describe.js';
import { awaitManager, hasManager, managerSupports, requireHint } from './manager.js';
import { frameAndClientOf, isViewable, rectOf } from './tree.js';

/** Managers obey a pager, where they would suspect a program of stealing the focus. */
const FROM_PAGER = 2;
const MANAGER_MS = 5000;
const ICONIC = 3;
const STACK_ABOVE = 0;
const REVERT_TO_POINTER_ROOT = 1;
const NORTH_WEST = 1;
const ALL_FOUR_SIDES = 0xf00;
const MAXIMIZED = ['_NET_WM_STATE_MAXIMIZED_VERT', '_NET_WM_STATE_MAXIMIZED_HORZ'];

async function setStates(x: XConnection, window: number, states: string[], on: boolean): Promise<void> {
  const [first = 0, second = 0] = await Promise.all(states.map((state) => x.atom(state)));
  await tellManager(x, window, '_NET_WM_STATE', [Number(on), first, second, FROM_PAGER]);
}

export async function focusWindow(x: XConnection, window: number, signal?: AbortSignal): Promise<void> {
  if (!(await managerSupports(x, '_NET_ACTIVE_WINDOW'))) {
    await Promise.all([x.call('MapWindow', window), x.call('ConfigureWindow', window, { stackMode: STACK_ABOVE })]);
    await awaitManager(x, MANAGER_MS, signal);
    if (await isViewable(x, window)) await x.call('SetInputFocus', window, REVERT_TO_POINTER_ROOT);
    return;
  }
  const [{ desktop }, [current], time] = await Promise.all([
    describeWindow(x, window),
    getNumbers(x, x.root, '_NET_CURRENT_DESKTOP'),
    serverTime(x),
  ]);
  // Left to themselves, some managers fetch the window to this desktop.
  if (desktop !== null && desktop - 1 !== current)
    await tellManager(x, x.root, '_NET_CURRENT_DESKTOP', [desktop - 1, time]);
  await tellManager(x, window, '_NET_ACTIVE_WINDOW', [FROM_PAGER, time]);
  await awaitManager(x, MANAGER_MS, signal);
}

/** Not through the manager, which disconnects a program that cannot be asked, and so loses its work. */
export async function closeWindow(x: XConnection, window: number): Promise<void> {
  const protocols = await getFlags(x, window, 'WM_PROTOCOLS', ['WM_DELETE_WINDOW']);
  if (protocols.size === 0) {
    throw new ScreenControlError('OPERATION_FAILED', `Window ${window} does not take requests to close.`, {
      remediation: 'Quit the program through its own keys or menu, or kill its process.',
    });
  }
  await tellProgram(x, window, 'WM_DELETE_WINDOW', await serverTime(x));
}

export async function changeWindow(x: XConnection, window: number, change: WindowChange): Promise<void> {
  const { minimized } = await describeWindow(x, window);
  switch (change) {
    case 'minimize':
      await requireHint(x, '_NET_WM_STATE_HIDDEN', 'minimise windows');
      return tellManager(x, window, 'WM_CHANGE_STATE', [ICONIC]);
    case 'maximize':
      await requireHint(x, '_NET_WM_STATE_MAXIMIZED_VERT', 'maximise windows');
      if (minimized) await focusWindow(x, window);
      return setStates(x, window, MAXIMIZED, true);
    case 'restore':
      return minimized ? focusWindow(x, window) : setStates(x, window, MAXIMIZED, false);
    case 'topmost':
    case 'untopmost':
      await requireHint(x, '_NET_WM_STATE_ABOVE', 'keep windows on top');
      return setStates(x, window, ['_NET_WM_STATE_ABOVE'], change === 'topmost');
  }
}

export async function moveWindow(x: XConnection, window: number, rect: Rect): Promise<void> {
  if (await hasManager(x)) {
    // A maximised window stays put, and has a thinner frame.
    await setStates(x, window, MAXIMIZED, false);
    await awaitManager(x, MANAGER_MS);
  }
  const [inner, outer] = await Promise.all([
    rectOf(x, window),
    frameAndClientOf(x, window).then((at) => outerRectOf(x, at)),
  ]);
  const width = Math.max(1, rect.width - (outer.width - inner.width));
  const height = Math.max(1, rect.height - (outer.height - inner.height));
  if (await managerSupports(x, '_NET_MOVERESIZE_WINDOW')) {
    const flags = NORTH_WEST | ALL_FOUR_SIDES | (FROM_PAGER << 12);
    return tellManager(x, window, '_NET_MOVERESIZE_WINDOW', [flags, rect.x, rect.y, width, height]);
  }
  const { borderWidth } = await x.call('GetGeometry', window);
  await x.call('ConfigureWindow', window, { x: rect.x - borderWidth, y: rect.y - borderWidth, width, height });
}
