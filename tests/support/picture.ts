import sharp from 'sharp';
import type { Point, Rect } from '../../src/util/geometry.js';

/** By whether red, green and blue are full or absent. */
const COLOURS: Record<string, string> = {
  '000': 'black',
  '100': 'red',
  '010': 'green',
  '001': 'blue',
  '110': 'yellow',
  '111': 'white',
};
/** Room for what JPEG does to a flat colour. */
const TOLERANCE = 48;

/** A decoded screenshot. */
export class Picture {
  private constructor(
    private readonly rgb: Buffer,
    readonly width: number,
    readonly height: number,
  ) {}

  static async decode(encoded: Buffer): Promise<Picture> {
    const image = sharp(encoded).flatten().toColourspace('srgb');
    const { data, info } = await image.raw().toBuffer({ resolveWithObject: true });
    return new Picture(data, info.width, info.height);
  }

  /** The name of a pure colour, or `other`. */
  colourAt({ x, y }: Point): string {
    const offset = (Math.floor(y) * this.width + Math.floor(x)) * 3;
    const level = (value = 128): string => (value < TOLERANCE ? '0' : value > 255 - TOLERANCE ? '1' : '?');
    return COLOURS[level(this.rgb[offset]) + level(this.rgb[offset + 1]) + level(this.rgb[offset + 2])] ?? 'other';
  }

  /** The colours just inside the corners, in reading order. */
  corners({ x, y, width, height }: Rect = { x: 0, y: 0, width: this.width, height: this.height }): string[] {
    const inset = 6;
    const columns = [x + inset, x + width - 1 - inset];
    return [y + inset, y + height - 1 - inset].flatMap((y) => columns.map((x) => this.colourAt({ x, y })));
  }

  /** The client area of an uncovered receiver, to within two pixels, from the cross where its four colours meet. */
  findReceiver(): Rect | undefined {
    const step = 8;
    for (let y = 0; y < this.height - 2 * step; y += step) {
      for (let x = 0; x < this.width - 2 * step; x += step) {
        const [red, yellow] = [
          { x, y },
          { x: x + 2 * step, y: y + 2 * step },
        ];
        if (this.colourAt(red) !== 'red' || this.colourAt(yellow) !== 'yellow') continue;
        const inRed = { x: x - step, y: y - step };
        const inYellow = { x: yellow.x + step, y: yellow.y + step };
        const [left, top] = [this.edge(inRed, -1, 0).x, this.edge(inRed, 0, -1).y];
        const [right, bottom] = [this.edge(inYellow, 1, 0).x, this.edge({ ...inYellow, x: x - step }, 0, 1).y];
        return { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
      }
    }
    return undefined;
  }

  /** The last pixel of the same colour in one direction. */
  private edge(from: Point, dx: number, dy: number): Point {
    const colour = this.colourAt(from);
    let { x, y } = from;
    while (x + dx >= 0 && x + dx < this.width && this.colourAt({ x: x + dx, y: y + dy }) === colour) {
      x += dx;
      y += dy;
    }
    return { x, y };
  }
}

export const RECEIVER_CORNERS = ['red', 'green', 'blue', 'yellow'];
