import { boxOf, type Rect } from '../../../util/geometry.js';
import type { Surface, WindowInfo } from '../../types.js';
import type { XConnection } from '../wire/connection.js';
import { getFlags, getNumbers, getText } from '../wire/properties.js';
import { watchInstances } from './instance.js';
import { keptSinceReply } from './kept.js';
import { hasManager } from './manager.js';
import { watchMoves } from './move-history.js';
import { pidOf } from './pid.js';
import { clickThroughOf } from './shape.js';
import {
  clientWithin,
  type FrameAndClient,
  frameAndClientOf,
  isViewable,
  mapExisting,
  rectOf,
  type VisibleFrame,
  visibleFrames,
} from './tree.js';
import { watchWindow } from './watch.js';

const ICONIC = 3;
const ALL_DESKTOPS = 0xffffffff;
const STATES = [
  '_NET_WM_STATE_HIDDEN',
  '_NET_WM_STATE_MAXIMIZED_VERT',
  '_NET_WM_STATE_MAXIMIZED_HORZ',
  '_NET_WM_STATE_ABOVE',
] as const;

export async function titleOf(x: XConnection, window: number): Promise<string> {
  const [modern, old] = await Promise.all([getText(x, window, '_NET_WM_NAME'), getText(x, window, 'WM_NAME')]);
  return (modern || old).replace(/\0+$/, '');
}

export async function classOf(x: XConnection, window: number): Promise<string> {
  const [instance = '', className] = (await getText(x, window, 'WM_CLASS')).split('\0');
  return className || instance;
}

export async function ownerOf(x: XConnection, window: number): Promise<number | null> {
  const [owner] = await getNumbers(x, window, 'WM_TRANSIENT_FOR');
  return owner && owner !== x.root ? owner : null;
}

/** A client with its decorations. Some frames are larger than they look, so the size that the manager reports is preferred. */
export async function outerRectOf(x: XConnection, { client, frame }: FrameAndClient): Promise<Rect> {
  const [inner, extents] = await Promise.all([rectOf(x, client), getNumbers(x, client, '_NET_FRAME_EXTENTS')]);
  if (client === frame) return inner;
  if (extents.length !== 4) return rectOf(x, frame);
  const [left = 0, right = 0, top = 0, bottom = 0] = extents;
  return {
    x: inner.x - left,
    y: inner.y - top,
    width: inner.width + left + right,
    height: inner.height + top + bottom,
  };
}

export async function describeWindow(x: XConnection, id: number): Promise<WindowInfo> {
  const instances = await watchInstances(x);
  const toplevel = await frameAndClientOf(x, id);
  const top = toplevel.client;
  const [title, className, owner, pid, client, rect, states, types, [state], [desktop], managed] = await Promise.all([
    titleOf(x, id),
    classOf(x, id),
    ownerOf(x, id),
    pidOf(x, id),
    rectOf(x, id),
    id === top ? outerRectOf(x, toplevel) : rectOf(x, id),
    getFlags(x, top, '_NET_WM_STATE', STATES),
    getFlags(x, top, '_NET_WM_WINDOW_TYPE', ['_NET_WM_WINDOW_TYPE_SPLASH', '_NET_WM_WINDOW_TYPE_DIALOG']),
    getNumbers(x, top, 'WM_STATE'),
    getNumbers(x, top, '_NET_WM_DESKTOP'),
    hasManager(x),
  ]);
  return {
    id,
    instance: instances.of(id, pid),
    root: top,
    owner,
    title,
    className,
    pid,
    rect,
    client,
    // Some managers call a window on another desktop iconic too.
    minimized: managed ? states.has('_NET_WM_STATE_HIDDEN') : state === ICONIC,
    maximized: states.has('_NET_WM_STATE_MAXIMIZED_VERT') && states.has('_NET_WM_STATE_MAXIMIZED_HORZ'),
    topmost: states.has('_NET_WM_STATE_ABOVE'),
    isSplash: types.has('_NET_WM_WINDOW_TYPE_SPLASH'),
    isDialog: types.has('_NET_WM_WINDOW_TYPE_DIALOG'),
    desktop: !managed || desktop === undefined || desktop === ALL_DESKTOPS ? null : desktop + 1,
  };
}

/** A program that closes a window may only hide it. Such a window is withdrawn: as good as gone. */
export async function isWithdrawn(x: XConnection, client: number): Promise<boolean> {
  watchWindow(x, client);
  const [viewable, [state = 0]] = await Promise.all([isViewable(x, client), getNumbers(x, client, 'WM_STATE')]);
  return !viewable && state === 0;
}

/** Programs' top-level windows, the topmost first. */
export async function listClients(x: XConnection): Promise<number[]> {
  const [managed, stacking] = await Promise.all([hasManager(x), getNumbers(x, x.root, '_NET_CLIENT_LIST_STACKING')]);
  if (managed && stacking.length > 0) {
    // A busy manager's list runs ahead of a window that is opening, and behind one that has closed.
    return mapExisting(stacking.toReversed(), async (client) => ((await isWithdrawn(x, client)) ? undefined : client));
  }
  const { children } = await x.call('QueryTree', x.root);
  return mapExisting(children.toReversed(), async (frame) => {
    const client = (await clientWithin(x, frame)) ?? frame;
    const [{ overrideRedirect }, withdrawn] = await Promise.all([
      x.call('GetWindowAttributes', client),
      isWithdrawn(x, client),
    ]);
    return overrideRedirect || withdrawn ? undefined : client;
  });
}

async function describeSurface(x: XConnection, { frame, rect, unmanaged }: VisibleFrame): Promise<Surface> {
  const client = await clientWithin(x, frame);
  const id = client ?? frame;
  const popup = unmanaged && client === undefined;
  const types = popup ? getFlags(x, id, '_NET_WM_WINDOW_TYPE', ['_NET_WM_WINDOW_TYPE_TOOLTIP']) : undefined;
  const [pid, owner, tooltip] = await Promise.all([pidOf(x, id), ownerOf(x, id), types]);
  return { id, rect, pid, owner, popup, ...(tooltip?.size && { isTooltip: true }) };
}

/** Toolkits and managers park helper windows off the screen, where nothing is drawn. */
export const isOnScreen = ({ rect }: VisibleFrame): boolean => rect.x + rect.width > 0 && rect.y + rect.height > 0;

export async function listSurfaces(x: XConnection): Promise<Surface[]> {
  const moves = await watchMoves(x);
  return mapExisting((await visibleFrames(x)).filter(isOnScreen), async (layer) => {
    const { frame, rect } = layer;
    const described = keptSinceReply(x, `surface ${frame} ${boxOf(rect)}`, () => describeSurface(x, layer));
    // No event that we hear tells of a new shape.
    const [surface, clickThrough] = await Promise.all([described, clickThroughOf(x, layer)]);
    return { ...surface, clickThrough, left: moves.placesLeft(frame, rect) };
  });
}

export async function listDescendants(x: XConnection, window: number): Promise<number[]> {
  const { children } = await x.call('QueryTree', window);
  return (await mapExisting(children, async (child) => [child, ...(await listDescendants(x, child))])).flat();
}

export async function hasModalDialog(x: XConnection, client: number): Promise<boolean> {
  const dialogs = await mapExisting(await listClients(x), async (id) => {
    const owner = await ownerOf(x, id);
    const states = owner === client ? await getFlags(x, id, '_NET_WM_STATE', ['_NET_WM_STATE_MODAL']) : undefined;
    return states?.size ? id : undefined;
  });
  return dialogs.length > 0;
}
