import type { Backend } from '../platform/types.js';
import { ScreenControlError } from '../protocol/errors.js';
import { contains, type Point } from '../util/geometry.js';

/** A hand that pushes the mouse into the corner does not hold it on one pixel. */
const CORNER_PIXELS = 2;
/** A position read just after one of our moves may still be the one before it. */
const STALE_READ_MS = 250;

/** Tells whether the person has put the pointer in the top-left corner of the primary monitor. */
export class FailsafeCorner {
  /** Our latest moves, the newest last. */
  private placed: { point: Point; at: number }[] = [];

  constructor(private readonly backend: Pick<Backend, 'pointer' | 'screen'>) {}

  /** Call it before each absolute move of ours. */
  notePlaced(point: Point): void {
    const now = performance.now();
    this.placed.push({ point, at: now });
    this.forgetReplacedBefore(now - STALE_READ_MS);
  }

  /** Counts the pointer's present place as ours, as after relative motion. */
  async adoptPosition(): Promise<void> {
    const position = await this.backend.pointer.position();
    if (position) this.notePlaced(position);
  }

  async isHeldByPerson(): Promise<boolean> {
    const settled = performance.now() - STALE_READ_MS;
    const [position, [primary]] = await Promise.all([this.backend.pointer.position(), this.backend.screen.monitors()]);
    if (!position || !primary) return false;
    const corner = { ...primary.rect, width: CORNER_PIXELS, height: CORNER_PIXELS };
    if (!contains(corner, position)) {
      this.placed = this.placed.filter(({ at }) => at > settled);
      return false;
    }
    this.forgetReplacedBefore(settled);
    return !this.placed.some(({ point }) => contains(corner, point));
  }

  private forgetReplacedBefore(time: number): void {
    while ((this.placed[1]?.at ?? Number.POSITIVE_INFINITY) < time) this.placed.shift();
  }
}

export function failsafeError(): ScreenControlError {
  return new ScreenControlError(
    'FAILSAFE',
    'The person at the desk put the pointer in the top-left corner to stop input.',
    {
      remediation:
        'Stop and tell them. They can move the pointer away and resume, with `screen-control resume` or the web page.',
    },
  );
}
