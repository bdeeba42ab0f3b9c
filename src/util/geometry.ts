/** Physical pixels. The origin is the desktop's, so values may be negative. */
export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Rect extends Point, Size {}

export function contains(rect: Rect, { x, y }: Point): boolean {
  return x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height;
}

export function intersect(a: Rect, b: Rect): Rect | undefined {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

/** The smallest rectangle around one or more others. */
export function union(rects: readonly Rect[]): Rect {
  const x = Math.min(...rects.map((rect) => rect.x));
  const y = Math.min(...rects.map((rect) => rect.y));
  const width = Math.max(...rects.map((rect) => rect.x + rect.width)) - x;
  const height = Math.max(...rects.map((rect) => rect.y + rect.height)) - y;
  return { x, y, width, height };
}

export function boxOf({ x, y, width, height }: Rect): [number, number, number, number] {
  return [x, y, width, height];
}

export function areaOf(size: Size | null | undefined): number {
  return size ? size.width * size.height : 0;
}

export function centerOf(rect: Rect): Point {
  return { x: rect.x + Math.floor(rect.width / 2), y: rect.y + Math.floor(rect.height / 2) };
}

export function sameRect(a: Rect, b: Rect): boolean {
  return a.x === b.x && a.y === b.y && a.width === b.width && a.height === b.height;
}

export function clamp(value: number, min: number, max: number): number {
  return Math.min(max, Math.max(min, value));
}

/** The strips of `rect` above, below, left and right of `hole`. They overlap, so that each is as large as can be. */
export function around(rect: Rect, hole: Rect, leastSide: number): Rect[] {
  const shared = intersect(rect, hole);
  if (!shared) return [rect];
  const [right, bottom] = [shared.x + shared.width, shared.y + shared.height];
  return [
    { ...rect, height: shared.y - rect.y },
    { ...rect, y: bottom, height: rect.y + rect.height - bottom },
    { ...rect, width: shared.x - rect.x },
    { ...rect, x: right, width: rect.x + rect.width - right },
  ].filter(({ width, height }) => Math.min(width, height) >= leastSide);
}

export function formatSize({ width, height }: Size): string {
  return `${width}x${height}`;
}
