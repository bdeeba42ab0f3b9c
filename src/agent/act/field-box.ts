/** Finds the field that goes with a caption where there is no tree: an outlined box to its right, or below it. */
import { centerOf, type Rect } from '../../util/geometry.js';
import type { Raster, Shot } from '../../vision/raster.js';

const LEAST_CONTRAST = 8;
const LEAST_WIDTH = 40;
/** How far the ends of a box's top and bottom may disagree, as with rounded corners. */
const SLACK = 6;
/** In heights of the caption. */
const REACH = { right: 16, below: 1.5, halfHeight: 2, tall: 20, indent: 1.5 };

interface Edge {
  y: number;
  left: number;
  right: number;
}

/** The unbroken horizontal edge that passes through a point of a grey picture, if it is long enough. */
function edgeAt({ data, width, height }: Raster, x: number, y: number): Edge | undefined {
  if (y < 1 || y >= height || x < 0 || x >= width) return undefined;
  const step = (at: number): number => (data[y * width + at] as number) - (data[(y - 1) * width + at] as number);
  const sign = Math.sign(step(x));
  const goesOn = (at: number): boolean => at >= 0 && at < width && step(at) * sign >= LEAST_CONTRAST;
  if (!goesOn(x)) return undefined;
  let [left, right] = [x, x];
  while (goesOn(left - 1)) left--;
  while (goesOn(right + 1)) right++;
  return right - left >= LEAST_WIDTH ? { y, left, right } : undefined;
}

function firstEdge(picture: Raster, x: number, from: number, to: number): Edge | undefined {
  const direction = Math.sign(to - from) || 1;
  for (let y = from; (to - y) * direction >= 0; y += direction) {
    const edge = edgeAt(picture, x, y);
    if (edge) return edge;
  }
  return undefined;
}

function boxBetween(top: Edge | undefined, bottom: Edge | undefined): Rect | undefined {
  if (!top || !bottom) return undefined;
  if (Math.abs(top.left - bottom.left) > SLACK || Math.abs(top.right - bottom.right) > SLACK) return undefined;
  return { x: top.left, y: top.y, width: top.right - top.left, height: bottom.y - top.y };
}

function boxAround(picture: Raster, x: number, text: Rect): Rect | undefined {
  const { y } = centerOf(text);
  const reach = Math.round(text.height * REACH.halfHeight);
  return boxBetween(firstEdge(picture, x, y - 3, y - reach), firstEdge(picture, x, y + 3, y + reach));
}

/** The gap between two buttons, one above the other, has a top and a bottom too. */
function hasLeftSide({ data, width }: Raster, box: Rect): boolean {
  const row = centerOf(box).y * width;
  const near = data.subarray(row + Math.max(0, box.x - SLACK), row + box.x + 2);
  return Math.max(...near) - Math.min(...near) >= LEAST_CONTRAST;
}

function boxToTheRight(picture: Raster, caption: Rect): Rect | undefined {
  const start = caption.x + caption.width;
  for (let x = start + SLACK; x < start + caption.height * REACH.right; x += SLACK) {
    const box = boxAround(picture, x, caption);
    if (box && box.x >= start - SLACK) return box;
  }
  return undefined;
}

/** The top and bottom of a tall box are far from its caption, so it is found by its left side, which leads to both. */
function tallBoxToTheRight(picture: Raster, caption: Rect): Rect | undefined {
  const { data, width, height } = picture;
  const middle = centerOf(caption).y;
  const reach = caption.height * REACH.tall;
  const start = caption.x + caption.width;
  for (let x = start + 1; x < Math.min(width, start + caption.height * REACH.right); x++) {
    const isSide = (y: number): boolean =>
      y >= 0 &&
      y < height &&
      Math.abs((data[y * width + x] as number) - (data[y * width + x - 1] as number)) >= LEAST_CONTRAST;
    let [top, bottom] = [middle, middle];
    while (isSide(top - 1) && middle - top < reach) top--;
    while (isSide(bottom + 1) && bottom - middle < reach) bottom++;
    if (bottom - top < caption.height * REACH.halfHeight) continue;
    const inside = x + 2 * SLACK;
    const box = boxBetween(
      firstEdge(picture, inside, top + 2, top - SLACK),
      firstEdge(picture, inside, bottom - 1, bottom + SLACK),
    );
    if (box && Math.abs(box.x - x) <= SLACK) return box;
  }
  return undefined;
}

function boxBelow(picture: Raster, caption: Rect): Rect | undefined {
  const x = caption.x + Math.round(caption.height * REACH.indent);
  const start = caption.y + caption.height - 2;
  const top = firstEdge(picture, x, start, start + Math.round(caption.height * REACH.below));
  if (!top || Math.abs(top.left - caption.x) > caption.height * REACH.indent) return undefined;
  return boxBetween(top, firstEdge(picture, x, top.y + SLACK * 2, picture.height - 1));
}

/** Whether the text lies in a box of one line, as a control's own words do. `shot` is grey. */
export function isOutlined(shot: Shot<Raster>, text: Rect): boolean {
  const own = { ...text, x: text.x - shot.rect.x, y: text.y - shot.rect.y };
  return boxAround(shot, centerOf(own).x, own) !== undefined;
}

/** `shot` is grey. Undefined when there is no such box, as when the text is itself inside a field. */
export function fieldBeside(shot: Shot<Raster>, text: Rect): Rect | undefined {
  const caption = { ...text, x: text.x - shot.rect.x, y: text.y - shot.rect.y };
  const around = boxAround(shot, centerOf(caption).x, caption);
  const right = boxToTheRight(shot, caption);
  // A placeholder lies in its own field, where a caption in a ruled row has its field within that row.
  if (around && (!right || (right.x >= around.x + around.width && hasLeftSide(shot, around)))) return undefined;
  const box = right ?? boxBelow(shot, caption) ?? tallBoxToTheRight(shot, caption);
  return box && { ...box, x: box.x + shot.rect.x, y: box.y + shot.rect.y };
}
