/** The trace's pictures. They are taken with the agents' camera, so private windows are masked. */
import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Backend, WindowInfo } from '../../platform/types.js';
import { abortable, ignore, Mutex } from '../../util/async.js';
import { boxOf, intersect, type Rect, union } from '../../util/geometry.js';
import type { Area, Camera } from '../../vision/camera.js';
import { encodeJpeg } from '../../vision/codec.js';
import { scaledSize } from '../../vision/fit.js';
import type { Raster, Shot } from '../../vision/raster.js';
import { PictureBudget } from './budget.js';

const MOST_BYTES = 48 * 1024 * 1024;
const MOST_UNENCODED = 6;
const LONGEST_SIDE = 1280;
const QUALITY = 60;
/** Only a capture that hangs takes this long. Input then goes on without it. */
const CAPTURE_MS = 4000;

export interface Picture {
  id: string;
  /** The part of the desktop that it shows. */
  rect: Rect;
}

export interface Subject {
  window?: WindowInfo | undefined;
  /** The rest of the screen is then the person's, and is left out. */
  isBackground?: boolean | undefined;
}

interface Wish {
  subject: Subject;
  grant(picture: Picture | undefined): void;
}

const ownWindowOf = ({ window, isBackground }: Subject): number | undefined => (isBackground ? window?.id : undefined);

export class TracePictures {
  private readonly jpegs = new LRUCache<string, Buffer>({
    maxSize: MOST_BYTES,
    sizeCalculation: (jpeg) => jpeg.length,
  });
  private readonly unencoded = new Map<string, Promise<unknown>>();
  private readonly encoder = new Mutex();
  private readonly captures = new Mutex();
  private readonly budget = new PictureBudget();
  private wish: Wish | undefined;

  constructor(
    private readonly backend: Backend,
    private readonly camera: Camera,
    private isOn: boolean,
    /** A picture would keep a secret that has moved from under its cover, and the length of a password. */
    private readonly mayShowSecret: () => Promise<boolean> = async () => false,
  ) {}

  /** Undefined if the screen cannot be read, or if it may be skipped and input comes so fast that it would slow it. */
  async now(subject: Subject, { mayBeSkipped }: { mayBeSkipped: boolean }): Promise<Picture | undefined> {
    if (!mayBeSkipped) return this.takeInTurn(subject, true);
    const start = performance.now();
    const picture = await this.takeInTurn(subject, !this.budget.isSpent);
    this.budget.spend(performance.now() - start);
    return picture;
  }

  /** The screen after `ms`, or before the next input if that comes sooner. */
  later(subject: Subject, ms: number): Promise<Picture | undefined> {
    this.wish?.grant(undefined);
    return new Promise((grant) => {
      const wish = { subject, grant };
      this.wish = wish;
      setTimeout(() => this.wish === wish && this.takeInTurn(subject, true), ms).unref();
    });
  }

  async jpeg(id: string): Promise<Buffer | undefined> {
    await this.unencoded.get(id);
    return this.jpegs.peek(id);
  }

  forget(ids: readonly string[]): void {
    for (const id of ids) this.jpegs.delete(id);
  }

  forgetAll(): void {
    void this.encoder.run(() => this.jpegs.clear());
    this.jpegs.clear();
  }

  async close(): Promise<void> {
    this.isOn = false;
    await this.captures.run(ignore);
  }

  /** Even with no picture to take, it waits for one that is being taken, which later input must not be in. */
  private async takeInTurn(subject: Subject, isWanted: boolean): Promise<Picture | undefined> {
    const { wish } = this;
    this.wish = undefined;
    const picture = await this.captures.run(() => (isWanted ? this.take(subject) : undefined));
    wish?.grant(ownWindowOf(wish.subject) === ownWindowOf(subject) ? picture : undefined);
    return picture;
  }

  private async take(subject: Subject): Promise<Picture | undefined> {
    if (!this.isOn || this.unencoded.size >= MOST_UNENCODED) return undefined;
    const signal = AbortSignal.timeout(CAPTURE_MS);
    const shot = await abortable(this.shoot(subject, signal), signal).catch(ignore);
    return shot && this.keep(shot);
  }

  private async shoot(subject: Subject, signal: AbortSignal): Promise<Shot<Raster> | undefined> {
    // A request that needs no consent, such as a launch, must not bring up the dialog for the trace's sake.
    if (await this.backend.screen.wouldAsk?.()) return undefined;
    if (await this.mayShowSecret()) return undefined;
    const shot = await this.camera.raster(await this.areaOf(subject), 3, signal);
    return (await this.mayShowSecret()) ? undefined : shot;
  }

  /** The monitors that the window is on. */
  private async areaOf(subject: Subject): Promise<Area> {
    const hwnd = ownWindowOf(subject);
    if (hwnd !== undefined) return { hwnd };
    if (subject.isBackground) throw new Error('A background batch has no window yet.');
    const screens = (await this.backend.screen.monitors()).map(({ rect }) => rect);
    const rect = subject.window?.rect;
    const used = screens.filter((screen) => rect && intersect(screen, rect));
    return { region: boxOf(union(used.length > 0 ? used : screens)) };
  }

  /** Input does not wait for the encoding. */
  private keep(shot: Shot<Raster>): Picture {
    const id = randomUUID();
    const size = scaledSize(shot, Math.min(1, LONGEST_SIDE / Math.max(shot.width, shot.height)));
    const encode = async (): Promise<void> => {
      const jpeg = await encodeJpeg(shot, size, QUALITY, 1).catch(ignore);
      if (jpeg) this.jpegs.set(id, jpeg);
      this.unencoded.delete(id);
      this.camera.recycle(shot);
    };
    this.unencoded.set(id, this.encoder.run(encode));
    return { id, rect: shot.rect };
  }
}
