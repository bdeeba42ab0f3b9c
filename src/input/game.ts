import type { Backend, WindowId } from '../platform/types.js';
import { ScreenControlError } from '../protocol/errors.js';
import { ignore, poll } from '../util/async.js';
import { centerOf, clamp, contains, intersect, type Point, type Rect } from '../util/geometry.js';
import type { Owner } from './held.js';
import { type Job, throwIfInterrupted } from './job.js';

/** A slow game's frame. */
const RECENTRE_MS = 300;

interface Session {
  area: Rect;
  window: WindowId | null;
  sensitivity: number;
  owner: Owner;
  /** False once the game has been seen to leave the pointer where it is, as those that read raw motion do. */
  recentres: boolean;
  /** The fraction of a pixel that earlier turns did not send. */
  remainder: Point;
}

/** Relative motion, with the pointer kept inside the game's window. */
export class GameMode {
  private session: Session | undefined;

  constructor(private readonly backend: Backend) {}

  get isOn(): boolean {
    return this.session !== undefined;
  }

  get owner(): Owner {
    return this.session?.owner;
  }

  /** Gives the point where the pointer was put. */
  async start(job: Job, sensitivity: number): Promise<Point> {
    const { screen, windows, pointer } = this.backend;
    const window = (await windows?.focused()) ?? null;
    const client = window === null ? undefined : (await windows?.get(window))?.client;
    const screens = (await screen.monitors()).map(({ rect }) => rect);
    const monitor = screens.find((rect) => client && contains(rect, centerOf(client))) ?? (screens[0] as Rect);
    const area = (client && intersect(client, monitor)) ?? monitor;
    await this.stop();
    await throwIfInterrupted(job);
    await job.pointer.moveTo(centerOf(area));
    job.signal.throwIfAborted();
    this.session = { area, window, sensitivity, owner: job.owner, recentres: true, remainder: { x: 0, y: 0 } };
    try {
      await pointer.confine?.(area);
      job.signal.throwIfAborted();
    } catch (error) {
      // Also after a stop, which may have freed the pointer before it was confined.
      this.session = undefined;
      await pointer.confine?.(null).catch(ignore);
      throw error;
    }
    return centerOf(area);
  }

  /** True if it was on. */
  async stop(): Promise<boolean> {
    if (!this.session) return false;
    this.session = undefined;
    await this.backend.pointer.confine?.(null);
    return true;
  }

  async hasLostFocus(): Promise<boolean> {
    const { session } = this;
    if (!session || !this.backend.windows) return false;
    return (await this.backend.windows.focused()) !== session.window && this.session === session;
  }

  /** A click that was moved to the window's edge would hit something that was not meant. */
  requireInside(point: Point): void {
    if (!this.session || contains(this.session.area, point)) return;
    throw new ScreenControlError('INPUT_FAILED', `Game mode keeps the pointer from ${point.x},${point.y}.`, {
      remediation: "Use a point in the game's window, or stop game mode.",
    });
  }

  /** Some platforms confine only relative motion. */
  keepInside(point: Point): Point {
    const area = this.session?.area;
    if (!area) return point;
    return { x: clamp(point.x, area.x, area.x + area.width - 1), y: clamp(point.y, area.y, area.y + area.height - 1) };
  }

  /** A big turn goes in steps: many games measure from the centre once a frame, and lose what passes the edge. */
  async turn(job: Job, by: Point, sensitivity: number | undefined): Promise<void> {
    const { session } = this;
    if (!session) {
      const remediation = 'Focus the game and start game mode. Esc, a change of focus or the watchdog ends it.';
      throw new ScreenControlError('GAME_MODE_OFF', 'Game mode is off.', { remediation });
    }
    const factor = sensitivity ?? session.sensitivity;
    const exact = { x: by.x * factor + session.remainder.x, y: by.y * factor + session.remainder.y };
    let left = { x: Math.round(exact.x), y: Math.round(exact.y) };
    session.remainder = { x: exact.x - left.x, y: exact.y - left.y };
    const stride = Math.max(8, Math.min(session.area.width, session.area.height) / 4);
    for (let steps = Math.ceil(Math.max(Math.abs(left.x), Math.abs(left.y)) / stride); steps > 0; steps--) {
      const step = { x: Math.round(left.x / steps), y: Math.round(left.y / steps) };
      await awaitRoom(job, session, step);
      await throwIfInterrupted(job);
      await job.pointer.moveBy(step.x, step.y);
      left = { x: left.x - step.x, y: left.y - step.y };
    }
  }
}

async function awaitRoom(job: Job, session: Session, step: Point): Promise<void> {
  const hasRoom = async (): Promise<boolean> => {
    const at = await job.pointer.position();
    return !at || contains(session.area, { x: at.x + step.x, y: at.y + step.y });
  };
  const timeoutMs = session.recentres ? RECENTRE_MS : 0;
  session.recentres = (await poll(hasRoom, { timeoutMs, intervalMs: 8, signal: job.signal })) ?? false;
}
