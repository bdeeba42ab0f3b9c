import { windowNotFound } from '../../../protocol/errors.js';
import type { WindowInfo, Windows } from '../../types.js';
import { captureWindow } from '../capture/window.js';
import type { Display } from '../display.js';
import type { XConnection } from '../wire/connection.js';
import { isWindowGone, unlessGone } from '../wire/errors.js';
import { catchUp } from './catch-up.js';
import {
  classOf,
  describeWindow,
  isWithdrawn,
  listClients,
  listDescendants,
  listSurfaces,
  titleOf,
} from './describe.js';
import { keyboardIsGrabbed, keyRecipient } from './focus.js';
import { kept, keptSinceReply } from './kept.js';
import { changeWindow, closeWindow, focusWindow, moveWindow } from './operations.js';
import { listOutlines } from './outlines.js';
import { isTk } from './toolkits.js';
import { frameAndClientOf, mapExisting, surfaceAt } from './tree.js';

const CATCH_UP_MS = 2000;
/** The top three bits of an id are always zero; a larger number would wrap onto another window. */
const LARGEST_ID = 0x1fffffff;

/** The top-level window around `id`, or undefined if that is not a window that a program has open. */
async function openClient(x: XConnection, id: number): Promise<number | undefined> {
  if (id <= 0 || id > LARGEST_ID || id === x.root) return undefined;
  const find = async (): Promise<number | undefined> => {
    const { client } = await frameAndClientOf(x, id);
    return (await isWithdrawn(x, client)) ? undefined : client;
  };
  return kept(x, `client ${id}`, () => find().catch(unlessGone));
}

function describe(x: XConnection, id: number): Promise<WindowInfo> {
  return keptSinceReply(x, `window ${id}`, () => describeWindow(x, id));
}

/** Runs `use` on the top-level window around `id`, which may vanish at any point. */
export async function withClient<T>(
  display: Display,
  id: number,
  use: (x: XConnection, client: number) => Promise<T>,
): Promise<T> {
  const x = await display.connect();
  const client = await openClient(x, id);
  if (client === undefined) throw windowNotFound(id);
  return use(x, client).catch((error) => Promise.reject(isWindowGone(error) ? windowNotFound(id) : error));
}

export function createWindows(display: Display): Windows {
  return {
    async list() {
      const x = await display.connect();
      const windows = await kept(x, 'list', async () => mapExisting(await listClients(x), (id) => describe(x, id)));
      return windows.filter(({ title }) => title !== '');
    },
    async get(id) {
      const x = await display.connect();
      return (await openClient(x, id)) === undefined ? undefined : describe(x, id).catch(unlessGone);
    },
    focused: () => keyRecipient(display),
    keysAreGrabbed: async () => keyboardIsGrabbed(await display.connect()),
    children: (parent) =>
      withClient(display, parent, async (x) =>
        mapExisting(await listDescendants(x, parent), async (id) => {
          const [className, title] = await Promise.all([classOf(x, id), titleOf(x, id)]);
          return { id, className, title };
        }),
      ),
    surfaces: async () => listSurfaces(await display.connect()),
    outlines: async () => listOutlines(await display.connect()),
    surfaceAt: async (point) => surfaceAt(await display.connect(), point),
    lacksSelectAll: (id) => withClient(display, id, isTk),
    focus: (id, signal) => withClient(display, id, (x, client) => focusWindow(x, client, signal)),
    close: (id) => withClient(display, id, closeWindow),
    change: (id, change) => withClient(display, id, (x, client) => changeWindow(x, client, change)),
    move: (id, rect) => withClient(display, id, (x, client) => moveWindow(x, client, rect)),
    capture: (id, area, use, signal) => withClient(display, id, (x) => captureWindow(x, id, area, use, signal)),
    async catchUp(id, signal) {
      const x = await display.connect();
      // The input that we wait for may well have closed the window.
      const client = await openClient(x, id);
      if (client !== undefined) await catchUp(x, client, CATCH_UP_MS, signal);
    },
  };
}
