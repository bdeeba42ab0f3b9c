/** Combines what is found at full size with the very large text that is found in a smaller copy. */
import { contains, type Point } from '../util/geometry.js';
import { areaOf, type TextLine } from './text-line.js';
import type { OcrItem } from './types.js';

const HIGH_CONFIDENCE = 0.85;

function centreOf({ box: [x, y, width, height] }: OcrItem): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

/** In the smaller copy, a block of small text can look like one large word. */
export function coversSmallText(line: TextLine, items: OcrItem[]): boolean {
  const area = areaOf(line, { beside: 0, above: 0.75, below: 0.85 });
  return items.some((item) => {
    const isSolid = item.confidence >= HIGH_CONFIDENCE && (item.text.length >= 3 || !!item.unreadable);
    return isSolid && item.box[3] < area.height / 2 && contains(area, centreOf(item));
  });
}

/** At full size very large text is read as fragments. A confident reading of the whole replaces them. */
export function withLargeText(items: OcrItem[], large: OcrItem[]): OcrItem[] {
  const largeText = large.filter(({ confidence }) => confidence >= HIGH_CONFIDENCE);
  const areas = largeText.map(({ box: [x, y, width, height] }) => ({ x, y, width, height }));
  return [...largeText, ...items.filter((item) => !areas.some((area) => contains(area, centreOf(item))))];
}
