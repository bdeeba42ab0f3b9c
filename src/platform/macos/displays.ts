/** The one place where macOS's points and the desktop's physical pixels are converted. */
import { ScreenControlError } from '../../protocol/errors.js';
import { centerOf, clamp, intersect, type Point, type Rect, union } from '../../util/geometry.js';
import type { Native } from './native/bindings.js';
import { drainRunLoop, scoped } from './native/scope.js';

interface Display {
  points: Rect;
  pixels: Rect;
  scale: number;
}

type Unit = 'points' | 'pixels';

const MAX_DISPLAYS = 32;
/** Keeps 2.9999999 from being cut down to 2. */
const ROUNDING_SLACK = 1e-6;

/**
 * macOS has no pixel space across displays, so this lays one out. Each display gets the room that it would need at the
 * largest scale, and takes the end of it nearest to the primary: mixed scales may leave gaps, but never overlap.
 */
function place(points: Rect, scale: number, largest: number): Rect {
  const start = (origin: number, length: number): number =>
    Math.round(origin + length <= 0 ? (origin + length) * largest - length * scale : origin * largest);
  return {
    x: start(points.x, points.width),
    y: start(points.y, points.height),
    width: Math.round(points.width * scale),
    height: Math.round(points.height * scale),
  };
}

function convertPoint({ x, y }: Point, from: Rect, to: Rect): Point {
  return { x: to.x + ((x - from.x) * to.width) / from.width, y: to.y + ((y - from.y) * to.height) / from.height };
}

function convertRect(rect: Rect, from: Rect, to: Rect, roundStart = Math.round, roundEnd = Math.round): Rect {
  const start = convertPoint(rect, from, to);
  const end = convertPoint({ x: rect.x + rect.width, y: rect.y + rect.height }, from, to);
  const x = roundStart(start.x);
  const y = roundStart(start.y);
  return { x, y, width: roundEnd(end.x) - x, height: roundEnd(end.y) - y };
}

export function clampInto({ x, y }: Point, rect: Rect): Point {
  return { x: clamp(x, rect.x, rect.x + rect.width - 1), y: clamp(y, rect.y, rect.y + rect.height - 1) };
}

/** The smallest rectangle of whole points that shows some of a display's pixels, and the pixels that it holds. */
export function wholePointsAround(pixels: Rect, display: Display): Record<Unit, Rect> {
  const points = convertRect(pixels, display.pixels, display.points, Math.floor, Math.ceil);
  return { points, pixels: convertRect(points, display.points, display.pixels) };
}

export class Displays {
  /** At least one, the primary first. */
  readonly all: Display[];

  constructor(displays: { points: Rect; scale: number }[]) {
    const largest = Math.max(...displays.map(({ scale }) => scale));
    this.all = displays.map(({ points, scale }) => ({ points, scale, pixels: place(points, scale, largest) }));
  }

  /** A pixel in a gap or beyond an edge becomes the nearest one on a display. */
  toPoint(pixel: Point): Point {
    const { pixels, points } = this.nearest(pixel, 'pixels');
    return convertPoint(clampInto(pixel, pixels), pixels, points);
  }

  toPixel(point: Point): Point {
    const { pixels, points } = this.nearest(point, 'points');
    const { x, y } = convertPoint(point, points, pixels);
    return clampInto({ x: Math.floor(x + ROUNDING_SLACK), y: Math.floor(y + ROUNDING_SLACK) }, pixels);
  }

  /** At the scale of the display that holds its middle. */
  rectToPixels(rect: Rect): Rect {
    const { pixels, points } = this.holding(rect);
    return convertRect(rect, points, pixels);
  }

  rectToPoints(rect: Rect): Rect {
    const { pixels, points } = this.nearest(centerOf(rect), 'pixels');
    return convertRect(rect, pixels, points);
  }

  /** Every pixel that a rectangle of points touches, also when it spans two scales, so that a mask misses none. */
  cover(rect: Rect): Rect {
    const parts = this.all.flatMap(({ pixels, points }) => {
      const part = intersect(rect, points);
      return part ? [convertRect(part, points, pixels, Math.floor, Math.ceil)] : [];
    });
    return union([this.rectToPixels(rect), ...parts]);
  }

  holding(points: Rect): Display {
    return this.nearest(centerOf(points), 'points');
  }

  private nearest(point: Point, unit: Unit): Display {
    const whole = { x: Math.floor(point.x), y: Math.floor(point.y) };
    const distance = (display: Display): number => {
      const { x, y } = clampInto(whole, display[unit]);
      return Math.hypot(x - whole.x, y - whole.y);
    };
    return this.all.reduce((best, display) => (distance(display) < distance(best) ? display : best));
  }
}

function scaleOf(native: Native, display: number): number {
  return scoped(native, (scope) => {
    const mode = scope.own(native.server.copyMode(display));
    return (mode && native.server.modePixelWidth(mode) / native.server.modeWidth(mode)) || 1;
  });
}

export function readDisplays(native: Native): Displays {
  const { server } = native;
  drainRunLoop(native);
  const ids = new Uint32Array(MAX_DISPLAYS);
  const count: [number] = [0];
  server.activeDisplays(MAX_DISPLAYS, ids, count);
  const main = server.mainDisplay();
  const displays = [...ids.subarray(0, count[0])]
    .filter((id) => server.mirrorOf(id) === 0)
    .sort((a, b) => Number(b === main) - Number(a === main))
    .map((id) => ({ points: server.displayBounds(id), scale: scaleOf(native, id) }))
    .filter(({ points }) => points.width > 0 && points.height > 0);
  if (displays.length === 0) {
    throw new ScreenControlError('SESSION_INACTIVE', 'This Mac has no display that is awake.', {
      remediation: 'Wake the display, or open the lid. `caffeinate -d` keeps it awake.',
    });
  }
  return new Displays(displays);
}
