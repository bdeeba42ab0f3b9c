/** Work on pixels as a backend gives them, four bytes each. */
import type { Pixels } from '../platform/types.js';
import { intersect, type Rect } from '../util/geometry.js';

/** Calls `use` with each row that `rect` shares with the picture, as a range of its bytes. */
function eachRow(
  { rect: whole, stride }: Pixels,
  rect: Rect,
  use: (start: number, end: number, y: number) => void,
): void {
  const part = intersect(whole, rect);
  for (let row = 0; part && row < part.height; row++) {
    const start = (part.y - whole.y + row) * stride + (part.x - whole.x) * 4;
    use(start, start + part.width * 4, part.y + row);
  }
}

export function blacken(pixels: Pixels, rect: Rect): void {
  eachRow(pixels, rect, (start, end) => pixels.data.fill(0, start, end));
}

export function pastePixels(source: Pixels, target: Pixels, rect: Rect): void {
  const shared = intersect(source.rect, target.rect);
  const part = shared && intersect(shared, rect);
  if (!part) return;
  eachRow(source, part, (start, end, y) =>
    source.data.copy(target.data, (y - target.rect.y) * target.stride + (part.x - target.rect.x) * 4, start, end),
  );
}

export const copyPixels = (pixels: Pixels): Pixels => ({
  ...pixels,
  data: Buffer.from(pixels.data.subarray(0, pixels.stride * pixels.rect.height)),
});
