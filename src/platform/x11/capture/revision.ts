/** Tells whether anything was drawn on the screen, and where, which is far cheaper than looking. */
import { Mutex } from '../../../util/async.js';
import { type Rect, union } from '../../../util/geometry.js';
import { u32 } from '../wire/bytes.js';
import { perConnection, type XConnection } from '../wire/connection.js';
import { unlessRefused } from '../wire/errors.js';
import { DAMAGE, XFIXES } from '../wire/extensions.js';
import { boundsOf, Damage, Region } from './regions.js';

/** Through these, programs draw with the graphics card, and the server does not reliably learn when. */
const DIRECT_RENDERING = ['DRI2', 'DRI3', 'NV-GLX', 'XFree86-DRI', 'XWAYLAND'];
const MOST_REMEMBERED = 32;

/** Shared by all connections, so that no revision of a server that has died is given again. */
let latest = 0;
/** What was drawn in each of the last revisions, the newest last. */
let lastDrawn: Rect[] = [];

/** With no `drawn`, anything may have been. */
function advance(drawn?: Rect): void {
  latest++;
  lastDrawn = drawn ? [...lastDrawn, drawn].slice(-MOST_REMEMBERED) : [];
}

/** See `Screen.drawnSince`. */
export function drawnSince(revision: number): Rect | undefined {
  const count = latest - revision;
  return count > 0 && count <= lastDrawn.length ? union(lastDrawn.slice(-count)) : undefined;
}

async function drawsEverythingItself(x: XConnection): Promise<boolean> {
  const replies = await Promise.all(DIRECT_RENDERING.map((name) => x.call('QueryExtension', name)));
  return replies.every(({ present }) => !present);
}

/** Gives a function that tells where anything was drawn since it last ran. */
async function watchScreen(x: XConnection): Promise<(() => Promise<Rect | undefined>) | undefined> {
  const [damage, fixes, isTrusted] = await Promise.all([DAMAGE.find(x), XFIXES.find(x), drawsEverythingItself(x)]);
  if (!damage || !fixes || !isTrusted) return undefined;
  const [watch, drawn] = [x.newId(), x.newId()];
  await Promise.all([
    damage.send(Damage.Create, u32(watch, x.root, Damage.REPORT_NON_EMPTY)),
    fixes.send(Region.Create, u32(drawn)),
  ]);
  advance();
  return async () => {
    const [, bounds] = await Promise.all([damage.send(Damage.Subtract, u32(watch, 0, drawn)), boundsOf(fixes, drawn)]);
    return bounds;
  };
}

const watcher = perConnection(async (x) => ({
  takeDrawn: await watchScreen(x).catch(unlessRefused),
  turns: new Mutex(),
}));

/** See `Screen.revision`. It asks the server and does not rely on events, which may still be on their way. */
export async function screenRevision(x: XConnection): Promise<number | undefined> {
  const { takeDrawn, turns } = await watcher(x);
  // In turn, or a second caller could answer "nothing" before the first had counted what it took.
  return (
    takeDrawn &&
    turns.run(async () => {
      await takeDrawn().then(
        (drawn) => drawn && advance(drawn),
        () => advance(),
      );
      return latest;
    })
  );
}
