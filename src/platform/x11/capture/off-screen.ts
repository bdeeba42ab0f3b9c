/**
 * X keeps no pixels for what is covered. Composite gives a window memory of its own, but that starts as a copy of the
 * screen, with the windows above in it. So it is trusted only once all of it has been drawn again.
 */
import { ignore, poll, sleep } from '../../../util/async.js';
import type { Rect } from '../../../util/geometry.js';
import { catchUp } from '../windows/catch-up.js';
import { awaitManager } from '../windows/manager.js';
import { type FrameAndClient, rectOf } from '../windows/tree.js';
import { watchRoot } from '../windows/watch.js';
import { u16, u32 } from '../wire/bytes.js';
import type { XConnection } from '../wire/connection.js';
import { unlessRefused } from '../wire/errors.js';
import { COMPOSITE, DAMAGE, XFIXES } from '../wire/extensions.js';
import { captureFailed } from './image.js';
import { Damage, isEmptyRegion, Region } from './regions.js';

const Composite = { Redirect: 1, Unredirect: 3, NamePixmap: 6, AUTOMATIC: 0 } as const;

const REPAINT_MS = 3000;
/** A program has finished drawing when it has drawn nothing for this long, unless it animates. */
const QUIET_MS = 100;
const ANIMATED_MS = 600;
/** How long the memory is kept for the next picture, as of a stream. */
const KEEP_MS = 5000;

/** The id of a new pixmap with the frame's pixels, or undefined if it has no memory of its own. */
export async function namePixmap(x: XConnection, frame: number): Promise<number | undefined> {
  const composite = await COMPOSITE.find(x);
  const pixmap = x.newId();
  const named = await composite?.send(Composite.NamePixmap, u32(frame, pixmap)).then(() => pixmap, unlessRefused);
  if (named === undefined) x.freeId(pixmap);
  return named;
}

interface DrawingWatch {
  /** Whether all of the client area has been drawn, and whether nothing has since the last check. */
  check(): Promise<{ complete: boolean; quiet: boolean }>;
  stop(): Promise<void>;
}

/** Follows what is drawn in a frame from now on. What was visible already counts as drawn. */
async function watchDrawing(x: XConnection, { frame, client }: FrameAndClient): Promise<DrawingWatch> {
  const [damage, fixes] = await Promise.all([DAMAGE.require(x), XFIXES.require(x)]);
  const [inner, outer] = await Promise.all([rectOf(x, client), rectOf(x, frame)]);
  const ids = [x.newId(), x.newId(), x.newId()] as const;
  const [watch, missing, drawn] = ids;
  await Promise.all([
    damage.send(Damage.Create, u32(watch, frame, Damage.REPORT_NON_EMPTY)),
    fixes.send(Region.FromWindow, u32(missing, client, Region.CLIP)),
    fixes.send(Region.Translate, u32(missing), u16(inner.x - outer.x, inner.y - outer.y)),
    fixes.send(Region.Create, u32(drawn)),
  ]);
  return {
    async check() {
      const [, , complete, quiet] = await Promise.all([
        damage.send(Damage.Subtract, u32(watch, 0, drawn)),
        fixes.send(Region.Subtract, u32(missing, drawn, missing)),
        isEmptyRegion(fixes, missing),
        isEmptyRegion(fixes, drawn),
      ]);
      return { complete, quiet };
    },
    async stop() {
      const regions = [missing, drawn].map((region) => fixes.send(Region.Destroy, u32(region)));
      await Promise.allSettled([damage.send(Damage.Destroy, u32(watch)), ...regions]);
      for (const id of ids) x.freeId(id);
    },
  };
}

async function awaitRedraw(x: XConnection, client: number, drawing: DrawingWatch, signal: AbortSignal): Promise<void> {
  // The server fills in backgrounds by itself, so a frozen program would seem to have drawn a blank window.
  const [awake] = await Promise.all([catchUp(x, client, REPAINT_MS, signal), awaitManager(x, REPAINT_MS, signal)]);
  const animatedFrom = performance.now() + ANIMATED_MS;
  const finished = async (): Promise<boolean> => {
    await sleep(QUIET_MS, signal);
    const { complete, quiet } = await drawing.check();
    return complete && (quiet || performance.now() > animatedFrom);
  };
  await drawing.check();
  if (awake && (await poll(finished, { timeoutMs: REPAINT_MS, intervalMs: 0, signal }))) return;
  throw captureFailed(
    `Window ${client} is covered, and its program did not draw it when asked.`,
    'It may be busy or frozen. Retry, or focus the window first.',
  );
}

/** A frame that we gave memory of its own. */
export class Redirection {
  /** False once it has ended: by age, or as the server replaced the memory with another copy of the screen. */
  active = true;
  private readonly expiry = setTimeout(() => this.end(), KEEP_MS).unref();
  private readonly subscriptions: (() => void)[];

  private constructor(
    private readonly x: XConnection,
    private readonly frame: number,
    size: Rect,
  ) {
    this.subscriptions = [
      x.on('UnmapNotify', ({ wid }) => wid === frame && this.end()),
      x.on('ConfigureNotify', ({ wid1, width, height }) => {
        if (wid1 === frame && (width !== size.width || height !== size.height)) this.end();
      }),
    ];
  }

  /** Resolves once the program has drawn the whole window. */
  static async start(x: XConnection, toplevel: FrameAndClient, signal: AbortSignal): Promise<Redirection> {
    const [composite] = await Promise.all([COMPOSITE.require(x), watchRoot(x)]);
    // What counts as visible must not be covered before the copy is made.
    const { drawing, size } = await x.exclusively(async () => {
      const [drawing, size] = await Promise.all([watchDrawing(x, toplevel), rectOf(x, toplevel.frame)]);
      await composite.send(Composite.Redirect, u32(toplevel.frame, Composite.AUTOMATIC));
      return { drawing, size };
    });
    const redirection = new Redirection(x, toplevel.frame, size);
    try {
      await awaitRedraw(x, toplevel.client, drawing, signal);
      return redirection.keep();
    } catch (error) {
      redirection.end();
      throw error;
    } finally {
      await drawing.stop();
    }
  }

  keep(): this {
    this.expiry.refresh();
    return this;
  }

  private end(): void {
    if (!this.active) return;
    this.active = false;
    clearTimeout(this.expiry);
    for (const unsubscribe of this.subscriptions) unsubscribe();
    COMPOSITE.require(this.x)
      .then((composite) => composite.send(Composite.Unredirect, u32(this.frame, Composite.AUTOMATIC)))
      .catch(ignore);
  }
}
