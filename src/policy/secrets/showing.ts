/** Where a typed secret may be drawn, as far as the last reading of each window tells. */
import { EventEmitter } from 'node:events';
import type { AccessibleNode, Role } from '../../platform/accessibility.js';
import type { WindowId, WindowInfo } from '../../platform/types.js';
import { intersect, type Rect } from '../../util/geometry.js';
import type { Cover } from '../../vision/covers.js';
import { isWindowOfPlace, type Place, windowOfPlace } from './typed-file.js';

/** These are named after a title, and do not draw their name where they are. */
const TITLED: Role[] = ['window', 'dialog', 'document', 'group'];
/** Stands for a field that no tree tells of, of which only OCR can say whether it shows the secret. */
const UNTOLD = '';

interface Watch {
  window: Place['window'];
  /** By node, from the window's corner. A password field has no rect to cover, but a click could make it show its text. */
  nodes: Map<string, Rect | undefined>;
}

export function fromCorner(rect: Rect | null | undefined, { rect: corner }: WindowInfo): Rect | undefined {
  return rect && corner ? { ...rect, x: rect.x - corner.x, y: rect.y - corner.y } : undefined;
}

export interface Sources {
  /** With its true title. */
  window(id: WindowId): Promise<WindowInfo | undefined>;
  holdsSecret(text: string): boolean;
}

/** `found` is for a secret that has turned up in a window that was not watched, and so may be in earlier pictures. */
export class Showing extends EventEmitter<{ found: [] }> {
  /** A reading may still find the field empty, so none ends a watch meanwhile. */
  isTyping = false;
  private readonly watches = new Map<WindowId, Watch>();

  constructor(private readonly sources: Sources) {
    super();
  }

  expect({ window, node = UNTOLD, rect }: Place): void {
    const known = this.watches.get(window.id);
    const watch =
      known?.window.pid === window.pid && known.window.instance === window.instance
        ? known
        : { window, nodes: new Map() };
    watch.nodes.set(node, rect);
    this.watches.set(window.id, watch);
  }

  /** `holders` are those of `nodes` that have a secret. With `isWhole`, what is not among `nodes` has gone. */
  noteReading(window: WindowInfo, nodes: AccessibleNode[], holders: AccessibleNode[], isWhole: boolean): void {
    const watch = this.watches.get(window.id);
    if (watch && !this.isTyping) {
      const now = new Map(nodes.map((node) => [node.id, node]));
      for (const id of watch.nodes.keys()) {
        const node = now.get(id);
        if (node && hidesText(node)) continue;
        if (node || (isWhole && id !== UNTOLD)) watch.nodes.delete(id);
      }
    }
    for (const { id, role, rect, states } of holders) {
      const isDrawn = !TITLED.includes(role) && !states.includes('offscreen');
      this.expect({ window: windowOfPlace(window), node: id, rect: isDrawn ? fromCorner(rect, window) : undefined });
    }
    if (watch?.nodes.size === 0) this.watches.delete(window.id);
    if (!watch && holders.length > 0) this.emit('found');
  }

  /** For a reading that has OCR of all that the window's tree leaves out. */
  noteDrawn(window: WindowInfo, holdsSecret: boolean): void {
    const watch = this.watches.get(window.id);
    if (holdsSecret) {
      if (!watch?.nodes.has(UNTOLD)) this.expect({ window: windowOfPlace(window) });
      if (!watch) this.emit('found');
    } else if (watch && !this.isTyping) {
      watch.nodes.delete(UNTOLD);
      if (watch.nodes.size === 0) this.watches.delete(window.id);
    }
  }

  async isOnScreen(): Promise<boolean> {
    return (await this.shown()).length > 0;
  }

  /** What pictures must black out. */
  async covers(): Promise<Cover[]> {
    return (await this.shown()).flatMap(([{ id, title, rect: frame, client }, { nodes }]) => {
      if (!frame) return [];
      const own = [...nodes.values()].flatMap((each) =>
        each ? { ...each, x: each.x + frame.x, y: each.y + frame.y } : [],
      );
      const titleBar = client && this.sources.holdsSecret(title) ? [{ ...frame, height: client.y - frame.y }] : [];
      return [...own, ...titleBar]
        .flatMap((each) => intersect(each, frame) ?? [])
        .map((rect) => ({ window: id, rect }));
    });
  }

  private async shown(): Promise<[WindowInfo, Watch][]> {
    const shown: [WindowInfo, Watch][] = [];
    for (const [id, watch] of [...this.watches]) {
      // A window that has become private is masked anyway.
      const window = await this.sources.window(id).catch(() => null);
      if (window && isWindowOfPlace(watch.window, window)) shown.push([window, watch]);
      else if (window !== null && this.watches.get(id) === watch) this.watches.delete(id);
    }
    return shown.filter(([{ minimized }]) => !minimized);
  }
}

/** A password field, or one that does not tell what it holds. */
function hidesText({ role, value, states }: AccessibleNode): boolean {
  return states.includes('password') || (value === undefined && role === 'textbox');
}
