/** Working in a window while the person is in another: what they would notice, and when to give way after all. */
import type { PersonCheck } from '../input/give-way.js';
import type { NodeAction } from '../platform/accessibility.js';
import type { BackgroundKind, WindowInfo } from '../platform/types.js';
import type { DesktopContext } from './context.js';
import { focusedId } from './find-window.js';
import { describeHolder } from './surfaces.js';

export const isKeys = (kind: BackgroundKind): boolean => ['text', 'key', 'chord'].includes(kind);

/** Whether the person is in another window of the same program, which would lose their keys while it had ours. */
export async function keysWouldDisturbPerson(context: DesktopContext, { root, pid }: WindowInfo): Promise<boolean> {
  if (!context.backend.background?.keysDisturbProgram || pid === 0) return false;
  const focused = await focusedId(context);
  return focused !== null && focused !== root && (await describeHolder(context, focused)).pid === pid;
}

/** In the window that the person has, background work is in their way like any other. */
export async function awaitStillIfFocused(context: DesktopContext, { root }: WindowInfo): Promise<void> {
  if ((await focusedId(context)) === root) await context.giveWay?.awaitStill();
}

/** Whether a reading may scroll the window: only in a request that may send input, and not under the person's hands. */
export async function mayScrollToRead(context: DesktopContext, { id, root }: WindowInfo): Promise<boolean> {
  const { giveWay, backend } = context;
  try {
    if (!giveWay || ((await giveWay.isPersonWorking()) && (await focusedId(context)) === root)) return false;
    await backend.checkInput?.(id);
    return true;
  } catch {
    return false;
  }
}

/** Waits if background input would mix with the person's own or cost them keys, and gives the check for while it runs. */
export async function giveWayBehind(
  context: DesktopContext,
  window: WindowInfo,
  kind: BackgroundKind,
): Promise<PersonCheck | undefined> {
  const { giveWay } = context;
  const isInTheirWay = async (): Promise<boolean> =>
    (await focusedId(context)) === window.root || keysWouldDisturbPerson(context, window);
  const mustWait = await isInTheirWay();
  if (mustWait) await giveWay?.awaitStill();
  // A background click can itself take the focus for a moment, which says nothing of where the person is.
  return mustWait || isKeys(kind) ? giveWay?.onlyWhile(isInTheirWay) : undefined;
}

/** Whether such input would reach the window, and leave the person's focus where it is. */
export async function takesUnnoticed(
  { backend: { background } }: DesktopContext,
  window: WindowInfo,
  kind: BackgroundKind,
): Promise<boolean> {
  if (!background || (background.clicksTakeFocus && (kind === 'click' || kind === 'drag'))) return false;
  return background.accepts(window.id, kind);
}

/** An action of the accessibility tree, under the rules of any other input. False if it is not offered. */
export async function performOnNode(
  { backend, signal, trace }: DesktopContext,
  window: WindowInfo,
  node: string,
  action: NodeAction,
): Promise<boolean> {
  await backend.checkInput?.(window.id);
  signal.throwIfAborted();
  if (trace) trace.window = window.id;
  const isDone = await backend.accessibility?.perform?.(window, node, action, signal);
  signal.throwIfAborted();
  return isDone ?? false;
}
