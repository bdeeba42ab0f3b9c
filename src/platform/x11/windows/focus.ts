import type { Display } from '../display.js';
import type { XConnection } from '../wire/connection.js';
import { unlessGone } from '../wire/errors.js';
import { getFlags, getNumbers, hiddenWindow } from '../wire/properties.js';
import { listSurfaces } from './describe.js';
import { keptSinceReply } from './kept.js';
import { clicksDelivered } from './manager.js';
import { clientWithin, frameAndClientOf, mapExisting } from './tree.js';

const NONE = 0;
const POINTER_ROOT = 1;
const ASYNCHRONOUS = 1;
const ALREADY_GRABBED = 1;
const NEVER_FOCUSED = ['_NET_WM_WINDOW_TYPE_TOOLTIP', '_NET_WM_WINDOW_TYPE_NOTIFICATION'];

/** Not `_NET_ACTIVE_WINDOW`: that is the manager's belief, which lags and which a second seat misleads. */
async function inputFocus(x: XConnection): Promise<number | null> {
  const { focus } = await x.call('GetInputFocus');
  const followsPointer = focus === POINTER_ROOT || focus === x.root;
  const window = followsPointer ? (await x.call('QueryPointer', x.root)).child : focus;
  return window === NONE ? null : keptSinceReply(x, `focus ${window}`, () => focusedAround(x, window));
}

async function focusedAround(x: XConnection, window: number): Promise<number | null> {
  const { client, frame } = await frameAndClientOf(x, window);
  if (client !== frame) return client;
  const framed = await clientWithin(x, frame);
  if (framed) return framed;
  // With nothing to focus, a manager focuses a hidden window of its own.
  const [check] = await getNumbers(x, x.root, '_NET_SUPPORTING_WM_CHECK');
  return check && x.sameClient(check, frame) ? null : frame;
}

/** A grab for a hidden window always fails, and so disturbs no one, but its refusal tells of another's grab. */
export async function keyboardIsGrabbed(x: XConnection): Promise<boolean> {
  const status = await x.call('GrabKeyboard', await hiddenWindow(x), 0, 0, ASYNCHRONOUS, ASYNCHRONOUS);
  return status === ALREADY_GRABBED;
}

/** A launcher, a lock screen or a menu of another program takes the keys by a grab, and leaves the focus alone. */
async function foreignPopup(x: XConnection, focus: number | null): Promise<number | undefined> {
  const surfaces = (await listSurfaces(x)).filter(({ popup }) => popup);
  const popups = await mapExisting(surfaces, async ({ id }) => {
    const passive = await getFlags(x, id, '_NET_WM_WINDOW_TYPE', NEVER_FOCUSED);
    return passive.size > 0 ? undefined : id;
  });
  return focus !== null && popups.some((popup) => x.sameClient(popup, focus)) ? undefined : popups[0];
}

async function readFocus(x: XConnection): Promise<{ window: number | null; grabbed: boolean }> {
  await clicksDelivered(x);
  const [focus = null, grabbed] = await Promise.all([inputFocus(x).catch(unlessGone), keyboardIsGrabbed(x)]);
  return { window: (grabbed ? await foreignPopup(x, focus) : undefined) ?? focus, grabbed };
}

/** The top-level window that gets the keys, as far as X knows. */
export async function focusedWindow(x: XConnection): Promise<number | null> {
  return (await readFocus(x)).window;
}

/** GNOME's overview takes the keys with no window of its own, and leaves the focus where it was. */
export async function keyRecipient(display: Display): Promise<number | null> {
  const { window, grabbed } = await readFocus(await display.connect());
  return grabbed && (await display.shell.showsOverview()) ? null : window;
}
