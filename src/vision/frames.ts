import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Backend, WindowId } from '../platform/types.js';
import { invalidArgument, ScreenControlError } from '../protocol/errors.js';
import { quote } from '../protocol/operation.js';
import { contains, type Point, type Rect, type Size } from '../util/geometry.js';

/** The frame whose pixels are the desktop's own. */
export const SCREEN_FRAME = 'screen';
const MOST_FRAMES = 2000;

/** The geometry of a picture that was given to a caller. */
export interface Frame extends Size {
  /** The part of the desktop that it shows. */
  rect: Rect;
  /** Set for a picture of one window, which is outdated once that moves. */
  hwnd?: WindowId | undefined;
}

export interface TakenOn {
  /** The monitors, if they were listed to take the picture. */
  screens?: Rect[] | undefined;
}

/** A picture's pixel maps to the desktop pixel under its centre, and back. */
export function frameToDesktop({ rect, width, height }: Frame, { x, y }: Point): Point {
  return {
    x: rect.x + Math.floor(((x + 0.5) * rect.width) / width),
    y: rect.y + Math.floor(((y + 0.5) * rect.height) / height),
  };
}

export function desktopToFrame({ rect, width, height }: Frame, { x, y }: Point): Point {
  return {
    x: Math.floor(((x - rect.x + 0.5) * width) / rect.width),
    y: Math.floor(((y - rect.y + 0.5) * height) / rect.height),
  };
}

/** Remembers what pictures showed, so that a point read from one is converted here and not by a model. */
export class Frames {
  private readonly known = new LRUCache<string, { frame: Frame; geometry: string }>({ max: MOST_FRAMES });

  constructor(private readonly backend: Pick<Backend, 'screen' | 'windows'>) {}

  /** The id comes from the geometry, so one that a caller kept over a restart cannot mean something else. */
  async register({ rect, width, height, hwnd, screens }: Frame & TakenOn): Promise<string> {
    const frame = { rect, width, height, hwnd };
    const geometry = await this.geometryOf(frame, screens);
    const id = `f${createHash('sha256')
      .update(JSON.stringify([frame, geometry]))
      .digest('hex')
      .slice(0, 8)}`;
    this.known.set(id, { frame, geometry });
    return id;
  }

  async toDesktop(id: string, point: Point): Promise<Point> {
    if (id === SCREEN_FRAME) return point;
    const entry = this.known.get(id);
    if (!entry || entry.geometry !== (await this.geometryOf(entry.frame))) {
      const why = entry ? 'is outdated: what it shows has moved or changed size' : 'is not known';
      throw new ScreenControlError('STALE_TARGET', `Frame ${quote(id)} ${why}. Nothing was sent.`, {
        remediation: 'Take a new picture and use its frame id.',
      });
    }
    const { width, height } = entry.frame;
    if (!contains({ x: 0, y: 0, width, height }, point)) {
      throw invalidArgument('x, y', `${point.x},${point.y} is outside that ${width}x${height} picture`);
    }
    return frameToDesktop(entry.frame, point);
  }

  /** The window that a picture is of, if it is of one. */
  windowOf(id: string): WindowId | undefined {
    return this.known.get(id)?.frame.hwnd;
  }

  private async geometryOf({ hwnd }: Frame, known?: Rect[]): Promise<string> {
    const screens = known ?? (await this.backend.screen.monitors()).map(({ rect }) => rect);
    const window = hwnd === undefined ? undefined : await this.backend.windows?.get(hwnd);
    return JSON.stringify([screens, window?.instance, window?.rect, window?.minimized]);
  }
}
