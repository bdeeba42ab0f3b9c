/** What shows, with its titles. Reading all that takes many round trips, so each part is kept until an event outdates it. */
import type { Outline } from '../../types.js';
import { perConnection, type XConnection } from '../wire/connection.js';
import { hiddenWindow } from '../wire/properties.js';
import { classOf, isOnScreen, listDescendants, ownerOf, titleOf } from './describe.js';
import { watchMoves } from './move-history.js';
import { pidOf } from './pid.js';
import { clientWithin, mapExisting, type VisibleFrame, visibleFrames } from './tree.js';
import { watchRoot, watchWindow } from './watch.js';

const PROPERTIES = ['WM_STATE', '_NET_WM_NAME', 'WM_NAME', 'WM_CLASS', 'WM_TRANSIENT_FOR'];

/** A reading that is made once, until it is forgotten or fails. */
class Kept<T> {
  private reading: Promise<T> | undefined;

  constructor(private readonly read: () => Promise<T>) {}

  get(): Promise<T> {
    this.reading ??= this.read().catch((error) => {
      this.forget();
      throw error;
    });
    return this.reading;
  }

  forget(): void {
    this.reading = undefined;
  }
}

/** What one frame holds. */
interface Content {
  /** The windows in it that report changes to their properties. */
  watched: number[];
  facts: Kept<Omit<Outline, 'rect'>>;
}

class Outlines {
  private readonly whole = new Kept(() => this.read());
  private readonly contents = new Map<number, Content>();

  constructor(
    private readonly x: XConnection,
    ownWindow: number,
    atoms: number[],
  ) {
    for (const name of ['MapNotify', 'UnmapNotify', 'DestroyNotify'] as const)
      x.on(name, ({ wid }) => this.forgetLayout(wid));
    x.on('ReparentNotify', ({ parent }) => this.forgetLayout(parent));
    x.on('CirculateNotify', () => this.forgetLayout());
    // Our own is resized after every click, to learn when the manager has passed that on.
    x.on('ConfigureNotify', ({ wid1 }) => wid1 !== ownWindow && this.forgetLayout());
    x.on('PropertyNotify', ({ wid, atom }) => atoms.includes(atom) && this.forgetFacts(wid));
  }

  /** Events and replies share one stream, so after a reply no event of an earlier change is still on its way. */
  async current(): Promise<Outline[]> {
    await this.x.sync();
    return this.whole.get();
  }

  private forgetLayout(changedFrame?: number): void {
    if (changedFrame !== undefined) this.contents.delete(changedFrame);
    this.whole.forget();
  }

  private forgetFacts(window: number): void {
    for (const { watched, facts } of this.contents.values()) if (watched.includes(window)) facts.forget();
    this.whole.forget();
  }

  private async read(): Promise<Outline[]> {
    const moves = await watchMoves(this.x);
    return mapExisting((await visibleFrames(this.x)).filter(isOnScreen), async (layer) => {
      const { frame, rect } = layer;
      return { ...(await this.contentOf(layer).facts.get()), rect, left: moves.placesLeft(frame, rect) };
    });
  }

  private contentOf(layer: VisibleFrame): Content {
    const content: Content = this.contents.get(layer.frame) ?? {
      watched: [],
      facts: new Kept(() => this.readFacts(layer, content)),
    };
    this.contents.set(layer.frame, content);
    return content;
  }

  private async readFacts({ frame, unmanaged }: VisibleFrame, content: Content): Promise<Omit<Outline, 'rect'>> {
    const { x } = this;
    const early = await clientWithin(x, frame);
    // A manager may show a frame before it marks the client, so until then any window inside could be the one.
    content.watched = early ? [early] : [frame, ...(await listDescendants(x, frame))];
    for (const window of content.watched) watchWindow(x, window);
    const client = early ?? (await clientWithin(x, frame));
    const id = client ?? frame;
    const [pid, owner, title, className] = await Promise.all([
      pidOf(x, id),
      ownerOf(x, id),
      titleOf(x, id),
      classOf(x, id),
    ]);
    return { id, pid, owner, title, className, popup: unmanaged && client === undefined };
  }
}

const outlinesOf = perConnection(async (x) => {
  const atoms = Promise.all(PROPERTIES.map((name) => x.atom(name)));
  const [ownWindow, properties] = await Promise.all([hiddenWindow(x), atoms, watchRoot(x)]);
  return new Outlines(x, ownWindow, properties);
});

export async function listOutlines(x: XConnection): Promise<Outline[]> {
  return (await outlinesOf(x)).current();
}
