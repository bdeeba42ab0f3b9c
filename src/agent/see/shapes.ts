/** Tells the colour and the shape of what is drawn in a small picture. */
import type { Raster } from '../../vision/raster.js';

type Colour = readonly [red: number, green: number, blue: number];

const LEAST_CONTRAST = 24;
/** Less than this is the noise of a video stream. */
const LEAST_TRACE = 6;
/** Each name, and the hue in degrees at which it ends. */
const HUES = Object.entries({
  red: 15,
  orange: 45,
  yellow: 70,
  green: 165,
  cyan: 195,
  blue: 260,
  purple: 320,
  pink: 345,
});

function colourAt({ data, width }: Raster, x: number, y: number): Colour {
  const at = (y * width + x) * 3;
  return [data[at] as number, data[at + 1] as number, data[at + 2] as number];
}

function contrast(a: Colour, b: Colour): number {
  return Math.max(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1]), Math.abs(a[2] - b[2]));
}

function commonest(colours: readonly Colour[]): Colour | undefined {
  const counts = new Map<number, number>();
  let [best, most]: [Colour | undefined, number] = [undefined, 0];
  for (const colour of colours) {
    const key = (colour[0] << 16) | (colour[1] << 8) | colour[2];
    const count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    if (count > most) [best, most] = [colour, count];
  }
  return best;
}

function colourName([red, green, blue]: Colour): string {
  const [most, least] = [Math.max(red, green, blue), Math.min(red, green, blue)];
  const spread = most - least;
  if (spread < 25) return most < 60 ? 'black' : least > 235 ? 'white' : 'grey';
  const sector =
    most === red ? (green - blue) / spread : most === green ? 2 + (blue - red) / spread : 4 + (red - green) / spread;
  const hue = (sector * 60 + 360) % 360;
  const name = HUES.find(([, end]) => hue < end)?.[0] ?? 'red';
  if (name === 'red' && least > 170) return 'pink';
  if (name === 'purple' && hue > 285 && most > 220) return 'magenta';
  if (name === 'yellow' && most < 160) return 'olive';
  return name === 'orange' && most < 170 ? 'brown' : name;
}

/** `rows` are the places of the ink in each row that has any. A shape is solid, so no row has a hole. */
function shapeOf(rows: readonly number[][]): string | undefined {
  const spans = rows.map((row) => (row.at(-1) as number) - (row[0] as number) + 1);
  const area = rows.reduce((sum, row) => sum + row.length, 0);
  const [width, height] = [Math.max(...spans), rows.length];
  if (Math.min(width, height) < 4 || area < 0.97 * spans.reduce((sum, span) => sum + span)) return undefined;
  const share = area / (width * height);
  const isEven = Math.abs(width - height) <= 0.15 * width;
  if (share > 0.92) return isEven ? 'square' : 'rectangle';
  const widthAt = (part: number): number => (spans[Math.floor(part * height)] as number) / width;
  const [upper, middle, lower] = [widthAt(0.25), widthAt(0.5), widthAt(0.75)];
  if (isEven && share > 0.7 && share < 0.88 && middle > 0.9 && Math.abs(upper - lower) < 0.15) return 'circle';
  return share > 0.42 && share < 0.62 && Math.abs(upper - lower) > 0.35 ? 'triangle' : undefined;
}

/** A line at the top and at the bottom, and between them only the two sides. */
function isEmptyBox(rows: readonly number[][]): boolean {
  const [top = [], middle = [], bottom = []] = [rows[0], rows[rows.length >> 1], rows.at(-1)];
  const isSides = (row: number[]): boolean => row.length <= 4 && row[0] === top[0] && row.at(-1) === top.at(-1);
  return top.length > 8 && top.length === bottom.length && isSides(middle) && rows.slice(2, -2).every(isSides);
}

export interface Drawn {
  colour: string;
  shape: string | undefined;
}

/** The picture is RGB, and has `margin` pixels of its background on each side. Undefined if nothing is drawn. */
export function drawnIn(picture: Raster, margin: number): Drawn | undefined {
  const { width, height } = picture;
  const range = (length: number): number[] => Array.from({ length }, (_, index) => index);
  const edge = [
    ...range(width).flatMap((x) => [colourAt(picture, x, 0), colourAt(picture, x, height - 1)]),
    ...range(height).flatMap((y) => [colourAt(picture, 0, y), colourAt(picture, width - 1, y)]),
  ];
  const background = commonest(edge) as Colour;
  const [xs, ys] = [range(width).slice(margin, -margin), range(height).slice(margin, -margin)];
  const inner = ys.flatMap((y) => xs.map((x) => colourAt(picture, x, y)));
  const ink = commonest(inner.filter((colour) => contrast(colour, background) >= LEAST_CONTRAST));
  if (!ink) return undefined;
  const tolerance = Math.min(contrast(ink, background) / 2, 3 * LEAST_CONTRAST);
  const rows = ys.map((y) => xs.filter((x) => contrast(colourAt(picture, x, y), ink) < tolerance));
  const inked = rows.filter((row) => row.length > 0);
  if (isEmptyBox(inked)) return { colour: colourName(colourAt(picture, width >> 1, height >> 1)), shape: 'box' };
  return { colour: colourName(ink), shape: shapeOf(inked) };
}

export function isOneColour({ data }: Raster): boolean {
  for (let at = 3; at < data.length; at++) {
    if (Math.abs((data[at] as number) - (data[at % 3] as number)) >= LEAST_TRACE) return false;
  }
  return true;
}
